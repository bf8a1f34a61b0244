"""Times one workload on cronmod, in a process of its own as the peer's is."""

import gc
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.bench import Bench
from benchmarks.rounds import KINDS, untimed
from benchmarks.workloads import BUILD
from cronmod_node.node.tuning import end_start_up, tune_process


@dataclass(frozen=True)
class Timing:
    """Medians, in milliseconds."""

    wall_ms: float
    # The part of a block that is LevelDB's write, with the disk sync.
    sync_ms: float


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


@contextmanager
def scratch_directory():
    """On the project's disk: the system's temporary directory may be in memory."""
    with TemporaryDirectory(prefix="bench-", dir=BUILD) as directory:
        yield Path(directory)


def median_ms(work, repeats):
    stopwatch = Stopwatch()
    for _ in range(repeats):
        stopwatch.time(work)
    return stopwatch.timing().wall_ms


def memory_mib(pid, field="VmRSS"):
    """Resident now, or at most so far with "VmHWM"."""
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) >> 10


class Stopwatch:
    def __init__(self, operations=1):
        self._scale = 1000 / operations
        self._samples = []

    def time(self, work, database=None):
        started = perf_counter()
        result = work()
        seconds = perf_counter() - started
        self._samples.append((seconds, database.last_write_seconds if database else 0))
        return result

    def timing(self):
        return Timing(
            *(median(column) * self._scale for column in zip(*self._samples, strict=True))
        )


class _Trial:
    def __init__(self, workload, home):
        self._workload = workload
        self._bench = Bench(workload, home)
        self._play = KINDS[workload.kind](self._bench)
        self._stopwatch = Stopwatch(workload.n if workload.kind == "query" else 1)
        self._numbers = count()

    def take_turn(self):
        workload, bench = self._workload, self._bench
        commits = workload.kind not in ("check", "query")
        gc.collect()
        for number in islice(self._numbers, workload.warmup):
            self._play(number, untimed)
        for number in islice(self._numbers, workload.rounds):
            if workload.cold:
                bench.reopen()
                gc.collect()
            database = commits and bench.app.database
            self._play(number, partial(self._stopwatch.time, database=database))

    def finish(self):
        self._bench.check_balances()
        self._bench.app.database.close()
        return self._stopwatch.timing()


def measure(workloads, turns=1):
    """The workloads take turns, so that a change in the machine's speed falls on all alike."""
    tune_process()
    end_start_up()
    with ExitStack() as cleanup:
        trials = [_Trial(each, cleanup.enter_context(scratch_directory())) for each in workloads]
        for trial in trials * turns:
            trial.take_turn()
        return [trial.finish() for trial in trials]
