"""A validator behind CometBFT with one-second blocks, under runs, transactions and queries."""

import multiprocessing
import re
import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from statistics import median, quantiles

import urllib3

from benchmarks.bench import SMART_QUERY, balance_query
from benchmarks.measure import memory_mib, scratch_directory
from benchmarks.population import ALICE, Population
from benchmarks.report import Table
from cronmod_node.client import Client
from tests.support.nodes import comet_node

SCHEDULES = 1_000
JOBS = 1_000
TXS_PER_SECOND = 500
TXS_PER_REQUEST = 10  # CometBFT's limit on a batch.
FLOODING_THREADS = 8
WARM_UP_SECONDS = 10


def send_transfers(rpc, people):
    """One from each account every second. Each waits for the last, so a slow node gets fewer."""
    http, started = urllib3.PoolManager(), time.monotonic()
    for sequence in count():
        for first in range(0, len(people.keys), TXS_PER_REQUEST):
            txs = (people.transfer_tx(n, sequence) for n in range(first, first + TXS_PER_REQUEST))
            batch = [
                {"id": n, "method": "broadcast_tx_sync", "params": {"tx": b64encode(tx).decode()}}
                for n, tx in enumerate(txs)
            ]
            for answer in http.request("POST", rpc, json=batch).json():
                assert not answer["result"]["code"], answer
        time.sleep(max(started + sequence + 1 - time.monotonic(), 0))


def flood(grpc, token, answered):
    request = balance_query(token, ALICE)

    def ask(_):
        client = Client(grpc)
        while True:
            client.call(SMART_QUERY, request)
            answered.value += 1

    with ThreadPoolExecutor(FLOODING_THREADS) as threads:
        list(threads.map(ask, range(FLOODING_THREADS)))


@contextmanager
def beside(function, *arguments):
    process = multiprocessing.get_context("fork").Process(target=function, args=arguments)
    process.start()
    try:
        yield
        assert process.is_alive(), f"{function.__name__} failed"
    finally:
        process.kill()
        process.join()


def watch(node, seconds):
    """The figures of the blocks that the node logs in this time."""
    start = len(node.log())
    time.sleep(seconds)
    blocks = re.findall(r"txs=(\d+) runs=(\d+) ms=([\d.]+)", node.log()[start:])
    txs, runs, milliseconds = (
        [float(cell) for cell in column] for column in zip(*blocks, strict=True)
    )
    return (
        seconds / len(blocks),
        sum(runs) / seconds,
        sum(txs) / seconds,
        median(milliseconds),
        quantiles(milliseconds, n=100, method="inclusive")[-1],
        memory_mib(node.process.pid),
        memory_mib(node.comet_pid()),
    )


def run(seconds=600):
    table = Table(
        f"{SCHEDULES:,} schedules and {JOBS:,} jobs due in every block, and {TXS_PER_SECOND} "
        "transactions offered a second",
        *("load", "s a block", "runs/s", "txs/s", "block ms", "p99 ms", "app MiB", "Comet MiB"),
    )
    people = Population(accounts=TXS_PER_SECOND, schedules=SCHEDULES, jobs=JOBS, period=1)
    answered = multiprocessing.RawValue("q")
    with (
        scratch_directory() as directory,
        comet_node(directory, block_time="1s", edit_genesis=people) as node,
    ):
        short = max(seconds // 20, 10)
        time.sleep(WARM_UP_SECONDS)
        table.add(f"runs alone, {short} s", *watch(node, short))
        with beside(flood, node.grpc, people.token, answered):
            figures = watch(node, short)
        table.add(f"and {answered.value // short:,} queries/s, {short} s", *figures)
        with beside(send_transfers, node.rpc, people):
            table.add(f"runs and transactions, {seconds} s", *watch(node, seconds))
        failures = re.findall(
            r'(?:outcome="failed"|txs_total{success="false")} (\S+)', node.metrics()
        )
        assert not any(map(float, failures)), "runs or transactions failed"
