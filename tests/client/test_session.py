"""Each verb, on the in-process chain and on a live node."""

from datetime import timedelta

import pytest

from cronmod_node.client import (
    At,
    Every,
    EveryBlocks,
    JobState,
    NoRunError,
    Outcome,
    Priority,
    Reason,
    RefusedError,
    RehearsalError,
    Stage,
    all_of,
    call,
    check,
    insert,
    messages,
    pay,
    remove,
)
from cronmod_node.client.keys import Key
from cronmod_node.testing import Chain
from tests.support.contracts import wasm
from tests.support.nodes import dev_node

FUND = "1000000untrn"
SELDOM = Every(timedelta(days=100))
INCREMENT = {"increment": {}}


@pytest.fixture(scope="module", params=["Chain", "Client"])
def session(request, tmp_path_factory):
    if request.param == "Chain":
        with Chain() as chain:
            yield chain
    else:
        with (
            dev_node(tmp_path_factory.mktemp("client"), block_time="20ms") as node,
            node.client() as client,
        ):
            yield client


@pytest.fixture(scope="module")
def code_id(session):
    return session.store(wasm("counter"))


@pytest.fixture
def counter(session, code_id):
    return session.deploy(code_id)


@pytest.fixture(scope="module")
def friend(session):
    session.send((key := Key.for_testing("friend")).address, "100000000untrn")
    return key


def test_a_job_runs_to_its_end(session, counter, friend):
    sent = [call(counter, INCREMENT), pay(friend.address, "3untrn")]
    before, address = session.balance(friend.address), session.job_address("thrice")
    job = session.create_job("thrice", EveryBlocks(2, max_runs=3), sent, fund=FUND, coins="10untrn")
    runs = list(job.follow(after=0))
    assert [(run.number, run.outcome) for run in runs] == [
        (n, Outcome.SUCCEEDED) for n in (1, 2, 3)
    ]
    assert (job.address, job.reason, job.runs_left) == (address, Reason.MAX_RUNS, 0)
    assert session.balance(friend.address) == before + 9
    with pytest.raises(NoRunError, match="It ended after its last run"):
        job.wait_for_run()


def test_waiting_for_a_timed_run(session, counter):
    trigger = Every(timedelta(milliseconds=300), max_runs=1)
    run = session.create_job("timed", trigger, [call(counter, INCREMENT)], fund=FUND).wait_for_run(
        0
    )
    assert run.time >= run.due
    assert run.fee > 0


def test_control_and_money(session, counter, friend):
    job = session.create_job("control", SELDOM, [call(counter, INCREMENT)])
    assert (job.state, job.reason, job.balance) == (JobState.SUSPENDED, Reason.UNFUNDED, 0)
    with pytest.raises(NoRunError, match="fund it"):
        job.wait_for_run()
    job.fund(FUND, sender=friend)
    assert (job.state, job.reason) == (JobState.ACTIVE, None)
    job.run_now()
    fee = job.wait_for_run(after=0).fee
    job.pause()
    assert job.state is JobState.PAUSED
    with pytest.raises(RefusedError, match="unauthorized"):
        job.resume(sender=friend)
    job.resume()
    assert job.withdraw(sender=friend) == 1_000_000 - fee
    job.cancel()
    session.send(job.address, "8untrn")
    job.exec(messages.send(job.address, friend.address, "8untrn"))
    assert session.balance(job.address) == 0


def test_updates_and_edits_keep_the_rest(session, counter, friend):
    options = {"stage": Stage.END_BLOCK, "editors": {friend.address: [counter]}}
    job = session.create_job("changing", SELDOM, [call(counter, INCREMENT)], fund=FUND, **options)
    expected, ticks = job.status().job.spec, job.next_ticks
    job.update(priority=Priority.MEDIUM)
    job.edit(insert(1, other := call(counter, {"other": {}})), remove(0), sender=friend)
    expected.priority = Priority.MEDIUM
    expected.msgs[0].CopyFrom(other)
    assert (job.status().job.spec, job.next_ticks) == (expected, ticks)


def test_a_job_is_controlled_by_the_key_that_created_it(session, counter, friend):
    job = session.create_job(
        "theirs", At(10**8), [call(counter, INCREMENT)], fund=FUND, sender=friend
    )
    assert [one.id for one in session.jobs(owner=friend.address)] == [job.id]
    assert session.job("theirs", owner=friend.address).id == session.job(job.id).id == job.id
    job.cancel()
    assert list(session.jobs(owner=friend.address)) == []


def test_rehearsals(session, counter):
    failing = [call(counter, INCREMENT), call(counter, {"fail": {}})]
    with pytest.raises(RehearsalError, match=r"in message 1 .*asked to fail"):
        session.create_job("failing", SELDOM, failing)
    condition = all_of(check(counter, {"count": {}}, "/count", ">", 4))
    quote = session.quote("quoted", SELDOM, failing[:1], fund=FUND, condition=condition)
    assert quote.condition_unmet
    assert quote.run.gas_used < quote.gas_limit
    simulation = session.simulate(messages.execute(session.key.address, counter, INCREMENT))
    assert "execute" in [event.type for event in simulation.events]
    assert session.simulate_schedule([(counter, INCREMENT)]).gas_used > 0
    assert session.query_contract(counter, {"count": {}}) == {"count": 0}


def test_a_schedule_handle(session, counter):
    session.add_schedule("handled", 3, [(counter, {"fail": {}})])
    schedule = session.schedule("handled")
    assert "asked to fail" in schedule.wait_for_run().reason
    schedule.update(calls=[(counter, INCREMENT)])
    assert schedule.wait_for_run().outcome is Outcome.SUCCEEDED
    assert schedule.definition().period == 3
    assert schedule.runs(failed=True)
    schedule.update(period=10**9)
    with pytest.raises(TimeoutError, match="next due at height"):
        schedule.wait_for_run(timeout_seconds=0.01)


def test_the_list_of_jobs_pages_itself(session, counter):
    spec = session.create_job("many", SELDOM, [call(counter, INCREMENT)]).status().job.spec
    names = [f"many{n:03}" for n in range(120)]
    session.transact(*(messages.create_job(session.key.address, name, spec) for name in names))
    assert [job.name for job in session.jobs(name_prefix="many")] == ["many", *names]
