"""Each kind of workload sets up its state and returns its round.

A round prepares its input, passes the work to be measured to `timed`, and checks the outcome.
"""

from collections import Counter

from benchmarks import entries
from benchmarks.bench import (
    ADDRESSES,
    CHAIN_ID,
    GOV,
    SMART_QUERY,
    balance_query,
    block_request,
    finalize_and_commit,
    read_balance,
    recipient,
    transfer,
)
from cronmod.proto import abci_pb, bank_pb, wasm_pb
from cronmod.sdk.coins import DEFAULT_DENOM, Coin, to_wire
from cronmod_node.modules.auth import ACCOUNTS
from cronmod_node.modules.chain import open_context

NEUTRON_LIMIT = 5
IDLE_PERIOD = 10**9
TX_GAS = 200_000
TX_FEE = 5_000


def block(bench, timed, txs=()):
    request = block_request(bench.app, txs)
    reply = timed(lambda: finalize_and_commit(bench.app, request))
    response = abci_pb.ResponseFinalizeBlock.FromString(reply)
    assert len(response.tx_results) == len(txs)
    for result in response.tx_results:
        assert not result.code, result.log
    return response


def untimed(work):
    return work()


def due_entries(bench):
    workload = bench.workload
    running = workload.limit or workload.n
    senders = entries.register(bench, period=1, limit=running)
    if workload.jobs:
        bench.give_tokens(senders)
    kind = "job" if workload.jobs else "schedule"

    def play(_, timed):
        events = Counter(event.type for event in block(bench, timed).events)
        succeeding = [index for index in range(running) if not entries.fails(workload, index)]
        assert events[f"{kind}_executed"] == len(succeeding), events
        assert events[f"{kind}_failed"] == running - len(succeeding), events
        assert not events[f"{kind}_events_omitted"], events
        for index in succeeding if workload.call == "cw20" else ():
            for to in entries.payees(workload, index):
                bench.expect_transfer(bench.contract(index), senders[index], to, 1)

    return play


def idle_entries(bench):
    entries.register(bench, IDLE_PERIOD, NEUTRON_LIMIT)

    def play(_, timed):
        assert not block(bench, timed).events

    return play


def deliver_txs(bench):
    if bench.workload.call == "cw20":
        bench.give_tokens([key.address for key in bench.keys])
    return lambda number, timed: block(bench, timed, sign_round(bench, number))


def check_txs(bench):
    def play(number, timed):
        txs = sign_round(bench, number)
        check = bench.app.check_tx
        for response in timed(lambda: [check(abci_pb.RequestCheckTx(tx=tx)) for tx in txs]):
            assert not response.code, response.log
        block(bench, untimed, txs)

    return play


def smart_queries(bench):
    owners = [key.address for key in bench.keys]
    bench.give_tokens(owners)
    requests = [balance_query(bench.contract(n), owner) for n, owner in enumerate(owners)]
    expected = [bench.ledger[bench.contract(n), owner] for n, owner in enumerate(owners)]

    def through_abci():
        return [bench.app.route_query(SMART_QUERY, request)[0] for request in requests]

    def direct():
        query = bench.app.machine.router.query
        with bench.app.read() as ctx:
            return [query(ctx, SMART_QUERY, request) for request in requests]

    def play(_, timed):
        answers = timed(direct if bench.workload.direct else through_abci)
        assert list(map(read_balance, answers)) == expected

    return play


def sign_round(bench, number):
    """Make a round's transactions, and enter their effects in the ledger."""
    workload, txs = bench.workload, []
    for position in range(workload.n):
        serial = number * workload.n + position
        sequence, index = divmod(serial, len(bench.keys))
        key = bench.keys[index]
        to = recipient(serial if workload.new_recipients else position)
        if workload.call == "cw20":
            asset = bench.contract(index)
            message = wasm_pb.MsgExecuteContract(
                sender=key.address, contract=asset, msg=transfer(to, 1).encode()
            )
        else:
            asset = DEFAULT_DENOM
            message = bank_pb.MsgSend(
                from_address=key.address, to_address=to, amount=to_wire([Coin(asset, 1)])
            )
        txs.append(
            key.sign_tx(
                [message],
                chain_id=CHAIN_ID,
                account_number=_account_number(bench, key),
                sequence=sequence,
                gas_limit=TX_GAS,
                fee=(Coin(DEFAULT_DENOM, TX_FEE),),
            )
        )
        bench.expect_transfer(asset, key.address, to, 1)
        bench.expect_transfer(DEFAULT_DENOM, key.address, GOV, TX_FEE)
    return txs


def _account_number(bench, key):
    """Read past the app's caches, which the timed work must fill for itself."""
    ctx = open_context(bench.app.database.at(bench.app.head.height))
    return ACCOUNTS.peek(ctx, ADDRESSES.raw[key.address]).number


KINDS = {
    "due": due_entries,
    "idle": idle_entries,
    "deliver": deliver_txs,
    "check": check_txs,
    "query": smart_queries,
}
