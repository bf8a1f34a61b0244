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
from cronmod.proto import google_pb
from cronmod.proto import multisig_pb
from cronmod.proto import page_pb
from cronmod.proto import result_pb
class Tx(_Message):
    body: Final[TxBody]
    auth_info: Final[AuthInfo]
    signatures: Final[_Scalars[bytes]]
    def __init__(self, *, body:TxBody|None=..., auth_info:AuthInfo|None=...,
        signatures:Iterable[bytes]|None=...)->None:...
class TxRaw(_Message):
    body_bytes: bytes
    auth_info_bytes: bytes
    signatures: Final[_Scalars[bytes]]
    def __init__(self, *, body_bytes:bytes|None=..., auth_info_bytes:bytes|None=...,
        signatures:Iterable[bytes]|None=...)->None:...
class SignDoc(_Message):
    body_bytes: bytes
    auth_info_bytes: bytes
    chain_id: str
    account_number: int
    def __init__(self, *, body_bytes:bytes|None=..., auth_info_bytes:bytes|None=...,
        chain_id:str|None=..., account_number:int|None=...)->None:...
class TxBody(_Message):
    messages: Final[_Messages[google_pb.Any]]
    memo: str
    timeout_height: int
    unordered: bool
    timeout_timestamp: Final[google_pb.Timestamp]
    extension_options: Final[_Messages[google_pb.Any]]
    non_critical_extension_options: Final[_Messages[google_pb.Any]]
    def __init__(self, *, messages:Iterable[google_pb.Any]|None=..., memo:str|None=...,
        timeout_height:int|None=..., unordered:bool|None=...,
        timeout_timestamp:google_pb.Timestamp|None=...,
        extension_options:Iterable[google_pb.Any]|None=...,
        non_critical_extension_options:Iterable[google_pb.Any]|None=...)->None:...
class AuthInfo(_Message):
    signer_infos: Final[_Messages[SignerInfo]]
    fee: Final[Fee]
    tip: Final[Tip]
    def __init__(self, *, signer_infos:Iterable[SignerInfo]|None=..., fee:Fee|None=...,
        tip:Tip|None=...)->None:...
class SignerInfo(_Message):
    public_key: Final[google_pb.Any]
    mode_info: Final[ModeInfo]
    sequence: int
    def __init__(self, *, public_key:google_pb.Any|None=..., mode_info:ModeInfo|None=...,
        sequence:int|None=...)->None:...
class ModeInfo(_Message):
    class Single(_Message):
        mode: int
        def __init__(self, *, mode:int|None=...)->None:...
    class Multi(_Message):
        bitarray: Final[multisig_pb.CompactBitArray]
        mode_infos: Final[_Messages[ModeInfo]]
        def __init__(self, *, bitarray:multisig_pb.CompactBitArray|None=...,
            mode_infos:Iterable[ModeInfo]|None=...)->None:...
    single: Final[ModeInfo.Single]
    multi: Final[ModeInfo.Multi]
    def __init__(self, *, single:ModeInfo.Single|None=..., multi:ModeInfo.Multi|None=...)->None:...
class Fee(_Message):
    amount: Final[_Messages[base_pb.Coin]]
    gas_limit: int
    payer: str
    granter: str
    def __init__(self, *, amount:Iterable[base_pb.Coin]|None=..., gas_limit:int|None=...,
        payer:str|None=..., granter:str|None=...)->None:...
class Tip(_Message):
    amount: Final[_Messages[base_pb.Coin]]
    tipper: str
    def __init__(self, *, amount:Iterable[base_pb.Coin]|None=..., tipper:str|None=...)->None:...
OrderBy: EnumTypeWrapper
ORDER_BY_UNSPECIFIED: Final[int]
ORDER_BY_ASC: Final[int]
ORDER_BY_DESC: Final[int]
BroadcastMode: EnumTypeWrapper
BROADCAST_MODE_UNSPECIFIED: Final[int]
BROADCAST_MODE_BLOCK: Final[int]
BROADCAST_MODE_SYNC: Final[int]
BROADCAST_MODE_ASYNC: Final[int]
class GetTxsEventRequest(_Message):
    events: Final[_Scalars[str]]
    pagination: Final[page_pb.PageRequest]
    order_by: int
    page: int
    limit: int
    query: str
    def __init__(self, *, events:Iterable[str]|None=..., pagination:page_pb.PageRequest|None=...,
        order_by:int|None=..., page:int|None=..., limit:int|None=..., query:str|None=...)->None:...
class GetTxsEventResponse(_Message):
    txs: Final[_Messages[Tx]]
    tx_responses: Final[_Messages[result_pb.TxResponse]]
    pagination: Final[page_pb.PageResponse]
    total: int
    def __init__(self, *, txs:Iterable[Tx]|None=...,
        tx_responses:Iterable[result_pb.TxResponse]|None=...,
        pagination:page_pb.PageResponse|None=..., total:int|None=...)->None:...
class BroadcastTxRequest(_Message):
    tx_bytes: bytes
    mode: int
    def __init__(self, *, tx_bytes:bytes|None=..., mode:int|None=...)->None:...
class BroadcastTxResponse(_Message):
    tx_response: Final[result_pb.TxResponse]
    def __init__(self, *, tx_response:result_pb.TxResponse|None=...)->None:...
class SimulateRequest(_Message):
    tx: Final[Tx]
    tx_bytes: bytes
    def __init__(self, *, tx:Tx|None=..., tx_bytes:bytes|None=...)->None:...
class SimulateResponse(_Message):
    gas_info: Final[result_pb.GasInfo]
    result: Final[result_pb.Result]
    def __init__(self, *, gas_info:result_pb.GasInfo|None=...,
        result:result_pb.Result|None=...)->None:...
class GetTxRequest(_Message):
    hash: str
    def __init__(self, *, hash:str|None=...)->None:...
class GetTxResponse(_Message):
    tx: Final[Tx]
    tx_response: Final[result_pb.TxResponse]
    def __init__(self, *, tx:Tx|None=..., tx_response:result_pb.TxResponse|None=...)->None:...
