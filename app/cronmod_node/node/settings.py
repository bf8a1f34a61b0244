"""app.toml: each setting with its default and its description, read strictly."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, field
from msgspec.structs import fields

from cronmod.sdk.cosmos_json.scalars import suggestion
from cronmod.sdk.errors import ChainError, quoted
from cronmod_node.address import Address
from cronmod_node.app import DEFAULT_QUERY_GAS
from cronmod_node.errors import UserError
from cronmod_node.files import read_toml
from cronmod_node.gas_price import GasPrice
from cronmod_node.store.database import DEFAULT_CACHE_BYTES

_MAX_NUMBER = 2**62


def _about(text: str, least: int | None = None) -> Meta:
    return Meta(description=text, ge=least, le=None if least is None else _MAX_NUMBER)


class Section(msgspec.Struct, rename="kebab"):
    pass


class Server(Section):
    enable: bool
    address: str


class Abci(Section):
    transport: Annotated[
        Literal["socket", "grpc"], _about('How CometBFT calls the app: "socket" or "grpc".')
    ] = "socket"
    cometbft: Annotated[str, _about("The CometBFT program: a name on PATH, or a path.")] = (
        "cometbft"
    )
    address: Annotated[
        str, _about("With --no-comet, where the app listens: host:port or unix:///path.")
    ] = "127.0.0.1:26658"


class Grpc(Server):
    enable: Annotated[bool, _about("Serve queries and transactions over gRPC.")] = True
    address: str = "127.0.0.1:9090"


class Api(Server):
    enable: Annotated[bool, _about("Serve REST and the web page.")] = True
    address: str = "127.0.0.1:1317"
    cors_origins: Annotated[
        tuple[str, ...], _about('Other sites whose pages may call it: ["https://example.org"].')
    ] = ()


class Monitoring(Server):
    enable: Annotated[bool, _about("Serve /metrics and /health.")] = True
    address: str = "127.0.0.1:26661"
    stall_seconds: Annotated[
        int, _about("/health fails once no block has been committed for this long.", 1)
    ] = 30


class Storage(Section):
    cache_mib: Annotated[int, _about("Memory for recently read state.", 0)] = (
        DEFAULT_CACHE_BYTES >> 20
    )
    cached_contracts: Annotated[int, _about("Compiled contracts kept in memory.", 1)] = 256
    recent_heights: Annotated[int, _about("How many of the last heights answer queries.", 1)] = 100


class StateSync(Section):
    snapshot_interval: Annotated[
        int, _about("Blocks between snapshots for new nodes to start from. 0 takes none.", 0)
    ] = 10_000
    snapshot_keep_recent: Annotated[int, _about("How many snapshots to keep.", 1)] = 2


class Log(Section):
    level: Annotated[
        Literal["debug", "info", "warning", "error"],
        _about('"debug", "info", "warning" or "error".'),
    ] = "info"
    format: Annotated[Literal["text", "json"], _about('"text" or "json".')] = "text"


class Settings(Section):
    minimum_gas_prices: Annotated[
        str, _about("The least that a transaction offers. Empty: 0.0025 of the chain's coin.")
    ] = ""
    query_gas_limit: Annotated[
        int, _about("Gas for one query. It bounds how long a query can hold up a block.", 1)
    ] = DEFAULT_QUERY_GAS
    halt_height: Annotated[int, _about("Stop once this block is committed. 0 never stops.", 0)] = 0
    min_retain_blocks: Annotated[
        int, _about("CometBFT may delete all but this many blocks. 0 keeps every one.", 0)
    ] = 0
    abci: Abci = field(default_factory=Abci)
    grpc: Grpc = field(default_factory=Grpc)
    api: Api = field(default_factory=Api)
    monitoring: Monitoring = field(default_factory=Monitoring)
    storage: Storage = field(default_factory=Storage)
    state_sync: StateSync = field(default_factory=StateSync)
    log: Log = field(default_factory=Log)

    @property
    def retained_blocks(self) -> int:
        """A node that starts from one of our snapshots needs the blocks since. Rollback needs 2."""
        since_snapshots = self.state_sync.snapshot_interval * self.state_sync.snapshot_keep_recent
        return self.min_retain_blocks and max(self.min_retain_blocks, since_snapshots + 1, 2)


_FORMATS: dict[str, Callable[[str], object]] = {
    "minimum-gas-prices": lambda text: text and GasPrice.parse(text),
    "abci.address": lambda text: Address.parse(text, allow_unix=True),
    **dict.fromkeys(("grpc.address", "api.address", "monitoring.address"), Address.parse),
}


def load_settings(path: Path) -> Settings:
    """A missing file, or key, stands for the default."""
    table = read_toml(path) if path.exists() else {}
    try:
        settings: Settings = _read_section(Settings, table, "")
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return settings


def render_settings(settings: Settings) -> str:
    return "\n".join(_lines(settings)).lstrip() + "\n"


def _read_section(kind: type[Section], table: Mapping[str, object], prefix: str) -> Any:
    known = {entry.encode_name: entry for entry in fields(kind)}
    values = {}
    for key, value in table.items():
        if (entry := known.get(key)) is None:
            raise UserError(f"unknown key {quoted(prefix + key)} ({_advice(key, known)})")
        if isinstance(value, dict) and _is_section(entry.type):
            values[entry.name] = _read_section(entry.type, value, f"{key}.")
            continue
        try:
            values[entry.name] = msgspec.convert(value, entry.type, strict=False)
            if check := _FORMATS.get(prefix + key):
                check(values[entry.name])
        except (msgspec.ValidationError, ChainError, UserError) as error:
            hint = "".join(f" ({text})" for text in _descriptions(entry.type))
            raise UserError(f"{prefix}{key}: {error}{hint}") from None
    return kind(**values)


def _advice(key: str, known: Mapping[str, object]) -> str:
    """A line added at the end of the file falls into its last table."""
    if any(entry.encode_name == key for entry in fields(Settings)):
        return "it belongs above the first [table]"
    return suggestion(key, known)


def _is_section(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def _descriptions(kind: object) -> list[str]:
    return [meta.description for meta in getattr(kind, "__metadata__", ())]


def _lines(section: Section) -> Iterator[str]:
    for entry in fields(section):
        value = getattr(section, entry.name)
        if isinstance(value, Section):
            yield from ("", f"[{entry.encode_name}]", *_lines(value))
        else:
            yield from (f"# {text}" for text in _descriptions(entry.type))
            yield toml_line(entry.encode_name, value)


def toml_line(key: str, value: object) -> str:
    """TOML spells strings, integers, booleans and lists of them as JSON does."""
    return f"{key} = {msgspec.json.encode(value).decode()}"
