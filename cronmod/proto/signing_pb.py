# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "cosmos.tx.signing.v1beta1."
SignMode = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "SignMode"))
SIGN_MODE_UNSPECIFIED = 0
SIGN_MODE_DIRECT = 1
SIGN_MODE_TEXTUAL = 2
SIGN_MODE_DIRECT_AUX = 3
SIGN_MODE_LEGACY_AMINO_JSON = 127
SIGN_MODE_EIP_191 = 191
