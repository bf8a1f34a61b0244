# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "cosmos.base.node.v1beta1."
ConfigRequest = message_class(_P + "ConfigRequest")
ConfigResponse = message_class(_P + "ConfigResponse")
StatusRequest = message_class(_P + "StatusRequest")
StatusResponse = message_class(_P + "StatusResponse")
