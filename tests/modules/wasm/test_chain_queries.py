import hashlib
import json

import pytest

from cronmod.proto import bank_pb
from tests.modules.wasm.driver import Driver, fails
from tests.modules.wasm.scripts import b64, run, smart, unb64, untrn, write
from tests.support.contracts import wasm

BALANCE = "/cosmos.bank.v1beta1.Query/Balance"


@pytest.fixture
def answer(w, probe):
    """The SystemResult, after the contract has parsed it."""
    return lambda request: w.smart(probe, run({"query": request}))[0]["answer"]


@pytest.fixture
def value(answer):
    return lambda request: json.loads(unb64(answer(request)["ok"]["ok"]))


def test_bank_queries(w, probe, value, answer):
    w.fund(probe, 9)
    assert value({"bank": {"balance": {"address": probe, "denom": "untrn"}}}) == {
        "amount": untrn(9)
    }
    assert value({"bank": {"balance": {"address": probe, "denom": "uatom"}}}) == {
        "amount": {"denom": "uatom", "amount": "0"}
    }
    assert value({"bank": {"all_balances": {"address": probe}}}) == {"amount": [untrn(9)]}
    assert value({"bank": {"supply": {"denom": "untrn"}}}) == {"amount": untrn(w.supply())}
    assert answer({"bank": {"all_balances": {"address": "x"}}}) == {
        "ok": {"error": "codespace: sdk, code: 7"}
    }


def test_any_denomination_gets_an_answer_or_an_error(answer, probe):
    for denom in "", "é", "x" * 5_000:
        for query in "supply", "balance", "denom_metadata":
            assert "ok" in answer({"bank": {query: {"address": probe, "denom": denom}}})


def test_a_contract_sees_anothers_storage_and_records(w, probe, value, answer):
    other = w.instantiate(1, run(*[write(key, key * 2) for key in "abc"]), admin=w.bob)
    assert value(smart(other, {"get": {"key": "b"}})) == "bb"
    for key, expected in (b"a", b"aa"), (b"z", b""), (b"", b""):
        found = answer({"wasm": {"raw": {"contract_addr": other, "key": b64(key)}}})
        assert found == {"ok": {"ok": b64(expected)}}
    assert value({"wasm": {"contract_info": {"contract_addr": other}}}) == {
        "code_id": 1,
        "creator": w.alice,
        "pinned": False,
        "admin": w.bob,
        "ibc_port": None,
    }
    assert value({"wasm": {"code_info": {"code_id": 1}}}) == {
        "code_id": 1,
        "creator": w.alice,
        "checksum": hashlib.sha256(wasm("probe")).hexdigest(),
    }


@pytest.mark.parametrize(
    ("span", "keys", "next_key"),
    [
        ({"limit": 2, "order": "ascending"}, b"ab", b"c"),
        ({"limit": 3, "order": "descending"}, b"cba", None),
        ({"limit": 0, "order": "ascending"}, b"", b"a"),
        ({"limit": 9, "order": "ascending", "start": b64(b"b"), "end": b64(b"c")}, b"b", None),
    ],
)
def test_raw_ranges(w, probe, value, span, keys, next_key):
    w.execute(probe, run(*[write(key, "v") for key in "abc"]))
    assert value({"wasm": {"raw_range": {"contract_addr": probe, **span}}}) == {
        "data": [[b64(bytes([key])), b64(b"v")] for key in keys],
        "next_key": next_key and b64(next_key),
    }


def test_a_query_sees_what_the_running_call_has_written(w, probe):
    w.execute(probe, run(write("k", "now"), {"query": smart(probe, {"get": {"key": "k"}})}))
    assert w.smart(probe, {"log": {}})[0]["answer"] == {"ok": {"ok": b64("now")}}


def test_failures_come_back_as_wasmd_gives_them(w, probe, answer):
    assert answer(smart(w.bob, {})) == {"error": {"no_such_contract": {"addr": w.bob}}}
    assert answer({"wasm": {"code_info": {"code_id": 7}}}) == {
        "error": {"no_such_code": {"code_id": 7}}
    }
    for message, expected in [
        (run({"fail": "no"}), "Generic error: no: query wasm contract failed"),
        (run({"panic": "secret"}), "codespace: wasm, code: 29"),
        (b"{", "codespace: sdk, code: 17"),
    ]:
        assert answer(smart(probe, message)) == {"ok": {"error": expected}}
    with fails(11, "out of gas"):
        w.execute(probe, run({"query": smart(probe, run({"burn": 2**62}))}), gas=300_000)


def test_allowed_paths_answer_in_protobuf_or_json_and_others_are_refused(w, probe, answer, value):
    w.fund(probe, 4)
    request = b64(bank_pb.QueryBalanceRequest(address=probe, denom="untrn").SerializeToString())
    raw = unb64(answer({"grpc": {"path": BALANCE, "data": request}})["ok"]["ok"])
    assert bank_pb.QueryBalanceResponse.FromString(raw).balance.amount == "4"
    assert value({"stargate": {"path": BALANCE, "data": request}}) == {"balance": untrn(4)}
    assert answer({"grpc": {"path": BALANCE, "data": b64(b"\xff")}}) == {
        "ok": {"error": "codespace: sdk, code: 18"}
    }
    for variant in "grpc", "stargate":
        refused = answer({variant: {"path": "/cosmos.tx.v1beta1.Service/Simulate", "data": ""}})
        assert "not open to contracts" in refused["error"]["unsupported_request"]["kind"]


@pytest.mark.parametrize("kind", ["custom", "staking", "distribution", "ibc"])
def test_queries_of_missing_modules_say_so(answer, kind):
    assert answer({kind: {"anything": {}}}) == {
        "error": {"unsupported_request": {"kind": f"this chain has no {kind} queries"}}
    }


@pytest.mark.parametrize(
    "request_json",
    [
        7,
        None,
        {"wasm": []},
        {"wasm": {"smart": {"contract_addr": "x", "msg": "not base64"}}},
        {"wasm": {"code_info": {"code_id": -1}}},
        {"wasm": {"raw_range": {"contract_addr": "x", "limit": 65_536, "order": "ascending"}}},
    ],
)
def test_a_malformed_request_gets_one_fixed_text(answer, request_json):
    problem = answer(request_json)["error"]["invalid_request"]
    assert problem["error"] == "not a well-formed QueryRequest"
    assert json.loads(unb64(problem["request"])) == request_json


def test_denomination_metadata_parses_as_the_contracts_library_expects():
    units = [{"denom": "untrn", "exponent": 0, "aliases": []}]
    metadata = {"denom_units": units, "base": "untrn", "display": "untrn", "symbol": "NTRN"}
    listed = [metadata, {"base": "uatom"}]
    with Driver(app_state={"bank": {"denom_metadata": listed}}) as w:
        cyberpunk = w.instantiate(w.store("cosmwasm-vm/cyberpunk"))
        assert w.smart(cyberpunk, {"denom": {"denom": "untrn"}}).items() >= metadata.items()
        assert [found["base"] for found in w.smart(cyberpunk, {"denoms": {}})] == ["uatom", "untrn"]
