"""Governance as a module, with its genesis section."""

from collections.abc import Mapping

from cronmod.engine.runs import MAX_COUNT
from cronmod.proto import gov_pb
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidRequestError, located
from cronmod.sdk.events import EventLog
from cronmod.sdk.module import Module, Stage
from cronmod.sdk.router import Router
from cronmod.sdk.times import SECOND, read_timestamp, to_duration
from cronmod_node.modules.gov import checks, state
from cronmod_node.modules.gov.closing import close_due_proposals
from cronmod_node.modules.gov.messages import Messages
from cronmod_node.modules.gov.queries import Queries

_DAY = 86_400 * SECOND


class Gov(Module[gov_pb.GenesisState]):
    name = "gov"

    def __init__(self, router: Router) -> None:
        self._router = router

    def services(self) -> Mapping[str, object]:
        return {"cosmos.gov.v1.Msg": Messages(self._router), "cosmos.gov.v1.Query": Queries()}

    def run_stage(self, ctx: Context, stage: Stage, log: EventLog) -> None:
        if stage is Stage.END_BLOCK:
            close_due_proposals(ctx, self._router, log)

    def default_genesis(self, denom: str) -> gov_pb.GenesisState:
        params = gov_pb.Params(
            voting_period=to_duration(2 * _DAY),
            quorum="0.334000000000000000",
            threshold="0.500000000000000000",
            veto_threshold="0.334000000000000000",
            expedited_voting_period=to_duration(_DAY),
            expedited_threshold="0.667000000000000000",
        )
        return gov_pb.GenesisState(starting_proposal_id=1, params=params)

    def import_genesis(self, ctx: Context, section: gov_pb.GenesisState, /) -> None:
        for unused, _ in section.ListFields():
            if unused.name == "deposits" or unused.name.endswith("_params"):
                raise InvalidRequestError(f"{unused.name} has no effect here; use params alone")
        with located("params"):
            checks.check_params(section.params)
        state.PARAMS.set(ctx, section.params)
        state.CONSTITUTION.set(ctx, section.constitution)
        if (next_id := section.starting_proposal_id or 1) > MAX_COUNT:
            raise InvalidRequestError("starting_proposal_id must be at most 2^62")
        state.NEXT_ID.set(ctx, next_id)
        for index, proposal in enumerate(section.proposals):
            with located(f"proposals[{index}]"):
                self._import_proposal(ctx, proposal, next_id)
        for index, vote in enumerate(section.votes):
            with located(f"votes[{index}]"):
                _import_vote(ctx, vote)

    def export_genesis(self, ctx: Context) -> gov_pb.GenesisState:
        return gov_pb.GenesisState(
            starting_proposal_id=state.NEXT_ID.get(ctx),
            params=state.PARAMS.get(ctx),
            constitution=state.CONSTITUTION.get(ctx),
            proposals=[proposal for _, proposal in state.PROPOSALS.items(ctx)],
            votes=[vote for _, vote in state.VOTES.items(ctx)],
        )

    def rebuild_indexes(self, ctx: Context) -> None:
        for _, proposal in state.PROPOSALS.items(ctx):
            state.reindex(ctx, proposal)

    def _import_proposal(self, ctx: Context, proposal: gov_pb.Proposal, next_id: int) -> None:
        if proposal.id >= next_id or state.PROPOSALS.has(ctx, proposal.id):
            raise InvalidRequestError("id must be unique, and below starting_proposal_id")
        if proposal.status not in range(
            gov_pb.PROPOSAL_STATUS_VOTING_PERIOD, gov_pb.PROPOSAL_STATUS_FAILED + 1
        ):
            raise InvalidRequestError("status must be voting, passed, rejected or failed")
        proposal.proposer = ctx.chain.addresses.normalised(proposal.proposer)
        read_timestamp(proposal.voting_start_time)
        read_timestamp(proposal.voting_end_time)
        checks.read_messages(ctx, self._router, proposal)
        state.rewrite(ctx, proposal)


def _import_vote(ctx: Context, vote: gov_pb.Vote) -> None:
    state.load_proposal(ctx, vote.proposal_id)
    checks.check_vote(vote.options, vote.metadata)
    key = (vote.proposal_id, ctx.chain.addresses.raw[vote.voter])
    if state.VOTES.has(ctx, key):
        raise InvalidRequestError(f"{vote.voter} votes twice on proposal {vote.proposal_id}")
    vote.voter = vote.voter.lower()
    state.VOTES.set(ctx, key, vote)
