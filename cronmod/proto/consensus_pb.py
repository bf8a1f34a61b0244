# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "cosmos.consensus.v1."
QueryParamsRequest = message_class(_P + "QueryParamsRequest")
QueryParamsResponse = message_class(_P + "QueryParamsResponse")
MsgUpdateParams = message_class(_P + "MsgUpdateParams")
MsgUpdateParamsResponse = message_class(_P + "MsgUpdateParamsResponse")
