"""Other projects' contracts, unmodified."""

import pytest

from tests.modules.wasm.driver import fails
from tests.modules.wasm.scripts import b64, execute, pay, unb64, untrn


def cw20(w, name, holder):
    balances = [{"address": holder, "amount": "100"}]
    token = {"name": "Token", "symbol": "TOK", "decimals": 6, "initial_balances": balances}
    return w.instantiate(w.store(name), token)


def tokens(w, token, holder):
    return int(w.smart(token, {"balance": {"address": holder}})["balance"])


def transfer(recipient, amount):
    return {"transfer": {"recipient": recipient, "amount": str(amount)}}


@pytest.mark.parametrize("name", ["cw20_base", "wasmd/benchmarks/cw20_base"])
def test_cw20_moves_tokens_and_checks_addresses(w, name):
    token = cw20(w, name, w.alice)
    w.execute(token, transfer(w.bob, 30))
    assert w.event("wasm")[1:] == [
        ("action", "transfer"),
        ("from", w.alice),
        ("to", w.bob),
        ("amount", "30"),
    ]
    for recipient, amount, words in [
        (w.bob, 71, "Cannot Sub"),
        (w.bob.upper(), 1, "not normalized"),
        (w.bob[:-1], 1, "too short"),
    ]:
        with fails(5, words):
            w.execute(token, transfer(recipient, amount))
    assert (tokens(w, token, w.alice), tokens(w, token, w.bob)) == (70, 30)
    assert w.smart(token, {"all_accounts": {}}) == {"accounts": sorted([w.alice, w.bob])}


def test_a_cw3_multisig_spends_tokens_and_coins_once_two_members_agree(w):
    multisig = w.instantiate(
        w.store("cw3_fixed_multisig"),
        {
            "voters": [{"addr": member, "weight": 1} for member in (w.alice, w.bob)],
            "threshold": {"absolute_count": {"weight": 2}},
            "max_voting_period": {"height": 100},
        },
        funds=[untrn(5)],
    )
    token = cw20(w, "cw20_base", multisig)
    messages = [execute(token, transfer(w.bob, 40)), pay(w.bob, untrn(2))]
    w.execute(multisig, {"propose": {"title": "Pay", "description": "Bob", "msgs": messages}})
    with fails(5, "must have passed"):
        w.execute(multisig, {"execute": {"proposal_id": 1}})
    w.execute(multisig, {"vote": {"proposal_id": 1, "vote": "yes"}}, sender=w.bob)
    w.execute(multisig, {"execute": {"proposal_id": 1}})
    assert (tokens(w, token, w.bob), w.balance(multisig)) == (40, 3)


def test_cw721_mints_and_transfers(w):
    collection = w.instantiate(w.store("cw721_base"), {"name": "Art", "symbol": "ART"})
    w.execute(collection, {"mint": {"token_id": "1", "owner": w.alice}})
    w.execute(collection, {"transfer_nft": {"token_id": "1", "recipient": w.bob}})
    assert w.smart(collection, {"owner_of": {"token_id": "1"}})["owner"] == w.bob


@pytest.mark.parametrize(
    "name", ["wasmvm/reflect", "wasmd/keeper/reflect_2_0", "wasmd/keeper/reflect_1_5"]
)
def test_reflect_reads_replies_and_queries_and_is_told_what_the_chain_lacks(w, name):
    reflect = w.instantiate(w.store(name), funds=[untrn(5)])
    counter = w.instantiate(w.store("counter_v3"))
    call = {"id": 7, "msg": execute(counter, {"increment": {}}), "reply_on": "always"}
    w.execute(reflect, {"reflect_sub_msg": {"msgs": [call]}})
    reply = w.smart(reflect, {"sub_msg_result": {"id": 7}})
    assert reply["result"]["ok"]["events"][0]["type"] == "execute"
    assert w.smart(counter, {"count": {}}) == {"count": 1}

    request = {"bank": {"balance": {"address": reflect, "denom": "untrn"}}}
    answer = w.smart(reflect, {"chain": {"request": request}})
    assert unb64(answer["data"]) == b'{"amount":{"denom":"untrn","amount":"5"}}'
    with fails(9, "this chain has no custom queries"):
        w.smart(reflect, {"capitalized": {"text": "a"}})
    for message in (
        {"custom": {"raw": b64(b"x")}},
        {"staking": {"delegate": {"validator": "v", "amount": untrn(1)}}},
    ):
        with fails(20, f"this chain has no {next(iter(message))} messages"):
            w.execute(reflect, {"reflect_msg": {"msgs": [message]}})


@pytest.mark.parametrize(
    "name", ["wasmd/keeper/hackatom", "wasmvm/hackatom", "cosmwasm-vm/hackatom"]
)
def test_hackatom_releases_to_its_beneficiary_and_a_burner_empties_it(w, name):
    parties = {"verifier": w.alice, "beneficiary": w.bob}
    escrow = w.instantiate(w.store(name), parties, funds=[untrn(8)], admin=w.alice)
    release = {"release": {"denom": "untrn"} if name.startswith("cosmwasm-vm") else {}}
    with fails(5, "Unauthorized"):
        w.execute(escrow, release, sender=w.bob)
    before = w.balance(w.bob)
    assert w.execute(escrow, release) == b"\xf0\x0b\xaa"
    assert w.balance(w.bob) - before == 8

    w.fund(escrow, 3)
    w.migrate(escrow, w.store("wasmd/keeper/burner"), {"payout": w.bob, "delete": 100})
    assert w.balance(w.bob) - before == 11
    assert not w.ask("AllContractState", address=escrow).models


def replier_call(number, changes, *children):
    return {
        "msg_id": number,
        "set_data_in_exec_and_reply": True,
        "return_order_in_reply": False,
        "exec_error": False,
        "reply_error": False,
        "reply_on_never": False,
        "messages": children,
    } | changes.get(number, {})


ORDER = {1: {"return_order_in_reply": True}}


@pytest.mark.parametrize(
    ("changes", "data"),
    [
        (ORDER, "ee01 ee02 ee03 bb02 bb01 ee04 ee05 bb04 bb01"),
        ({}, "0a06 0a02 ee05 bb04 bb01"),
        ({4: {"reply_on_never": True}}, "0a06 0a02 ee03 bb02 bb01"),
        ({4: {"set_data_in_exec_and_reply": False}}, "bb01"),
        (ORDER | {3: {"exec_error": True}}, "ee01 ee02 bb02 bb01 ee04 ee05 bb04 bb01"),
        (ORDER | {2: {"reply_error": True}}, "ee01 bb01 ee04 ee05 bb04 bb01"),
    ],
)
def test_replier_gives_the_bytes_that_it_gives_under_wasmd(w, changes, data):
    replier = w.instantiate(w.store("wasmd/keeper/replier"))
    branches = [replier_call(n, changes, replier_call(n + 1, changes)) for n in (2, 4)]
    assert w.execute(replier, replier_call(1, changes, *branches)) == bytes.fromhex(data)


def test_an_ibc_contract_loads_and_runs(w):
    contract = w.instantiate(w.store("wasmd/keeper/ibc_reflect"), {"reflect_code_id": 1})
    assert w.smart(contract, {"list_accounts": {}}) == {"accounts": []}
