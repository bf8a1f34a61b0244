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
from cronmod.proto import google_pb
class ConfigRequest(_Message):
    def __init__(self)->None:...
class ConfigResponse(_Message):
    minimum_gas_price: str
    pruning_keep_recent: str
    pruning_interval: str
    halt_height: int
    def __init__(self, *, minimum_gas_price:str|None=..., pruning_keep_recent:str|None=...,
        pruning_interval:str|None=..., halt_height:int|None=...)->None:...
class StatusRequest(_Message):
    def __init__(self)->None:...
class StatusResponse(_Message):
    earliest_store_height: int
    height: int
    timestamp: Final[google_pb.Timestamp]
    app_hash: bytes
    validator_hash: bytes
    def __init__(self, *, earliest_store_height:int|None=..., height:int|None=...,
        timestamp:google_pb.Timestamp|None=..., app_hash:bytes|None=...,
        validator_hash:bytes|None=...)->None:...
