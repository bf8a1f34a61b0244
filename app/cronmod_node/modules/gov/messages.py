"""Proposing, voting and withdrawing."""

from collections.abc import Sequence

from cronmod.proto import gov_pb
from cronmod.sdk.collections import U64, group
from cronmod.sdk.context import Context
from cronmod.sdk.errors import UnauthorizedError, located
from cronmod.sdk.module import require_gov
from cronmod.sdk.router import Router
from cronmod.sdk.times import nanoseconds, to_timestamp
from cronmod_node.modules.gov import checks, state
from cronmod_node.modules.gov.council import require_member
from cronmod_node.modules.gov.tally import Tally

_WHOLE_WEIGHT = "1.000000000000000000"


class Messages:
    def __init__(self, router: Router) -> None:
        self._router = router

    def submit_proposal(
        self, ctx: Context, message: gov_pb.MsgSubmitProposal
    ) -> gov_pb.MsgSubmitProposalResponse:
        """Voting opens at once. A deposit, which stock tools attach, stays with the proposer."""
        proposer = require_member(ctx, message.proposer)
        params, now = state.PARAMS.get(ctx), to_timestamp(ctx.time_ns)
        period = params.expedited_voting_period if message.expedited else params.voting_period
        proposal_id = state.NEXT_ID.add(ctx)
        proposal = gov_pb.Proposal(
            id=proposal_id,
            messages=message.messages,
            status=gov_pb.PROPOSAL_STATUS_VOTING_PERIOD,
            final_tally_result=Tally.count(ctx, proposal_id).to_wire(),
            submit_time=now,
            deposit_end_time=now,
            voting_start_time=now,
            voting_end_time=to_timestamp(ctx.time_ns + nanoseconds(period)),
            metadata=message.metadata,
            title=message.title,
            summary=message.summary,
            proposer=ctx.chain.addresses.text[proposer],
            expedited=message.expedited,
        )
        checks.read_messages(ctx, self._router, proposal)
        state.PROPOSALS.set(ctx, proposal_id, proposal)
        state.reindex(ctx, proposal)
        ctx.emit(
            "submit_proposal",
            ("proposal_id", str(proposal_id)),
            ("proposal_proposer", proposal.proposer),
            ("proposal_messages", "".join(f",{packed.type_url}" for packed in proposal.messages)),
            ("voting_period_start", str(proposal_id)),
        )
        return gov_pb.MsgSubmitProposalResponse(proposal_id=proposal_id)

    def vote(self, ctx: Context, message: gov_pb.MsgVote) -> gov_pb.MsgVoteResponse:
        _cast(
            ctx, message, [gov_pb.WeightedVoteOption(option=message.option, weight=_WHOLE_WEIGHT)]
        )
        return gov_pb.MsgVoteResponse()

    def vote_weighted(
        self, ctx: Context, message: gov_pb.MsgVoteWeighted
    ) -> gov_pb.MsgVoteWeightedResponse:
        _cast(ctx, message, message.options)
        return gov_pb.MsgVoteWeightedResponse()

    def cancel_proposal(
        self, ctx: Context, message: gov_pb.MsgCancelProposal
    ) -> gov_pb.MsgCancelProposalResponse:
        proposal = _open_proposal(ctx, message.proposal_id)
        if ctx.chain.addresses.normalised(message.proposer) != proposal.proposer:
            raise UnauthorizedError(f"only its proposer, {proposal.proposer}, may cancel it")
        if _has_ended(ctx, proposal):
            raise checks.VotingEndedError(f"proposal {proposal.id} is about to be decided")
        key = U64.encode(proposal.id)
        for vote_key, _ in list(state.VOTES.items(ctx, group(key))):
            state.VOTES.remove(ctx, vote_key)
        state.PROPOSALS.remove(ctx, proposal.id)
        state.CLOSING.update(ctx.store, {key: None})
        ctx.emit("cancel_proposal", ("proposal_id", str(proposal.id)))
        return gov_pb.MsgCancelProposalResponse(
            proposal_id=proposal.id,
            canceled_time=to_timestamp(ctx.time_ns),
            canceled_height=ctx.height,
        )

    def update_params(
        self, ctx: Context, message: gov_pb.MsgUpdateParams
    ) -> gov_pb.MsgUpdateParamsResponse:
        require_gov(ctx, message.authority)
        with located("params"):
            checks.check_params(message.params)
        state.PARAMS.set(ctx, message.params)
        return gov_pb.MsgUpdateParamsResponse()


def _open_proposal(ctx: Context, proposal_id: int) -> gov_pb.Proposal:
    proposal = state.load_proposal(ctx, proposal_id)
    if not state.is_open(proposal):
        raise checks.InactiveProposalError(f"voting on proposal {proposal_id} has ended")
    return proposal


def _has_ended(ctx: Context, proposal: gov_pb.Proposal) -> bool:
    """As in the SDK, votes still count until the end of the block that closes the proposal."""
    return nanoseconds(proposal.voting_end_time) <= ctx.time_ns


def _cast(
    ctx: Context,
    message: gov_pb.MsgVote | gov_pb.MsgVoteWeighted,
    options: Sequence[gov_pb.WeightedVoteOption],
) -> None:
    voter = require_member(ctx, message.voter)
    proposal = _open_proposal(ctx, message.proposal_id)
    checks.check_vote(options, message.metadata)
    text = ctx.chain.addresses.text[voter]
    vote = gov_pb.Vote(
        proposal_id=proposal.id, voter=text, options=options, metadata=message.metadata
    )
    state.VOTES.set(ctx, (proposal.id, voter), vote)
    choices = ",".join(f'{{"option":{one.option},"weight":"{one.weight}"}}' for one in options)
    ctx.emit(
        "proposal_vote",
        ("voter", text),
        ("option", f"[{choices}]"),
        ("proposal_id", str(proposal.id)),
    )
    # With nobody left to wait for, the vote closes at the end of this block.
    if Tally.count(ctx, proposal.id).is_complete and not _has_ended(ctx, proposal):
        proposal.voting_end_time.CopyFrom(to_timestamp(ctx.time_ns))
        state.rewrite(ctx, proposal)
