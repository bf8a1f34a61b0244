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
from cronmod.proto import comet_version_pb
from cronmod.proto import google_pb
from cronmod.proto import p2p_pb
from cronmod.proto import page_pb
class Block(_Message):
    header: Final[Header]
    data: Final[comet_pb.Data]
    evidence: Final[comet_pb.EvidenceList]
    last_commit: Final[comet_pb.Commit]
    def __init__(self, *, header:Header|None=..., data:comet_pb.Data|None=...,
        evidence:comet_pb.EvidenceList|None=..., last_commit:comet_pb.Commit|None=...)->None:...
class Header(_Message):
    version: Final[comet_version_pb.Consensus]
    chain_id: str
    height: int
    time: Final[google_pb.Timestamp]
    last_block_id: Final[comet_pb.BlockID]
    last_commit_hash: bytes
    data_hash: bytes
    validators_hash: bytes
    next_validators_hash: bytes
    consensus_hash: bytes
    app_hash: bytes
    last_results_hash: bytes
    evidence_hash: bytes
    proposer_address: str
    def __init__(self, *, version:comet_version_pb.Consensus|None=..., chain_id:str|None=...,
        height:int|None=..., time:google_pb.Timestamp|None=...,
        last_block_id:comet_pb.BlockID|None=..., last_commit_hash:bytes|None=...,
        data_hash:bytes|None=..., validators_hash:bytes|None=...,
        next_validators_hash:bytes|None=..., consensus_hash:bytes|None=..., app_hash:bytes|None=...,
        last_results_hash:bytes|None=..., evidence_hash:bytes|None=...,
        proposer_address:str|None=...)->None:...
class GetLatestValidatorSetRequest(_Message):
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, pagination:page_pb.PageRequest|None=...)->None:...
class GetLatestValidatorSetResponse(_Message):
    block_height: int
    validators: Final[_Messages[Validator]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, block_height:int|None=..., validators:Iterable[Validator]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class Validator(_Message):
    address: str
    pub_key: Final[google_pb.Any]
    voting_power: int
    proposer_priority: int
    def __init__(self, *, address:str|None=..., pub_key:google_pb.Any|None=...,
        voting_power:int|None=..., proposer_priority:int|None=...)->None:...
class GetBlockByHeightRequest(_Message):
    height: int
    def __init__(self, *, height:int|None=...)->None:...
class GetBlockByHeightResponse(_Message):
    block_id: Final[comet_pb.BlockID]
    block: Final[comet_pb.Block]
    sdk_block: Final[Block]
    def __init__(self, *, block_id:comet_pb.BlockID|None=..., block:comet_pb.Block|None=...,
        sdk_block:Block|None=...)->None:...
class GetLatestBlockRequest(_Message):
    def __init__(self)->None:...
class GetLatestBlockResponse(_Message):
    block_id: Final[comet_pb.BlockID]
    block: Final[comet_pb.Block]
    sdk_block: Final[Block]
    def __init__(self, *, block_id:comet_pb.BlockID|None=..., block:comet_pb.Block|None=...,
        sdk_block:Block|None=...)->None:...
class GetSyncingRequest(_Message):
    def __init__(self)->None:...
class GetSyncingResponse(_Message):
    syncing: bool
    def __init__(self, *, syncing:bool|None=...)->None:...
class GetNodeInfoRequest(_Message):
    def __init__(self)->None:...
class GetNodeInfoResponse(_Message):
    default_node_info: Final[p2p_pb.DefaultNodeInfo]
    application_version: Final[VersionInfo]
    def __init__(self, *, default_node_info:p2p_pb.DefaultNodeInfo|None=...,
        application_version:VersionInfo|None=...)->None:...
class VersionInfo(_Message):
    name: str
    app_name: str
    version: str
    git_commit: str
    build_tags: str
    go_version: str
    build_deps: Final[_Messages[Module]]
    cosmos_sdk_version: str
    def __init__(self, *, name:str|None=..., app_name:str|None=..., version:str|None=...,
        git_commit:str|None=..., build_tags:str|None=..., go_version:str|None=...,
        build_deps:Iterable[Module]|None=..., cosmos_sdk_version:str|None=...)->None:...
class Module(_Message):
    path: str
    version: str
    sum: str
    def __init__(self, *, path:str|None=..., version:str|None=..., sum:str|None=...)->None:...
