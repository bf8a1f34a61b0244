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
from cronmod.proto import cron_pb
from cronmod.proto import google_pb
from cronmod.proto import page_pb
class ChainGenesisState(_Message):
    prefix: str
    denom: str
    def __init__(self, *, prefix:str|None=..., denom:str|None=...)->None:...
class Validator(_Message):
    public_key: bytes
    power: int
    def __init__(self, *, public_key:bytes|None=..., power:int|None=...)->None:...
class MsgUpdateValidators(_Message):
    authority: str
    validators: Final[_Messages[Validator]]
    def __init__(self, *, authority:str|None=..., validators:Iterable[Validator]|None=...)->None:...
class MsgUpdateValidatorsResponse(_Message):
    def __init__(self)->None:...
class QueryChainInfoRequest(_Message):
    def __init__(self)->None:...
class QueryChainInfoResponse(_Message):
    chain_id: str
    prefix: str
    denom: str
    height: int
    time: Final[google_pb.Timestamp]
    def __init__(self, *, chain_id:str|None=..., prefix:str|None=..., denom:str|None=...,
        height:int|None=..., time:google_pb.Timestamp|None=...)->None:...
class QueryValidatorsRequest(_Message):
    def __init__(self)->None:...
class QueryValidatorsResponse(_Message):
    validators: Final[_Messages[Validator]]
    def __init__(self, *, validators:Iterable[Validator]|None=...)->None:...
Outcome: EnumTypeWrapper
OUTCOME_UNSPECIFIED: Final[int]
OUTCOME_SUCCEEDED: Final[int]
OUTCOME_FAILED: Final[int]
OUTCOME_CONDITION_FALSE: Final[int]
OUTCOME_SKIPPED: Final[int]
class Failure(_Message):
    message_index: int
    codespace: str
    code: int
    def __init__(self, *, message_index:int|None=..., codespace:str|None=...,
        code:int|None=...)->None:...
class Run(_Message):
    number: int
    outcome: int
    height: int
    time: Final[google_pb.Timestamp]
    gas_used: int
    failure: Final[Failure]
    reason: str
    due_height: int
    due_time: Final[google_pb.Timestamp]
    fee: str
    ticks_missed: int
    def __init__(self, *, number:int|None=..., outcome:int|None=..., height:int|None=...,
        time:google_pb.Timestamp|None=..., gas_used:int|None=..., failure:Failure|None=...,
        reason:str|None=..., due_height:int|None=..., due_time:google_pb.Timestamp|None=...,
        fee:str|None=..., ticks_missed:int|None=...)->None:...
ScheduleState: EnumTypeWrapper
SCHEDULE_STATE_UNSPECIFIED: Final[int]
SCHEDULE_STATE_SCHEDULED: Final[int]
SCHEDULE_STATE_WAITING: Final[int]
SCHEDULE_STATE_FAILING: Final[int]
SCHEDULE_STATE_NEVER: Final[int]
class Params(_Message):
    sub_authorities: Final[_Scalars[str]]
    schedule_gas_limit: int
    def __init__(self, *, sub_authorities:Iterable[str]|None=...,
        schedule_gas_limit:int|None=...)->None:...
class ScheduleStats(_Message):
    name: str
    failures: int
    last_run: Final[Run]
    def __init__(self, *, name:str|None=..., failures:int|None=..., last_run:Run|None=...)->None:...
class GenesisState(_Message):
    params: Final[Params]
    schedule_stats: Final[_Messages[ScheduleStats]]
    def __init__(self, *, params:Params|None=...,
        schedule_stats:Iterable[ScheduleStats]|None=...)->None:...
class MsgUpdateSchedule(_Message):
    authority: str
    name: str
    period: int
    msgs: Final[_Messages[cron_pb.MsgExecuteContract]]
    execution_stage: int
    def __init__(self, *, authority:str|None=..., name:str|None=..., period:int|None=...,
        msgs:Iterable[cron_pb.MsgExecuteContract]|None=..., execution_stage:int|None=...)->None:...
class MsgUpdateScheduleResponse(_Message):
    def __init__(self)->None:...
class MsgUpdateParams(_Message):
    authority: str
    params: Final[Params]
    def __init__(self, *, authority:str|None=..., params:Params|None=...)->None:...
class MsgUpdateParamsResponse(_Message):
    def __init__(self)->None:...
class ScheduleStatus(_Message):
    name: str
    state: int
    explanation: str
    due_height: int
    period: int
    execution_stage: int
    runs: int
    failures: int
    last_run: Final[Run]
    sender: str
    recent_outcomes: Final[_Scalars[int]]
    def __init__(self, *, name:str|None=..., state:int|None=..., explanation:str|None=...,
        due_height:int|None=..., period:int|None=..., execution_stage:int|None=...,
        runs:int|None=..., failures:int|None=..., last_run:Run|None=..., sender:str|None=...,
        recent_outcomes:Iterable[int]|None=...)->None:...
class QueryParamsRequest(_Message):
    def __init__(self)->None:...
class QueryParamsResponse(_Message):
    params: Final[Params]
    def __init__(self, *, params:Params|None=...)->None:...
class QueryScheduleStatusRequest(_Message):
    name: str
    def __init__(self, *, name:str|None=...)->None:...
class QueryScheduleStatusResponse(_Message):
    status: Final[ScheduleStatus]
    def __init__(self, *, status:ScheduleStatus|None=...)->None:...
class QueryScheduleStatusesRequest(_Message):
    pagination: Final[page_pb.PageRequest]
    name_prefix: str
    def __init__(self, *, pagination:page_pb.PageRequest|None=...,
        name_prefix:str|None=...)->None:...
class QueryScheduleStatusesResponse(_Message):
    statuses: Final[_Messages[ScheduleStatus]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, statuses:Iterable[ScheduleStatus]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryScheduleRunsRequest(_Message):
    name: str
    def __init__(self, *, name:str|None=...)->None:...
class QueryScheduleRunsResponse(_Message):
    runs: Final[_Messages[Run]]
    def __init__(self, *, runs:Iterable[Run]|None=...)->None:...
