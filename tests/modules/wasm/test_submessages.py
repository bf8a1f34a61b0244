import json

import pytest

from cronmod.proto import bank_pb, cron_pb, wasm_pb
from tests.modules.wasm.driver import FIRST_CONTRACT, Driver, fails
from tests.modules.wasm.scripts import b64, execute, packed, pay, run, send, unb64, untrn, write

FAIL = {"fail": "no"}


@pytest.fixture
def callee(w, probe):
    return w.instantiate(1)


def replies(w, contract):
    return [entry["reply"] for entry in w.smart(contract, {"log": {}}) if "reply" in entry]


def error_seen(w, contract, message, **options):
    w.execute(contract, run(send(message, reply_on="error", **options)))
    return replies(w, contract)[-1]["result"]["error"]


def stored(w, contract, key="k"):
    return w.smart(contract, {"get": {"key": key}})


@pytest.mark.parametrize("reply_on", ["always", "success", "error", "never"])
def test_a_success_is_kept_and_replied_to_on_request(w, probe, callee, reply_on):
    w.execute(probe, run(send(execute(callee, run(write("k", "v"))), reply_on=reply_on)))
    assert stored(w, callee) == "v"
    assert len(replies(w, probe)) == (reply_on in ("always", "success"))


@pytest.mark.parametrize("reply_on", ["always", "error"])
def test_a_caught_failure_drops_only_the_submessages_writes_events_and_coins(
    w, probe, callee, reply_on
):
    inner = run(write("k", "v"), {"attribute": {"key": "a", "value": "b"}})
    inner["run"].append(send(execute(callee, run(FAIL))))
    call = send(execute(callee, inner, [untrn(3)]), reply_on=reply_on)
    w.fund(probe, 3)
    w.execute(probe, run(write("k", "mine"), call))
    assert w.kinds() == ["execute", "reply"]
    assert (stored(w, probe), stored(w, callee), w.balance(probe)) == ("mine", None, 3)
    assert replies(w, probe)[0]["result"] == {
        "error": "Generic error: no: execute wasm contract failed"
    }


@pytest.mark.parametrize("reply_on", ["success", "never"])
def test_an_uncaught_failure_fails_the_whole_call(w, probe, callee, reply_on):
    good, bad = execute(callee, run(write("k", "v"))), execute(callee, run(FAIL))
    with fails(5, "no: execute wasm contract failed"):
        w.execute(probe, run(send(good), send(bad, reply_on=reply_on)))
    assert stored(w, callee) is None


def test_a_reply_gets_id_payload_gas_sorted_events_data_and_responses(w, probe, callee):
    attributes = [{"attribute": {"key": key, "value": "1"}} for key in "zZa"]
    call = execute(callee, run(*attributes, {"data": "out"}))
    w.execute(probe, run(send(call, reply_on="success", id=2**64 - 2, payload=b64(b"note"))))
    total = w.gas_used
    (reply,) = replies(w, probe)
    assert (reply["id"], unb64(reply["payload"])) == (2**64 - 2, b"note")
    assert 3_000 < reply["gas_used"] < total / 2
    result = reply["result"]["ok"]
    assert [(e["type"], [a["key"] for a in e["attributes"]]) for e in result["events"]] == [
        ("execute", ["_contract_address"]),
        ("wasm", ["Z", "_contract_address", "a", "z"]),
    ]
    response = b64(wasm_pb.MsgExecuteContractResponse(data=b"out").SerializeToString())
    assert result["data"] == response
    assert result["msg_responses"] == [
        {"type_url": "/cosmwasm.wasm.v1.MsgExecuteContractResponse", "value": response}
    ]


def test_the_last_reply_that_sets_data_overrides_the_calls_own(w, probe, callee):
    def replied(number, *then):
        return send(execute(callee, run({"data": "x"})), reply_on="always", id=number, then=then)

    own = {"data": "own"}
    assert w.execute(probe, run(own, replied(1))) == b"own"
    assert w.execute(probe, run(own, replied(1, {"data": "one"}), replied(2))) == b"one"
    assert w.execute(probe, run(own, replied(1, {"data": ""}))) == b""


def test_only_a_contracts_own_words_reach_another_contract(w, probe, callee):
    failing_reply = send(execute(callee, {}), reply_on="always", then=[FAIL])
    garbled = {"wasm": {"execute": {"contract_addr": callee, "msg": b64(b"{"), "funds": []}}}
    for message, expected in [
        (pay(w.bob, untrn(1)), "codespace: sdk, code: 5"),
        (pay("bob", untrn(1)), "codespace: sdk, code: 7"),
        (garbled, "codespace: sdk, code: 17"),
        (execute(w.bob, {}), "codespace: wasm, code: 22"),
        (execute(callee, run({"panic": "secret"})), "codespace: wasm, code: 29"),
        (execute(callee, run(failing_reply)), "codespace: wasm, code: 5"),
    ]:
        assert error_seen(w, probe, message) == expected
    assert len(error_seen(w, probe, execute(callee, run({"fail": ["é", 50_000]})))) < 2_100


def test_a_gas_limit_contains_an_endless_callee_and_is_paid_in_full(w, probe, callee):
    endless = execute(callee, run(write("k", "v"), {"burn": 2**62}))
    assert error_seen(w, probe, endless, gas_limit=200_000) == "codespace: sdk, code: 11"
    assert (replies(w, probe)[0]["gas_used"], stored(w, callee)) == (200_000, None)
    assert error_seen(w, probe, endless, gas_limit=0) == "codespace: sdk, code: 11"
    limited_further_down = execute(callee, run(send(endless, gas_limit=100_000)))
    assert error_seen(w, probe, limited_further_down) == "codespace: sdk, code: 11"


@pytest.mark.parametrize("gas_limit", [None, 400_000, 2**64 - 1])
def test_running_out_of_the_callers_own_gas_cannot_be_caught(w, probe, callee, gas_limit):
    endless = send(execute(callee, run({"burn": 2**62})), reply_on="always", gas_limit=gas_limit)
    with fails(11, "out of gas"):
        w.execute(probe, run(endless), gas=400_000)
    assert w.gas_used == 400_000


def test_bank_sends_merge_coins_and_show_the_contract_no_events(w, probe):
    before = w.balance(w.bob)
    w.fund(probe, 10)
    w.execute(probe, run(send(pay(w.bob, untrn(1), untrn(0), untrn(2)), reply_on="always")))
    assert "transfer" in w.kinds()
    assert "message" not in w.kinds()
    w.execute(probe, run(send(pay(w.bob), reply_on="always")))
    sent, empty = (reply["result"]["ok"] for reply in replies(w, probe))
    assert sent["events"] == []
    assert sent["msg_responses"] == [
        {"type_url": "/cosmos.bank.v1beta1.MsgSendResponse", "value": ""}
    ]
    assert empty == {"events": [], "data": None, "msg_responses": []}
    assert (w.balance(w.bob) - before, w.balance(probe)) == (3, 7)


def test_burning_shrinks_the_supply(w, probe):
    supply = w.supply()
    w.execute(probe, run(send({"bank": {"burn": {"amount": [untrn(4)]}}})), funds=[untrn(10)])
    assert (w.balance(probe), supply - w.supply()) == (6, 4)
    for amount, code in ([], 12), ([untrn(7)], 5):
        with fails(code, ""):
            w.execute(probe, run(send({"bank": {"burn": {"amount": amount}}})))


@pytest.mark.parametrize("variant", ["any", "stargate"])
def test_packed_messages_run_only_as_the_contract(w, probe, variant):
    def transfer(sender):
        message = bank_pb.MsgSend(from_address=sender, to_address=w.bob, amount=[untrn(2)])
        return run(send(packed(message, variant)))

    w.fund(probe, 5)
    w.execute(probe, transfer(probe))
    assert w.balance(probe) == 3
    with fails(4, f"cannot send a message as {w.alice}"):
        w.execute(probe, transfer(w.alice))
    with fails(10, 'no message type "/ibc.Transfer"'):
        w.execute(probe, run(send({variant: {"type_url": "/ibc.Transfer", "value": ""}})))
    cut = {"type_url": "/cosmos.bank.v1beta1.MsgSend", "value": b64(b"\n\x09x")}
    with fails(10, "not a whole"):
        w.execute(probe, run(send({variant: cut})))


def test_a_contract_creates_migrates_and_gives_up_another(w, probe):
    def wasm_message(variant, **fields):
        w.execute(probe, run(send({"wasm": {variant: fields}})))

    new = {"code_id": 1, "msg": b64({}), "label": "child", "admin": probe, "funds": [untrn(1)]}
    w.fund(probe, 2)
    wasm_message("instantiate", **new)
    wasm_message("instantiate2", **new, salt=b64(b"s"))
    first, second = w.ask("ContractsByCreator", creator_address=probe).contract_addresses
    assert (w.balance(first), w.balance(second)) == (1, 1)
    wasm_message("migrate", contract_addr=first, new_code_id=1, msg=b64(run(write("k", "new"))))
    wasm_message("update_admin", contract_addr=first, admin=w.bob)
    wasm_message("clear_admin", contract_addr=second)
    assert stored(w, first) == "new"
    admins = [w.ask("ContractInfo", address=child).contract_info.admin for child in (first, second)]
    assert admins == [w.bob, ""]


def test_the_reply_to_a_contracts_own_migration_goes_to_its_new_code(w, probe):
    w.send(wasm_pb.MsgUpdateAdmin(sender=w.gov, contract=probe, new_admin=probe))
    code_id = w.store("wasmd/keeper/hackatom_42")
    w.execute(probe, run(write("config", '{"verifier":"a","beneficiary":"b","funder":"c"}')))
    move = {"contract_addr": probe, "new_code_id": code_id, "msg": b64({"verifier": w.bob})}
    with fails(29, 'no "reply" entry point'):
        w.execute(probe, run(send({"wasm": {"migrate": move}}, reply_on="success")))


def test_a_contract_adds_a_schedule_whose_run_has_no_transaction_and_gets_replies():
    with Driver(app_state={"cronmod": {"params": {"sub_authorities": [FIRST_CONTRACT]}}}) as w:
        probe = w.instantiate(w.store("probe"))
        script = run(send(pay(w.bob, untrn(1)), reply_on="error"))
        call = {"contract": probe, "msg": json.dumps(script)}
        add = cron_pb.MsgAddSchedule(authority=probe, name="own", period=1, msgs=[call])
        w.execute(probe, run(send(packed(add))))
        w.chain.advance()
        (entry,) = w.smart(probe, {"log": {}})
        assert entry["reply"]["result"] == {"error": "codespace: sdk, code: 5"}
        assert entry["env"]["transaction"] is None
