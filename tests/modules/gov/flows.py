"""How a DAO manages schedules, on any chain: in this process or behind CometBFT.

The session's own key must be the whole council. `counter` is a counter contract that nothing else
calls, and `wait_blocks(n)` returns once n more blocks are committed.
"""

import pytest

from cronmod.proto import cron_pb, cronmod_pb, gov_pb
from cronmod_node.client.messages import schedule_calls
from cronmod_node.client.results import RefusedError
from tests.modules.wasm.scripts import packed
from tests.support.contracts import wasm

PERIOD = 2


def proposals_add_and_remove_a_schedule(session, counter, wait_blocks):
    gov, name = session.gov_address, "by-proposal"
    added = session.govern(_add(gov, name, counter))
    assert added.status == gov_pb.PROPOSAL_STATUS_PASSED
    _expect_runs(session, name, counter, wait_blocks)

    removed = session.govern(cron_pb.MsgRemoveSchedule(authority=gov, name=name))
    assert removed.status == gov_pb.PROPOSAL_STATUS_PASSED
    _expect_no_runs(session, name, counter, wait_blocks)


def a_rejected_proposal_changes_nothing(session, counter, wait_blocks):
    gov, name, params = session.gov_address, "rejected", _params(session)
    proposal_id = session.propose(_add(gov, name, counter), _raise_limit(session, gov))
    session.vote(proposal_id, yes=False)
    assert session.proposal(proposal_id).status == gov_pb.PROPOSAL_STATUS_REJECTED
    assert _params(session) == params
    _expect_no_runs(session, name, counter, wait_blocks)


def a_multisig_manages_schedules_but_not_params(session, counter, wait_blocks, partner):
    """`partner` is a second funded key. It and the session's own must both agree."""
    members = [{"addr": key.address, "weight": 1} for key in (session.key, partner)]
    rules = {"threshold": {"absolute_count": {"weight": 2}}, "max_voting_period": {"time": 3600}}
    multisig = session.deploy(wasm("cw3_fixed_multisig"), {"voters": members, **rules})
    name = "by-multisig"

    def propose(message, *, agreed=True):
        motion = {"title": "Motion", "description": "", "msgs": [packed(message, "stargate")]}
        events = session.execute(multisig, {"propose": motion}).events
        number = int(next(e for e in events if e.type == "wasm").attributes["proposal_id"])
        vote = {"proposal_id": number, "vote": "yes" if agreed else "no"}
        session.execute(multisig, {"vote": vote}, sender=partner)
        return lambda: session.execute(multisig, {"execute": {"proposal_id": number}})

    add = propose(_add(multisig, name, counter))
    with pytest.raises(RefusedError, match="neither governance nor a sub-authority"):
        add()
    _, extra = _params(session)
    extra.sub_authorities.append(multisig)
    session.govern(cronmod_pb.MsgUpdateParams(authority=session.gov_address, params=extra))
    add()
    _expect_runs(session, name, counter, wait_blocks)

    params = _params(session)
    removal = cron_pb.MsgRemoveSchedule(authority=multisig, name=name)
    for execute, refusal in (
        (propose(removal, agreed=False), "must have passed"),
        (propose(_raise_limit(session, multisig)), "only governance"),
        (propose(cronmod_pb.MsgUpdateParams(authority=multisig, params=extra)), "only governance"),
        (propose(_raise_limit(session, session.gov_address)), "cannot send a message as"),
    ):
        with pytest.raises(RefusedError, match=refusal):
            execute()
    assert _params(session) == params
    _expect_runs(session, name, counter, wait_blocks)

    propose(removal)()
    _expect_no_runs(session, name, counter, wait_blocks)


def _add(authority, name, counter):
    calls = schedule_calls([(counter, {"increment": {}})])
    return cron_pb.MsgAddSchedule(authority=authority, name=name, period=PERIOD, msgs=calls)


def _raise_limit(session, authority):
    params, _ = _params(session)
    params.limit += 1
    return cron_pb.MsgUpdateParams(authority=authority, params=params)


def _params(session):
    return [session.query(pb.QueryParamsRequest()).params for pb in (cron_pb, cronmod_pb)]


def _count(session, counter):
    return session.query_contract(counter, {"count": {}})["count"]


def _expect_runs(session, name, counter, wait_blocks):
    before = _count(session, counter)
    wait_blocks(2 * PERIOD)
    assert _count(session, counter) >= before + 2
    *_, earlier, later = session.schedule_runs(name)
    assert later.height - earlier.height == PERIOD
    assert earlier.outcome == later.outcome == cronmod_pb.OUTCOME_SUCCEEDED


def _expect_no_runs(session, name, counter, wait_blocks):
    before = _count(session, counter)
    wait_blocks(2 * PERIOD)
    assert _count(session, counter) == before
    with pytest.raises(RefusedError, match="no schedule named"):
        session.schedule_status(name)
