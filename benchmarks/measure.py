"""Times one workload on cronmod, in a process of its own as the peer's is."""

import gc
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from benchmarks.bench import Bench
from benchmarks.rounds import KINDS, untimed
from benchmarks.workloads import BUILD


@dataclass(frozen=True)
class Timing:
    """Medians, in milliseconds."""

    wall_ms: float
    cpu_ms: float
    # The part of a block that is LevelDB's write, with the disk sync.
    sync_ms: float


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def scratch_directory():
    """On the project's disk: the system's temporary directory may be in memory."""
    return TemporaryDirectory(prefix="bench-", dir=BUILD)


class Stopwatch:
    def __init__(self, operations=1):
        self._scale = 1000 / operations
        self._samples = []

    def time(self, work, database=None):
        cpu, wall = process_time(), perf_counter()
        result = work()
        wall, cpu = perf_counter() - wall, process_time() - cpu
        self._samples.append((wall, cpu, database.last_write_seconds if database else 0))
        return result

    def timing(self):
        return Timing(
            *(median(column) * self._scale for column in zip(*self._samples, strict=True))
        )


def measure(workload):
    stopwatch = Stopwatch(workload.n if workload.kind == "query" else 1)
    commits = workload.kind not in ("check", "query")
    with scratch_directory() as home:
        bench = Bench(workload, Path(home))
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
