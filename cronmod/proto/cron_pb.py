# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "neutron.cron."
ExecutionStage = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "ExecutionStage"))
EXECUTION_STAGE_END_BLOCKER = 0
EXECUTION_STAGE_BEGIN_BLOCKER = 1
Schedule = message_class(_P + "Schedule")
MsgExecuteContract = message_class(_P + "MsgExecuteContract")
Params = message_class(_P + "Params")
GenesisState = message_class(_P + "GenesisState")
QueryParamsRequest = message_class(_P + "QueryParamsRequest")
QueryParamsResponse = message_class(_P + "QueryParamsResponse")
QueryGetScheduleRequest = message_class(_P + "QueryGetScheduleRequest")
QueryGetScheduleResponse = message_class(_P + "QueryGetScheduleResponse")
QuerySchedulesRequest = message_class(_P + "QuerySchedulesRequest")
QuerySchedulesResponse = message_class(_P + "QuerySchedulesResponse")
MsgAddSchedule = message_class(_P + "MsgAddSchedule")
MsgAddScheduleResponse = message_class(_P + "MsgAddScheduleResponse")
MsgRemoveSchedule = message_class(_P + "MsgRemoveSchedule")
MsgRemoveScheduleResponse = message_class(_P + "MsgRemoveScheduleResponse")
MsgUpdateParams = message_class(_P + "MsgUpdateParams")
MsgUpdateParamsResponse = message_class(_P + "MsgUpdateParamsResponse")
