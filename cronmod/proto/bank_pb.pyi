# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
import builtins
from collections.abc import Iterable
from typing import Final
from google.protobuf.internal import containers, well_known_types
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from google.protobuf.message import Message as _Message
_Messages = containers.RepeatedCompositeFieldContainer
_Scalars = containers.RepeatedScalarFieldContainer
from cronmod.proto import base_pb
from cronmod.proto import page_pb
class Params(_Message):
    send_enabled: Final[_Messages[SendEnabled]]
    default_send_enabled: bool
    def __init__(self, *, send_enabled:Iterable[SendEnabled]|None=...,
        default_send_enabled:bool|None=...)->None:...
class SendEnabled(_Message):
    denom: str
    enabled: bool
    def __init__(self, *, denom:str|None=..., enabled:bool|None=...)->None:...
class Input(_Message):
    address: str
    coins: Final[_Messages[base_pb.Coin]]
    def __init__(self, *, address:str|None=..., coins:Iterable[base_pb.Coin]|None=...)->None:...
class Output(_Message):
    address: str
    coins: Final[_Messages[base_pb.Coin]]
    def __init__(self, *, address:str|None=..., coins:Iterable[base_pb.Coin]|None=...)->None:...
class DenomUnit(_Message):
    denom: str
    exponent: int
    aliases: Final[_Scalars[str]]
    def __init__(self, *, denom:str|None=..., exponent:int|None=...,
        aliases:Iterable[str]|None=...)->None:...
class Metadata(_Message):
    description: str
    denom_units: Final[_Messages[DenomUnit]]
    base: str
    display: str
    name: str
    symbol: str
    uri: str
    uri_hash: str
    def __init__(self, *, description:str|None=..., denom_units:Iterable[DenomUnit]|None=...,
        base:str|None=..., display:str|None=..., name:str|None=..., symbol:str|None=...,
        uri:str|None=..., uri_hash:str|None=...)->None:...
class GenesisState(_Message):
    params: Final[Params]
    balances: Final[_Messages[Balance]]
    supply: Final[_Messages[base_pb.Coin]]
    denom_metadata: Final[_Messages[Metadata]]
    send_enabled: Final[_Messages[SendEnabled]]
    def __init__(self, *, params:Params|None=..., balances:Iterable[Balance]|None=...,
        supply:Iterable[base_pb.Coin]|None=..., denom_metadata:Iterable[Metadata]|None=...,
        send_enabled:Iterable[SendEnabled]|None=...)->None:...
class Balance(_Message):
    address: str
    coins: Final[_Messages[base_pb.Coin]]
    def __init__(self, *, address:str|None=..., coins:Iterable[base_pb.Coin]|None=...)->None:...
class QueryBalanceRequest(_Message):
    address: str
    denom: str
    def __init__(self, *, address:str|None=..., denom:str|None=...)->None:...
class QueryBalanceResponse(_Message):
    balance: Final[base_pb.Coin]
    def __init__(self, *, balance:base_pb.Coin|None=...)->None:...
class QueryAllBalancesRequest(_Message):
    address: str
    pagination: Final[page_pb.PageRequest]
    resolve_denom: bool
    def __init__(self, *, address:str|None=..., pagination:page_pb.PageRequest|None=...,
        resolve_denom:bool|None=...)->None:...
class QueryAllBalancesResponse(_Message):
    balances: Final[_Messages[base_pb.Coin]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, balances:Iterable[base_pb.Coin]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QuerySpendableBalancesRequest(_Message):
    address: str
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, address:str|None=..., pagination:page_pb.PageRequest|None=...)->None:...
class QuerySpendableBalancesResponse(_Message):
    balances: Final[_Messages[base_pb.Coin]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, balances:Iterable[base_pb.Coin]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryTotalSupplyRequest(_Message):
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, pagination:page_pb.PageRequest|None=...)->None:...
class QueryTotalSupplyResponse(_Message):
    supply: Final[_Messages[base_pb.Coin]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, supply:Iterable[base_pb.Coin]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QuerySupplyOfRequest(_Message):
    denom: str
    def __init__(self, *, denom:str|None=...)->None:...
class QuerySupplyOfResponse(_Message):
    amount: Final[base_pb.Coin]
    def __init__(self, *, amount:base_pb.Coin|None=...)->None:...
class QueryParamsRequest(_Message):
    def __init__(self)->None:...
class QueryParamsResponse(_Message):
    params: Final[Params]
    def __init__(self, *, params:Params|None=...)->None:...
class QueryDenomsMetadataRequest(_Message):
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, pagination:page_pb.PageRequest|None=...)->None:...
class QueryDenomsMetadataResponse(_Message):
    metadatas: Final[_Messages[Metadata]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, metadatas:Iterable[Metadata]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryDenomMetadataRequest(_Message):
    denom: str
    def __init__(self, *, denom:str|None=...)->None:...
class QueryDenomMetadataResponse(_Message):
    metadata: Final[Metadata]
    def __init__(self, *, metadata:Metadata|None=...)->None:...
class MsgSend(_Message):
    from_address: str
    to_address: str
    amount: Final[_Messages[base_pb.Coin]]
    def __init__(self, *, from_address:str|None=..., to_address:str|None=...,
        amount:Iterable[base_pb.Coin]|None=...)->None:...
class MsgSendResponse(_Message):
    def __init__(self)->None:...
class MsgMultiSend(_Message):
    inputs: Final[_Messages[Input]]
    outputs: Final[_Messages[Output]]
    def __init__(self, *, inputs:Iterable[Input]|None=...,
        outputs:Iterable[Output]|None=...)->None:...
class MsgMultiSendResponse(_Message):
    def __init__(self)->None:...
class MsgUpdateParams(_Message):
    authority: str
    params: Final[Params]
    def __init__(self, *, authority:str|None=..., params:Params|None=...)->None:...
class MsgUpdateParamsResponse(_Message):
    def __init__(self)->None:...
