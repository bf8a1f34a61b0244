# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "cosmos.tx.v1beta1."
Tx = message_class(_P + "Tx")
TxRaw = message_class(_P + "TxRaw")
SignDoc = message_class(_P + "SignDoc")
TxBody = message_class(_P + "TxBody")
AuthInfo = message_class(_P + "AuthInfo")
SignerInfo = message_class(_P + "SignerInfo")
ModeInfo = message_class(_P + "ModeInfo")
Fee = message_class(_P + "Fee")
Tip = message_class(_P + "Tip")
OrderBy = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "OrderBy"))
ORDER_BY_UNSPECIFIED = 0
ORDER_BY_ASC = 1
ORDER_BY_DESC = 2
BroadcastMode = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "BroadcastMode"))
BROADCAST_MODE_UNSPECIFIED = 0
BROADCAST_MODE_BLOCK = 1
BROADCAST_MODE_SYNC = 2
BROADCAST_MODE_ASYNC = 3
GetTxsEventRequest = message_class(_P + "GetTxsEventRequest")
GetTxsEventResponse = message_class(_P + "GetTxsEventResponse")
BroadcastTxRequest = message_class(_P + "BroadcastTxRequest")
BroadcastTxResponse = message_class(_P + "BroadcastTxResponse")
SimulateRequest = message_class(_P + "SimulateRequest")
SimulateResponse = message_class(_P + "SimulateResponse")
GetTxRequest = message_class(_P + "GetTxRequest")
GetTxResponse = message_class(_P + "GetTxResponse")
