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
from cronmod.proto import page_pb
AccessType: EnumTypeWrapper
ACCESS_TYPE_UNSPECIFIED: Final[int]
ACCESS_TYPE_NOBODY: Final[int]
ACCESS_TYPE_EVERYBODY: Final[int]
ACCESS_TYPE_ANY_OF_ADDRESSES: Final[int]
ContractCodeHistoryOperationType: EnumTypeWrapper
CONTRACT_CODE_HISTORY_OPERATION_TYPE_UNSPECIFIED: Final[int]
CONTRACT_CODE_HISTORY_OPERATION_TYPE_INIT: Final[int]
CONTRACT_CODE_HISTORY_OPERATION_TYPE_MIGRATE: Final[int]
CONTRACT_CODE_HISTORY_OPERATION_TYPE_GENESIS: Final[int]
class AccessConfig(_Message):
    permission: int
    addresses: Final[_Scalars[str]]
    def __init__(self, *, permission:int|None=..., addresses:Iterable[str]|None=...)->None:...
class Params(_Message):
    code_upload_access: Final[AccessConfig]
    instantiate_default_permission: int
    def __init__(self, *, code_upload_access:AccessConfig|None=...,
        instantiate_default_permission:int|None=...)->None:...
class CodeInfo(_Message):
    code_hash: bytes
    creator: str
    instantiate_config: Final[AccessConfig]
    def __init__(self, *, code_hash:bytes|None=..., creator:str|None=...,
        instantiate_config:AccessConfig|None=...)->None:...
class ContractInfo(_Message):
    code_id: int
    creator: str
    admin: str
    label: str
    created: Final[AbsoluteTxPosition]
    ibc_port_id: str
    extension: Final[google_pb.Any]
    ibc2_port_id: str
    def __init__(self, *, code_id:int|None=..., creator:str|None=..., admin:str|None=...,
        label:str|None=..., created:AbsoluteTxPosition|None=..., ibc_port_id:str|None=...,
        extension:google_pb.Any|None=..., ibc2_port_id:str|None=...)->None:...
class ContractCodeHistoryEntry(_Message):
    operation: int
    code_id: int
    updated: Final[AbsoluteTxPosition]
    msg: bytes
    def __init__(self, *, operation:int|None=..., code_id:int|None=...,
        updated:AbsoluteTxPosition|None=..., msg:bytes|None=...)->None:...
class AbsoluteTxPosition(_Message):
    block_height: int
    tx_index: int
    def __init__(self, *, block_height:int|None=..., tx_index:int|None=...)->None:...
class Model(_Message):
    key: bytes
    value: bytes
    def __init__(self, *, key:bytes|None=..., value:bytes|None=...)->None:...
class GenesisState(_Message):
    params: Final[Params]
    codes: Final[_Messages[Code]]
    contracts: Final[_Messages[Contract]]
    sequences: Final[_Messages[Sequence]]
    def __init__(self, *, params:Params|None=..., codes:Iterable[Code]|None=...,
        contracts:Iterable[Contract]|None=..., sequences:Iterable[Sequence]|None=...)->None:...
class Code(_Message):
    code_id: int
    code_info: Final[CodeInfo]
    code_bytes: bytes
    pinned: bool
    def __init__(self, *, code_id:int|None=..., code_info:CodeInfo|None=...,
        code_bytes:bytes|None=..., pinned:bool|None=...)->None:...
class Contract(_Message):
    contract_address: str
    contract_info: Final[ContractInfo]
    contract_state: Final[_Messages[Model]]
    contract_code_history: Final[_Messages[ContractCodeHistoryEntry]]
    def __init__(self, *, contract_address:str|None=..., contract_info:ContractInfo|None=...,
        contract_state:Iterable[Model]|None=...,
        contract_code_history:Iterable[ContractCodeHistoryEntry]|None=...)->None:...
class Sequence(_Message):
    id_key: bytes
    value: int
    def __init__(self, *, id_key:bytes|None=..., value:int|None=...)->None:...
class QueryContractInfoRequest(_Message):
    address: str
    def __init__(self, *, address:str|None=...)->None:...
class QueryContractInfoResponse(_Message):
    address: str
    contract_info: Final[ContractInfo]
    def __init__(self, *, address:str|None=..., contract_info:ContractInfo|None=...)->None:...
class QueryContractHistoryRequest(_Message):
    address: str
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, address:str|None=..., pagination:page_pb.PageRequest|None=...)->None:...
class QueryContractHistoryResponse(_Message):
    entries: Final[_Messages[ContractCodeHistoryEntry]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, entries:Iterable[ContractCodeHistoryEntry]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryContractsByCodeRequest(_Message):
    code_id: int
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, code_id:int|None=..., pagination:page_pb.PageRequest|None=...)->None:...
class QueryContractsByCodeResponse(_Message):
    contracts: Final[_Scalars[str]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, contracts:Iterable[str]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryAllContractStateRequest(_Message):
    address: str
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, address:str|None=..., pagination:page_pb.PageRequest|None=...)->None:...
class QueryAllContractStateResponse(_Message):
    models: Final[_Messages[Model]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, models:Iterable[Model]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryRawContractStateRequest(_Message):
    address: str
    query_data: bytes
    def __init__(self, *, address:str|None=..., query_data:bytes|None=...)->None:...
class QueryRawContractStateResponse(_Message):
    data: bytes
    def __init__(self, *, data:bytes|None=...)->None:...
class QuerySmartContractStateRequest(_Message):
    address: str
    query_data: bytes
    def __init__(self, *, address:str|None=..., query_data:bytes|None=...)->None:...
class QuerySmartContractStateResponse(_Message):
    data: bytes
    def __init__(self, *, data:bytes|None=...)->None:...
class QueryCodeRequest(_Message):
    code_id: int
    def __init__(self, *, code_id:int|None=...)->None:...
class QueryCodeInfoRequest(_Message):
    code_id: int
    def __init__(self, *, code_id:int|None=...)->None:...
class QueryCodeInfoResponse(_Message):
    code_id: int
    creator: str
    checksum: bytes
    instantiate_permission: Final[AccessConfig]
    def __init__(self, *, code_id:int|None=..., creator:str|None=..., checksum:bytes|None=...,
        instantiate_permission:AccessConfig|None=...)->None:...
class CodeInfoResponse(_Message):
    code_id: int
    creator: str
    data_hash: bytes
    instantiate_permission: Final[AccessConfig]
    def __init__(self, *, code_id:int|None=..., creator:str|None=..., data_hash:bytes|None=...,
        instantiate_permission:AccessConfig|None=...)->None:...
class QueryCodeResponse(_Message):
    code_info: Final[CodeInfoResponse]
    data: bytes
    def __init__(self, *, code_info:CodeInfoResponse|None=..., data:bytes|None=...)->None:...
class QueryCodesRequest(_Message):
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, pagination:page_pb.PageRequest|None=...)->None:...
class QueryCodesResponse(_Message):
    code_infos: Final[_Messages[CodeInfoResponse]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, code_infos:Iterable[CodeInfoResponse]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryParamsRequest(_Message):
    def __init__(self)->None:...
class QueryParamsResponse(_Message):
    params: Final[Params]
    def __init__(self, *, params:Params|None=...)->None:...
class QueryContractsByCreatorRequest(_Message):
    creator_address: str
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, creator_address:str|None=...,
        pagination:page_pb.PageRequest|None=...)->None:...
class QueryContractsByCreatorResponse(_Message):
    contract_addresses: Final[_Scalars[str]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, contract_addresses:Iterable[str]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryBuildAddressRequest(_Message):
    code_hash: str
    creator_address: str
    salt: str
    init_args: bytes
    def __init__(self, *, code_hash:str|None=..., creator_address:str|None=..., salt:str|None=...,
        init_args:bytes|None=...)->None:...
class QueryBuildAddressResponse(_Message):
    address: str
    def __init__(self, *, address:str|None=...)->None:...
class MsgStoreCode(_Message):
    sender: str
    wasm_byte_code: bytes
    instantiate_permission: Final[AccessConfig]
    def __init__(self, *, sender:str|None=..., wasm_byte_code:bytes|None=...,
        instantiate_permission:AccessConfig|None=...)->None:...
class MsgStoreCodeResponse(_Message):
    code_id: int
    checksum: bytes
    def __init__(self, *, code_id:int|None=..., checksum:bytes|None=...)->None:...
class MsgInstantiateContract(_Message):
    sender: str
    admin: str
    code_id: int
    label: str
    msg: bytes
    funds: Final[_Messages[base_pb.Coin]]
    def __init__(self, *, sender:str|None=..., admin:str|None=..., code_id:int|None=...,
        label:str|None=..., msg:bytes|None=..., funds:Iterable[base_pb.Coin]|None=...)->None:...
class MsgInstantiateContractResponse(_Message):
    address: str
    data: bytes
    def __init__(self, *, address:str|None=..., data:bytes|None=...)->None:...
class MsgInstantiateContract2(_Message):
    sender: str
    admin: str
    code_id: int
    label: str
    msg: bytes
    funds: Final[_Messages[base_pb.Coin]]
    salt: bytes
    fix_msg: bool
    def __init__(self, *, sender:str|None=..., admin:str|None=..., code_id:int|None=...,
        label:str|None=..., msg:bytes|None=..., funds:Iterable[base_pb.Coin]|None=...,
        salt:bytes|None=..., fix_msg:bool|None=...)->None:...
class MsgInstantiateContract2Response(_Message):
    address: str
    data: bytes
    def __init__(self, *, address:str|None=..., data:bytes|None=...)->None:...
class MsgExecuteContract(_Message):
    sender: str
    contract: str
    msg: bytes
    funds: Final[_Messages[base_pb.Coin]]
    def __init__(self, *, sender:str|None=..., contract:str|None=..., msg:bytes|None=...,
        funds:Iterable[base_pb.Coin]|None=...)->None:...
class MsgExecuteContractResponse(_Message):
    data: bytes
    def __init__(self, *, data:bytes|None=...)->None:...
class MsgMigrateContract(_Message):
    sender: str
    contract: str
    code_id: int
    msg: bytes
    def __init__(self, *, sender:str|None=..., contract:str|None=..., code_id:int|None=...,
        msg:bytes|None=...)->None:...
class MsgMigrateContractResponse(_Message):
    data: bytes
    def __init__(self, *, data:bytes|None=...)->None:...
class MsgUpdateAdmin(_Message):
    sender: str
    new_admin: str
    contract: str
    def __init__(self, *, sender:str|None=..., new_admin:str|None=...,
        contract:str|None=...)->None:...
class MsgUpdateAdminResponse(_Message):
    def __init__(self)->None:...
class MsgClearAdmin(_Message):
    sender: str
    contract: str
    def __init__(self, *, sender:str|None=..., contract:str|None=...)->None:...
class MsgClearAdminResponse(_Message):
    def __init__(self)->None:...
class MsgUpdateInstantiateConfig(_Message):
    sender: str
    code_id: int
    new_instantiate_permission: Final[AccessConfig]
    def __init__(self, *, sender:str|None=..., code_id:int|None=...,
        new_instantiate_permission:AccessConfig|None=...)->None:...
class MsgUpdateInstantiateConfigResponse(_Message):
    def __init__(self)->None:...
class MsgUpdateParams(_Message):
    authority: str
    params: Final[Params]
    def __init__(self, *, authority:str|None=..., params:Params|None=...)->None:...
class MsgUpdateParamsResponse(_Message):
    def __init__(self)->None:...
