"""Whether a block's cost depends on how many entries are registered or waiting."""

from dataclasses import replace

from benchmarks.measure import in_new_process, measure
from benchmarks.report import Table
from benchmarks.workloads import WORKLOADS

IDLE = replace(WORKLOADS["idle-10k"], warmup=20, rounds=200)
DUE = replace(WORKLOADS["due-5"], rounds=100)
BUSY = replace(WORKLOADS["due-1000"], warmup=1, rounds=4)
TURNS = 12

# In each group, the first is the base of the ratios.
GROUPS = (
    {f"idle, {n:,} schedules": replace(IDLE, n=n) for n in (100, 100_000)},
    {f"idle, {n:,} jobs": replace(IDLE, n=n, jobs=True) for n in (100, 100_000)},
    {f"limit 5, {n:,} schedules due": replace(DUE, n=n, limit=5) for n in (5, 100_000)},
    {"1,000 schedules run": BUSY, "1,000 funded jobs run": replace(BUSY, jobs=True)},
)


def run():
    table = Table(
        "FinalizeBlock + Commit: milliseconds",
        *("block", "in all", "sync", "the rest", "ratio", "ratio of the rest"),
    )
    for group in GROUPS:
        base = None
        timings = in_new_process(measure, list(group.values()), TURNS)
        for label, timing in zip(group, timings, strict=True):
            rest = timing.wall_ms - timing.sync_ms
            base = base or (timing.wall_ms, rest)
            table.add(
                label,
                timing.wall_ms,
                timing.sync_ms,
                rest,
                timing.wall_ms / base[0],
                rest / base[1],
            )
