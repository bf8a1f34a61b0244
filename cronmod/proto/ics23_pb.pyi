# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
import builtins
from collections.abc import Iterable
from typing import Final
from google.protobuf.internal import containers, well_known_types
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from google.protobuf.message import Message as _Message
_Messages = containers.RepeatedCompositeFieldContainer
_Scalars = containers.RepeatedScalarFieldContainer
HashOp: EnumTypeWrapper
NO_HASH: Final[int]
SHA256: Final[int]
SHA512: Final[int]
KECCAK256: Final[int]
RIPEMD160: Final[int]
BITCOIN: Final[int]
SHA512_256: Final[int]
BLAKE2B_512: Final[int]
BLAKE2S_256: Final[int]
BLAKE3: Final[int]
LengthOp: EnumTypeWrapper
NO_PREFIX: Final[int]
VAR_PROTO: Final[int]
VAR_RLP: Final[int]
FIXED32_BIG: Final[int]
FIXED32_LITTLE: Final[int]
FIXED64_BIG: Final[int]
FIXED64_LITTLE: Final[int]
REQUIRE_32_BYTES: Final[int]
REQUIRE_64_BYTES: Final[int]
class ExistenceProof(_Message):
    key: bytes
    value: bytes
    leaf: Final[LeafOp]
    path: Final[_Messages[InnerOp]]
    def __init__(self, *, key:bytes|None=..., value:bytes|None=..., leaf:LeafOp|None=...,
        path:Iterable[InnerOp]|None=...)->None:...
class NonExistenceProof(_Message):
    key: bytes
    left: Final[ExistenceProof]
    right: Final[ExistenceProof]
    def __init__(self, *, key:bytes|None=..., left:ExistenceProof|None=...,
        right:ExistenceProof|None=...)->None:...
class CommitmentProof(_Message):
    exist: Final[ExistenceProof]
    nonexist: Final[NonExistenceProof]
    batch: Final[BatchProof]
    compressed: Final[CompressedBatchProof]
    def __init__(self, *, exist:ExistenceProof|None=..., nonexist:NonExistenceProof|None=...,
        batch:BatchProof|None=..., compressed:CompressedBatchProof|None=...)->None:...
class LeafOp(_Message):
    hash: int
    prehash_key: int
    prehash_value: int
    length: int
    prefix: bytes
    def __init__(self, *, hash:int|None=..., prehash_key:int|None=..., prehash_value:int|None=...,
        length:int|None=..., prefix:bytes|None=...)->None:...
class InnerOp(_Message):
    hash: int
    prefix: bytes
    suffix: bytes
    def __init__(self, *, hash:int|None=..., prefix:bytes|None=..., suffix:bytes|None=...)->None:...
class BatchProof(_Message):
    entries: Final[_Messages[BatchEntry]]
    def __init__(self, *, entries:Iterable[BatchEntry]|None=...)->None:...
class BatchEntry(_Message):
    exist: Final[ExistenceProof]
    nonexist: Final[NonExistenceProof]
    def __init__(self, *, exist:ExistenceProof|None=...,
        nonexist:NonExistenceProof|None=...)->None:...
class CompressedBatchProof(_Message):
    entries: Final[_Messages[CompressedBatchEntry]]
    lookup_inners: Final[_Messages[InnerOp]]
    def __init__(self, *, entries:Iterable[CompressedBatchEntry]|None=...,
        lookup_inners:Iterable[InnerOp]|None=...)->None:...
class CompressedBatchEntry(_Message):
    exist: Final[CompressedExistenceProof]
    nonexist: Final[CompressedNonExistenceProof]
    def __init__(self, *, exist:CompressedExistenceProof|None=...,
        nonexist:CompressedNonExistenceProof|None=...)->None:...
class CompressedExistenceProof(_Message):
    key: bytes
    value: bytes
    leaf: Final[LeafOp]
    path: Final[_Scalars[int]]
    def __init__(self, *, key:bytes|None=..., value:bytes|None=..., leaf:LeafOp|None=...,
        path:Iterable[int]|None=...)->None:...
class CompressedNonExistenceProof(_Message):
    key: bytes
    left: Final[CompressedExistenceProof]
    right: Final[CompressedExistenceProof]
    def __init__(self, *, key:bytes|None=..., left:CompressedExistenceProof|None=...,
        right:CompressedExistenceProof|None=...)->None:...
