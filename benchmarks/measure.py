"""Times one workload on cronmod, in a process of its own as the peer's is."""

import gc
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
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


def measure(workload):
    tune_process()
    end_start_up()
    stopwatch = Stopwatch(workload.n if workload.kind == "query" else 1)
    commits = workload.kind not in ("check", "query")
    with scratch_directory() as home:
        bench = Bench(workload, home)
        play = KINDS[workload.kind](bench)
        gc.collect()
        for number in range(workload.warmup):
            play(number, untimed)
        for number in range(workload.warmup, workload.warmup + workload.rounds):
            if workload.cold:
                bench.reopen()
                gc.collect()
            play(number, lambda work: stopwatch.time(work, commits and bench.app.database))
        bench.check_balances()
        bench.app.database.close()
    return stopwatch.timing()
