# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "google.protobuf."
Any = message_class(_P + "Any")
Timestamp = message_class(_P + "Timestamp")
Duration = message_class(_P + "Duration")
