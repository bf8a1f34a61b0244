"""A validator behind CometBFT with one-second blocks, under runs, transactions and queries."""

import multiprocessing
import re
import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count
from statistics import median

import urllib3

from benchmarks.bench import SMART_QUERY, balance_path, balance_query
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
WARM_UP_BLOCKS = 5


def send_transfers(rpc, people):
    """One from each account every second. Waiting for each check would take 20 ms of CometBFT's."""
    http, started = urllib3.PoolManager(), time.monotonic()
    for sequence in count():
        for first in range(0, len(people.keys), TXS_PER_REQUEST):
            txs = (people.transfer_tx(n, sequence) for n in range(first, first + TXS_PER_REQUEST))
            batch = [
                {"id": n, "method": "broadcast_tx_async", "params": {"tx": b64encode(tx).decode()}}
                for n, tx in enumerate(txs)
            ]
            for answer in http.request("POST", rpc, json=batch).json():
                assert not answer["result"]["code"], answer
        time.sleep(max(started + sequence + 1 - time.monotonic(), 0))


def ask_over_grpc(node, token):
    return partial(Client(node.grpc).call, SMART_QUERY, balance_query(token, ALICE))


def ask_over_rest(node, token):
    url = node.api + balance_path(token, ALICE)
    return partial(urllib3.PoolManager().request, "GET", url)


def flood(connect, answered):
    def keep_asking(_):
        ask = connect()
        while ask():
            answered.value += 1

    with ThreadPoolExecutor(FLOODING_THREADS) as threads:
        list(threads.map(keep_asking, range(FLOODING_THREADS)))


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
    """Each block that the node logs in this time: its transactions, runs and milliseconds."""
    start = len(node.log())
    time.sleep(seconds)
    blocks = re.findall(r"txs=(\d+) runs=(\d+) ms=([\d.]+)", node.log()[start:])
    return ([float(cell) for cell in column] for column in zip(*blocks, strict=True))


@contextmanager
def validator(people):
    with (
        scratch_directory() as directory,
        comet_node(directory, block_time="1s", edit_genesis=people) as node,
    ):
        node.wait_for_blocks(WARM_UP_BLOCKS)
        yield node
        failures = r'(?:outcome="failed"|txs_total{success="false")} (\S+)'
        assert not any(map(float, re.findall(failures, node.metrics())))


def run(minutes=10):
    table = Table(
        f"{SCHEDULES:,} schedules and {JOBS:,} jobs due in every block, and {TXS_PER_SECOND} "
        "transactions offered a second",
        *("minute", "s a block", "runs/s", "txs/s", "block ms", "worst ms", "app MiB", "Comet MiB"),
        first_width=8,
    )
    people = Population(accounts=TXS_PER_SECOND, schedules=SCHEDULES, jobs=JOBS, period=1)
    with validator(people) as node, beside(send_transfers, node.rpc, people):
        for minute in range(1, minutes + 1):
            txs, runs, milliseconds = watch(node, 60)
            rates = 60 / len(runs), sum(runs) / 60, sum(txs) / 60
            memory = memory_mib(node.process.pid), memory_mib(node.comet_pid())
            table.add(str(minute), *rates, median(milliseconds), max(milliseconds), *memory)


def run_floods(seconds=20):
    table = Table(
        f"Blocks while {FLOODING_THREADS} clients in a second process flood smart queries",
        *("runs a block, and flood", "queries/s", "s a block", "block ms", "ratio"),
    )
    for schedules in (5, 100, 1_000):
        people = Population(accounts=0, schedules=schedules, jobs=0, period=1)
        with validator(people) as node:
            *_, quiet = watch(node, seconds)
            table.add(f"{schedules:,}, none", 0, seconds / len(quiet), median(quiet), 1.0)
            for protocol, connect in (("gRPC", ask_over_grpc), ("REST", ask_over_rest)):
                answered = multiprocessing.RawValue("q")
                with beside(flood, partial(connect, node, people.token), answered):
                    *_, flooded = watch(node, seconds)
                figures = seconds / len(flooded), median(flooded), median(flooded) / median(quiet)
                table.add(f"{schedules:,}, {protocol}", answered.value // seconds, *figures)
