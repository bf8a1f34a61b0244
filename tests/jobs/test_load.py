"""Far more work than a block has room for."""

from collections import Counter, defaultdict
from datetime import timedelta
from itertools import pairwise
from math import ceil

from cronmod.jobs import state
from cronmod.sdk.events import MAX_JOB_EVENT_BYTES_PER_STAGE
from cronmod.sdk.module import Stage
from cronmod.sdk.times import SECOND
from cronmod_node.client import messages
from cronmod_node.client.specs import Priority, call, job_spec, replay, skip
from cronmod_node.client.triggers import At, Cron, Every, EveryBlocks
from tests.jobs.invariants import check_invariants
from tests.jobs.support import (
    MINUTE_NS,
    count,
    events,
    heights,
    imported,
    increment,
    job_reports,
    small_lanes,
    state_with_jobs,
    tally,
)


def test_after_a_halt_of_30_days_each_policy_does_what_it_says(chain, counter):
    def spec(**options):
        return job_spec(Cron("* * * * *"), [increment(counter)], gas_limit=50_000, **options)

    policies = [
        spec(),
        spec(missed_ticks=replay(3), priority=Priority.MEDIUM),
        spec(missed_ticks=skip(timedelta(seconds=150))),
        spec(missed_ticks=skip(timedelta(seconds=1)), stage=Stage.END_BLOCK),
    ]
    ticks = 30 * 24 * 60
    expected = [
        {"succeeded": 1, "merged": ticks - 1},
        {"succeeded": 3, "skipped": ticks - 3},
        {"succeeded": 1, "merged": 2, "skipped": ticks - 3},
        {"skipped": ticks},
    ]
    with imported(chain, state_with_jobs(chain, policies * 2_500)) as busy:
        reports, last_tick = job_reports(busy), busy.time_ns + ticks * MINUTE_NS
        busy.make_block(time_ns=last_tick + 2 * SECOND)
        served = defaultdict(list)
        while reports:
            for report in reports:
                assert sum(run.gas_used for _, run, _ in report.runs) <= 10_000_000
                for job_id, run, _ in report.runs:
                    served[int(job_id)].append((last_tick - run.due_time_ns, run.ticks_missed))
            assert busy.last_block.response.ByteSize() < 2 * MAX_JOB_EVENT_BYTES_PER_STAGE
            assert not events(busy, "job_events_omitted")
            busy.make_block(time_ns=busy.time_ns + SECOND // 10)
        replayed = [(2 * MINUTE_NS, ticks - 3), (MINUTE_NS, 0), (0, 0)]
        runs = [[(0, ticks - 1)], replayed, [(0, ticks - 1)], [(0, ticks)]]
        assert [served[job_id] for job_id in range(1, 10_001)] == runs * 2_500
        assert count(busy, counter) == 2_500 * 5
        with busy.app.read() as ctx:
            for job_id, progress in state.PROGRESS.items(ctx):
                counts = {
                    name: getattr(progress, name) for name in ("succeeded", "merged", "skipped")
                }
                assert +Counter(counts) == expected[(job_id - 1) % 4]
        assert tally(busy.job(10_000)) == {"skipped": ticks, "elapsed": ticks}
        check_invariants(busy.app)


def test_with_ten_times_more_due_than_fits_every_job_has_its_turn(chain, counter):
    floor, per_lane, blocks = 100_000, 42, 1_000
    triggers = (EveryBlocks(1), Every(timedelta(seconds=1)))
    lanes = [priority for priority in Priority for _ in range(per_lane)]
    specs = [
        job_spec(
            triggers[n % 2], [increment(counter)], gas_limit=30_000 + n % 3 * 10_000, priority=lane
        )
        for n, lane in enumerate(lanes)
    ]
    weight = sum(spec.gas_limit for spec in specs[:per_lane])
    longest_wait = ceil(2 * weight / floor)
    chain.add_schedule("steady", 1, [(counter, {"increment": {}})], stage=Stage.BEGIN_BLOCK)
    with imported(chain, state_with_jobs(chain, specs, **small_lanes(floor))) as busy:
        reports, first = job_reports(busy), busy.height
        ran = defaultdict(list)
        for block in range(blocks):
            payment = messages.send(busy.bob.address, busy.carol.address, "1untrn")
            txs = [busy.sign(payment, sender=busy.bob, gas=200_000)] if block % 20 == 0 else []
            assert not any(result.code for result in busy.make_block(txs).response.tx_results)
            assert len(events(busy, "schedule_executed")) == 1
            (report,) = reports
            assert report.has_backlog
            assert sum(run.gas_used for _, run, _ in report.runs) <= 3 * floor
            assert 10 * len(report.runs) <= len(specs)
            for job_id, run, _ in report.runs:
                ran[int(job_id)].append(run.height)
                if lanes[int(job_id) - 1] is Priority.HIGH:
                    assert run.due_height == run.height or run.due_time_ns == run.time_ns
        for job_id, lane in enumerate(lanes, 1):
            turns = [first, *ran[job_id], busy.height]
            assert max(b - a for a, b in pairwise(turns)) <= longest_wait
            ticks = busy.job(job_id).ticks
            assert (ticks.succeeded, ticks.elapsed) == (len(ran[job_id]), blocks)
            if lane is Priority.HIGH:
                assert ticks.skipped == blocks - ticks.succeeded
            else:
                assert ticks.merged + ticks.waiting == blocks - ticks.succeeded
        for lane in Priority:
            turns = [len(ran[job_id]) for job_id, each in enumerate(lanes, 1) if each is lane]
            assert max(turns) - min(turns) <= 1
        check_invariants(busy.app)


def test_high_jobs_that_tie_take_turns_and_their_skips_are_recorded(chain, counter):
    spec = job_spec(
        EveryBlocks(10), [call(counter, {"spin": {}})], gas_limit=50_000, priority=Priority.HIGH
    )
    with imported(chain, state_with_jobs(chain, [spec] * 9, **small_lanes(100_000))) as busy:
        busy.advance(10)
        assert [e.attributes["priority"] for e in events(busy, "job_no_room")] == ["high"]
        assert tally(busy.job(9)) == {"skipped": 1, "elapsed": 1}
        busy.advance(1)
        assert [e.attributes["job_id"] for e in events(busy, "job_skipped")] == ["7", "8", "9"]
        assert "no room" in busy.job(9).explanation
        busy.advance(20)
        for job_id in range(1, 10):
            assert tally(busy.job(job_id)) == {"failed": 2, "skipped": 1, "elapsed": 3}


def test_a_job_that_misses_a_block_by_one_unit_of_gas_stays_queued(chain, counter):
    def spin(gas_limit):
        return job_spec(At(chain.height + 1), [call(counter, {"spin": {}})], gas_limit=gas_limit)

    specs = [*[spin(50_000)] * 4, spin(30_001), spin(30_000), spin(40_000), spin(30_000)]
    with imported(chain, state_with_jobs(chain, specs, **small_lanes(100_000))) as busy:
        busy.advance(2)
        waits = [heights(busy.job(job_id))[0] - chain.height for job_id in range(1, 9)]
        assert waits == [1, 1, 1, 1, 1, 1, 2, 2]


def test_many_jobs_that_end_at_once_are_refunded_over_several_blocks(chain, counter):
    spec = job_spec(
        At(chain.height + 1), [increment(counter)], gas_limit=30_000, stage=Stage.END_BLOCK
    )
    with imported(chain, state_with_jobs(chain, [spec] * 380)) as busy:
        before, fees = busy.balance(busy.alice.address), busy.balance(busy.gov_address)
        busy.advance()
        assert count(busy, counter) == 380
        assert 50 < len(events(busy, "job_ended")) < 380
        assert "on their way" in busy.job(380).explanation
        check_invariants(busy.app)
        busy.advance(2)
        assert list(busy.jobs()) == []
        fees = busy.balance(busy.gov_address) - fees
        assert busy.balance(busy.alice.address) - before == 380 * 10**9 - fees


def test_jobs_that_fill_their_gas_with_events_leave_room_for_every_event(chain, probe):
    noise = call(probe, {"run": [{"attribute": {"key": "noise", "value": ["x", 5_000]}}]})
    spec = job_spec(EveryBlocks(1), [noise], gas_limit=300_000)
    with imported(chain, state_with_jobs(chain, [spec] * 100)) as busy:
        busy.advance()
        assert 30 < len(events(busy, "job_executed")) == len(events(busy, "wasm")) < 100
        assert busy.last_block.response.ByteSize() < MAX_JOB_EVENT_BYTES_PER_STAGE
