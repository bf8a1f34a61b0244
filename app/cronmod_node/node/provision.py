"""Writes a new home: keys and settings in CometBFT's formats, without needing its program."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from cronmod.sdk.errors import printable
from cronmod_node.address import Address
from cronmod_node.errors import UserError
from cronmod_node.files import read_toml, write_atomically
from cronmod_node.genesis import Validator
from cronmod_node.node.home import Home
from cronmod_node.node.settings import Settings, render_settings, toml_line

DEFAULT_RPC = "127.0.0.1:26657"
VALIDATOR_POWER = 10

# CometBFT's settings as "table.key". It takes its own default for each one that is absent.
COMET_SETTINGS: Mapping[str, object] = {
    "moniker": "",
    "proxy_app": "tcp://127.0.0.1:26658",
    "abci": "socket",
    "genesis_file": "config/genesis.json",
    "log_level": "statesync:info,*:error",
    "log_format": "plain",
    "rpc.laddr": f"tcp://{DEFAULT_RPC}",
    "rpc.cors_allowed_origins": [],
    "rpc.max_body_bytes": 2 << 20,  # The largest transaction fits, in base64.
    "p2p.laddr": "tcp://127.0.0.1:26656",
    "p2p.external_address": "",
    "p2p.persistent_peers": "",
    "p2p.seeds": "",
    "consensus.timeout_commit": "1s",
    "statesync.enable": False,
    "statesync.rpc_servers": "",
    "statesync.trust_height": 0,
    "statesync.trust_hash": "",
    "instrumentation.prometheus": False,
    "instrumentation.prometheus_listen_addr": "127.0.0.1:26660",
}

_COMET_HEADING = (
    "# CometBFT's settings. Any other key of CometBFT 0.38 may be added.",
    "# `cronmod start` sets proxy_app, abci, genesis_file and log_format for itself.",
)
_KEY_BYTES = 32


def create_keys(home: Home, moniker: str) -> Validator:
    """Keys that the home already has are kept."""
    home.config.mkdir(parents=True, exist_ok=True)
    home.data.mkdir(mode=0o700, exist_ok=True)
    for path in home.node_key, home.validator_key:
        if not path.exists():
            key_file = _new_key_file(is_validator=path == home.validator_key)
            write_atomically(path, key_file, 0o600, replace=False)
    if not home.signing_state.exists():
        forget_signatures(home)
    return Validator(_public_key(home.validator_key), VALIDATOR_POWER, moniker)


def forget_signatures(home: Home) -> None:
    write_atomically(home.signing_state, b'{"height": "0", "round": 0, "step": 0}\n', 0o600)


def node_id(home: Home) -> str:
    return sha256(_public_key(home.node_key)).digest()[:20].hex()


def write_settings(home: Home, settings: Settings) -> None:
    write_atomically(home.app_toml, render_settings(settings).encode())


def write_comet_settings(home: Home, changes: Mapping[str, object]) -> None:
    tables: dict[str, list[str]] = {"": list(_COMET_HEADING)}
    for name, value in {**COMET_SETTINGS, **changes}.items():
        table, _, key = name.rpartition(".")
        tables.setdefault(table, ["", f"[{table}]"]).append(toml_line(key, value))
    _write_lines(home.comet_toml, [line for lines in tables.values() for line in lines])


def write_client_settings(
    home: Home, chain_id: str, settings: Settings, *, has_comet: bool, keyring: str | None = None
) -> None:
    """Point client commands at this node. Without `keyring`, an earlier choice stays."""
    earlier = read_toml(home.client_toml) if home.client_toml.exists() else {}
    values = {
        "chain-id": chain_id,
        "grpc": Address.parse(settings.grpc.address).local,
        "api": url(settings.api.address),
        "node": has_comet and url(rpc_address(home)),
        "keyring-backend": keyring or earlier.get("keyring-backend", "os"),
    }
    _write_lines(home.client_toml, [toml_line(*pair) for pair in values.items() if pair[1]])


def rpc_address(home: Home) -> str:
    table = read_toml(home.comet_toml) if home.comet_toml.exists() else {}
    try:
        return str(Address.parse(str(table.get("rpc", {}).get("laddr", DEFAULT_RPC))))
    except UserError as error:
        raise UserError(f"{home.comet_toml}: rpc.laddr: {error}") from None


def url(address: str) -> str:
    return f"http://{Address.parse(address).local}"


def check_moniker(moniker: str) -> None:
    """CometBFT's rule, which it applies only when it starts."""
    if not moniker.strip() or not moniker.isascii() or printable(moniker) != moniker:
        raise UserError("a node's name must be printable ASCII, and not blank")


def _new_key_file(*, is_validator: bool) -> bytes:
    key = Ed25519PrivateKey.generate()
    public = key.public_key().public_bytes_raw()
    document: dict[str, object] = {}
    if is_validator:
        document["address"] = Validator(public, 0).address
        document["pub_key"] = _typed("PubKeyEd25519", public)
    document["priv_key"] = _typed("PrivKeyEd25519", key.private_bytes_raw() + public)
    return json.dumps(document, indent=2).encode() + b"\n"


def _typed(kind: str, value: bytes) -> dict[str, str]:
    return {"type": f"tendermint/{kind}", "value": b64encode(value).decode()}


def _public_key(path: Path) -> bytes:
    try:
        pair = b64decode(json.loads(path.read_bytes())["priv_key"]["value"])
    except (ValueError, KeyError, TypeError):
        pair = b""
    if len(pair) != 2 * _KEY_BYTES:
        raise UserError(f"{path} is not an Ed25519 key file of CometBFT")
    return pair[_KEY_BYTES:]


def _write_lines(path: Path, lines: list[str]) -> None:
    write_atomically(path, "\n".join([*lines, ""]).encode())
