"""The ABCI application keeps committed, check and block state apart, and its calls in order."""

import pytest

from cronmod.proto import abci_pb, bank_pb
from cronmod.sdk.events import (
    MAX_GOV_EVENT_BYTES_PER_BLOCK,
    MAX_JOB_EVENT_BYTES_PER_STAGE,
    MAX_SCHEDULE_EVENT_BYTES_PER_STAGE,
    MAX_TX_RESULT_BYTES_PER_BLOCK,
)
from cronmod.sdk.times import SECOND, to_timestamp
from cronmod_node.app import MAX_BLOCK_TX_BYTES, CallOrderError
from cronmod_node.modules.bank import Bank
from cronmod_node.testing import STARTING_BALANCE
from cronmod_node.tx.pipeline import MAX_TXS_PER_BLOCK
from tests.schedules.steps import INCREMENT, add, count
from tests.support.chains import BOB, refused
from tests.tx.drafts import PAYMENT, Draft, check


def finalize(chain, *txs, ahead=1):
    time = to_timestamp(chain.time_ns + SECOND)
    request = abci_pb.RequestFinalizeBlock(txs=txs, height=chain.height + ahead, time=time)
    return chain.app.finalize_block(request)


def commit(chain):
    chain.app.commit(abci_pb.RequestCommit())


@pytest.mark.parametrize("blocks", [0, 1])
def test_queries_and_the_mempool_see_a_block_only_once_it_is_committed(chain, blocks):
    chain.advance(blocks)
    tx, info = Draft(chain).signed(), chain.app.info(abci_pb.RequestInfo())
    response = finalize(chain, tx)
    assert chain.balance(BOB) == STARTING_BALANCE
    assert chain.app.info(abci_pb.RequestInfo()) == info
    assert check(chain, tx).code == 0
    commit(chain)
    assert chain.balance(BOB) == STARTING_BALANCE + 1
    assert chain.app.info(abci_pb.RequestInfo()).last_block_app_hash == response.app_hash
    assert check(chain, tx).code == 32


def test_neither_queries_nor_blocks_see_the_mempool(chain):
    tx, before = Draft(chain).signed(), chain.export_state()
    undisturbed = finalize(chain, tx)
    assert check(chain, tx).code == 0
    assert chain.export_state() == before
    assert finalize(chain, tx) == undisturbed


def test_a_block_that_was_not_committed_can_come_again_or_be_replaced(chain, counter):
    chain.transact(add("s", 1, (counter, INCREMENT)))
    tx = Draft(chain).signed()
    first = finalize(chain, tx)
    chain.restart()
    assert finalize(chain, tx) == first
    finalize(chain)
    commit(chain)
    assert (count(chain, counter), chain.balance(BOB)) == (1, STARTING_BALANCE)
    assert len(chain.schedule_runs("s")) == 1


def test_genesis_can_come_again_until_the_first_commit(chain):
    first = finalize(chain)
    chain.restart()
    assert chain.app.info(abci_pb.RequestInfo()).last_block_height == 0
    assert finalize(chain) == first
    commit(chain)
    with pytest.raises(CallOrderError, match="the app is at height 1"):
        chain.app.init_chain(abci_pb.RequestInitChain())


def test_calls_out_of_order_stop_the_node(chain):
    chain.advance()
    for ahead in (0, 2):
        with pytest.raises(CallOrderError, match="restart both"):
            finalize(chain, ahead=ahead)
    with pytest.raises(CallOrderError, match="no block"):
        commit(chain)


def test_a_fault_of_the_node_stops_a_block_but_only_fails_other_requests(chain, monkeypatch):
    tx, before = Draft(chain).signed(), chain.export_state()

    def break_down(*_):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(Bank, "send", break_down)
        patch.setattr(Bank, "balance", break_down)
        assert (check(chain, tx).codespace, check(chain, tx).code) == ("undefined", 1)
        with refused(1, "internal error", "undefined"):
            chain.simulate(PAYMENT)
        with refused(1, "internal error", "undefined"):
            chain.balance(BOB)
        with pytest.raises(MemoryError):
            finalize(chain, tx)
    with pytest.raises(CallOrderError):
        commit(chain)
    assert chain.export_state() == before
    assert check(chain, tx).code == 0


def test_a_query_reads_a_recent_height(chain):
    heights = [chain.transact(PAYMENT).height for _ in range(2)]
    request = bank_pb.QueryBalanceRequest(address=BOB, denom="untrn")
    balances = [int(chain.query(request, height).balance.amount) for height in heights]
    assert balances == [STARTING_BALANCE + 1, STARTING_BALANCE + 2]
    for height in (-1, chain.height + 1):
        with refused(26, "height"):
            chain.query(request, height)


@pytest.mark.parametrize(
    ("txs", "max_bytes", "fitting"),
    [
        ([b"x" * 128] * 3, 262, 2),  # Each counts with a tag and two bytes of length.
        ([b"x" * 128] * 3, 261, 1),
        ([b"x" * (1 << 20)] * 4, 21 << 20, 3),
        ([b"x"] * (MAX_TXS_PER_BLOCK + 1), 21 << 20, MAX_TXS_PER_BLOCK),
    ],
    ids=["exact", "one short", "bytes", "count"],
)
def test_a_proposal_is_trimmed_to_what_every_node_accepts(chain, txs, max_bytes, fitting):
    def is_accepted(proposed):
        response = chain.app.process_proposal(abci_pb.RequestProcessProposal(txs=proposed))
        return {response.ACCEPT: True, response.REJECT: False}[response.status]

    request = abci_pb.RequestPrepareProposal(txs=txs, max_tx_bytes=max_bytes)
    proposed = chain.app.prepare_proposal(request).txs
    assert len(proposed) == fitting
    assert is_accepted(proposed)
    assert is_accepted(txs) == (max_bytes < MAX_BLOCK_TX_BYTES)


def test_the_budgets_of_a_blocks_results_leave_room_under_the_grpc_limit():
    stages = 2 * (MAX_SCHEDULE_EVENT_BYTES_PER_STAGE + MAX_JOB_EVENT_BYTES_PER_STAGE)
    total = MAX_TX_RESULT_BYTES_PER_BLOCK + stages + MAX_GOV_EVENT_BYTES_PER_BLOCK
    assert total <= (4 << 20) - (64 << 10)
