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
from cronmod.proto import google_pb
from cronmod.proto import page_pb
class BaseAccount(_Message):
    address: str
    pub_key: Final[google_pb.Any]
    account_number: int
    sequence: int
    def __init__(self, *, address:str|None=..., pub_key:google_pb.Any|None=...,
        account_number:int|None=..., sequence:int|None=...)->None:...
class ModuleAccount(_Message):
    base_account: Final[BaseAccount]
    name: str
    permissions: Final[_Scalars[str]]
    def __init__(self, *, base_account:BaseAccount|None=..., name:str|None=...,
        permissions:Iterable[str]|None=...)->None:...
class Params(_Message):
    max_memo_characters: int
    tx_sig_limit: int
    tx_size_cost_per_byte: int
    sig_verify_cost_ed25519: int
    sig_verify_cost_secp256k1: int
    def __init__(self, *, max_memo_characters:int|None=..., tx_sig_limit:int|None=...,
        tx_size_cost_per_byte:int|None=..., sig_verify_cost_ed25519:int|None=...,
        sig_verify_cost_secp256k1:int|None=...)->None:...
class GenesisState(_Message):
    params: Final[Params]
    accounts: Final[_Messages[google_pb.Any]]
    def __init__(self, *, params:Params|None=...,
        accounts:Iterable[google_pb.Any]|None=...)->None:...
class QueryAccountsRequest(_Message):
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, pagination:page_pb.PageRequest|None=...)->None:...
class QueryAccountsResponse(_Message):
    accounts: Final[_Messages[google_pb.Any]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, accounts:Iterable[google_pb.Any]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryAccountRequest(_Message):
    address: str
    def __init__(self, *, address:str|None=...)->None:...
class QueryAccountResponse(_Message):
    account: Final[google_pb.Any]
    def __init__(self, *, account:google_pb.Any|None=...)->None:...
class QueryParamsRequest(_Message):
    def __init__(self)->None:...
class QueryParamsResponse(_Message):
    params: Final[Params]
    def __init__(self, *, params:Params|None=...)->None:...
class QueryModuleAccountsRequest(_Message):
    def __init__(self)->None:...
class QueryModuleAccountsResponse(_Message):
    accounts: Final[_Messages[google_pb.Any]]
    def __init__(self, *, accounts:Iterable[google_pb.Any]|None=...)->None:...
class QueryModuleAccountByNameRequest(_Message):
    name: str
    def __init__(self, *, name:str|None=...)->None:...
class QueryModuleAccountByNameResponse(_Message):
    account: Final[google_pb.Any]
    def __init__(self, *, account:google_pb.Any|None=...)->None:...
class Bech32PrefixRequest(_Message):
    def __init__(self)->None:...
class Bech32PrefixResponse(_Message):
    bech32_prefix: str
    def __init__(self, *, bech32_prefix:str|None=...)->None:...
class QueryAccountInfoRequest(_Message):
    address: str
    def __init__(self, *, address:str|None=...)->None:...
class QueryAccountInfoResponse(_Message):
    info: Final[BaseAccount]
    def __init__(self, *, info:BaseAccount|None=...)->None:...
class MsgUpdateParams(_Message):
    authority: str
    params: Final[Params]
    def __init__(self, *, authority:str|None=..., params:Params|None=...)->None:...
class MsgUpdateParamsResponse(_Message):
    def __init__(self)->None:...
