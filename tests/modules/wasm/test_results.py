"""What the chain does with whatever bytes a contract returns."""

import copy
import json
import random

import pytest

from cronmod_node.client.results import RefusedError
from tests.modules.wasm.driver import fails, spelled
from tests.modules.wasm.scripts import b64, execute, pay, untrn

MALFORMED = "the result of execute is not a well-formed ContractResult: wasmvm error"


@pytest.fixture
def echo(w):
    def returning(result):
        return w.execute(returning.address, spelled(result))

    returning.address = w.deploy_echo()
    return returning


def sending(message, **fields):
    return {"ok": {"messages": [{"id": 0, "msg": message, "reply_on": "never", **fields}]}}


def with_attribute(key, value="v"):
    return {"ok": {"attributes": [{"key": key, "value": value}]}}


@pytest.mark.parametrize(
    "result",
    [
        b"",
        b"\xff\xfe",
        b'{"ok":{}',
        b'{"ok":{}} x',
        b'{"error":"\\ud800"}',
        b'{"error":"\xff"}',
        b"null",
        b"[]",
        {"ok": 1},
        {"error": {"code": 1}},
        {"ok": {"data": "not base64"}},
        {"ok": {"attributes": [None]}},
        {"ok": {"attributes": [{"key": "k"}]}},
        {"ok": {"events": [{"attributes": []}]}},
        with_attribute("k", 1),
        sending(None),
        sending({"bank": {"send": {"to_address": 1}}}),
        sending({}, reply_on="sometimes"),
        sending({}, id=-1),
        sending({}, id=2**64),
        sending({}, id=1.5),
        sending({}, gas_limit=2**64),
        sending({}, payload=b64(bytes(128 * 1024 + 1))),
        sending({"wasm": {"instantiate": {"code_id": 2**64, "msg": ""}}}),
        sending({"wasm": {"migrate": {"contract_addr": "", "new_code_id": 2**70, "msg": ""}}}),
        sending({"gov": {"vote": {"proposal_id": 2**64, "option": "yes"}}}),
    ],
    ids=lambda result: str(result)[:60],
)
def test_a_malformed_result_gets_one_fixed_text(w, echo, result):
    with fails(29, MALFORMED):
        echo(result)


@pytest.mark.parametrize(
    ("result", "code", "words"),
    [
        ({}, 29, 'neither "ok" nor "error"'),
        ({"ok": None}, 29, 'neither "ok" nor "error"'),
        ({"ok": {}, "error": "both"}, 5, "both: execute wasm contract failed"),
        (b'{"ok":{"x":' + b"[" * 10_000 + b"]" * 10_000 + b"}}", 29, "nested more than 128"),
        (b'{"ok":{"x":' + b"9" * 5_000 + b"}}", 29, "more than 100 digits"),
        (with_attribute(" "), 21, "key is empty"),
        (with_attribute(" _contract_address"), 21, "reserved"),
        ({"ok": {"events": [{"type": " ab ", "attributes": []}]}}, 21, "shorter than 3"),
        (sending({}), 20, "no such variant of CosmosMsg"),
        (sending({"bank": {"mint": {}}}), 20, "no such variant of CosmosMsg"),
        (sending({"wasm": {"sudo": {}}}), 20, "no such variant of WasmMsg"),
        (sending({"gov": {"vote": {"proposal_id": 1}}}), 20, "no such variant of GovMsg"),
        *[
            (sending({kind: {"anything": {}}}), 20, f"this chain has no {kind} messages")
            for kind in ("custom", "staking", "distribution", "ibc", "ibc2")
        ],
        (sending(pay("x", untrn("-1"))), 10, "whole number"),
        (sending(pay("x", {"denom": "", "amount": "1"})), 10, "denomination"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_result_that_the_chain_cannot_act_on_names_the_cause(w, echo, result, code, words):
    with fails(code, words):
        echo(result)


def test_null_and_missing_lists_and_unknown_fields_are_accepted(w, echo):
    assert echo({"ok": {"messages": None, "events": None, "new": 1.5, "data": b64(b"d")}}) == b"d"


def test_events_cost_what_wasmd_charges(w, echo):
    def gas_for(response):
        echo(json.dumps({"ok": response}).encode().ljust(1_000))
        return w.gas_used

    base = gas_for({})
    assert gas_for(with_attribute("k", "v" * 99)["ok"]) - base == 10
    assert gas_for(with_attribute("k", "v" * 149)["ok"]) - base == 10 + 50
    event = {"type": "sold", "attributes": [{"key": "k", "value": "v" * 59}] * 2}
    assert gas_for({"events": [event]}) - base == 20 + 4 + 2 * 10 + 20


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_no_altered_result_raises_anything_but_a_chain_error(w, echo, probe):
    new = {"code_id": 2, "msg": b64({}), "label": "x", "admin": w.bob, "funds": [], "salt": "AA=="}
    options = [{"option": "yes", "weight": "1"}]
    messages = [
        pay(w.bob, untrn(1)),
        execute(probe, {}, [untrn(1)]),
        {"bank": {"burn": {"amount": [untrn(1)]}}},
        {"wasm": {"instantiate2": new}},
        {"wasm": {"migrate": {"contract_addr": probe, "new_code_id": 1, "msg": b64({})}}},
        {"wasm": {"update_admin": {"contract_addr": probe, "admin": w.bob}}},
        {"any": {"type_url": "/cosmwasm.wasm.v1.MsgStoreCode", "value": ""}},
        {"gov": {"vote": {"proposal_id": 1, "option": "no"}}},
        {"gov": {"vote_weighted": {"proposal_id": 1, "options": options}}},
    ]
    oddities = [None, True, 0, -1, 2**63, 2**64 - 1, 2**64, 1e400, "", "\0", "é" * 300, "9" * 78]
    oddities += [[], [[]], {}, w.gov, w.bob.upper(), str(2**256 - 1), b64(b"\xff")]
    rng, codes = random.Random(4), set()
    w.fund(echo.address, 1_000)
    for _ in range(600):
        result = copy.deepcopy(sending(rng.choice(messages), gas_limit=500_000, payload=""))
        container, key = rng.choice(list(places(result))[3:])
        container[key] = rng.choice(oddities)
        try:
            echo(result)
            codes.add(0)
        except RefusedError as error:
            codes.add(error.code)
            assert len(str(error)) < 500
    assert codes >= {0, 4, 7, 10, 20, 29}


@pytest.mark.parametrize("result", [b"", {}, {"ok": {}}, {"ok": "not base64"}, {"error": 1}])
def test_a_malformed_query_result_is_an_error(w, echo, result):
    with fails(29, "the result of query"):
        w.smart(echo.address, spelled(result))
