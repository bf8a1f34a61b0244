"""Reading proposals and votes. A proposal shows this node's history, so contracts cannot ask."""

from cronmod.proto import gov_pb
from cronmod.sdk.collections import U64, group
from cronmod.sdk.context import Context
from cronmod.sdk.errors import NotFoundError
from cronmod.sdk.pagination import paginate
from cronmod_node.modules.gov import state
from cronmod_node.modules.gov.tally import Tally


class Queries:
    def proposal(
        self, ctx: Context, request: gov_pb.QueryProposalRequest
    ) -> gov_pb.QueryProposalResponse:
        proposal = state.load_proposal(ctx, request.proposal_id)
        return gov_pb.QueryProposalResponse(proposal=_explained(ctx, proposal))

    def proposals(
        self, ctx: Context, request: gov_pb.QueryProposalsRequest
    ) -> gov_pb.QueryProposalsResponse:
        voter = ctx.chain.addresses.raw[request.voter] if request.voter else None

        def is_wanted(proposal: gov_pb.Proposal) -> bool:
            return (
                request.proposal_status in (gov_pb.PROPOSAL_STATUS_UNSPECIFIED, proposal.status)
                and not request.depositor
                and (voter is None or state.VOTES.has(ctx, (proposal.id, voter)))
            )

        page, paging = paginate(ctx, state.PROPOSALS, request.pagination, keep=is_wanted)
        proposals = [_explained(ctx, proposal) for _, proposal in page]
        return gov_pb.QueryProposalsResponse(proposals=proposals, pagination=paging)

    def vote(self, ctx: Context, request: gov_pb.QueryVoteRequest) -> gov_pb.QueryVoteResponse:
        vote = state.VOTES.find(ctx, (request.proposal_id, ctx.chain.addresses.raw[request.voter]))
        if vote is None:
            raise NotFoundError(f"{request.voter} has not voted on proposal {request.proposal_id}")
        return gov_pb.QueryVoteResponse(vote=vote)

    def votes(self, ctx: Context, request: gov_pb.QueryVotesRequest) -> gov_pb.QueryVotesResponse:
        within = group(U64.encode(request.proposal_id))
        page, paging = paginate(ctx, state.VOTES, request.pagination, within)
        return gov_pb.QueryVotesResponse(votes=[vote for _, vote in page], pagination=paging)

    def params(self, ctx: Context, _: gov_pb.QueryParamsRequest) -> gov_pb.QueryParamsResponse:
        params = state.PARAMS.get(ctx)
        return gov_pb.QueryParamsResponse(
            params=params,
            deposit_params=gov_pb.DepositParams(),
            voting_params=gov_pb.VotingParams(voting_period=params.voting_period),
            tally_params=gov_pb.TallyParams(
                quorum=params.quorum,
                threshold=params.threshold,
                veto_threshold=params.veto_threshold,
            ),
        )

    def tally_result(
        self, ctx: Context, request: gov_pb.QueryTallyResultRequest
    ) -> gov_pb.QueryTallyResultResponse:
        proposal = state.load_proposal(ctx, request.proposal_id)
        if state.is_open(proposal):
            return gov_pb.QueryTallyResultResponse(tally=Tally.count(ctx, proposal.id).to_wire())
        return gov_pb.QueryTallyResultResponse(tally=proposal.final_tally_result)


def _explained(ctx: Context, proposal: gov_pb.Proposal) -> gov_pb.Proposal:
    has_failed = proposal.status == gov_pb.PROPOSAL_STATUS_FAILED
    if has_failed and (reason := state.FAILURE_REASONS.peek(ctx, proposal.id)):
        proposal.failed_reason += f": {reason}"
    return proposal
