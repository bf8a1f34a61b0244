"""All of a genesis file but `app_state`: read in CometBFT's or the SDK's layout, written in
CometBFT's, and held to CometBFT's rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NamedTuple

from cronmod.proto import comet_pb
from cronmod.sdk.cosmos_json import from_json, scalars, to_json
from cronmod.sdk.cosmos_json.writer import write_base64
from cronmod.sdk.errors import InvalidRequestError, located, printable, quoted
from cronmod.sdk.times import SECOND, format_time, nanoseconds
from cronmod_node.genesis.members import Members
from cronmod_node.modules import consensus

MAX_CHAIN_ID_BYTES = 50
MAX_HEIGHT = 2**63 - 1
# Leaves more room below CometBFT's 64-bit heights than any chain can use up.
MAX_INITIAL_HEIGHT = 2**62

_KEY_TYPE = "tendermint/PubKeyEd25519"
_SDK_KEY_TYPE = "/cosmos.crypto.ed25519.PubKey"
TOP_LEVEL = (
    *("genesis_time", "chain_id", "initial_height", "consensus_params", "validators", "app_state"),
    # The app works out its own hash, and the SDK's other two describe the program that wrote it.
    *("app_hash", "app_name", "app_version", "consensus"),
)

read_int64 = scalars.integer_reader(-(2**63), 2**63 - 1)


class Validator(NamedTuple):
    public_key: bytes
    power: int
    name: str = ""

    @property
    def address(self) -> str:
        return sha256(self.public_key).digest()[:20].hex().upper()


@dataclass
class Header:
    chain_id: str
    time_ns: int
    initial_height: int = 1
    consensus_params: comet_pb.ConsensusParams = field(default_factory=consensus.default_params)
    validators: list[Validator] = field(default_factory=list)


def read_document(document: object) -> tuple[Header, dict[str, Any]]:
    """The header and `app_state` of what `load_document` gave."""
    top = Members(document, "", *TOP_LEVEL)
    moment = top.read("genesis_time", scalars.read_timestamp)
    header = Header(
        chain_id=top.read("chain_id", scalars.read_string),
        time_ns=moment["seconds"] * SECOND + moment["nanos"],
        initial_height=top.read("initial_height", read_int64, 1) or 1,
    )
    top.read("app_hash", scalars.read_string, "")
    holder, params_name = top, "consensus_params"
    if top.get("consensus") is not None:
        if top.get("consensus_params") or top.get("validators"):
            raise InvalidRequestError(
                "consensus: it stands for consensus_params and validators, so give only one form"
            )
        holder = Members(top.get("consensus"), "consensus", "params", "validators")
        params_name = "params"
    if (params := holder.get(params_name)) is not None:
        _read_params(params, holder.place(params_name), header.consensus_params)
    entries: list[Any] = holder.read("validators", _read_list, [])
    for index, entry in enumerate(entries):
        header.validators.append(_read_validator(entry, f"{holder.place('validators')}[{index}]"))
    return header, top.read("app_state", _read_object, {})


def write_document(header: Header, app_state: Mapping[str, Any]) -> dict[str, Any]:
    params = to_json(header.consensus_params)
    age = nanoseconds(header.consensus_params.evidence.max_age_duration)
    params["evidence"]["max_age_duration"] = str(age)
    return {
        "genesis_time": format_time(header.time_ns),
        "chain_id": header.chain_id,
        "initial_height": str(header.initial_height),
        "consensus_params": params,
        "validators": [
            {
                "address": validator.address,
                "pub_key": {"type": _KEY_TYPE, "value": write_base64(validator.public_key)},
                "power": str(validator.power),
                "name": validator.name,
            }
            for validator in header.validators
        ],
        "app_hash": "",
        "app_state": app_state,
    }


def check_header(header: Header) -> None:
    """The rules that the app's own import leaves to CometBFT."""
    chain_id = header.chain_id
    if not 0 < (size := len(chain_id.encode(errors="replace"))) <= MAX_CHAIN_ID_BYTES:
        raise InvalidRequestError(f"chain_id must have 1 to {MAX_CHAIN_ID_BYTES} bytes, not {size}")
    # Every signature covers the id, so a character that nobody sees would fail them all.
    if not chain_id.isprintable() or chain_id != printable(chain_id).strip():
        raise InvalidRequestError(
            f"chain_id {quoted(chain_id)} has white space at an end, or an invisible character"
        )
    if not 1 <= header.initial_height <= MAX_INITIAL_HEIGHT:
        raise InvalidRequestError(
            f"initial_height must be from 1 to 2^62, not {header.initial_height}"
        )
    if header.consensus_params.abci.vote_extensions_enable_height < 0:
        raise InvalidRequestError(
            "consensus_params.abci.vote_extensions_enable_height must not be negative"
        )
    for index, validator in enumerate(header.validators):
        if not 1 <= validator.power <= consensus.MAX_VALIDATOR_POWER:
            raise InvalidRequestError(
                f"validators[{index}].power must be from 1 to 2^50, not {validator.power}"
            )


def read_validator_key(value: object, path: str) -> bytes:
    """In the form that CometBFT's files have, or that the SDK's `show-validator` prints."""
    is_sdk_form = isinstance(value, dict) and "@type" in value
    type_name, key_name = ("@type", "key") if is_sdk_form else ("type", "value")
    members = Members(value, path, type_name, key_name)
    if (kind := members.read(type_name, scalars.read_string)) not in (_KEY_TYPE, _SDK_KEY_TYPE):
        raise scalars.mismatch(quoted(_KEY_TYPE), kind).at(members.place(type_name))
    return members.read(key_name, scalars.read_base64)


def _read_validator(value: object, path: str) -> Validator:
    members = Members(value, path, "address", "pub_key", "power", "name")
    validator = Validator(
        read_validator_key(members.get("pub_key"), members.place("pub_key")),
        members.read("power", read_int64),
        members.read("name", scalars.read_string, ""),
    )
    if members.read("address", scalars.read_string, "").upper() not in ("", validator.address):
        raise InvalidRequestError(
            f"{members.place('address')}: the address of this pub_key is {validator.address}"
        )
    return validator


def _read_params(value: object, path: str, params: comet_pb.ConsensusParams) -> None:
    """Each group of parameters that is given replaces its default whole."""
    if isinstance(value, dict) and isinstance(evidence := value.get("evidence"), dict):
        evidence = dict(evidence)
        for key in evidence.keys() & {"max_age_duration", "maxAgeDuration"}:
            # CometBFT writes nanoseconds where protobuf's JSON has seconds with their unit.
            if evidence[key] is not None and not str(evidence[key]).endswith("s"):
                with located(f"{path}.evidence.{key}"):
                    span = read_int64(evidence[key])
                seconds, nanos = divmod(abs(span), SECOND)
                evidence[key] = f"{'-' if span < 0 else ''}{seconds}.{nanos:09d}s"
        value = value | {"evidence": evidence}
    for group, given in from_json(value, comet_pb.ConsensusParams, path=path).ListFields():
        getattr(params, group.name).CopyFrom(given)


def _read_list(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise scalars.mismatch("a list", value)
    return value


def _read_object(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise scalars.mismatch("an object", value)
    return value
