"""How proposals and votes are stored."""

from cronmod.engine.due_index import DueIndex
from cronmod.proto import gov_pb
from cronmod.sdk.collections import BYTES, U64, Map, Schema, message, pair, record
from cronmod.sdk.context import Context
from cronmod.sdk.errors import NotFoundError
from cronmod.sdk.times import nanoseconds

_SCHEMA = Schema("gov")
PARAMS = _SCHEMA.item(1, message(gov_pb.Params).cached())
NEXT_ID = _SCHEMA.counter(2)
PROPOSALS = _SCHEMA.map(3, U64, message(gov_pb.Proposal))
VOTES = _SCHEMA.map(4, pair(U64, BYTES), message(gov_pb.Vote))
CONSTITUTION = _SCHEMA.item(5, record(str))
# When the vote on each open proposal ends.
CLOSING = DueIndex(_SCHEMA.index_prefix(6))
# The words of an error stay out of state, so that rewording one does not split the chain.
FAILURE_REASONS = Map(_SCHEMA.history_prefix(7), U64, record(str))


def load_proposal(ctx: Context, proposal_id: int) -> gov_pb.Proposal:
    if (proposal := PROPOSALS.find(ctx, proposal_id)) is None:
        raise NotFoundError(f"proposal {proposal_id} doesn't exist")
    return proposal


def is_open(proposal: gov_pb.Proposal) -> bool:
    return proposal.status == gov_pb.PROPOSAL_STATUS_VOTING_PERIOD


def reindex(ctx: Context, proposal: gov_pb.Proposal) -> None:
    closes = nanoseconds(proposal.voting_end_time) if is_open(proposal) else None
    CLOSING.update(ctx.store, {U64.encode(proposal.id): closes})


def rewrite(ctx: Context, proposal: gov_pb.Proposal) -> None:
    """Store a change of status or of dates. The proposer has paid for the proposal's size."""
    PROPOSALS.poke(ctx, proposal.id, proposal)
    reindex(ctx, proposal)
