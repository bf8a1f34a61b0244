from datetime import UTC, datetime, timedelta, timezone
from random import Random

import pytest

from cronmod_node.client import At, Cron, Every, EveryBlocks, call
from cronmod_node.errors import UserError


def test_upcoming_ticks_need_no_chain():
    friday = datetime(2030, 1, 4, 11, tzinfo=timezone(timedelta(hours=2)))
    assert Cron("0 9 * * MON-FRI").upcoming(1, after=friday) == [
        datetime(2030, 1, 7, 9, tzinfo=UTC)
    ]
    assert EveryBlocks(10, start=25, until=50).upcoming() == [25, 35, 45]
    assert len(Every(timedelta(hours=1), max_runs=2).upcoming(5)) == 2
    assert At(friday).upcoming(after=friday + timedelta(1)) == []


def test_a_time_without_a_zone_is_refused():
    with pytest.raises(UserError, match="no time zone"):
        At(datetime(2030, 1, 1)).to_wire()  # noqa: DTZ001


def test_advancing_runs_each_job_exactly_at_its_upcoming_ticks(chain, counter):
    rng, expected = Random(1), {}
    for index in range(12):
        start = chain.time + timedelta(minutes=rng.randrange(1, 600))
        bounds = {"start": rng.choice([None, start]), "max_runs": rng.randrange(1, 6)}
        trigger = rng.choice(
            [
                Every(timedelta(seconds=rng.randrange(100, 9000), milliseconds=index), **bounds),
                Cron(f"{rng.randrange(1, 60)} */{rng.randrange(1, 5)} * * *", **bounds),
                At(start),
            ]
        )
        job = chain.create_job(
            f"j{index}", trigger, [call(counter, {"increment": {}})], fund="99999untrn"
        )
        expected[job] = trigger.upcoming(5, after=chain.time)
    chain.advance(days=2)
    assert {job: [run.time for run in job.runs()] for job in expected} == expected
