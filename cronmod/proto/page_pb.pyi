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
class PageRequest(_Message):
    key: bytes
    offset: int
    limit: int
    count_total: bool
    reverse: bool
    def __init__(self, *, key:bytes|None=..., offset:int|None=..., limit:int|None=...,
        count_total:bool|None=..., reverse:bool|None=...)->None:...
class PageResponse(_Message):
    next_key: bytes
    total: int
    def __init__(self, *, next_key:bytes|None=..., total:int|None=...)->None:...
