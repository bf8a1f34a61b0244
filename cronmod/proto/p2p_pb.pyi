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
class ProtocolVersion(_Message):
    p2p: int
    block: int
    app: int
    def __init__(self, *, p2p:int|None=..., block:int|None=..., app:int|None=...)->None:...
class DefaultNodeInfo(_Message):
    protocol_version: Final[ProtocolVersion]
    default_node_id: str
    listen_addr: str
    network: str
    version: str
    channels: bytes
    moniker: str
    other: Final[DefaultNodeInfoOther]
    def __init__(self, *, protocol_version:ProtocolVersion|None=..., default_node_id:str|None=...,
        listen_addr:str|None=..., network:str|None=..., version:str|None=...,
        channels:bytes|None=..., moniker:str|None=...,
        other:DefaultNodeInfoOther|None=...)->None:...
class DefaultNodeInfoOther(_Message):
    tx_index: str
    rpc_address: str
    def __init__(self, *, tx_index:str|None=..., rpc_address:str|None=...)->None:...
