"""cosmpy over gRPC and REST, in the same process as our package."""

import json

import pytest
from cosmpy.aerial.client import LedgerClient, NetworkConfig
from cosmpy.aerial.client.utils import prepare_and_broadcast_basic_transaction
from cosmpy.aerial.contract import LedgerContract
from cosmpy.aerial.exceptions import InsufficientFeesError, OutOfGasError
from cosmpy.aerial.tx import Transaction, TxFee
from cosmpy.aerial.wallet import LocalWallet
from cosmpy.crypto.address import Address

from cronmod.proto import cron_pb
from cronmod.sdk.addresses import AddressCodec, module_address
from cronmod_node.client import Key
from tests.support.toolchain import BUILD


def connect(node, transport):
    url = f"grpc+http://{node.grpc}" if transport == "grpc" else f"rest+{node.api}"
    network = NetworkConfig(node.chain_id, 0.0025, "untrn", "untrn", url)
    ledger = LedgerClient(network, query_interval_secs=0.05, query_timeout_secs=60)
    return ledger, LocalWallet.from_mnemonic(node.accounts["alice"].mnemonic, "neutron")


@pytest.mark.parametrize("transport", ["grpc", "rest"])
def test_every_verb_works_with_simulated_gas(node, transport):
    ledger, wallet = connect(node, transport)
    payee = Address(Key.for_testing(f"paid by {transport}").address)
    sent = ledger.send_tokens(payee, 13, "untrn", wallet).wait_to_complete()
    assert ledger.query_bank_balance(payee) == 13
    assert [int(coin.amount) for coin in ledger.query_bank_all_balances(payee)] == [13]
    assert sent.tx_hash in ledger.query_block(sent.response.height).tx_hashes
    assert ledger.query_height() >= sent.response.height
    assert ledger.query_chain_id() == node.chain_id
    assert ledger.query_node_info().app_name == "cronmod"

    def write(key, value):
        return {"run": [{"write": {"key": key, "value": value}}]}

    probe = LedgerContract(str(BUILD / "contracts/probe.wasm"), ledger)
    probe.deploy(write("???", "1"), wallet, admin_address=wallet.address())
    probe.execute(write(">>>", "2"), wallet, funds="5untrn").wait_to_complete()
    probe.migrate(write("c", "3"), wallet, probe.code_id).wait_to_complete()
    # The base64 of the first two holds "/" and "+".
    assert [probe.query({"get": {"key": key}}) for key in ("???", ">>>", "c")] == ["1", "2", "3"]
    assert ledger.query_bank_balance(probe.address) == 5


@pytest.mark.parametrize("transport", ["grpc", "rest"])
def test_its_typed_errors_recognise_ours(node, transport):
    ledger, wallet = connect(node, transport)
    for fee, error in (
        (TxFee("1untrn", 1), OutOfGasError),
        (TxFee("1untrn", 10**5), InsufficientFeesError),
    ):
        with pytest.raises(error):
            ledger.send_tokens(wallet.address(), 1, "untrn", wallet, fee=fee)


@pytest.mark.parametrize("kind", ["node", "dev"])
def test_a_schedule_moves_cw20_balances(request, kind):
    node = request.getfixturevalue(kind)
    ledger, wallet = connect(node, "grpc")
    cron, bob = AddressCodec("neutron").text[module_address("cron")], node.accounts["bob"].address
    token = LedgerContract(str(BUILD / "contracts/cw20_base.wasm"), ledger)
    balances = [{"address": cron, "amount": "25"}]
    facts = {"name": "Token", "symbol": "TOK", "decimals": 6, "initial_balances": balances}
    token.deploy(facts, wallet)

    def transact(message):
        tx = Transaction().add_message(message)
        return prepare_and_broadcast_basic_transaction(ledger, tx, wallet).wait_to_complete()

    transfer = json.dumps({"transfer": {"recipient": bob, "amount": "10"}})
    call = cron_pb.MsgExecuteContract(contract=str(token.address), msg=transfer)
    named = {"authority": str(wallet.address()), "name": "cw20"}
    added = transact(cron_pb.MsgAddSchedule(**named, period=1, msgs=[call]))
    node.wait_for_height(added.response.height + 3)
    transact(cron_pb.MsgRemoveSchedule(**named))
    # Two runs, and then there is too little left for another.
    held = [token.query({"balance": {"address": owner}})["balance"] for owner in (cron, bob)]
    assert held == ["5", "20"]
