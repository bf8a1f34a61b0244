"""Decides the proposals whose vote has ended, and carries out those that pass."""

from google.protobuf.message import Message

from cronmod.engine.runs import Run, attempt
from cronmod.proto import gov_pb
from cronmod.sdk.collections import U64
from cronmod.sdk.context import Context
from cronmod.sdk.events import MAX_GOV_EVENT_BYTES_PER_BLOCK, EventLog
from cronmod.sdk.router import Router
from cronmod.sdk.times import nanoseconds, to_timestamp
from cronmod_node.modules import consensus
from cronmod_node.modules.gov import state
from cronmod_node.modules.gov.tally import Tally

MAX_CLOSED_PER_BLOCK = 4


def close_due_proposals(ctx: Context, router: Router, log: EventLog) -> None:
    for key, _ in state.CLOSING.first_due(ctx.store, ctx.time_ns, MAX_CLOSED_PER_BLOCK):
        # An earlier proposal may have called a contract that cancelled this one.
        if (proposal := state.PROPOSALS.peek(ctx, U64.decode(key))) is None:
            continue
        result, reason = _close(ctx, router, proposal)
        effects = log.encode(ctx.events)
        ctx.events.clear()
        attributes = [("proposal_id", str(proposal.id)), ("proposal_result", result)]
        if reason:
            attributes.append(("proposal_log", reason))
        if len(effects) <= MAX_GOV_EVENT_BYTES_PER_BLOCK // MAX_CLOSED_PER_BLOCK:
            log.chunks.append(effects)
        else:
            attributes.append(("events_omitted", "true"))
        log.chunks.append(log.encode([("active_proposal", attributes)]))


def _close(ctx: Context, router: Router, proposal: gov_pb.Proposal) -> tuple[str, str]:
    params, tally = state.PARAMS.get(ctx), Tally.count(ctx, proposal.id)
    shortfall = tally.shortfall(params, expedited=proposal.expedited)
    if shortfall and proposal.expedited:
        proposal.expedited = False
        if not tally.is_complete:
            end = nanoseconds(proposal.voting_start_time) + nanoseconds(params.voting_period)
            proposal.voting_end_time.CopyFrom(to_timestamp(end))
        state.rewrite(ctx, proposal)
        return "expedited_proposal_rejected", "it goes on as an ordinary proposal"

    proposal.final_tally_result.CopyFrom(tally.to_wire())
    proposal.status = (
        gov_pb.PROPOSAL_STATUS_REJECTED if shortfall else gov_pb.PROPOSAL_STATUS_PASSED
    )
    proposal.failed_reason = shortfall
    # Before its messages run, so that none of them can vote on it or cancel it.
    state.rewrite(ctx, proposal)
    if shortfall:
        return "proposal_rejected", shortfall

    # They were checked on submission, signer included.
    messages: list[Message] = [router.decode(one.type_url, one.value) for one in proposal.messages]
    run = Run(proposal.id, ctx.height, ctx.time_ns)
    reason = attempt(ctx, run, messages, router.deliver, consensus.PARAMS.get(ctx).block.max_gas)
    if (failure := run.failure) is None:
        return "proposal_passed", ""
    proposal.status = gov_pb.PROPOSAL_STATUS_FAILED
    proposal.failed_reason = (
        f"message {failure.message_index} failed with {failure.codespace} code {failure.code}"
    )
    state.rewrite(ctx, proposal)
    state.FAILURE_REASONS.poke(ctx, proposal.id, reason)
    return "proposal_failed", f"{proposal.failed_reason}: {reason}"
