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
from cronmod.proto import page_pb
ExecutionStage: EnumTypeWrapper
EXECUTION_STAGE_END_BLOCKER: Final[int]
EXECUTION_STAGE_BEGIN_BLOCKER: Final[int]
class Schedule(_Message):
    name: str
    period: int
    msgs: Final[_Messages[MsgExecuteContract]]
    last_execute_height: int
    execution_stage: int
    def __init__(self, *, name:str|None=..., period:int|None=...,
        msgs:Iterable[MsgExecuteContract]|None=..., last_execute_height:int|None=...,
        execution_stage:int|None=...)->None:...
class MsgExecuteContract(_Message):
    contract: str
    msg: str
    def __init__(self, *, contract:str|None=..., msg:str|None=...)->None:...
class Params(_Message):
    security_address: str
    limit: int
    def __init__(self, *, security_address:str|None=..., limit:int|None=...)->None:...
class GenesisState(_Message):
    params: Final[Params]
    scheduleList: Final[_Messages[Schedule]]
    def __init__(self, *, params:Params|None=...,
        scheduleList:Iterable[Schedule]|None=...)->None:...
class QueryParamsRequest(_Message):
    def __init__(self)->None:...
class QueryParamsResponse(_Message):
    params: Final[Params]
    def __init__(self, *, params:Params|None=...)->None:...
class QueryGetScheduleRequest(_Message):
    name: str
    def __init__(self, *, name:str|None=...)->None:...
class QueryGetScheduleResponse(_Message):
    schedule: Final[Schedule]
    def __init__(self, *, schedule:Schedule|None=...)->None:...
class QuerySchedulesRequest(_Message):
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, pagination:page_pb.PageRequest|None=...)->None:...
class QuerySchedulesResponse(_Message):
    schedules: Final[_Messages[Schedule]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, schedules:Iterable[Schedule]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class MsgAddSchedule(_Message):
    authority: str
    name: str
    period: int
    msgs: Final[_Messages[MsgExecuteContract]]
    execution_stage: int
    def __init__(self, *, authority:str|None=..., name:str|None=..., period:int|None=...,
        msgs:Iterable[MsgExecuteContract]|None=..., execution_stage:int|None=...)->None:...
class MsgAddScheduleResponse(_Message):
    def __init__(self)->None:...
class MsgRemoveSchedule(_Message):
    authority: str
    name: str
    def __init__(self, *, authority:str|None=..., name:str|None=...)->None:...
class MsgRemoveScheduleResponse(_Message):
    def __init__(self)->None:...
class MsgUpdateParams(_Message):
    authority: str
    params: Final[Params]
    def __init__(self, *, authority:str|None=..., params:Params|None=...)->None:...
class MsgUpdateParamsResponse(_Message):
    def __init__(self)->None:...
