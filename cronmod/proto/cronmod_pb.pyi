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
class CouncilMember(_Message):
    address: str
    weight: int
    def __init__(self, *, address:str|None=..., weight:int|None=...)->None:...
class Council(_Message):
    members: Final[_Messages[CouncilMember]]
    def __init__(self, *, members:Iterable[CouncilMember]|None=...)->None:...
class MsgUpdateCouncil(_Message):
    authority: str
    members: Final[_Messages[CouncilMember]]
    def __init__(self, *, authority:str|None=...,
        members:Iterable[CouncilMember]|None=...)->None:...
class MsgUpdateCouncilResponse(_Message):
    def __init__(self)->None:...
class QueryCouncilRequest(_Message):
    def __init__(self)->None:...
class QueryCouncilResponse(_Message):
    members: Final[_Messages[CouncilMember]]
    def __init__(self, *, members:Iterable[CouncilMember]|None=...)->None:...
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
JobStop: EnumTypeWrapper
JOB_STOP_UNSPECIFIED: Final[int]
JOB_STOP_PAUSE: Final[int]
JOB_STOP_CANCEL: Final[int]
ContextField: EnumTypeWrapper
CONTEXT_FIELD_UNSPECIFIED: Final[int]
CONTEXT_FIELD_HEIGHT: Final[int]
CONTEXT_FIELD_TIME_NANOS: Final[int]
CONTEXT_FIELD_TIME_SECONDS: Final[int]
CONTEXT_FIELD_DUE_HEIGHT: Final[int]
CONTEXT_FIELD_DUE_TIME_NANOS: Final[int]
CONTEXT_FIELD_DUE_TIME_SECONDS: Final[int]
CONTEXT_FIELD_ELAPSED_MILLIS: Final[int]
CONTEXT_FIELD_ELAPSED_SECONDS: Final[int]
CONTEXT_FIELD_TICKS_MISSED: Final[int]
CONTEXT_FIELD_RUN_NUMBER: Final[int]
CONTEXT_FIELD_RETRY: Final[int]
JobStage: EnumTypeWrapper
JOB_STAGE_BEGIN_BLOCK: Final[int]
JOB_STAGE_END_BLOCK: Final[int]
JobPriority: EnumTypeWrapper
JOB_PRIORITY_LOW: Final[int]
JOB_PRIORITY_MEDIUM: Final[int]
JOB_PRIORITY_HIGH: Final[int]
MissedTickPolicy: EnumTypeWrapper
MISSED_TICK_POLICY_MERGE: Final[int]
MISSED_TICK_POLICY_REPLAY: Final[int]
MISSED_TICK_POLICY_SKIP: Final[int]
Comparison: EnumTypeWrapper
COMPARISON_UNSPECIFIED: Final[int]
COMPARISON_EQ: Final[int]
COMPARISON_NE: Final[int]
COMPARISON_LT: Final[int]
COMPARISON_LE: Final[int]
COMPARISON_GT: Final[int]
COMPARISON_GE: Final[int]
JobState: EnumTypeWrapper
JOB_STATE_UNSPECIFIED: Final[int]
JOB_STATE_ACTIVE: Final[int]
JOB_STATE_PAUSED: Final[int]
JOB_STATE_SUSPENDED: Final[int]
JOB_STATE_ENDING: Final[int]
JOB_STATE_ENDED: Final[int]
JobCause: EnumTypeWrapper
JOB_CAUSE_UNSPECIFIED: Final[int]
JOB_CAUSE_OWNER: Final[int]
JOB_CAUSE_ITSELF: Final[int]
JOB_CAUSE_AUTHORITY: Final[int]
JOB_CAUSE_FAILURES: Final[int]
JOB_CAUSE_UNFUNDED: Final[int]
JOB_CAUSE_PRICE_CAP: Final[int]
JOB_CAUSE_GAS_LIMIT: Final[int]
JOB_CAUSE_MAX_RUNS: Final[int]
JOB_CAUSE_NO_TICK_LEFT: Final[int]
JobCreation: EnumTypeWrapper
JOB_CREATION_OPEN: Final[int]
JOB_CREATION_AUTHORITIES: Final[int]
class JobSpec(_Message):
    trigger: Final[Trigger]
    msgs: Final[_Messages[JobMessage]]
    gas_limit: int
    stage: int
    priority: int
    missed_ticks: Final[MissedTicks]
    condition: Final[Condition]
    retries: Final[Retries]
    pause_after_failures: int
    max_gas_price: str
    editors: Final[_Messages[JobEditor]]
    def __init__(self, *, trigger:Trigger|None=..., msgs:Iterable[JobMessage]|None=...,
        gas_limit:int|None=..., stage:int|None=..., priority:int|None=...,
        missed_ticks:MissedTicks|None=..., condition:Condition|None=..., retries:Retries|None=...,
        pause_after_failures:int|None=..., max_gas_price:str|None=...,
        editors:Iterable[JobEditor]|None=...)->None:...
class Trigger(_Message):
    every_blocks: int
    every: Final[google_pb.Duration]
    cron: str
    at_height: int
    at_time: Final[google_pb.Timestamp]
    start_height: int
    start_time: Final[google_pb.Timestamp]
    end_height: int
    end_time: Final[google_pb.Timestamp]
    max_runs: int
    def __init__(self, *, every_blocks:int|None=..., every:google_pb.Duration|None=...,
        cron:str|None=..., at_height:int|None=..., at_time:google_pb.Timestamp|None=...,
        start_height:int|None=..., start_time:google_pb.Timestamp|None=..., end_height:int|None=...,
        end_time:google_pb.Timestamp|None=..., max_runs:int|None=...)->None:...
class JobMessage(_Message):
    execute: Final[JobCall]
    send: Final[JobSend]
    stop: int
    def __init__(self, *, execute:JobCall|None=..., send:JobSend|None=...,
        stop:int|None=...)->None:...
class JobCall(_Message):
    contract: str
    msg: bytes
    funds: Final[_Messages[base_pb.Coin]]
    context: Final[_Messages[ContextValue]]
    def __init__(self, *, contract:str|None=..., msg:bytes|None=...,
        funds:Iterable[base_pb.Coin]|None=..., context:Iterable[ContextValue]|None=...)->None:...
class JobSend(_Message):
    to_address: str
    amount: Final[_Messages[base_pb.Coin]]
    def __init__(self, *, to_address:str|None=..., amount:Iterable[base_pb.Coin]|None=...)->None:...
class ContextValue(_Message):
    pointer: str
    field: int
    def __init__(self, *, pointer:str|None=..., field:int|None=...)->None:...
class RunContext(_Message):
    height: int
    time_nanos: int
    time_seconds: int
    due_height: int
    due_time_nanos: int
    due_time_seconds: int
    elapsed_millis: int
    elapsed_seconds: int
    ticks_missed: int
    run_number: int
    retry: int
    job_id: int
    job_address: str
    is_manual: bool
    def __init__(self, *, height:int|None=..., time_nanos:int|None=..., time_seconds:int|None=...,
        due_height:int|None=..., due_time_nanos:int|None=..., due_time_seconds:int|None=...,
        elapsed_millis:int|None=..., elapsed_seconds:int|None=..., ticks_missed:int|None=...,
        run_number:int|None=..., retry:int|None=..., job_id:int|None=..., job_address:str|None=...,
        is_manual:bool|None=...)->None:...
class MissedTicks(_Message):
    policy: int
    replay_limit: int
    tolerance: Final[google_pb.Duration]
    tolerance_blocks: int
    def __init__(self, *, policy:int|None=..., replay_limit:int|None=...,
        tolerance:google_pb.Duration|None=..., tolerance_blocks:int|None=...)->None:...
class Condition(_Message):
    checks: Final[_Messages[ConditionCheck]]
    any: bool
    def __init__(self, *, checks:Iterable[ConditionCheck]|None=..., any:bool|None=...)->None:...
class ConditionCheck(_Message):
    contract: str
    query: bytes
    pointer: str
    comparison: int
    value: str
    def __init__(self, *, contract:str|None=..., query:bytes|None=..., pointer:str|None=...,
        comparison:int|None=..., value:str|None=...)->None:...
class Retries(_Message):
    limit: int
    delay: Final[google_pb.Duration]
    delay_blocks: int
    def __init__(self, *, limit:int|None=..., delay:google_pb.Duration|None=...,
        delay_blocks:int|None=...)->None:...
class JobEditor(_Message):
    address: str
    contracts: Final[_Scalars[str]]
    def __init__(self, *, address:str|None=..., contracts:Iterable[str]|None=...)->None:...
class Job(_Message):
    id: int
    owner: str
    name: str
    address: str
    version: int
    spec: Final[JobSpec]
    deposit: str
    fee_balance: str
    funders: Final[_Messages[JobFunder]]
    state: int
    cause: int
    last_run: Final[Run]
    progress: Final[JobProgress]
    def __init__(self, *, id:int|None=..., owner:str|None=..., name:str|None=...,
        address:str|None=..., version:int|None=..., spec:JobSpec|None=..., deposit:str|None=...,
        fee_balance:str|None=..., funders:Iterable[JobFunder]|None=..., state:int|None=...,
        cause:int|None=..., last_run:Run|None=..., progress:JobProgress|None=...)->None:...
class JobFunder(_Message):
    address: str
    shares: str
    worth: str
    def __init__(self, *, address:str|None=..., shares:str|None=..., worth:str|None=...)->None:...
class Tick(_Message):
    height: int
    time: Final[google_pb.Timestamp]
    def __init__(self, *, height:int|None=..., time:google_pb.Timestamp|None=...)->None:...
class TickCounts(_Message):
    succeeded: int
    failed: int
    condition_false: int
    skipped: int
    merged: int
    suspended: int
    paused: int
    waiting: int
    elapsed: int
    def __init__(self, *, succeeded:int|None=..., failed:int|None=..., condition_false:int|None=...,
        skipped:int|None=..., merged:int|None=..., suspended:int|None=..., paused:int|None=...,
        waiting:int|None=..., elapsed:int|None=...)->None:...
class JobProgress(_Message):
    ticks: Final[TickCounts]
    next_tick: Final[Tick]
    runs: int
    successes: int
    retries: int
    manual_runs: int
    failures_in_a_row: int
    last_success_time: Final[google_pb.Timestamp]
    retry_at: Final[Tick]
    retry: int
    retry_of: Final[Tick]
    manual_at: Final[Tick]
    seen_height: int
    seen_time: Final[google_pb.Timestamp]
    turn_height: int
    turn_position: int
    def __init__(self, *, ticks:TickCounts|None=..., next_tick:Tick|None=..., runs:int|None=...,
        successes:int|None=..., retries:int|None=..., manual_runs:int|None=...,
        failures_in_a_row:int|None=..., last_success_time:google_pb.Timestamp|None=...,
        retry_at:Tick|None=..., retry:int|None=..., retry_of:Tick|None=..., manual_at:Tick|None=...,
        seen_height:int|None=..., seen_time:google_pb.Timestamp|None=..., turn_height:int|None=...,
        turn_position:int|None=...)->None:...
class JobParams(_Message):
    job_creation: int
    job_gas_price: str
    base_gas: int
    high_lane_gas: int
    medium_lane_gas: int
    low_lane_gas: int
    deposit_per_byte: str
    def __init__(self, *, job_creation:int|None=..., job_gas_price:str|None=...,
        base_gas:int|None=..., high_lane_gas:int|None=..., medium_lane_gas:int|None=...,
        low_lane_gas:int|None=..., deposit_per_byte:str|None=...)->None:...
class HighLaneOverflow(_Message):
    stage: int
    height: int
    time: Final[google_pb.Timestamp]
    def __init__(self, *, stage:int|None=..., height:int|None=...,
        time:google_pb.Timestamp|None=...)->None:...
class JobGenesisState(_Message):
    params: Final[JobParams]
    next_id: int
    jobs: Final[_Messages[Job]]
    high_lane_overflows: Final[_Messages[HighLaneOverflow]]
    def __init__(self, *, params:JobParams|None=..., next_id:int|None=...,
        jobs:Iterable[Job]|None=...,
        high_lane_overflows:Iterable[HighLaneOverflow]|None=...)->None:...
EditAction: EnumTypeWrapper
EDIT_ACTION_UNSPECIFIED: Final[int]
EDIT_ACTION_INSERT: Final[int]
EDIT_ACTION_REPLACE: Final[int]
EDIT_ACTION_REMOVE: Final[int]
class JobRef(_Message):
    id: int
    owner: str
    name: str
    def __init__(self, *, id:int|None=..., owner:str|None=..., name:str|None=...)->None:...
class MsgCreateJob(_Message):
    owner: str
    name: str
    spec: Final[JobSpec]
    fee_funds: Final[base_pb.Coin]
    coins: Final[_Messages[base_pb.Coin]]
    def __init__(self, *, owner:str|None=..., name:str|None=..., spec:JobSpec|None=...,
        fee_funds:base_pb.Coin|None=..., coins:Iterable[base_pb.Coin]|None=...)->None:...
class MsgCreateJobResponse(_Message):
    id: int
    address: str
    def __init__(self, *, id:int|None=..., address:str|None=...)->None:...
class MsgUpdateJob(_Message):
    sender: str
    job: Final[JobRef]
    spec: Final[JobSpec]
    version: int
    def __init__(self, *, sender:str|None=..., job:JobRef|None=..., spec:JobSpec|None=...,
        version:int|None=...)->None:...
class MsgUpdateJobResponse(_Message):
    version: int
    def __init__(self, *, version:int|None=...)->None:...
class MsgEditJob(_Message):
    sender: str
    job: Final[JobRef]
    version: int
    edits: Final[_Messages[JobEdit]]
    def __init__(self, *, sender:str|None=..., job:JobRef|None=..., version:int|None=...,
        edits:Iterable[JobEdit]|None=...)->None:...
class MsgEditJobResponse(_Message):
    version: int
    def __init__(self, *, version:int|None=...)->None:...
class JobEdit(_Message):
    action: int
    index: int
    msg: Final[JobMessage]
    def __init__(self, *, action:int|None=..., index:int|None=...,
        msg:JobMessage|None=...)->None:...
class MsgFundJob(_Message):
    sender: str
    job: Final[JobRef]
    amount: Final[base_pb.Coin]
    def __init__(self, *, sender:str|None=..., job:JobRef|None=...,
        amount:base_pb.Coin|None=...)->None:...
class MsgFundJobResponse(_Message):
    def __init__(self)->None:...
class MsgWithdrawFromJob(_Message):
    sender: str
    job: Final[JobRef]
    amount: Final[base_pb.Coin]
    def __init__(self, *, sender:str|None=..., job:JobRef|None=...,
        amount:base_pb.Coin|None=...)->None:...
class MsgWithdrawFromJobResponse(_Message):
    amount: Final[base_pb.Coin]
    def __init__(self, *, amount:base_pb.Coin|None=...)->None:...
class MsgPauseJob(_Message):
    sender: str
    job: Final[JobRef]
    def __init__(self, *, sender:str|None=..., job:JobRef|None=...)->None:...
class MsgPauseJobResponse(_Message):
    def __init__(self)->None:...
class MsgResumeJob(_Message):
    sender: str
    job: Final[JobRef]
    def __init__(self, *, sender:str|None=..., job:JobRef|None=...)->None:...
class MsgResumeJobResponse(_Message):
    def __init__(self)->None:...
class MsgRunJob(_Message):
    sender: str
    job: Final[JobRef]
    def __init__(self, *, sender:str|None=..., job:JobRef|None=...)->None:...
class MsgRunJobResponse(_Message):
    def __init__(self)->None:...
class MsgCancelJob(_Message):
    sender: str
    job: Final[JobRef]
    def __init__(self, *, sender:str|None=..., job:JobRef|None=...)->None:...
class MsgCancelJobResponse(_Message):
    def __init__(self)->None:...
class MsgExecAsJob(_Message):
    owner: str
    name: str
    msgs: Final[_Messages[google_pb.Any]]
    def __init__(self, *, owner:str|None=..., name:str|None=...,
        msgs:Iterable[google_pb.Any]|None=...)->None:...
class MsgExecAsJobResponse(_Message):
    responses: Final[_Messages[google_pb.Any]]
    def __init__(self, *, responses:Iterable[google_pb.Any]|None=...)->None:...
class MsgUpdateJobParams(_Message):
    authority: str
    params: Final[JobParams]
    def __init__(self, *, authority:str|None=..., params:JobParams|None=...)->None:...
class MsgUpdateJobParamsResponse(_Message):
    def __init__(self)->None:...
class CronMasks(_Message):
    minute_mask: int
    hour_mask: int
    day_mask: int
    month_mask: int
    weekday_mask: int
    day_is_star: bool
    weekday_is_star: bool
    def __init__(self, *, minute_mask:int|None=..., hour_mask:int|None=..., day_mask:int|None=...,
        month_mask:int|None=..., weekday_mask:int|None=..., day_is_star:bool|None=...,
        weekday_is_star:bool|None=...)->None:...
class JobStatus(_Message):
    job: Final[Job]
    explanation: str
    is_waiting: bool
    next_ticks: Final[_Messages[Tick]]
    cron_masks: Final[CronMasks]
    ticks: Final[TickCounts]
    runs_left: int
    runs_funded: int
    fee_reserve: str
    coins: Final[_Messages[base_pb.Coin]]
    has_more_coins: bool
    recent_outcomes: Final[_Scalars[int]]
    def __init__(self, *, job:Job|None=..., explanation:str|None=..., is_waiting:bool|None=...,
        next_ticks:Iterable[Tick]|None=..., cron_masks:CronMasks|None=...,
        ticks:TickCounts|None=..., runs_left:int|None=..., runs_funded:int|None=...,
        fee_reserve:str|None=..., coins:Iterable[base_pb.Coin]|None=...,
        has_more_coins:bool|None=..., recent_outcomes:Iterable[int]|None=...)->None:...
class QueryJobParamsRequest(_Message):
    def __init__(self)->None:...
class QueryJobParamsResponse(_Message):
    params: Final[JobParams]
    def __init__(self, *, params:JobParams|None=...)->None:...
class QueryJobRequest(_Message):
    id: int
    owner: str
    name: str
    def __init__(self, *, id:int|None=..., owner:str|None=..., name:str|None=...)->None:...
class QueryJobResponse(_Message):
    job: Final[Job]
    def __init__(self, *, job:Job|None=...)->None:...
class QueryJobStatusRequest(_Message):
    id: int
    owner: str
    name: str
    def __init__(self, *, id:int|None=..., owner:str|None=..., name:str|None=...)->None:...
class QueryJobStatusResponse(_Message):
    status: Final[JobStatus]
    def __init__(self, *, status:JobStatus|None=...)->None:...
class QueryJobStatusesRequest(_Message):
    pagination: Final[page_pb.PageRequest]
    owner: str
    name_prefix: str
    def __init__(self, *, pagination:page_pb.PageRequest|None=..., owner:str|None=...,
        name_prefix:str|None=...)->None:...
class QueryJobStatusesResponse(_Message):
    statuses: Final[_Messages[JobStatus]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, statuses:Iterable[JobStatus]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryJobRunsRequest(_Message):
    id: int
    owner: str
    name: str
    def __init__(self, *, id:int|None=..., owner:str|None=..., name:str|None=...)->None:...
class QueryJobRunsResponse(_Message):
    runs: Final[_Messages[Run]]
    def __init__(self, *, runs:Iterable[Run]|None=...)->None:...
class QueryJobAddressRequest(_Message):
    owner: str
    name: str
    def __init__(self, *, owner:str|None=..., name:str|None=...)->None:...
class QueryJobAddressResponse(_Message):
    address: str
    def __init__(self, *, address:str|None=...)->None:...
class QueryQuoteRequest(_Message):
    job: Final[MsgCreateJob]
    update: Final[MsgUpdateJob]
    def __init__(self, *, job:MsgCreateJob|None=..., update:MsgUpdateJob|None=...)->None:...
class QueryQuoteResponse(_Message):
    address: str
    deposit: str
    run: Final[Run]
    gas_limit: int
    fee_reserve: str
    runs_funded: int
    next_ticks: Final[_Messages[Tick]]
    condition_unmet: str
    def __init__(self, *, address:str|None=..., deposit:str|None=..., run:Run|None=...,
        gas_limit:int|None=..., fee_reserve:str|None=..., runs_funded:int|None=...,
        next_ticks:Iterable[Tick]|None=..., condition_unmet:str|None=...)->None:...
class QueryRunContextRequest(_Message):
    def __init__(self)->None:...
class QueryRunContextResponse(_Message):
    context: Final[RunContext]
    def __init__(self, *, context:RunContext|None=...)->None:...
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
