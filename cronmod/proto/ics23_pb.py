# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "cosmos.ics23.v1."
HashOp = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "HashOp"))
NO_HASH = 0
SHA256 = 1
SHA512 = 2
KECCAK256 = 3
RIPEMD160 = 4
BITCOIN = 5
SHA512_256 = 6
BLAKE2B_512 = 7
BLAKE2S_256 = 8
BLAKE3 = 9
LengthOp = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "LengthOp"))
NO_PREFIX = 0
VAR_PROTO = 1
VAR_RLP = 2
FIXED32_BIG = 3
FIXED32_LITTLE = 4
FIXED64_BIG = 5
FIXED64_LITTLE = 6
REQUIRE_32_BYTES = 7
REQUIRE_64_BYTES = 8
ExistenceProof = message_class(_P + "ExistenceProof")
NonExistenceProof = message_class(_P + "NonExistenceProof")
CommitmentProof = message_class(_P + "CommitmentProof")
LeafOp = message_class(_P + "LeafOp")
InnerOp = message_class(_P + "InnerOp")
BatchProof = message_class(_P + "BatchProof")
BatchEntry = message_class(_P + "BatchEntry")
CompressedBatchProof = message_class(_P + "CompressedBatchProof")
CompressedBatchEntry = message_class(_P + "CompressedBatchEntry")
CompressedExistenceProof = message_class(_P + "CompressedExistenceProof")
CompressedNonExistenceProof = message_class(_P + "CompressedNonExistenceProof")
