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
from cronmod.proto import base_pb
from cronmod.proto import google_pb
from cronmod.proto import page_pb
VoteOption: EnumTypeWrapper
VOTE_OPTION_UNSPECIFIED: Final[int]
VOTE_OPTION_YES: Final[int]
VOTE_OPTION_ABSTAIN: Final[int]
VOTE_OPTION_NO: Final[int]
VOTE_OPTION_NO_WITH_VETO: Final[int]
ProposalStatus: EnumTypeWrapper
PROPOSAL_STATUS_UNSPECIFIED: Final[int]
PROPOSAL_STATUS_DEPOSIT_PERIOD: Final[int]
PROPOSAL_STATUS_VOTING_PERIOD: Final[int]
PROPOSAL_STATUS_PASSED: Final[int]
PROPOSAL_STATUS_REJECTED: Final[int]
PROPOSAL_STATUS_FAILED: Final[int]
class WeightedVoteOption(_Message):
    option: int
    weight: str
    def __init__(self, *, option:int|None=..., weight:str|None=...)->None:...
class Deposit(_Message):
    proposal_id: int
    depositor: str
    amount: Final[_Messages[base_pb.Coin]]
    def __init__(self, *, proposal_id:int|None=..., depositor:str|None=...,
        amount:Iterable[base_pb.Coin]|None=...)->None:...
class Proposal(_Message):
    id: int
    messages: Final[_Messages[google_pb.Any]]
    status: int
    final_tally_result: Final[TallyResult]
    submit_time: Final[google_pb.Timestamp]
    deposit_end_time: Final[google_pb.Timestamp]
    total_deposit: Final[_Messages[base_pb.Coin]]
    voting_start_time: Final[google_pb.Timestamp]
    voting_end_time: Final[google_pb.Timestamp]
    metadata: str
    title: str
    summary: str
    proposer: str
    expedited: bool
    failed_reason: str
    def __init__(self, *, id:int|None=..., messages:Iterable[google_pb.Any]|None=...,
        status:int|None=..., final_tally_result:TallyResult|None=...,
        submit_time:google_pb.Timestamp|None=..., deposit_end_time:google_pb.Timestamp|None=...,
        total_deposit:Iterable[base_pb.Coin]|None=...,
        voting_start_time:google_pb.Timestamp|None=...,
        voting_end_time:google_pb.Timestamp|None=..., metadata:str|None=..., title:str|None=...,
        summary:str|None=..., proposer:str|None=..., expedited:bool|None=...,
        failed_reason:str|None=...)->None:...
class TallyResult(_Message):
    yes_count: str
    abstain_count: str
    no_count: str
    no_with_veto_count: str
    def __init__(self, *, yes_count:str|None=..., abstain_count:str|None=..., no_count:str|None=...,
        no_with_veto_count:str|None=...)->None:...
class Vote(_Message):
    proposal_id: int
    voter: str
    options: Final[_Messages[WeightedVoteOption]]
    metadata: str
    def __init__(self, *, proposal_id:int|None=..., voter:str|None=...,
        options:Iterable[WeightedVoteOption]|None=..., metadata:str|None=...)->None:...
class DepositParams(_Message):
    min_deposit: Final[_Messages[base_pb.Coin]]
    max_deposit_period: Final[google_pb.Duration]
    def __init__(self, *, min_deposit:Iterable[base_pb.Coin]|None=...,
        max_deposit_period:google_pb.Duration|None=...)->None:...
class VotingParams(_Message):
    voting_period: Final[google_pb.Duration]
    def __init__(self, *, voting_period:google_pb.Duration|None=...)->None:...
class TallyParams(_Message):
    quorum: str
    threshold: str
    veto_threshold: str
    def __init__(self, *, quorum:str|None=..., threshold:str|None=...,
        veto_threshold:str|None=...)->None:...
class Params(_Message):
    min_deposit: Final[_Messages[base_pb.Coin]]
    max_deposit_period: Final[google_pb.Duration]
    voting_period: Final[google_pb.Duration]
    quorum: str
    threshold: str
    veto_threshold: str
    min_initial_deposit_ratio: str
    proposal_cancel_ratio: str
    proposal_cancel_dest: str
    expedited_voting_period: Final[google_pb.Duration]
    expedited_threshold: str
    expedited_min_deposit: Final[_Messages[base_pb.Coin]]
    burn_vote_quorum: bool
    burn_proposal_deposit_prevote: bool
    burn_vote_veto: bool
    min_deposit_ratio: str
    def __init__(self, *, min_deposit:Iterable[base_pb.Coin]|None=...,
        max_deposit_period:google_pb.Duration|None=..., voting_period:google_pb.Duration|None=...,
        quorum:str|None=..., threshold:str|None=..., veto_threshold:str|None=...,
        min_initial_deposit_ratio:str|None=..., proposal_cancel_ratio:str|None=...,
        proposal_cancel_dest:str|None=..., expedited_voting_period:google_pb.Duration|None=...,
        expedited_threshold:str|None=..., expedited_min_deposit:Iterable[base_pb.Coin]|None=...,
        burn_vote_quorum:bool|None=..., burn_proposal_deposit_prevote:bool|None=...,
        burn_vote_veto:bool|None=..., min_deposit_ratio:str|None=...)->None:...
class GenesisState(_Message):
    starting_proposal_id: int
    deposits: Final[_Messages[Deposit]]
    votes: Final[_Messages[Vote]]
    proposals: Final[_Messages[Proposal]]
    deposit_params: Final[DepositParams]
    voting_params: Final[VotingParams]
    tally_params: Final[TallyParams]
    params: Final[Params]
    constitution: str
    def __init__(self, *, starting_proposal_id:int|None=..., deposits:Iterable[Deposit]|None=...,
        votes:Iterable[Vote]|None=..., proposals:Iterable[Proposal]|None=...,
        deposit_params:DepositParams|None=..., voting_params:VotingParams|None=...,
        tally_params:TallyParams|None=..., params:Params|None=...,
        constitution:str|None=...)->None:...
class QueryProposalRequest(_Message):
    proposal_id: int
    def __init__(self, *, proposal_id:int|None=...)->None:...
class QueryProposalResponse(_Message):
    proposal: Final[Proposal]
    def __init__(self, *, proposal:Proposal|None=...)->None:...
class QueryProposalsRequest(_Message):
    proposal_status: int
    voter: str
    depositor: str
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, proposal_status:int|None=..., voter:str|None=..., depositor:str|None=...,
        pagination:page_pb.PageRequest|None=...)->None:...
class QueryProposalsResponse(_Message):
    proposals: Final[_Messages[Proposal]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, proposals:Iterable[Proposal]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryVoteRequest(_Message):
    proposal_id: int
    voter: str
    def __init__(self, *, proposal_id:int|None=..., voter:str|None=...)->None:...
class QueryVoteResponse(_Message):
    vote: Final[Vote]
    def __init__(self, *, vote:Vote|None=...)->None:...
class QueryVotesRequest(_Message):
    proposal_id: int
    pagination: Final[page_pb.PageRequest]
    def __init__(self, *, proposal_id:int|None=...,
        pagination:page_pb.PageRequest|None=...)->None:...
class QueryVotesResponse(_Message):
    votes: Final[_Messages[Vote]]
    pagination: Final[page_pb.PageResponse]
    def __init__(self, *, votes:Iterable[Vote]|None=...,
        pagination:page_pb.PageResponse|None=...)->None:...
class QueryParamsRequest(_Message):
    params_type: str
    def __init__(self, *, params_type:str|None=...)->None:...
class QueryParamsResponse(_Message):
    voting_params: Final[VotingParams]
    deposit_params: Final[DepositParams]
    tally_params: Final[TallyParams]
    params: Final[Params]
    def __init__(self, *, voting_params:VotingParams|None=...,
        deposit_params:DepositParams|None=..., tally_params:TallyParams|None=...,
        params:Params|None=...)->None:...
class QueryTallyResultRequest(_Message):
    proposal_id: int
    def __init__(self, *, proposal_id:int|None=...)->None:...
class QueryTallyResultResponse(_Message):
    tally: Final[TallyResult]
    def __init__(self, *, tally:TallyResult|None=...)->None:...
class MsgSubmitProposal(_Message):
    messages: Final[_Messages[google_pb.Any]]
    initial_deposit: Final[_Messages[base_pb.Coin]]
    proposer: str
    metadata: str
    title: str
    summary: str
    expedited: bool
    def __init__(self, *, messages:Iterable[google_pb.Any]|None=...,
        initial_deposit:Iterable[base_pb.Coin]|None=..., proposer:str|None=...,
        metadata:str|None=..., title:str|None=..., summary:str|None=...,
        expedited:bool|None=...)->None:...
class MsgSubmitProposalResponse(_Message):
    proposal_id: int
    def __init__(self, *, proposal_id:int|None=...)->None:...
class MsgVote(_Message):
    proposal_id: int
    voter: str
    option: int
    metadata: str
    def __init__(self, *, proposal_id:int|None=..., voter:str|None=..., option:int|None=...,
        metadata:str|None=...)->None:...
class MsgVoteResponse(_Message):
    def __init__(self)->None:...
class MsgVoteWeighted(_Message):
    proposal_id: int
    voter: str
    options: Final[_Messages[WeightedVoteOption]]
    metadata: str
    def __init__(self, *, proposal_id:int|None=..., voter:str|None=...,
        options:Iterable[WeightedVoteOption]|None=..., metadata:str|None=...)->None:...
class MsgVoteWeightedResponse(_Message):
    def __init__(self)->None:...
class MsgUpdateParams(_Message):
    authority: str
    params: Final[Params]
    def __init__(self, *, authority:str|None=..., params:Params|None=...)->None:...
class MsgUpdateParamsResponse(_Message):
    def __init__(self)->None:...
class MsgCancelProposal(_Message):
    proposal_id: int
    proposer: str
    def __init__(self, *, proposal_id:int|None=..., proposer:str|None=...)->None:...
class MsgCancelProposalResponse(_Message):
    proposal_id: int
    canceled_time: Final[google_pb.Timestamp]
    canceled_height: int
    def __init__(self, *, proposal_id:int|None=..., canceled_time:google_pb.Timestamp|None=...,
        canceled_height:int|None=...)->None:...
