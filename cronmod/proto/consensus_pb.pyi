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
from cronmod.proto import comet_pb
class QueryParamsRequest(_Message):
    def __init__(self)->None:...
class QueryParamsResponse(_Message):
    params: Final[comet_pb.ConsensusParams]
    def __init__(self, *, params:comet_pb.ConsensusParams|None=...)->None:...
class MsgUpdateParams(_Message):
    authority: str
    block: Final[comet_pb.BlockParams]
    evidence: Final[comet_pb.EvidenceParams]
    validator: Final[comet_pb.ValidatorParams]
    abci: Final[comet_pb.ABCIParams]
    def __init__(self, *, authority:str|None=..., block:comet_pb.BlockParams|None=...,
        evidence:comet_pb.EvidenceParams|None=..., validator:comet_pb.ValidatorParams|None=...,
        abci:comet_pb.ABCIParams|None=...)->None:...
class MsgUpdateParamsResponse(_Message):
    def __init__(self)->None:...
