"""Running a transaction's messages, simulating them, and a block's budgets."""

import pytest

from cronmod.proto import bank_pb, result_pb, secp256k1_pb, tx_pb, wasm_pb
from cronmod.sdk.events import MAX_TX_RESULT_BYTES_PER_BLOCK
from cronmod.sdk.wire import pack
from cronmod_node.client.messages import execute, send
from cronmod_node.client.results import read_events
from cronmod_node.testing import STARTING_BALANCE, Chain
from cronmod_node.tx.pipeline import MAX_LOG_BYTES, MAX_TXS_PER_BLOCK
from tests.modules.wasm.scripts import run
from tests.support.chains import ALICE, BOB, refused
from tests.support.contracts import wasm
from tests.tx.drafts import PAYMENT, Draft, check, deliver


def attribute(size):
    return run({"attribute": {"key": "k", "value": ["x", size]}})


def simulate(chain, raw):
    return chain.query(tx_pb.SimulateRequest(tx_bytes=raw.SerializeToString()))


def test_each_message_has_its_events_and_its_response(chain):
    probe = chain.deploy(wasm("probe"))
    result = chain.transact(PAYMENT, execute(ALICE, probe, run({"data": "answer"})))
    assert [event.attributes for event in result.events if event.type == "message"] == [
        {"action": pack(PAYMENT).type_url, "sender": ALICE, "module": "bank", "msg_index": "0"},
        {
            "action": "/cosmwasm.wasm.v1.MsgExecuteContract",
            "sender": ALICE,
            "module": "wasm",
            "msg_index": "1",
        },
    ]
    responses = bank_pb.MsgSendResponse(), wasm_pb.MsgExecuteContractResponse(data=b"answer")
    assert (
        result.data == result_pb.TxMsgData(msg_responses=map(pack, responses)).SerializeToString()
    )


def test_a_failed_message_undoes_the_others_but_not_the_fee_or_the_sequence(chain):
    [result] = deliver(chain, Draft(chain, PAYMENT, send(ALICE, BOB, "1uatom")).signed())
    assert (result.code, result.data, result.gas_wanted) == (5, b"", 200_000)
    assert "message index: 1" in result.log
    assert [chain.balance(one) - STARTING_BALANCE for one in (ALICE, BOB)] == [-500, 0]
    assert chain.account(ALICE).sequence == 1
    assert {event.attributes.get("amount") for event in read_events(result.events)} == {
        None,
        "500untrn",
    }


def test_a_transaction_may_use_exactly_its_gas_limit(chain):
    chain.transact(PAYMENT)
    needed = deliver(chain, Draft(chain, gas=30_000).signed())[0].gas_used
    exact, short = deliver(
        chain, Draft(chain, gas=needed).signed(), Draft(chain, gas=needed - 1, ahead=1).signed()
    )
    assert (exact.code, exact.gas_used) == (0, needed)
    assert (short.code, short.gas_used) == (11, needed - 1)
    assert f"gasWanted: {needed - 1}, gasUsed: {needed}" in short.log


def test_a_transaction_beyond_the_blocks_gas_pays_nothing_and_can_be_sent_again():
    with Chain(max_block_gas=10_000_000) as chain:
        spin = execute(ALICE, chain.deploy(wasm("probe")), run({"burn": 10**12}))
        hog = Draft(chain, spin, gas=9_900_000).signed()
        late, fitting = (Draft(chain, gas=gas, ahead=1).signed() for gas in (100_001, 100_000))
        results = deliver(chain, hog, late, fitting)
        assert [result.code for result in results] == [11, 11, 0]
        assert ("no block gas left" in results[1].log, results[1].gas_used) == (True, 0)


@pytest.mark.parametrize("size", [1, 100_000])
@pytest.mark.parametrize("key", ["own", "empty", "absent"])
def test_a_simulation_with_no_signature_key_or_fee_covers_the_real_gas(chain, key, size):
    message = execute(BOB, chain.deploy(wasm("probe")), attribute(size))
    draft = Draft(chain, message, signers=[chain.bob], gas=0, fee="")
    draft.signer.mode_info.single.mode = 0
    if key == "empty":
        draft.signer.public_key.CopyFrom(pack(secp256k1_pb.PubKey()))
    elif key == "absent":
        draft.signer.ClearField("public_key")
    raw = draft.raw()
    raw.signatures[0] = b""
    before = chain.export_state()
    answer = simulate(chain, raw)
    assert chain.export_state() == before
    assert answer.result.events[-1].type == "wasm"

    estimate = answer.gas_info.gas_used
    real = chain.broadcast(Draft(chain, message, signers=[chain.bob], gas=estimate).signed())
    assert estimate - 3_000 <= real.gas_used <= estimate


def test_a_simulation_follows_the_mempool_without_changing_it(chain):
    assert check(chain, Draft(chain).signed()).code == 0
    with refused(32, "expected 1, got 0"):
        simulate(chain, Draft(chain).raw())
    following = Draft(chain, ahead=1)
    assert simulate(chain, following.raw()) == simulate(chain, following.raw())
    assert check(chain, following.signed()).code == 0


def test_a_simulation_stops_at_a_blocks_gas():
    with Chain(max_block_gas=10_000_000) as chain:
        spin = execute(ALICE, chain.deploy(wasm("probe")), run({"burn": 10**12}))
        with refused(11, "gasWanted: 10000000"):
            simulate(chain, Draft(chain, spin, gas=2**64 - 1, fee="").raw())


@pytest.mark.parametrize(("max_gas", "code"), [(20_000_000, 11), (10**9, 21)])
def test_results_stay_within_their_budget_and_by_default_gas_runs_out_first(max_gas, code):
    with Chain(max_block_gas=max_gas) as chain:
        probe = chain.deploy(wasm("probe"))
        loud = execute(ALICE, probe, run({"log": 1}, *attribute(200_000)["run"]))
        txs = [Draft(chain, loud, gas=3_500_000, ahead=ahead).signed() for ahead in range(10)]
        codes = [result.code for result in deliver(chain, *txs)]
        succeeded = codes.count(0)
        assert codes == [0] * succeeded + [code] * (10 - succeeded)
        assert 5 < succeeded < 10
        assert chain.last_block.response.ByteSize() < MAX_TX_RESULT_BYTES_PER_BLOCK
        assert len(chain.query_contract(probe, {"log": {}})) == succeeded


def test_a_block_full_of_failures_has_a_result_for_each_within_the_budget(chain):
    noisy = Draft(chain)
    noisy.body.messages[0].type_url = "\0" * 120
    results = deliver(chain, *[noisy.signed()] * MAX_TXS_PER_BLOCK)
    assert [result.code for result in results] == [2] * MAX_TXS_PER_BLOCK
    assert (bool(results[0].log), results[-1].log) == (True, "")
    assert chain.last_block.response.ByteSize() < MAX_TX_RESULT_BYTES_PER_BLOCK


def test_the_cheapest_failures_cannot_take_the_room_of_a_later_result(chain):
    failing = bank_pb.MsgSend(from_address=ALICE)
    gas = deliver(chain, Draft(chain, failing, gas=20_000).signed())[0].gas_used + 200
    txs = [Draft(chain, failing, gas=gas, ahead=n).signed() for n in range(19_800_000 // gas)]
    honest = Draft(chain, send(BOB, ALICE, "1untrn"), signers=[chain.bob]).signed()
    *failures, last = deliver(chain, *txs, honest)
    assert {result.log[-37:] for result in failures} == {"the address is empty: invalid address"}
    assert last.code == 0


def test_a_long_error_is_cut(chain):
    failing = execute(ALICE, chain.deploy(wasm("probe")), run({"fail": ["é", 5_000]}))
    [result] = deliver(chain, Draft(chain, failing).signed())
    assert MAX_LOG_BYTES - 2 <= len(result.log.encode()) <= MAX_LOG_BYTES
