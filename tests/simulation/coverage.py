"""Counts what a chain really did, since random traffic that only fails would show nothing."""

from collections import Counter

from cronmod.proto import tx_pb
from cronmod_node.client.results import read_events
from cronmod_node.machine import StateMachine
from cronmod_node.vm import Vm

_JOB_EVENTS = (
    *("created", "booked", "executed", "failed", "condition_false", "skipped", "unfunded"),
    *("suspended", "paused", "resumed", "updated", "funded", "withdrawn", "run_queued", "ended"),
    *("charged", "no_room"),
)
_SCHEDULE_EVENTS = ("added", "updated", "removed", "executed", "failed", "backlog")
FEATURES = (
    *StateMachine(Vm(None)).router.messages,
    *(f"job_{event}" for event in _JOB_EVENTS),
    *(f"schedule_{event}" for event in _SCHEDULE_EVENTS),
    *("proposal_passed", "proposal_rejected", "proposal_failed", "expedited_proposal_rejected"),
    *("reply", "validator updates", "consensus param updates"),
    *("transactions failed", "transactions out of gas"),
)
_OUT_OF_GAS = ("sdk", 11)


def count_block(chain, txs, response):
    """Events by type, and messages that took effect by type URL."""
    counts = Counter(blocks=1, transactions=len(txs))
    counts["validator updates"] = len(response.validator_updates)
    counts["consensus param updates"] = response.HasField("consensus_param_updates")
    for tx, result in zip(txs, response.tx_results, strict=True):
        counts.update(event.type for event in result.events)
        if result.code:
            counts["transactions failed"] += 1
            counts["transactions out of gas"] += (result.codespace, result.code) == _OUT_OF_GAS
        else:
            counts.update(message.type_url for message in tx_pb.Tx.FromString(tx).body.messages)
    counts.update(event.type for event in response.events)
    for _, closed in read_events(one for one in response.events if one.type == "active_proposal"):
        counts[closed["proposal_result"]] += 1
        if closed["proposal_result"] == "proposal_passed":
            passed = chain.proposal(int(closed["proposal_id"]))
            counts.update(message.type_url for message in passed.messages)
    return counts


def missing(counts, features):
    return [feature for feature in features if not counts[feature]]
