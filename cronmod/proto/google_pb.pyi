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
class Any(_Message, well_known_types.Any):
    type_url: str
    value: bytes
    def __init__(self, *, type_url:str|None=..., value:bytes|None=...)->None:...
class Timestamp(_Message, well_known_types.Timestamp):
    seconds: int
    nanos: int
    def __init__(self, *, seconds:int|None=..., nanos:int|None=...)->None:...
class Duration(_Message, well_known_types.Duration):
    seconds: int
    nanos: int
    def __init__(self, *, seconds:int|None=..., nanos:int|None=...)->None:...
