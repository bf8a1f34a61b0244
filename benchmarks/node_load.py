"""A running node's block time under a flood of queries, and its rate of CheckTx.

Run it as `python -m benchmarks.node_load`. It stands in for CometBFT, on the real ABCI socket.
"""

import multiprocessing
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

from cronmod.proto import abci_pb, bank_pb, cron_pb
from cronmod.sdk.coins import parse_coins, to_wire
from tests.modules.wasm.scripts import b64
from tests.support.abci_client import bare_app, framed

CLIENTS = 32
ROUNDS, BLOCKS_PER_ROUND = 4, 15
QUERY = {"count": {}}


def add_schedules(count, genesis):
    with genesis.editing("cron") as cron:
        calls = list(cron.scheduleList.pop().msgs)
        cron.params.limit = count
        cron.scheduleList.extend(
            cron_pb.Schedule(name=f"s{index}", period=1, msgs=calls) for index in range(count)
        )


def flood(protocol, grpc_address, api_port, contract, is_on, answered):
    from cronmod_node.client import Client

    client = Client(grpc=grpc_address)

    def ask(_):
        connection = HTTPConnection("127.0.0.1", api_port)
        while is_on.wait():
            if protocol == "gRPC":
                client.query_contract(contract, QUERY)
            else:
                connection.request(
                    "GET", f"/cosmwasm/wasm/v1/contract/{contract}/smart/{b64(QUERY)}"
                )
                connection.getresponse().read()
            answered.value += 1

    list(ThreadPoolExecutor(CLIENTS).map(ask, range(CLIENTS)))


def time_blocks(node, abci, protocol):
    """Quiet and flooded rounds alternate, so that other load on the machine falls on both."""
    spawn = multiprocessing.get_context("spawn")
    is_on, answered = spawn.Event(), spawn.RawValue("q")
    arguments = protocol, node.grpc, node.ports.api, node.demo_contract, is_on, answered
    flooder = spawn.Process(target=flood, args=arguments, daemon=True)
    flooder.start()
    is_on.set()
    node.wait_until(lambda: answered.value)
    height, seconds, flooded_seconds = node.height(), {False: [], True: []}, 0
    for is_flooded in [False, True] * ROUNDS:
        is_on.set() if is_flooded else is_on.clear()
        round_started = time.perf_counter()
        for _ in range(BLOCKS_PER_ROUND):
            time.sleep(0.03)
            started = time.perf_counter()
            abci.make_block(height := height + 1, time.time_ns())
            seconds[is_flooded].append(time.perf_counter() - started)
        flooded_seconds += is_flooded * (time.perf_counter() - round_started)
    flooder.kill()
    quiet, flooded = (statistics.median(values) * 1000 for values in seconds.values())
    rate = answered.value / flooded_seconds
    return f"{quiet:6.1f} ms, {flooded:6.1f} ms ({flooded / quiet:.2f}x) at {rate:,.0f} queries/s"


def time_check_tx(node, abci, count=5_000):
    alice, coins = node.key(), to_wire(parse_coins("1untrn"))
    send = bank_pb.MsgSend(from_address=alice.address, to_address=alice.address, amount=coins)
    sign = partial(
        alice.sign_tx,
        [send],
        chain_id=node.chain_id,
        account_number=node.client().account(alice.address).account_number,
        gas_limit=100_000,
        fee=parse_coins("250untrn"),
    )
    stream = b"".join(framed(abci_pb.RequestCheckTx(tx=sign(sequence=n))) for n in range(count))
    with ThreadPoolExecutor(1) as sender:
        started = time.perf_counter()
        sender.submit(abci.socket.sendall, stream)
        responses = abci.receive(count)
    seconds = time.perf_counter() - started
    if refusal := next((response.log for response in responses if response.code), None):
        raise RuntimeError(refusal)
    return f"{count / seconds:,.0f} a second"


def main():
    print(f"Median FinalizeBlock + Commit: quiet, and with {CLIENTS} clients sending smart queries")
    for runs in 5, 100, 1_000:
        with (
            tempfile.TemporaryDirectory() as directory,
            bare_app(Path(directory), edit_genesis=partial(add_schedules, runs)) as (node, abci),
        ):
            abci.start_chain(node)
            for protocol in "gRPC", "REST":
                print(f"{runs:5} runs, {protocol}: {time_blocks(node, abci, protocol)}", flush=True)
            if runs == 1_000:
                print(f"CheckTx of a signed send: {time_check_tx(node, abci)}")


if __name__ == "__main__":
    main()
