# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "cronmod.v1."
ChainGenesisState = message_class(_P + "ChainGenesisState")
Validator = message_class(_P + "Validator")
MsgUpdateValidators = message_class(_P + "MsgUpdateValidators")
MsgUpdateValidatorsResponse = message_class(_P + "MsgUpdateValidatorsResponse")
QueryChainInfoRequest = message_class(_P + "QueryChainInfoRequest")
QueryChainInfoResponse = message_class(_P + "QueryChainInfoResponse")
QueryValidatorsRequest = message_class(_P + "QueryValidatorsRequest")
QueryValidatorsResponse = message_class(_P + "QueryValidatorsResponse")
Outcome = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "Outcome"))
OUTCOME_UNSPECIFIED = 0
OUTCOME_SUCCEEDED = 1
OUTCOME_FAILED = 2
OUTCOME_CONDITION_FALSE = 3
OUTCOME_SKIPPED = 4
Failure = message_class(_P + "Failure")
Run = message_class(_P + "Run")
ScheduleState = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "ScheduleState"))
SCHEDULE_STATE_UNSPECIFIED = 0
SCHEDULE_STATE_SCHEDULED = 1
SCHEDULE_STATE_WAITING = 2
SCHEDULE_STATE_FAILING = 3
SCHEDULE_STATE_NEVER = 4
Params = message_class(_P + "Params")
ScheduleStats = message_class(_P + "ScheduleStats")
GenesisState = message_class(_P + "GenesisState")
MsgUpdateSchedule = message_class(_P + "MsgUpdateSchedule")
MsgUpdateScheduleResponse = message_class(_P + "MsgUpdateScheduleResponse")
MsgUpdateParams = message_class(_P + "MsgUpdateParams")
MsgUpdateParamsResponse = message_class(_P + "MsgUpdateParamsResponse")
ScheduleStatus = message_class(_P + "ScheduleStatus")
QueryParamsRequest = message_class(_P + "QueryParamsRequest")
QueryParamsResponse = message_class(_P + "QueryParamsResponse")
QueryScheduleStatusRequest = message_class(_P + "QueryScheduleStatusRequest")
QueryScheduleStatusResponse = message_class(_P + "QueryScheduleStatusResponse")
QueryScheduleStatusesRequest = message_class(_P + "QueryScheduleStatusesRequest")
QueryScheduleStatusesResponse = message_class(_P + "QueryScheduleStatusesResponse")
QueryScheduleRunsRequest = message_class(_P + "QueryScheduleRunsRequest")
QueryScheduleRunsResponse = message_class(_P + "QueryScheduleRunsResponse")
