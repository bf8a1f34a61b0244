import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from cronmod_node.client import (
    Cron,
    Every,
    EveryBlocks,
    Outcome,
    RefusedError,
    call,
    messages,
    replay,
)
from cronmod_node.errors import UserError

FUND = "100000000untrn"
DAY = timedelta(days=1)


def count(chain, counter):
    return chain.query_contract(counter, {"count": {}})["count"]


def ticking(chain, counter, trigger, name="tick", **options):
    return chain.create_job(name, trigger, [call(counter, {"increment": {}})], fund=FUND, **options)


def test_a_year_of_daily_runs_takes_a_block_a_day(chain, counter):
    job, height, start = ticking(chain, counter, Cron("0 9 * * *")), chain.height, chain.time
    chain.advance(days=365)
    assert (count(chain, counter), job.ticks.succeeded, job.ticks.elapsed) == (365, 365, 365)
    assert (chain.height - height, chain.time - start) == (366, 365 * DAY)
    assert job.runs()[-1].time == job.runs()[-1].due == datetime(2030, 12, 31, 9, tzinfo=UTC)


def test_advancing_serves_a_tick_at_its_very_end_and_ticks_within_a_block_time(chain, counter):
    ticking(chain, counter, Every(timedelta(milliseconds=250)))
    chain.advance(timedelta(seconds=2))
    assert count(chain, counter) == 8


def test_jobs_that_count_blocks_do_not_slow_the_passing_of_time(chain, counter):
    job = ticking(chain, counter, EveryBlocks(1))
    chain.advance(days=365)
    assert job.ticks.elapsed == 1


def test_warping_misses_ticks_as_a_halt_does(chain, counter):
    merging = ticking(chain, counter, Every(DAY))
    replaying = ticking(chain, counter, Every(DAY), "replaying", missed_ticks=replay(3))
    chain.warp(days=10)
    assert [run.ticks_missed for run in merging.runs()] == [9]
    chain.advance(hours=1)
    assert (replaying.ticks.succeeded, replaying.ticks.skipped) == (3, 7)


@pytest.mark.parametrize(
    "span", [{"days": -1}, {"seconds": 0}, {"days": 365 * 500}, {"blocks": 1, "days": 1}]
)
def test_time_that_cannot_pass_is_refused(chain, span):
    with pytest.raises(UserError):
        chain.advance(**span)
    assert chain.height == 0


def test_reverting_replays_to_the_same_app_hash(chain, counter):
    job = ticking(chain, counter, Every(DAY))
    chain.advance(days=2)
    mark, outcomes = chain.snapshot(), []
    for _ in range(2):
        chain.send(chain.bob.address, "5untrn")
        chain.advance(days=3)
        outcomes.append((chain.height, chain.time, chain.app.database.app_hash, job.runs()))
        job.cancel()
        chain.revert(mark)
        assert (count(chain, counter), len(job.runs())) == (2, 2)
    assert outcomes[0] == outcomes[1]


def test_a_snapshot_may_be_taken_before_the_first_block(chain):
    mark, before = chain.snapshot(), chain.balance(chain.bob.address)
    chain.send(chain.bob.address, "5untrn")
    chain.revert(mark)
    assert (chain.height, chain.balance(chain.bob.address)) == (0, before)
    chain.send(chain.bob.address, "6untrn")
    chain.restart()
    assert chain.balance(chain.bob.address) == before + 6
    with pytest.raises(UserError, match="before a restart"):
        chain.revert(mark)


def test_submitted_transactions_share_a_block_and_are_waited_for_later(chain, counter):
    sent = [
        chain.submit(
            chain.sign(messages.execute(key.address, counter, {verb: {}}), sender=key, gas=200_000)
        )
        for key, verb in ((chain.alice, "increment"), (chain.bob, "fail"))
    ]
    chain.advance(3)
    assert chain.wait_for_tx(sent[0]).height == chain.height - 2
    with pytest.raises(RefusedError, match="asked to fail"):
        chain.wait_for_tx(sent[1])


def test_the_pytest_plugin_loads_the_chain_only_for_a_test_that_asks(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "import sys\n"
        "def test_light():\n"
        "    assert not {'google.protobuf', 'wasmtime', 'grpc'} & set(sys.modules)\n"
        "def test_funded(cronmod_chain):\n"
        "    assert cronmod_chain.balance(cronmod_chain.alice.address) > 0\n"
    )
    command = [sys.executable, "-m", "pytest", "-q"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "2 passed" in result.stdout, result.stdout


def test_an_update_raises_the_gas_limit_unless_it_gives_one(chain, counter):
    increment = call(counter, {"increment": {}})
    job = chain.create_job("tick", EveryBlocks(5), [increment], fund="1000000untrn")
    first_limit = job.status().job.spec.gas_limit
    job.update(messages=[increment] * 8, gas_limit=first_limit)
    assert "out of gas" in job.wait_for_run().reason
    job.update(messages=[increment] * 9)
    assert job.wait_for_run().outcome is Outcome.SUCCEEDED
    assert chain.query_contract(counter, {"count": {}}) == {"count": 9}
