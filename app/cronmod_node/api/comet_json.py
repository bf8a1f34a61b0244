"""From the JSON of CometBFT's RPC to its protobuf messages."""

import re
from functools import lru_cache
from typing import Any, TypeVar

from google.protobuf.message import Message

from cronmod.sdk.cosmos_json import from_json
from cronmod.sdk.cosmos_json.writer import write_base64

M = TypeVar("M", bound=Message)

_RENAMED = {"parts": "part_set_header", "id": "default_node_id"}
_HEX_KEY = re.compile(r"(\w+_)?hash|((proposer|validator)_)?address|channels")
# Go's interfaces come as {"type", "value"}, where protobuf has a oneof.
_ONEOF_FIELDS = {
    "tendermint/DuplicateVoteEvidence": "duplicate_vote_evidence",
    "tendermint/LightClientAttackEvidence": "light_client_attack_evidence",
    "tendermint/PubKeyEd25519": "ed25519",
}


def from_comet_json(value: Any, kind: type[M]) -> M:
    return from_json(_reshaped(value), kind, ignore_unknown=True)


def _reshaped(value: Any) -> Any:
    if isinstance(value, list):
        return [_reshaped(item) for item in value]
    if not isinstance(value, dict):
        return value
    if field := _ONEOF_FIELDS.get(value.get("type", "")):
        return {field: _reshaped(value["value"])}
    members = {}
    for key, item in value.items():
        name, is_hex = _field(key)
        members[name] = write_base64(bytes.fromhex(item)) if is_hex else _reshaped(item)
    return members


@lru_cache(maxsize=256)
def _field(key: str) -> tuple[str, bool]:
    """Its name in protobuf, and whether it is in hex. Evidence has keys in Go's own spelling."""
    name = re.sub(r"(?<!^)(?=[A-Z])", "_", key).lower()
    return _RENAMED.get(name, name), bool(_HEX_KEY.fullmatch(name))
