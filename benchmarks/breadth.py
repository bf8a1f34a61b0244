"""Each feature through each interface, on a usual chain and on one ten times its size."""

import json
from collections import defaultdict
from datetime import timedelta
from functools import partial
from itertools import count
from subprocess import check_output

import urllib3

from benchmarks.bench import GENESIS_TIME, balance_path, balance_query, recipient, variant
from benchmarks.measure import median_ms, scratch_directory
from benchmarks.population import ALICE, Population
from benchmarks.report import Table
from benchmarks.rounds import IDLE_PERIOD
from cronmod.proto import abci_pb, bank_pb, cron_pb, cronmod_pb, tx_pb, wasm_pb
from cronmod.sdk.cosmos_json import to_json
from cronmod.sdk.times import SECOND
from cronmod_node.client import Every, call
from cronmod_node.client.rpc import RpcClient
from cronmod_node.testing import Chain
from tests.support.abci_client import bare_app
from tests.support.contracts import wasm
from tests.support.nodes import COMMAND, comet_node

USUAL = 1_000
REPEATS = 100


def population(scale):
    size = USUAL * scale
    return Population(accounts=size // 10, schedules=size, jobs=size, period=IDLE_PERIOD)


def requests(people):
    """Each query as a message, and as a REST path. Those under POST take the message as JSON."""
    smart = wasm_pb.QuerySmartContractStateRequest.FromString(balance_query(people.token, ALICE))
    return {
        "balances": (
            bank_pb.QueryAllBalancesRequest(address=ALICE),
            f"GET /cosmos/bank/v1beta1/balances/{ALICE}",
        ),
        "smart query": (smart, f"GET {balance_path(people.token, ALICE)}"),
        "100 schedules": (cron_pb.QuerySchedulesRequest(), "GET /neutron/cron/schedule"),
        "100 schedule statuses": (
            cronmod_pb.QueryScheduleStatusesRequest(),
            "GET /cronmod/v1/schedule_statuses",
        ),
        "job status": (
            cronmod_pb.QueryJobStatusRequest(id=500),
            "GET /cronmod/v1/job_status?id=500",
        ),
        "100 job statuses": (
            cronmod_pb.QueryJobStatusesRequest(owner=ALICE),
            f"GET /cronmod/v1/job_statuses?owner={ALICE}",
        ),
        "quote": (cronmod_pb.QueryQuoteRequest(job=people.job(-1)), "POST /cronmod/v1/job_quote"),
        "simulate": (
            tx_pb.SimulateRequest(tx_bytes=people.transfer_tx(0, 0)),
            "POST /cosmos/tx/v1beta1/simulate",
        ),
    }


def rest(http, node, message, route):
    method, path = route.split()
    body = json.dumps(to_json(message)) if method == "POST" else None
    response = http.request(method, node.api + path, body=body)
    assert response.status == 200, response.data


def through_node(scale):
    people = population(scale)
    with (
        scratch_directory() as directory,
        comet_node(directory, block_time="1s", edit_genesis=people) as node,
        node.client() as client,
        RpcClient(node.rpc) as comet,
        urllib3.PoolManager() as http,
    ):
        for name, (message, route) in requests(people).items():
            yield f"{name}, gRPC", median_ms(partial(client.query, message), REPEATS)
            yield f"{name}, REST", median_ms(partial(rest, http, node, message, route), REPEATS)
            yield f"{name}, CometBFT RPC", median_ms(partial(comet.query, message), REPEATS)
        yield "cronmod --help", median_ms(partial(check_output, [*COMMAND, "--help"]), 5)
        exported = directory / "exported.json"
        for name, *arguments in (
            ("q cron params", "q", "cron", "params"),
            ("q job show", "q", "job", "show", 500),
            ("q job list", "q", "job", "list"),
            ("export", "export", "--output-document", exported),
            ("genesis validate", "genesis", "validate", exported),
        ):
            yield f"cronmod {name}", median_ms(partial(node.run, *arguments), 5)


def through_abci(scale, transport):
    people = population(scale)
    with (
        scratch_directory() as directory,
        bare_app(directory, transport, edit_genesis=people) as (node, abci),
    ):
        yield f"import and first block, {transport}", median_ms(partial(abci.start_chain, node), 1)
        heights, sequences = count(2), count()

        def block(txs=()):
            response = abci.make_block(height := next(heights), GENESIS_TIME + height * SECOND, txs)
            assert not any(result.code for result in response.tx_results)

        def check(txs):
            assert not abci.call(abci_pb.RequestCheckTx(tx=next(txs))).code

        def transfers():
            sequence = next(sequences)
            return [people.transfer_tx(index, sequence) for index in range(len(people.keys))]

        yield f"idle block, {transport}", median_ms(block, REPEATS)
        first, *blocks = [transfers() for _ in range(6)]
        yield f"CheckTx, {transport}", median_ms(partial(check, iter(first)), len(first))
        block(first)
        label = f"block of {USUAL // 10} transfers (x10), {transport}"
        yield label, median_ms(lambda: block(blocks.pop(0)), len(blocks))


def through_harness(scale):
    yield "Chain()", median_ms(lambda: Chain().close(), 5)
    with Chain(max_block_gas=100_000_000) as chain:
        code, copies = wasm("counter" if scale == 1 else "cw721_base"), count(1)
        yield (
            "upload: counter, then cw721",
            median_ms(lambda: chain.store(variant(code, next(copies))), 5),
        )
        increment = call(chain.deploy(wasm("counter")), {"increment": {}})
        yield "Chain.send", median_ms(partial(chain.send, recipient(0), "1untrn"), REPEATS)
        chain.create_job("daily", Every(timedelta(days=1)), [increment], fund=f"{10**9}untrn")
        yield "a year of daily runs (x10)", median_ms(partial(chain.advance, days=365 * scale), 1)
        yield "snapshot and revert", median_ms(lambda: chain.revert(chain.snapshot()), 5)


def run():
    table = Table(
        f"Milliseconds, with {USUAL:,} schedules and as many jobs, and with ten times that",
        *("what", "usual", "ten times"),
        first_width=44,
    )
    for interface in (
        partial(through_abci, transport="socket"),
        partial(through_abci, transport="grpc"),
        through_node,
        through_harness,
    ):
        rows = defaultdict(list)
        for scale in (1, 10):
            for label, milliseconds in interface(scale):
                rows[label].append(milliseconds)
        for label, cells in rows.items():
            table.add(label, *cells)
