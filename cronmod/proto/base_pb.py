# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "cosmos.base.v1beta1."
Coin = message_class(_P + "Coin")
