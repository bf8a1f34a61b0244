# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from cronmod.proto import POOL, message_class
_P = "cosmos.gov.v1."
VoteOption = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "VoteOption"))
VOTE_OPTION_UNSPECIFIED = 0
VOTE_OPTION_YES = 1
VOTE_OPTION_ABSTAIN = 2
VOTE_OPTION_NO = 3
VOTE_OPTION_NO_WITH_VETO = 4
ProposalStatus = EnumTypeWrapper(POOL.FindEnumTypeByName(_P + "ProposalStatus"))
PROPOSAL_STATUS_UNSPECIFIED = 0
PROPOSAL_STATUS_DEPOSIT_PERIOD = 1
PROPOSAL_STATUS_VOTING_PERIOD = 2
PROPOSAL_STATUS_PASSED = 3
PROPOSAL_STATUS_REJECTED = 4
PROPOSAL_STATUS_FAILED = 5
WeightedVoteOption = message_class(_P + "WeightedVoteOption")
Deposit = message_class(_P + "Deposit")
Proposal = message_class(_P + "Proposal")
TallyResult = message_class(_P + "TallyResult")
Vote = message_class(_P + "Vote")
DepositParams = message_class(_P + "DepositParams")
VotingParams = message_class(_P + "VotingParams")
TallyParams = message_class(_P + "TallyParams")
Params = message_class(_P + "Params")
GenesisState = message_class(_P + "GenesisState")
QueryProposalRequest = message_class(_P + "QueryProposalRequest")
QueryProposalResponse = message_class(_P + "QueryProposalResponse")
QueryProposalsRequest = message_class(_P + "QueryProposalsRequest")
QueryProposalsResponse = message_class(_P + "QueryProposalsResponse")
QueryVoteRequest = message_class(_P + "QueryVoteRequest")
QueryVoteResponse = message_class(_P + "QueryVoteResponse")
QueryVotesRequest = message_class(_P + "QueryVotesRequest")
QueryVotesResponse = message_class(_P + "QueryVotesResponse")
QueryParamsRequest = message_class(_P + "QueryParamsRequest")
QueryParamsResponse = message_class(_P + "QueryParamsResponse")
QueryTallyResultRequest = message_class(_P + "QueryTallyResultRequest")
QueryTallyResultResponse = message_class(_P + "QueryTallyResultResponse")
MsgSubmitProposal = message_class(_P + "MsgSubmitProposal")
MsgSubmitProposalResponse = message_class(_P + "MsgSubmitProposalResponse")
MsgVote = message_class(_P + "MsgVote")
MsgVoteResponse = message_class(_P + "MsgVoteResponse")
MsgVoteWeighted = message_class(_P + "MsgVoteWeighted")
MsgVoteWeightedResponse = message_class(_P + "MsgVoteWeightedResponse")
MsgUpdateParams = message_class(_P + "MsgUpdateParams")
MsgUpdateParamsResponse = message_class(_P + "MsgUpdateParamsResponse")
MsgCancelProposal = message_class(_P + "MsgCancelProposal")
MsgCancelProposalResponse = message_class(_P + "MsgCancelProposalResponse")
