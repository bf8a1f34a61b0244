from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from cronmod.proto import bank_pb, base_pb
from cronmod.sdk.addresses import AddressCodec, module_address
from cronmod.sdk.coins import MAX_AMOUNT
from cronmod.sdk.errors import ChainError
from cronmod_node.client.keys import Key
from cronmod_node.client.messages import coins, send
from cronmod_node.client.results import RefusedError
from cronmod_node.testing import Chain
from tests.support.chains import ALICE, BOB, CAROL, refused, reimported

DAVE = Key.for_testing("dave").address
TEXT = AddressCodec("neutron").text


def holding(address, **amounts):
    listed = [{"denom": denom, "amount": str(amount)} for denom, amount in amounts.items()]
    return {"address": address, "coins": listed}


@pytest.fixture
def chain():
    balances = [holding(one, untrn=10**9, uatom=100) for one in (ALICE, BOB, CAROL)]
    with Chain({"bank": {"balances": balances, "denom_metadata": [{"base": "uatom"}]}}) as started:
        yield started


def multi_send(total, *outputs):
    return bank_pb.MsgMultiSend(
        inputs=[bank_pb.Input(address=ALICE, coins=coins(total))],
        outputs=[bank_pb.Output(address=to, coins=coins(amount)) for to, amount in outputs],
    )


def test_random_sends_follow_a_model_and_keep_the_supply(chain):
    rng, keys = Random(1), [chain.alice, chain.bob, chain.carol]
    model = Counter({key.address: 100 for key in keys})
    for _ in range(100):
        sender, recipient = rng.choice(keys), rng.choice([ALICE, BOB, CAROL, DAVE])
        held = model[sender.address]
        amount = rng.choice([1, held or 1, held + 1] if recipient != DAVE else [1])
        with suppress(RefusedError):
            chain.send(recipient, f"{amount}uatom", sender=sender)
        if amount <= held:
            model[sender.address] -= amount
            model[recipient] += amount
        assert {address: chain.balance(address, "uatom") for address in model} == model
    assert chain.query(bank_pb.QuerySupplyOfRequest(denom="uatom")).amount.amount == "300"
    with reimported(chain) as copy:
        assert copy.export_state() == chain.export_state()


def test_a_send_has_the_sdks_events_and_an_emptied_balance_is_not_listed(chain):
    result = chain.send(DAVE, "5untrn,100uatom")
    moved = {"amount": "100uatom,5untrn", "msg_index": "0"}
    assert result.events[-3:] == [
        ("coin_spent", {"spender": ALICE, **moved}),
        ("coin_received", {"receiver": DAVE, **moved}),
        ("transfer", {"recipient": DAVE, "sender": ALICE, **moved}),
    ]
    for request in (bank_pb.QueryAllBalancesRequest, bank_pb.QuerySpendableBalancesRequest):
        assert [coin.denom for coin in chain.query(request(address=ALICE)).balances] == ["untrn"]
    assert chain.query(bank_pb.QueryBalanceRequest(address=ALICE, denom="uatom")).balance == (
        base_pb.Coin(denom="uatom", amount="0")
    )


@pytest.mark.parametrize(
    ("message", "code", "cause"),
    [
        (send(ALICE, BOB, "101uatom"), 5, "spendable balance 100uatom"),
        (send(ALICE, BOB, ""), 10, "empty or zero"),
        (send(ALICE, "bob", "1uatom"), 7, "is not a bech32 address"),
        (send(ALICE, TEXT[module_address("cron")], "1uatom"), 4, "not allowed to receive"),
        (send(ALICE, TEXT[module_address("job")], "1uatom"), 4, "not allowed to receive"),
        (bank_pb.MsgMultiSend(), 18, "exactly one input"),
    ],
)
def test_a_bad_send_is_refused(chain, message, code, cause):
    with refused(code, cause):
        chain.transact(message)


def test_a_multi_send_must_balance(chain):
    outputs = [(BOB, "1uatom"), (DAVE, "2uatom"), (BOB, "3uatom")]
    for total in ("5uatom", "7uatom", "6uatom,1untrn"):
        with refused(4, "must add up to the input", "bank"):
            chain.transact(multi_send(total, *outputs), gas=200_000)
    chain.transact(multi_send("6uatom", *outputs))
    assert [chain.balance(one, "uatom") for one in (ALICE, BOB, DAVE)] == [94, 104, 2]


def test_governance_can_stop_sends_but_not_the_fees_that_it_needs_to_undo_that(chain):
    params = bank_pb.Params(send_enabled=[bank_pb.SendEnabled(denom="uatom", enabled=True)])
    chain.govern(bank_pb.MsgUpdateParams(authority=chain.gov_address, params=params))
    with refused(5, "untrn transfers are currently disabled", "bank"):
        chain.send(BOB, "1untrn")
    chain.send(BOB, "1uatom")
    assert chain.balance(BOB, "uatom") == 101


def test_metadata_comes_from_genesis(chain):
    [listed] = chain.query(bank_pb.QueryDenomsMetadataRequest()).metadatas
    assert chain.query(bank_pb.QueryDenomMetadataRequest(denom="uatom")).metadata == listed
    with refused(22, "has no metadata"):
        chain.query(bank_pb.QueryDenomMetadataRequest(denom="untrn"))


@pytest.mark.parametrize(
    ("section", "cause"),
    [
        ({"balances": [holding(BOB), holding(BOB.upper())]}, r"balances\[1\].*listed twice"),
        ({"balances": [holding(BOB, u=1)]}, "denomination"),
        ({"balances": [holding(BOB, uatom=MAX_AMOUNT), holding(DAVE, uatom=1)]}, "2\\^256 or more"),
        ({"supply": holding(BOB, untrn=1)["coins"]}, "the balances add up to"),
        ({"denom_metadata": [{"base": "uatom"}] * 2}, "listed twice"),
    ],
)
def test_genesis_refuses_an_inconsistent_section(section, cause):
    with pytest.raises(ChainError, match=cause):
        Chain({"bank": section})
