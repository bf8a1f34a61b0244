"""The JSON that contracts send us. As in wasmvm, unknown fields are ignored.

An enum of Rust's is a struct here, with one optional field for each variant.
"""

from typing import Annotated, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct
from msgspec.json import Decoder

from cronmod.sdk.errors import InvalidJsonError
from cronmod.sdk.json_reader import JsonSyntaxError, check_json

T = TypeVar("T")

MAX_PAYLOAD_BYTES = 128 << 10

U64 = Annotated[int, Meta(ge=0)]
VoteOption = Literal["yes", "no", "abstain", "no_with_veto"]
_ABSENT = Raw()


class Shape(Struct, gc=False):
    pass


class WithU64(Shape):
    """The decoder cannot hold an upper bound above 2^63, so this checks it."""

    def __post_init__(self) -> None:
        if any(type(field) is int and field >> 64 for field in msgspec.structs.astuple(self)):
            raise ValueError("a number is wider than 64 bits")


class Coin(Shape):
    denom: str
    amount: str


class BankSend(Shape):
    to_address: str
    amount: tuple[Coin, ...] = ()


class BankBurn(Shape):
    amount: tuple[Coin, ...] = ()


class BankMsg(Shape):
    send: BankSend | None = None
    burn: BankBurn | None = None


class Execute(Shape):
    contract_addr: str
    msg: bytes
    funds: tuple[Coin, ...] = ()


class Instantiate(WithU64):
    code_id: U64
    msg: bytes
    label: str = ""
    admin: str | None = None
    funds: tuple[Coin, ...] = ()
    salt: bytes = b""


class Migrate(WithU64):
    contract_addr: str
    new_code_id: U64
    msg: bytes


class AdminChange(Shape):
    contract_addr: str
    admin: str = ""


class WasmMsg(Shape):
    execute: Execute | None = None
    instantiate: Instantiate | None = None
    instantiate2: Instantiate | None = None
    migrate: Migrate | None = None
    update_admin: AdminChange | None = None
    clear_admin: AdminChange | None = None


class AnyMsg(Shape):
    type_url: str
    value: bytes = b""


class Vote(WithU64):
    proposal_id: U64
    option: VoteOption | None = None
    vote: VoteOption | None = None  # The same field before CosmWasm 2.


class WeightedOption(Shape):
    option: VoteOption
    weight: str


class WeightedVote(WithU64):
    proposal_id: U64
    options: tuple[WeightedOption, ...]


class GovMsg(Shape):
    vote: Vote | None = None
    vote_weighted: WeightedVote | None = None


class Foreign(Shape):
    """Variants of messages and queries alike, for modules that this chain lacks."""

    custom: Raw = _ABSENT
    staking: Raw = _ABSENT
    distribution: Raw = _ABSENT
    ibc: Raw = _ABSENT
    ibc2: Raw = _ABSENT

    def foreign_kind(self) -> str | None:
        return next((kind for kind in Foreign.__struct_fields__ if getattr(self, kind)), None)


class CosmosMsg(Foreign):
    bank: BankMsg | None = None
    wasm: WasmMsg | None = None
    any: AnyMsg | None = None
    stargate: AnyMsg | None = None
    gov: GovMsg | None = None


class SubMsg(WithU64):
    msg: CosmosMsg
    reply_on: Literal["always", "success", "error", "never"]
    id: U64 = 0
    gas_limit: U64 | None = None
    payload: Annotated[bytes, Meta(max_length=MAX_PAYLOAD_BYTES)] = b""


class Attribute(Shape):
    key: str
    value: str


class Event(Shape):
    type: str
    attributes: tuple[Attribute, ...] = ()


class Response(Shape):
    messages: tuple[SubMsg, ...] | None = None
    attributes: tuple[Attribute, ...] | None = None
    events: tuple[Event, ...] | None = None
    data: bytes | None = None


class Result(Shape, Generic[T]):
    ok: T | None = None
    error: str | None = None


class OfDenom(Shape):
    denom: str


class OfAddress(Shape):
    address: str


class Balance(Shape):
    address: str
    denom: str


class Page(WithU64):
    limit: U64 = 0
    key: bytes | None = None
    reverse: bool = False


class AllDenomMetadata(Shape):
    pagination: Page | None = None


class BankQuery(Shape):
    balance: Balance | None = None
    all_balances: OfAddress | None = None
    supply: OfDenom | None = None
    denom_metadata: OfDenom | None = None
    all_denom_metadata: AllDenomMetadata | None = None


class Smart(Shape):
    contract_addr: str
    msg: bytes


class RawKey(Shape):
    contract_addr: str
    key: bytes


class RawRange(Shape):
    contract_addr: str
    limit: Annotated[int, Meta(ge=0, lt=1 << 16)]
    order: Literal["ascending", "descending"]
    start: bytes | None = None
    end: bytes | None = None


class OfContract(Shape):
    contract_addr: str


class OfCode(WithU64):
    code_id: U64


class WasmQuery(Shape):
    smart: Smart | None = None
    raw: RawKey | None = None
    raw_range: RawRange | None = None
    contract_info: OfContract | None = None
    code_info: OfCode | None = None


class GrpcQuery(Shape):
    path: str
    data: bytes = b""


class QueryRequest(Foreign):
    bank: BankQuery | None = None
    wasm: WasmQuery | None = None
    grpc: GrpcQuery | None = None
    stargate: GrpcQuery | None = None


RESPONSE = Decoder(Result[Response])
QUERY_RESULT = Decoder(Result[bytes])
QUERY_REQUEST = Decoder(QueryRequest)


def check_message(message: bytes) -> None:
    """Check a message for a contract. The error can end up in state, so it quotes no library."""
    try:
        check_json(message)
    except JsonSyntaxError:
        raise InvalidJsonError("the contract's message is not well-formed JSON") from None
