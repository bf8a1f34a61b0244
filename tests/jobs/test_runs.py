"""Triggers, failures, retries, conditions and the run context."""

from datetime import timedelta

import pytest

from cronmod.proto import cronmod_pb as pb
from cronmod.sdk.module import Stage
from cronmod.sdk.times import MAX_TIME_NS, MILLISECOND, SECOND
from cronmod_node.client.jobs import JobState, Reason
from cronmod_node.client.runs import Outcome
from cronmod_node.client.specs import (
    CONTEXT_FIELDS,
    all_of,
    any_of,
    call,
    check,
    pay,
    replay,
    retry,
    skip,
    stop,
)
from cronmod_node.client.triggers import At, Cron, Every, EveryBlocks
from tests.jobs.support import (
    FUND,
    MINUTE,
    count,
    create,
    events,
    heights,
    increment,
    refused,
    tally,
)
from tests.modules.wasm.scripts import b64, run, unb64, write


def fail(counter):
    return call(counter, {"fail": {}})


def log(chain, probe):
    return chain.query_contract(probe, {"log": {}})


@pytest.mark.parametrize("stage", Stage)
def test_a_period_of_one_runs_in_every_block_after_the_one_that_created_it(chain, counter, stage):
    job = create(chain, EveryBlocks(1), increment(counter), stage=stage)
    created = chain.height
    chain.advance(3)
    assert heights(job) == [created + 1, created + 2, created + 3]
    assert events(chain, "job_executed")[0].attributes["mode"] == stage.mode


def test_a_tick_in_the_block_of_creation_waits_for_the_next(chain, counter):
    job = create(chain, At(chain.height + 1), increment(counter), stage=Stage.END_BLOCK)
    assert job.runs() == []
    chain.advance(3)
    assert [(run.due, run.height) for run in job.runs()] == [(chain.height - 3, chain.height - 2)]
    assert (job.state, job.reason) == (JobState.ENDED, Reason.NO_TICK_LEFT)


def test_a_time_tick_runs_at_its_nanosecond_and_lateness_shifts_no_later_tick(chain, counter):
    job = create(chain, Every(timedelta(milliseconds=2500)), increment(counter))
    start = chain.time_ns
    for offset_ms, extra_ns, runs in (2500, -1, 0), (2500, 0, 1), (7000, 0, 2), (7500, 0, 3):
        chain.make_block(time_ns=start + offset_ms * MILLISECOND + extra_ns)
        assert len(job.runs()) == runs


def test_start_and_end_bound_the_ticks(chain, counter):
    base = chain.height
    job = create(chain, EveryBlocks(3, start=base + 5, until=base + 11), increment(counter))
    assert job.next_ticks == [base + 5, base + 8, base + 11]
    chain.advance(20)
    assert heights(job) == [base + 5, base + 8, base + 11]


def test_a_start_in_the_past_places_the_grid_and_brings_no_old_ticks(chain, counter):
    hour = chain.time
    trigger = Every(10 * MINUTE, start=hour - timedelta(days=9))
    job = create(chain, trigger, increment(counter), missed_ticks=replay(100))
    assert (job.next_ticks[0], tally(job)) == (hour + 10 * MINUTE, {})
    cron = create(chain, Cron("0 * * * *", start=hour + 120 * MINUTE), increment(counter), name="c")
    assert cron.next_ticks[0] == hour + 120 * MINUTE


def test_the_longest_periods_do_not_wrap_round(chain, counter):
    job = create(chain, EveryBlocks(2**62), increment(counter))
    slow = create(
        chain,
        Every(timedelta(days=36_500)),
        fail(counter),
        name="slow",
        retries=retry(16, timedelta(days=36_500)),
    )
    chain.advance(2)
    assert job.runs() == []
    chain.make_block(time_ns=MAX_TIME_NS)
    assert tally(slow) == {"failed": 1, "merged": 3, "elapsed": 4}
    assert slow.state is JobState.ENDED


def test_messages_take_effect_together_or_not_at_all_and_the_job_goes_on(chain, counter):
    job = create(chain, EveryBlocks(10), increment(counter), fail(counter))
    chain.advance(25)
    assert count(chain, counter) == 0
    assert heights(job) == [chain.height - 15, chain.height - 5]
    assert job.runs()[0].wire.failure.message_index == 1
    assert "the counter was asked to fail" in job.explanation
    assert tally(job) == {"failed": 2, "elapsed": 2}


@pytest.mark.parametrize(
    "step",
    [{"burn": 10**12}, {"reply_forever": {}}, {"query_forever": {}}, {"panic": "no"}],
    ids=str,
)
def test_a_runaway_contract_is_a_failed_run_that_is_paid_for(chain, counter, probe, step):
    job = create(
        chain, EveryBlocks(1), call(probe, run({"burn": 100_000}, step)), gas_limit=2_000_000
    )
    chain.execute(counter, {"increment": {}})
    (failed,) = job.runs()
    assert failed.outcome is Outcome.FAILED
    assert 30_000 < failed.gas_used <= 2_000_000
    assert job.balance == 1_000_000 - failed.fee < 1_000_000
    assert count(chain, counter) == 1


def test_a_run_that_cannot_pay_for_its_events_is_undone(chain, probe):
    noise = run(write("k", "v"), {"attribute": {"key": "noise", "value": ["x", 20_000]}})
    job = create(chain, EveryBlocks(1), call(probe, noise), gas_limit=500_000)
    assert "out of gas in location: events" in job.wait_for_run().reason
    assert chain.query_contract(probe, {"get": {"key": "k"}}) is None
    assert not events(chain, "wasm")
    assert "raise its gas limit" in job.explanation


def test_retries_back_off_and_are_counted_apart(chain, counter):
    job = create(chain, EveryBlocks(20), fail(counter), retries=retry(3, 2))
    first = chain.height + 20
    chain.advance(40)
    assert heights(job) == [first, first + 2, first + 6, first + 14, first + 20]
    assert [run.due for run in job.runs()] == [first] * 4 + [first + 20]
    assert tally(job) == {"failed": 2, "elapsed": 2}
    assert job.status().job.progress.retries == 3


def test_the_next_tick_cancels_a_retry(chain, counter):
    job = create(chain, Every(MINUTE), fail(counter), retries=retry(5, timedelta(seconds=10)))
    chain.warp(minutes=1)
    chain.warp(minutes=1)
    assert job.status().job.progress.retries == 0
    assert tally(job) == {"failed": 2, "elapsed": 2}


def test_a_single_tick_is_retried_until_it_succeeds(chain):
    job = create(chain, At(chain.height + 3), pay(chain.bob.address, "9untrn"), retries=retry(5, 3))
    chain.advance(2)
    assert "is retried" in job.explanation
    chain.send(job.address, "9untrn")
    chain.advance(10)
    assert [run.outcome for run in job.runs()] == [Outcome.FAILED, Outcome.SUCCEEDED]
    assert job.state is JobState.ENDED


def test_only_successes_count_towards_max_runs(chain):
    job = create(chain, EveryBlocks(1, max_runs=2), pay(chain.bob.address, "1untrn"))
    chain.advance(2)
    chain.send(job.address, "5untrn")
    chain.advance(5)
    assert tally(job) == {"failed": 3, "succeeded": 2, "elapsed": 5}
    assert (job.state, job.reason) == (JobState.ENDED, Reason.MAX_RUNS)


def test_failures_in_a_row_pause_a_job_until_it_is_resumed(chain, counter):
    job = create(chain, EveryBlocks(1), fail(counter), pause_after_failures=2)
    chain.advance(2)
    assert [e.type for e in events(chain, "job_paused", "job_failed")] == [
        "job_failed",
        "job_paused",
    ]
    chain.advance(3)
    assert (job.state, job.reason) == (JobState.PAUSED, Reason.FAILURES)
    job.resume()
    chain.advance()
    assert job.state is JobState.ACTIVE
    assert tally(job) == {"failed": 3, "paused": 4, "elapsed": 7}


def test_a_paused_job_costs_blocks_nothing_and_ends_with_its_last_tick(chain, counter):
    job = create(chain, Cron("* * * * *", until=chain.time + timedelta(days=1)), increment(counter))
    job.pause()
    chain.warp(hours=1)
    assert not chain.last_block.response.events
    assert tally(job) == {"paused": 60, "elapsed": 60}
    chain.warp(days=9)
    assert (job.state, tally(job)) == (JobState.ENDED, {"paused": 1440, "elapsed": 1440})


def test_a_replay_serves_one_old_tick_a_block_and_shows_the_rest_as_waiting(chain, counter):
    job = create(chain, Every(MINUTE), increment(counter), missed_ticks=replay(3))
    chain.warp(minutes=5)
    assert tally(job) == {"succeeded": 1, "skipped": 2, "waiting": 2, "elapsed": 5}
    assert "waits for its turn" in job.explanation
    chain.advance(3)
    assert tally(job) == {"succeeded": 3, "skipped": 2, "elapsed": 5}


def test_a_tolerance_is_exact(chain, counter):
    job = create(chain, Every(MINUTE), increment(counter), missed_ticks=skip(timedelta(seconds=5)))
    start = chain.time_ns
    chain.make_block(time_ns=start + 65 * SECOND)
    chain.make_block(time_ns=start + 125 * SECOND + 1)
    assert [run.outcome for run in job.runs()] == [Outcome.SUCCEEDED, Outcome.SKIPPED]
    assert job.runs()[1].gas_used == 10_000


@pytest.mark.parametrize(("cancel", "state"), [(False, JobState.PAUSED), (True, JobState.ENDED)])
def test_a_job_stops_itself_only_if_its_run_succeeds(chain, cancel, state):
    job = create(chain, EveryBlocks(1), stop(cancel=cancel), pay(chain.bob.address, "1untrn"))
    chain.send(job.address, "1untrn")
    assert job.state is JobState.ACTIVE
    chain.advance()
    assert (job.state, job.reason) == (state, Reason.ITSELF)


def test_a_manual_run_is_apart_from_the_ticks(chain, counter):
    job = create(chain, EveryBlocks(100, max_runs=1), increment(counter))
    ticks = job.next_ticks
    for change in job.run_now, job.pause, job.run_now:
        change()
        chain.advance()
    assert count(chain, counter) == job.status().job.progress.manual_runs == 2
    assert (job.state, job.next_ticks, tally(job)) == (JobState.PAUSED, ticks, {})


ANSWER = {"n": 5, "s": "5.50", "big": str(2**200 + 1), "word": "on", "yes": True, "nil": None}
ANSWER |= {"list": [1, [2]], "a/b~": 7, "": 8}


@pytest.mark.parametrize(
    ("pointer", "comparison", "value", "holds"),
    [
        ("/n", "==", "5.0", True),
        ("/n", "<", "10", True),
        ("/n", ">", "5", False),
        ("/n", ">=", "-5", True),
        ("/s", "==", "5.5", True),
        ("/s", "<=", "5.499999999999999999999999999999999999", False),
        ("/big", ">", str(2**200), True),
        ("/big", "==", str(2**200), False),
        ("/word", "==", "on", True),
        ("/word", "!=", "off", True),
        ("/word", ">", "0", False),
        ("/yes", "==", "true", True),
        ("/yes", "==", "1", False),
        ("/nil", "==", "null", True),
        ("/nil", "!=", "0", False),
        ("/list/1/0", "==", "2", True),
        ("/list/01/0", "==", "2", False),
        ("/list/2", "!=", "2", False),
        ("/list", "!=", "x", False),
        ("/n/deeper", "!=", "x", False),
        ("/a~1b~0", "==", "7", True),
        ("/", "==", "8", True),
    ],
)
def test_comparisons_are_exact(chain, counter, probe, pointer, comparison, value, holds):
    condition = all_of(check(probe, run({"log": ANSWER}), f"/0/value{pointer}", comparison, value))
    quote = chain.quote("q", EveryBlocks(1), [increment(counter)], condition=condition)
    assert quote.run.outcome == Outcome.SUCCEEDED
    assert (not quote.condition_unmet) == holds


@pytest.mark.parametrize(("join", "runs"), [(all_of, [0, 0, 1]), (any_of, [1, 2, 3])])
def test_checks_join_by_all_or_any(chain, counter, feed, join, runs):
    bounds = [check(feed, {"price": {}}, "/price", *bound) for bound in ((">", "2"), ("<", "4"))]
    create(
        chain, EveryBlocks(1), increment(counter), condition=join(*bounds), stage=Stage.END_BLOCK
    )
    for price, expected in zip("153", runs, strict=True):
        chain.execute(feed, {"set": {"price": price}})
        assert count(chain, counter) == expected


def test_a_false_condition_pays_for_the_check_and_a_broken_one_fails(chain, counter, feed):
    dear = all_of(check(feed, {"price": {}}, "/price", ">", "2"))
    job = create(chain, EveryBlocks(1), call(counter, {"spin": {}}), condition=dear)
    checked = job.wait_for_run()
    assert (checked.outcome, checked.reason) == (Outcome.CONDITION_FALSE, '/price is "1", not > 2')
    assert 10_000 < checked.gas_used < 30_000
    job.update(condition=all_of(check(feed, {"nonsense": {}}, "", "==", "1")))
    failed = job.wait_for_run()
    assert failed.outcome is Outcome.FAILED
    assert failed.reason.startswith("condition.checks[0]")


def test_context_values_replace_whole_values_of_the_same_type(chain, probe):
    fields = dict.fromkeys(CONTEXT_FIELDS, 0) | {"time_nanos": "0", "untouched": "$height"}
    context = {f"/run/0/log/{name}": name for name in CONTEXT_FIELDS}
    job = create(chain, Every(MINUTE), call(probe, run({"log": fields}), context=context))
    start = chain.time_ns
    chain.make_block(time_ns=start + 185_500 * MILLISECOND)
    (entry,) = log(chain, probe)
    assert entry["sender"] == job.address
    assert entry["value"] == {
        "height": chain.height,
        "time_nanos": str(chain.time_ns),
        "time_seconds": start // SECOND + 185,
        "due_height": chain.height,
        "due_time_nanos": start + 180 * SECOND,
        "due_time_seconds": start // SECOND + 180,
        "elapsed_millis": 185_500,
        "elapsed_seconds": 185,
        "ticks_missed": 2,
        "run_number": 1,
        "retry": 0,
        "untouched": "$height",
    }


def test_a_contract_can_ask_for_the_context_during_a_run_and_only_then(chain, probe):
    ask = run({"query": {"grpc": {"path": "/cronmod.v1.JobQuery/RunContext", "data": b64(b"")}}})
    job = create(chain, EveryBlocks(2), call(probe, ask))
    chain.advance(2)
    chain.execute(probe, ask)
    during, outside = (
        pb.QueryRunContextResponse.FromString(unb64(entry["answer"]["ok"]["ok"]))
        for entry in log(chain, probe)
    )
    assert (during.context.job_id, during.context.job_address) == (job.id, job.address)
    assert (during.context.due_height, during.context.elapsed_seconds) == (chain.height - 1, 2)
    assert not outside.HasField("context")


@pytest.mark.parametrize("method", ["JobStatus", "JobStatuses", "JobRuns", "Quote"])
def test_contracts_cannot_read_what_only_this_node_knows(chain, probe, method):
    ask = {"query": {"grpc": {"path": f"/cronmod.v1.JobQuery/{method}", "data": ""}}}
    assert "unsupported_request" in chain.query_contract(probe, run(ask))[0]["answer"]["error"]


def test_a_quote_foretells_the_first_run_and_keeps_nothing(chain, counter):
    quote = chain.quote("job", Cron("0 9,17 * * 1-5"), [increment(counter)], fund=FUND)
    assert (count(chain, counter), list(chain.jobs())) == (0, [])
    job = create(chain, Cron("0 9,17 * * 1-5"), increment(counter), gas_limit=quote.gas_limit)
    status = job.status()
    assert (quote.address, quote.deposit) == (job.address, status.job.deposit)
    assert (quote.next_ticks, quote.fee_reserve) == (status.next_ticks, status.fee_reserve)
    masks = [value for _, value in status.cron_masks.ListFields()]
    assert masks == [0x1, 0x20200, 0xFFFFFFFE, 0x1FFE, 0x3E, True]
    first = job.wait_for_run()
    assert (first.gas_used, first.fee) == (quote.run.gas_used, int(quote.run.fee))
    assert job.status().runs_funded == quote.runs_funded - 1


def test_a_quote_gives_the_error_that_a_run_or_creation_would_hit(chain, counter):
    assert "asked to fail" in chain.quote("q", EveryBlocks(1), [fail(counter)]).run.reason
    assert chain.quote("q", EveryBlocks(1), [call(counter, {"spin": {}})]).run.gas_used == 2_000_000
    with refused("minute"):
        chain.quote("q", Cron("5/10 * * * *"), [increment(counter)])


def test_lists_filter_and_page(chain, counter):
    for name, key in ("b", chain.alice), ("ab", chain.bob), ("a", chain.alice), ("a", chain.bob):
        create(chain, EveryBlocks(9), increment(counter), name=name, sender=key)

    def ids(**filters):
        request = pb.QueryJobStatusesRequest(pagination={"limit": 1}, **filters)
        return [status.job.id for page in chain.pages(request) for status in page.statuses]

    assert ids() == [1, 2, 3, 4]
    assert ids(owner=chain.alice.address) == [3, 1]
    assert ids(name_prefix="a") == [3, 4, 2]
    assert ids(owner=chain.bob.address, name_prefix="ab") == [2]


def test_next_due_gives_the_soonest_of_each_clock(chain, counter):
    def next_due():
        with chain.app.read() as ctx:
            return chain.app.machine.jobs.next_due(ctx)

    assert next_due() == (None, None)
    create(chain, At(500), increment(counter))
    timed = create(chain, Every(MINUTE), increment(counter), name="timed")
    assert next_due() == (500, chain.time_ns + 60 * SECOND)
    timed.pause()
    assert next_due() == (500, None)
