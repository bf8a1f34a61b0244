# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "tendermint.p2p."
ProtocolVersion = message_class(_P + "ProtocolVersion")
DefaultNodeInfo = message_class(_P + "DefaultNodeInfo")
DefaultNodeInfoOther = message_class(_P + "DefaultNodeInfoOther")
