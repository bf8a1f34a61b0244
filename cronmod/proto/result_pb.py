# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "cosmos.base.abci.v1beta1."
TxResponse = message_class(_P + "TxResponse")
ABCIMessageLog = message_class(_P + "ABCIMessageLog")
StringEvent = message_class(_P + "StringEvent")
Attribute = message_class(_P + "Attribute")
GasInfo = message_class(_P + "GasInfo")
Result = message_class(_P + "Result")
SimulationResponse = message_class(_P + "SimulationResponse")
MsgData = message_class(_P + "MsgData")
TxMsgData = message_class(_P + "TxMsgData")
