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
class PublicKey(_Message):
    ed25519: bytes
    secp256k1: bytes
    def __init__(self, *, ed25519:bytes|None=..., secp256k1:bytes|None=...)->None:...
class ProofOp(_Message):
    type: str
    key: bytes
    data: bytes
    def __init__(self, *, type:str|None=..., key:bytes|None=..., data:bytes|None=...)->None:...
class ProofOps(_Message):
    ops: Final[_Messages[ProofOp]]
    def __init__(self, *, ops:Iterable[ProofOp]|None=...)->None:...
