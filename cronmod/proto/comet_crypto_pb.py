# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "tendermint.crypto."
PublicKey = message_class(_P + "PublicKey")
ProofOp = message_class(_P + "ProofOp")
ProofOps = message_class(_P + "ProofOps")
