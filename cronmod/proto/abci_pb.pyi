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
from cronmod.proto import comet_pb
from cronmod.proto import google_pb
CheckTxType: EnumTypeWrapper
NEW: Final[int]
RECHECK: Final[int]
MisbehaviorType: EnumTypeWrapper
UNKNOWN: Final[int]
DUPLICATE_VOTE: Final[int]
LIGHT_CLIENT_ATTACK: Final[int]
class Request(_Message):
    echo: Final[RequestEcho]
    flush: Final[RequestFlush]
    info: Final[RequestInfo]
    init_chain: Final[RequestInitChain]
    query: Final[RequestQuery]
    check_tx: Final[RequestCheckTx]
    commit: Final[RequestCommit]
    list_snapshots: Final[RequestListSnapshots]
    offer_snapshot: Final[RequestOfferSnapshot]
    load_snapshot_chunk: Final[RequestLoadSnapshotChunk]
    apply_snapshot_chunk: Final[RequestApplySnapshotChunk]
    prepare_proposal: Final[RequestPrepareProposal]
    process_proposal: Final[RequestProcessProposal]
    extend_vote: Final[RequestExtendVote]
    verify_vote_extension: Final[RequestVerifyVoteExtension]
    finalize_block: Final[RequestFinalizeBlock]
    def __init__(self, *, echo:RequestEcho|None=..., flush:RequestFlush|None=...,
        info:RequestInfo|None=..., init_chain:RequestInitChain|None=...,
        query:RequestQuery|None=..., check_tx:RequestCheckTx|None=...,
        commit:RequestCommit|None=..., list_snapshots:RequestListSnapshots|None=...,
        offer_snapshot:RequestOfferSnapshot|None=...,
        load_snapshot_chunk:RequestLoadSnapshotChunk|None=...,
        apply_snapshot_chunk:RequestApplySnapshotChunk|None=...,
        prepare_proposal:RequestPrepareProposal|None=...,
        process_proposal:RequestProcessProposal|None=..., extend_vote:RequestExtendVote|None=...,
        verify_vote_extension:RequestVerifyVoteExtension|None=...,
        finalize_block:RequestFinalizeBlock|None=...)->None:...
class RequestEcho(_Message):
    message: str
    def __init__(self, *, message:str|None=...)->None:...
class RequestFlush(_Message):
    def __init__(self)->None:...
class RequestInfo(_Message):
    version: str
    block_version: int
    p2p_version: int
    abci_version: str
    def __init__(self, *, version:str|None=..., block_version:int|None=...,
        p2p_version:int|None=..., abci_version:str|None=...)->None:...
class RequestInitChain(_Message):
    time: Final[google_pb.Timestamp]
    chain_id: str
    consensus_params: Final[comet_pb.ConsensusParams]
    validators: Final[_Messages[ValidatorUpdate]]
    app_state_bytes: bytes
    initial_height: int
    def __init__(self, *, time:google_pb.Timestamp|None=..., chain_id:str|None=...,
        consensus_params:comet_pb.ConsensusParams|None=...,
        validators:Iterable[ValidatorUpdate]|None=..., app_state_bytes:bytes|None=...,
        initial_height:int|None=...)->None:...
class RequestQuery(_Message):
    data: bytes
    path: str
    height: int
    prove: bool
    def __init__(self, *, data:bytes|None=..., path:str|None=..., height:int|None=...,
        prove:bool|None=...)->None:...
class RequestCheckTx(_Message):
    tx: bytes
    type: int
    def __init__(self, *, tx:bytes|None=..., type:int|None=...)->None:...
class RequestCommit(_Message):
    def __init__(self)->None:...
class RequestListSnapshots(_Message):
    def __init__(self)->None:...
class RequestOfferSnapshot(_Message):
    snapshot: Final[Snapshot]
    app_hash: bytes
    def __init__(self, *, snapshot:Snapshot|None=..., app_hash:bytes|None=...)->None:...
class RequestLoadSnapshotChunk(_Message):
    height: int
    format: int
    chunk: int
    def __init__(self, *, height:int|None=..., format:int|None=..., chunk:int|None=...)->None:...
class RequestApplySnapshotChunk(_Message):
    index: int
    chunk: bytes
    sender: str
    def __init__(self, *, index:int|None=..., chunk:bytes|None=..., sender:str|None=...)->None:...
class RequestPrepareProposal(_Message):
    max_tx_bytes: int
    txs: Final[_Scalars[bytes]]
    local_last_commit: Final[ExtendedCommitInfo]
    misbehavior: Final[_Messages[Misbehavior]]
    height: int
    time: Final[google_pb.Timestamp]
    next_validators_hash: bytes
    proposer_address: bytes
    def __init__(self, *, max_tx_bytes:int|None=..., txs:Iterable[bytes]|None=...,
        local_last_commit:ExtendedCommitInfo|None=..., misbehavior:Iterable[Misbehavior]|None=...,
        height:int|None=..., time:google_pb.Timestamp|None=..., next_validators_hash:bytes|None=...,
        proposer_address:bytes|None=...)->None:...
class RequestProcessProposal(_Message):
    txs: Final[_Scalars[bytes]]
    proposed_last_commit: Final[CommitInfo]
    misbehavior: Final[_Messages[Misbehavior]]
    hash: bytes
    height: int
    time: Final[google_pb.Timestamp]
    next_validators_hash: bytes
    proposer_address: bytes
    def __init__(self, *, txs:Iterable[bytes]|None=..., proposed_last_commit:CommitInfo|None=...,
        misbehavior:Iterable[Misbehavior]|None=..., hash:bytes|None=..., height:int|None=...,
        time:google_pb.Timestamp|None=..., next_validators_hash:bytes|None=...,
        proposer_address:bytes|None=...)->None:...
class RequestExtendVote(_Message):
    hash: bytes
    height: int
    time: Final[google_pb.Timestamp]
    txs: Final[_Scalars[bytes]]
    proposed_last_commit: Final[CommitInfo]
    misbehavior: Final[_Messages[Misbehavior]]
    next_validators_hash: bytes
    proposer_address: bytes
    def __init__(self, *, hash:bytes|None=..., height:int|None=...,
        time:google_pb.Timestamp|None=..., txs:Iterable[bytes]|None=...,
        proposed_last_commit:CommitInfo|None=..., misbehavior:Iterable[Misbehavior]|None=...,
        next_validators_hash:bytes|None=..., proposer_address:bytes|None=...)->None:...
class RequestVerifyVoteExtension(_Message):
    hash: bytes
    validator_address: bytes
    height: int
    vote_extension: bytes
    def __init__(self, *, hash:bytes|None=..., validator_address:bytes|None=...,
        height:int|None=..., vote_extension:bytes|None=...)->None:...
class RequestFinalizeBlock(_Message):
    txs: Final[_Scalars[bytes]]
    decided_last_commit: Final[CommitInfo]
    misbehavior: Final[_Messages[Misbehavior]]
    hash: bytes
    height: int
    time: Final[google_pb.Timestamp]
    next_validators_hash: bytes
    proposer_address: bytes
    def __init__(self, *, txs:Iterable[bytes]|None=..., decided_last_commit:CommitInfo|None=...,
        misbehavior:Iterable[Misbehavior]|None=..., hash:bytes|None=..., height:int|None=...,
        time:google_pb.Timestamp|None=..., next_validators_hash:bytes|None=...,
        proposer_address:bytes|None=...)->None:...
class Response(_Message):
    exception: Final[ResponseException]
    echo: Final[ResponseEcho]
    flush: Final[ResponseFlush]
    info: Final[ResponseInfo]
    init_chain: Final[ResponseInitChain]
    query: Final[ResponseQuery]
    check_tx: Final[ResponseCheckTx]
    commit: Final[ResponseCommit]
    list_snapshots: Final[ResponseListSnapshots]
    offer_snapshot: Final[ResponseOfferSnapshot]
    load_snapshot_chunk: Final[ResponseLoadSnapshotChunk]
    apply_snapshot_chunk: Final[ResponseApplySnapshotChunk]
    prepare_proposal: Final[ResponsePrepareProposal]
    process_proposal: Final[ResponseProcessProposal]
    extend_vote: Final[ResponseExtendVote]
    verify_vote_extension: Final[ResponseVerifyVoteExtension]
    finalize_block: Final[ResponseFinalizeBlock]
    def __init__(self, *, exception:ResponseException|None=..., echo:ResponseEcho|None=...,
        flush:ResponseFlush|None=..., info:ResponseInfo|None=...,
        init_chain:ResponseInitChain|None=..., query:ResponseQuery|None=...,
        check_tx:ResponseCheckTx|None=..., commit:ResponseCommit|None=...,
        list_snapshots:ResponseListSnapshots|None=...,
        offer_snapshot:ResponseOfferSnapshot|None=...,
        load_snapshot_chunk:ResponseLoadSnapshotChunk|None=...,
        apply_snapshot_chunk:ResponseApplySnapshotChunk|None=...,
        prepare_proposal:ResponsePrepareProposal|None=...,
        process_proposal:ResponseProcessProposal|None=..., extend_vote:ResponseExtendVote|None=...,
        verify_vote_extension:ResponseVerifyVoteExtension|None=...,
        finalize_block:ResponseFinalizeBlock|None=...)->None:...
class ResponseException(_Message):
    error: str
    def __init__(self, *, error:str|None=...)->None:...
class ResponseEcho(_Message):
    message: str
    def __init__(self, *, message:str|None=...)->None:...
class ResponseFlush(_Message):
    def __init__(self)->None:...
class ResponseInfo(_Message):
    data: str
    version: str
    app_version: int
    last_block_height: int
    last_block_app_hash: bytes
    def __init__(self, *, data:str|None=..., version:str|None=..., app_version:int|None=...,
        last_block_height:int|None=..., last_block_app_hash:bytes|None=...)->None:...
class ResponseInitChain(_Message):
    consensus_params: Final[comet_pb.ConsensusParams]
    validators: Final[_Messages[ValidatorUpdate]]
    app_hash: bytes
    def __init__(self, *, consensus_params:comet_pb.ConsensusParams|None=...,
        validators:Iterable[ValidatorUpdate]|None=..., app_hash:bytes|None=...)->None:...
class ResponseQuery(_Message):
    code: int
    log: str
    info: str
    index: int
    key: bytes
    value: bytes
    proof_ops: Final[comet_crypto_pb.ProofOps]
    height: int
    codespace: str
    def __init__(self, *, code:int|None=..., log:str|None=..., info:str|None=...,
        index:int|None=..., key:bytes|None=..., value:bytes|None=...,
        proof_ops:comet_crypto_pb.ProofOps|None=..., height:int|None=...,
        codespace:str|None=...)->None:...
class ResponseCheckTx(_Message):
    code: int
    data: bytes
    log: str
    info: str
    gas_wanted: int
    gas_used: int
    events: Final[_Messages[Event]]
    codespace: str
    def __init__(self, *, code:int|None=..., data:bytes|None=..., log:str|None=...,
        info:str|None=..., gas_wanted:int|None=..., gas_used:int|None=...,
        events:Iterable[Event]|None=..., codespace:str|None=...)->None:...
class ResponseCommit(_Message):
    retain_height: int
    def __init__(self, *, retain_height:int|None=...)->None:...
class ResponseListSnapshots(_Message):
    snapshots: Final[_Messages[Snapshot]]
    def __init__(self, *, snapshots:Iterable[Snapshot]|None=...)->None:...
class ResponseOfferSnapshot(_Message):
    Result: EnumTypeWrapper
    UNKNOWN: Final[int]
    ACCEPT: Final[int]
    ABORT: Final[int]
    REJECT: Final[int]
    REJECT_FORMAT: Final[int]
    REJECT_SENDER: Final[int]
    result: int
    def __init__(self, *, result:int|None=...)->None:...
class ResponseLoadSnapshotChunk(_Message):
    chunk: bytes
    def __init__(self, *, chunk:bytes|None=...)->None:...
class ResponseApplySnapshotChunk(_Message):
    Result: EnumTypeWrapper
    UNKNOWN: Final[int]
    ACCEPT: Final[int]
    ABORT: Final[int]
    RETRY: Final[int]
    RETRY_SNAPSHOT: Final[int]
    REJECT_SNAPSHOT: Final[int]
    result: int
    refetch_chunks: Final[_Scalars[int]]
    reject_senders: Final[_Scalars[str]]
    def __init__(self, *, result:int|None=..., refetch_chunks:Iterable[int]|None=...,
        reject_senders:Iterable[str]|None=...)->None:...
class ResponsePrepareProposal(_Message):
    txs: Final[_Scalars[bytes]]
    def __init__(self, *, txs:Iterable[bytes]|None=...)->None:...
class ResponseProcessProposal(_Message):
    ProposalStatus: EnumTypeWrapper
    UNKNOWN: Final[int]
    ACCEPT: Final[int]
    REJECT: Final[int]
    status: int
    def __init__(self, *, status:int|None=...)->None:...
class ResponseExtendVote(_Message):
    vote_extension: bytes
    def __init__(self, *, vote_extension:bytes|None=...)->None:...
class ResponseVerifyVoteExtension(_Message):
    VerifyStatus: EnumTypeWrapper
    UNKNOWN: Final[int]
    ACCEPT: Final[int]
    REJECT: Final[int]
    status: int
    def __init__(self, *, status:int|None=...)->None:...
class ResponseFinalizeBlock(_Message):
    events: Final[_Messages[Event]]
    tx_results: Final[_Messages[ExecTxResult]]
    validator_updates: Final[_Messages[ValidatorUpdate]]
    consensus_param_updates: Final[comet_pb.ConsensusParams]
    app_hash: bytes
    def __init__(self, *, events:Iterable[Event]|None=...,
        tx_results:Iterable[ExecTxResult]|None=...,
        validator_updates:Iterable[ValidatorUpdate]|None=...,
        consensus_param_updates:comet_pb.ConsensusParams|None=...,
        app_hash:bytes|None=...)->None:...
class CommitInfo(_Message):
    round: int
    votes: Final[_Messages[VoteInfo]]
    def __init__(self, *, round:int|None=..., votes:Iterable[VoteInfo]|None=...)->None:...
class ExtendedCommitInfo(_Message):
    round: int
    votes: Final[_Messages[ExtendedVoteInfo]]
    def __init__(self, *, round:int|None=..., votes:Iterable[ExtendedVoteInfo]|None=...)->None:...
class Event(_Message):
    type: str
    attributes: Final[_Messages[EventAttribute]]
    def __init__(self, *, type:str|None=..., attributes:Iterable[EventAttribute]|None=...)->None:...
class EventAttribute(_Message):
    key: str
    value: str
    index: bool
    def __init__(self, *, key:str|None=..., value:str|None=..., index:bool|None=...)->None:...
class ExecTxResult(_Message):
    code: int
    data: bytes
    log: str
    info: str
    gas_wanted: int
    gas_used: int
    events: Final[_Messages[Event]]
    codespace: str
    def __init__(self, *, code:int|None=..., data:bytes|None=..., log:str|None=...,
        info:str|None=..., gas_wanted:int|None=..., gas_used:int|None=...,
        events:Iterable[Event]|None=..., codespace:str|None=...)->None:...
class Validator(_Message):
    address: bytes
    power: int
    def __init__(self, *, address:bytes|None=..., power:int|None=...)->None:...
class ValidatorUpdate(_Message):
    pub_key: Final[comet_crypto_pb.PublicKey]
    power: int
    def __init__(self, *, pub_key:comet_crypto_pb.PublicKey|None=..., power:int|None=...)->None:...
class VoteInfo(_Message):
    validator: Final[Validator]
    block_id_flag: int
    def __init__(self, *, validator:Validator|None=..., block_id_flag:int|None=...)->None:...
class ExtendedVoteInfo(_Message):
    validator: Final[Validator]
    vote_extension: bytes
    extension_signature: bytes
    block_id_flag: int
    def __init__(self, *, validator:Validator|None=..., vote_extension:bytes|None=...,
        extension_signature:bytes|None=..., block_id_flag:int|None=...)->None:...
class Misbehavior(_Message):
    type: int
    validator: Final[Validator]
    height: int
    time: Final[google_pb.Timestamp]
    total_voting_power: int
    def __init__(self, *, type:int|None=..., validator:Validator|None=..., height:int|None=...,
        time:google_pb.Timestamp|None=..., total_voting_power:int|None=...)->None:...
class Snapshot(_Message):
    height: int
    format: int
    chunks: int
    hash: bytes
    metadata: bytes
    def __init__(self, *, height:int|None=..., format:int|None=..., chunks:int|None=...,
        hash:bytes|None=..., metadata:bytes|None=...)->None:...
