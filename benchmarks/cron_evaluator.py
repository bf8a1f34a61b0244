"""Time to find a cron expression's next tick: cronmod, cronsim and croniter.

Each evaluator parses beforehand and then steps through the same ticks in its own time type.
"""

import time
from datetime import UTC, datetime
from statistics import fmean

from croniter import croniter
from cronsim import CronSim

from benchmarks.report import Table
from cronmod.jobs.cron_expression import parse_cron

EXPRESSIONS = (
    "* * * * *",
    "*/5 * * * *",
    "0 * * * *",
    "0 9,17 * * 1-5",
    "30 2 * * 0",
    "0 0 1,15 * 3",
    "59 23 31 * *",
    "0 0 29 2 *",
)
START = datetime(2025, 1, 1, tzinfo=UTC)
STEPS = 200
ROUNDS = 5


def cronmod_steps(expression):
    next_after, tick = parse_cron(expression).next_after, int(START.timestamp())
    while True:
        tick = next_after(tick)
        yield tick


EVALUATORS = {
    "cronmod": cronmod_steps,
    "cronsim": lambda expression: CronSim(expression, START),
    "croniter": lambda expression: croniter(expression, START),
}


def seconds_per_call(evaluator, expression):
    rounds = []
    for _ in range(ROUNDS):
        ticks = evaluator(expression)
        next(ticks)
        began = time.thread_time()
        for _ in range(STEPS):
            next(ticks)
        rounds.append((time.thread_time() - began) / STEPS)
    return min(rounds)


def run():
    table = Table("A cron expression's next tick: microseconds", "expression", *EVALUATORS)
    rows = {
        expression: [seconds_per_call(steps, expression) * 1e6 for steps in EVALUATORS.values()]
        for expression in EXPRESSIONS
    }
    for expression, times in rows.items():
        table.add(expression, *times)
    table.add("mean", *map(fmean, zip(*rows.values(), strict=True)))
