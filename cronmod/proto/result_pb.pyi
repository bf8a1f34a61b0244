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
from cronmod.proto import abci_pb
from cronmod.proto import google_pb
class TxResponse(_Message):
    height: int
    txhash: str
    codespace: str
    code: int
    data: str
    raw_log: str
    logs: Final[_Messages[ABCIMessageLog]]
    info: str
    gas_wanted: int
    gas_used: int
    tx: Final[google_pb.Any]
    timestamp: str
    events: Final[_Messages[abci_pb.Event]]
    def __init__(self, *, height:int|None=..., txhash:str|None=..., codespace:str|None=...,
        code:int|None=..., data:str|None=..., raw_log:str|None=...,
        logs:Iterable[ABCIMessageLog]|None=..., info:str|None=..., gas_wanted:int|None=...,
        gas_used:int|None=..., tx:google_pb.Any|None=..., timestamp:str|None=...,
        events:Iterable[abci_pb.Event]|None=...)->None:...
class ABCIMessageLog(_Message):
    msg_index: int
    log: str
    events: Final[_Messages[StringEvent]]
    def __init__(self, *, msg_index:int|None=..., log:str|None=...,
        events:Iterable[StringEvent]|None=...)->None:...
class StringEvent(_Message):
    type: str
    attributes: Final[_Messages[Attribute]]
    def __init__(self, *, type:str|None=..., attributes:Iterable[Attribute]|None=...)->None:...
class Attribute(_Message):
    key: str
    value: str
    def __init__(self, *, key:str|None=..., value:str|None=...)->None:...
class GasInfo(_Message):
    gas_wanted: int
    gas_used: int
    def __init__(self, *, gas_wanted:int|None=..., gas_used:int|None=...)->None:...
class Result(_Message):
    data: bytes
    log: str
    events: Final[_Messages[abci_pb.Event]]
    msg_responses: Final[_Messages[google_pb.Any]]
    def __init__(self, *, data:bytes|None=..., log:str|None=...,
        events:Iterable[abci_pb.Event]|None=...,
        msg_responses:Iterable[google_pb.Any]|None=...)->None:...
class SimulationResponse(_Message):
    gas_info: Final[GasInfo]
    result: Final[Result]
    def __init__(self, *, gas_info:GasInfo|None=..., result:Result|None=...)->None:...
class MsgData(_Message):
    msg_type: str
    data: bytes
    def __init__(self, *, msg_type:str|None=..., data:bytes|None=...)->None:...
class TxMsgData(_Message):
    data: Final[_Messages[MsgData]]
    msg_responses: Final[_Messages[google_pb.Any]]
    def __init__(self, *, data:Iterable[MsgData]|None=...,
        msg_responses:Iterable[google_pb.Any]|None=...)->None:...
