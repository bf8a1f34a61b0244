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
from cronmod.proto import comet_crypto_pb
from cronmod.proto import comet_version_pb
from cronmod.proto import google_pb
class ConsensusParams(_Message):
    block: Final[BlockParams]
    evidence: Final[EvidenceParams]
    validator: Final[ValidatorParams]
    version: Final[VersionParams]
    abci: Final[ABCIParams]
    def __init__(self, *, block:BlockParams|None=..., evidence:EvidenceParams|None=...,
        validator:ValidatorParams|None=..., version:VersionParams|None=...,
        abci:ABCIParams|None=...)->None:...
class BlockParams(_Message):
    max_bytes: int
    max_gas: int
    def __init__(self, *, max_bytes:int|None=..., max_gas:int|None=...)->None:...
class EvidenceParams(_Message):
    max_age_num_blocks: int
    max_age_duration: Final[google_pb.Duration]
    max_bytes: int
    def __init__(self, *, max_age_num_blocks:int|None=...,
        max_age_duration:google_pb.Duration|None=..., max_bytes:int|None=...)->None:...
class ValidatorParams(_Message):
    pub_key_types: Final[_Scalars[str]]
    def __init__(self, *, pub_key_types:Iterable[str]|None=...)->None:...
class VersionParams(_Message):
    app: int
    def __init__(self, *, app:int|None=...)->None:...
class ABCIParams(_Message):
    vote_extensions_enable_height: int
    def __init__(self, *, vote_extensions_enable_height:int|None=...)->None:...
BlockIDFlag: EnumTypeWrapper
BLOCK_ID_FLAG_UNKNOWN: Final[int]
BLOCK_ID_FLAG_ABSENT: Final[int]
BLOCK_ID_FLAG_COMMIT: Final[int]
BLOCK_ID_FLAG_NIL: Final[int]
class ValidatorSet(_Message):
    validators: Final[_Messages[Validator]]
    proposer: Final[Validator]
    total_voting_power: int
    def __init__(self, *, validators:Iterable[Validator]|None=..., proposer:Validator|None=...,
        total_voting_power:int|None=...)->None:...
class Validator(_Message):
    address: bytes
    pub_key: Final[comet_crypto_pb.PublicKey]
    voting_power: int
    proposer_priority: int
    def __init__(self, *, address:bytes|None=..., pub_key:comet_crypto_pb.PublicKey|None=...,
        voting_power:int|None=..., proposer_priority:int|None=...)->None:...
SignedMsgType: EnumTypeWrapper
SIGNED_MSG_TYPE_UNKNOWN: Final[int]
SIGNED_MSG_TYPE_PREVOTE: Final[int]
SIGNED_MSG_TYPE_PRECOMMIT: Final[int]
SIGNED_MSG_TYPE_PROPOSAL: Final[int]
class PartSetHeader(_Message):
    total: int
    hash: bytes
    def __init__(self, *, total:int|None=..., hash:bytes|None=...)->None:...
class BlockID(_Message):
    hash: bytes
    part_set_header: Final[PartSetHeader]
    def __init__(self, *, hash:bytes|None=..., part_set_header:PartSetHeader|None=...)->None:...
class Header(_Message):
    version: Final[comet_version_pb.Consensus]
    chain_id: str
    height: int
    time: Final[google_pb.Timestamp]
    last_block_id: Final[BlockID]
    last_commit_hash: bytes
    data_hash: bytes
    validators_hash: bytes
    next_validators_hash: bytes
    consensus_hash: bytes
    app_hash: bytes
    last_results_hash: bytes
    evidence_hash: bytes
    proposer_address: bytes
    def __init__(self, *, version:comet_version_pb.Consensus|None=..., chain_id:str|None=...,
        height:int|None=..., time:google_pb.Timestamp|None=..., last_block_id:BlockID|None=...,
        last_commit_hash:bytes|None=..., data_hash:bytes|None=..., validators_hash:bytes|None=...,
        next_validators_hash:bytes|None=..., consensus_hash:bytes|None=..., app_hash:bytes|None=...,
        last_results_hash:bytes|None=..., evidence_hash:bytes|None=...,
        proposer_address:bytes|None=...)->None:...
class Data(_Message):
    txs: Final[_Scalars[bytes]]
    def __init__(self, *, txs:Iterable[bytes]|None=...)->None:...
class Vote(_Message):
    type: int
    height: int
    round: int
    block_id: Final[BlockID]
    timestamp: Final[google_pb.Timestamp]
    validator_address: bytes
    validator_index: int
    signature: bytes
    extension: bytes
    extension_signature: bytes
    def __init__(self, *, type:int|None=..., height:int|None=..., round:int|None=...,
        block_id:BlockID|None=..., timestamp:google_pb.Timestamp|None=...,
        validator_address:bytes|None=..., validator_index:int|None=..., signature:bytes|None=...,
        extension:bytes|None=..., extension_signature:bytes|None=...)->None:...
class Commit(_Message):
    height: int
    round: int
    block_id: Final[BlockID]
    signatures: Final[_Messages[CommitSig]]
    def __init__(self, *, height:int|None=..., round:int|None=..., block_id:BlockID|None=...,
        signatures:Iterable[CommitSig]|None=...)->None:...
class CommitSig(_Message):
    block_id_flag: int
    validator_address: bytes
    timestamp: Final[google_pb.Timestamp]
    signature: bytes
    def __init__(self, *, block_id_flag:int|None=..., validator_address:bytes|None=...,
        timestamp:google_pb.Timestamp|None=..., signature:bytes|None=...)->None:...
class SignedHeader(_Message):
    header: Final[Header]
    commit: Final[Commit]
    def __init__(self, *, header:Header|None=..., commit:Commit|None=...)->None:...
class LightBlock(_Message):
    signed_header: Final[SignedHeader]
    validator_set: Final[ValidatorSet]
    def __init__(self, *, signed_header:SignedHeader|None=...,
        validator_set:ValidatorSet|None=...)->None:...
class Evidence(_Message):
    duplicate_vote_evidence: Final[DuplicateVoteEvidence]
    light_client_attack_evidence: Final[LightClientAttackEvidence]
    def __init__(self, *, duplicate_vote_evidence:DuplicateVoteEvidence|None=...,
        light_client_attack_evidence:LightClientAttackEvidence|None=...)->None:...
class DuplicateVoteEvidence(_Message):
    vote_a: Final[Vote]
    vote_b: Final[Vote]
    total_voting_power: int
    validator_power: int
    timestamp: Final[google_pb.Timestamp]
    def __init__(self, *, vote_a:Vote|None=..., vote_b:Vote|None=...,
        total_voting_power:int|None=..., validator_power:int|None=...,
        timestamp:google_pb.Timestamp|None=...)->None:...
class LightClientAttackEvidence(_Message):
    conflicting_block: Final[LightBlock]
    common_height: int
    byzantine_validators: Final[_Messages[Validator]]
    total_voting_power: int
    timestamp: Final[google_pb.Timestamp]
    def __init__(self, *, conflicting_block:LightBlock|None=..., common_height:int|None=...,
        byzantine_validators:Iterable[Validator]|None=..., total_voting_power:int|None=...,
        timestamp:google_pb.Timestamp|None=...)->None:...
class EvidenceList(_Message):
    evidence: Final[_Messages[Evidence]]
    def __init__(self, *, evidence:Iterable[Evidence]|None=...)->None:...
class Block(_Message):
    header: Final[Header]
    data: Final[Data]
    evidence: Final[EvidenceList]
    last_commit: Final[Commit]
    def __init__(self, *, header:Header|None=..., data:Data|None=...,
        evidence:EvidenceList|None=..., last_commit:Commit|None=...)->None:...
