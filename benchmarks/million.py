"""A real node with a million entries: its restart, its idle blocks and its memory."""

from dataclasses import replace
from itertools import count, islice
from random import Random
from time import perf_counter

from benchmarks import entries
from benchmarks.bench import GENESIS_TIME, Bench
from benchmarks.measure import in_new_process, median_ms, memory_mib, scratch_directory
from benchmarks.report import Table
from benchmarks.rounds import IDLE_PERIOD, NEUTRON_LIMIT
from benchmarks.workloads import WORKLOADS
from cronmod.proto import abci_pb, cronmod_pb
from cronmod.sdk.times import SECOND
from tests.support.abci_client import connect
from tests.support.nodes import comet_node

SIZES = (100, 1_000_000)
IDLE_BLOCKS = 3_000
LOOKUPS = 20_000
PAGES = 1_000


def fill(workload, home):
    bench = Bench(workload, home)
    entries.register(bench, IDLE_PERIOD, NEUTRON_LIMIT)
    bench.app.database.close()


def browse(client, workload):
    """Fill the node's caches, as its users would."""
    random = Random(0)
    for index in (random.randrange(workload.n) for _ in range(min(LOOKUPS, workload.n))):
        if workload.jobs:
            client.query(cronmod_pb.QueryJobStatusRequest(id=index + 1))
        else:
            client.schedule_status(entries.schedule_name(index))
    listing = "QueryJobStatusesRequest" if workload.jobs else "QueryScheduleStatusesRequest"
    for _ in islice(client.pages(getattr(cronmod_pb, listing)()), PAGES):
        pass


def measure(workload):
    with scratch_directory() as directory, comet_node(directory, start=False) as node:
        in_new_process(fill, workload, node.home)
        started = perf_counter()
        abci = connect(node)
        heights = count(abci.call(abci_pb.RequestInfo()).last_block_height + 1)

        def block():
            abci.make_block(height := next(heights), GENESIS_TIME + height * SECOND)

        block()
        restart_seconds = perf_counter() - started
        idle_ms = median_ms(block, IDLE_BLOCKS)
        with node.client() as client:
            browse(client, workload)
        return restart_seconds, idle_ms, memory_mib(node.process.pid, "VmHWM")


def run():
    table = Table(
        "A node over the ABCI socket, from its start to its first block, then idle and browsed",
        *("registered", "restart s", "idle block ms", "ratio", "peak MiB"),
    )
    for kind in ("schedules", "jobs"):
        base_ms = None
        for size in SIZES:
            workload = replace(WORKLOADS["idle-10k"], n=size, jobs=kind == "jobs")
            restart_seconds, idle_ms, peak_mib = measure(workload)
            base_ms = base_ms or idle_ms
            table.add(f"{size:,} {kind}", restart_seconds, idle_ms, idle_ms / base_ms, peak_mib)
