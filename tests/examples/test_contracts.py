"""Our own contracts, on the VM alone."""

import json
from base64 import b64decode
from importlib.resources import files

import pytest

from cronmod.sdk.errors import OutOfGasError
from cronmod.sdk.gas import GasMeter
from cronmod_node.vm import Vm, VmError
from tests.support.contracts import wasm
from tests.vm.hosts import ENV, Contract, encode

SHIPPED_COUNTER = (files("cronmod_node") / "demo" / "counter.wasm").read_bytes()


def deploy(code, message):
    contract = Contract(Vm(None), code)
    assert "ok" in contract.send("instantiate", message)
    return contract


def answer(contract, query):
    return json.loads(b64decode(contract.query(query)["ok"]))


def run(probe, *steps):
    return probe.send("execute", {"run": steps}, gas=GasMeter(1_000_000))


@pytest.fixture
def probe():
    return deploy(wasm("probe"), {})


@pytest.mark.parametrize("name", ["counter", "counter_v3"])
def test_the_counter_counts_fails_and_spins(name):
    counter = deploy(wasm(name), {})
    assert answer(counter, {"count": {}}) == {"count": 0}
    counter.send("execute", {"increment": {}})
    counter.send("execute", {"increment": {}})
    assert counter.send("execute", {"fail": {}}) == {"error": "the counter was asked to fail"}
    with pytest.raises(OutOfGasError):
        counter.send("execute", {"spin": {}}, gas=GasMeter(100_000))
    assert answer(counter, {"count": {}}) == {"count": 2}


def test_the_shipped_counter_behaves_like_a_build_of_its_source():
    # Bytes are not compared, as Rust builds repeat exactly only on one kind of machine.
    def transcript(code):
        counter = deploy(code, {})
        # The reply to an unknown message lists all those that the contract takes.
        replies = [counter.send("execute", {name: {}}) for name in ("increment", "fail", "unknown")]
        replies += [counter.query({name: {}}) for name in ("count", "unknown")]
        return replies, counter.host.storage

    assert transcript(SHIPPED_COUNTER) == transcript(wasm("counter")), "run `make demo-contract`"


def test_the_price_feed_answers_with_the_latest_price():
    feed = deploy(wasm("price_feed"), {"price": "1.25"})
    assert answer(feed, {"price": {}}) == {"price": "1.25"}
    feed.send("execute", {"set": {"price": "2.5"}})
    assert "error" in feed.send("execute", {"set": {"price": "cheap"}})
    assert answer(feed, {"price": {}}) == {"price": "2.5"}


def test_the_probe_edits_its_storage_and_logs_what_it_sees(probe):
    value = {"list": [1, -2, 2**64 - 1, "é", None, True]}
    run(
        probe,
        {"log": value},
        {"fill": {"prefix": "k", "count": 3, "value": ["ab", 2]}},
        {"write": {"key": "k1", "value": "one"}},
        {"copy": {"from": "k1", "to": "copy"}},
        {"remove": {"key": "k0"}},
        {"scan": {"descending": True}},
        {"query": {"custom": {}}},
    )
    logged, scanned, queried = answer(probe, {"log": {}})
    assert logged == {"value": value, "env": json.loads(ENV), "sender": "alice", "funds": []}
    assert scanned["pairs"] == [["k2", "abab"], ["k1", "one"], ["copy", "one"]]
    assert queried["answer"] == {"error": {"unsupported_request": {"kind": "any"}}}
    assert answer(probe, {"get": {"key": "copy"}}) == "one"
    assert answer(probe, {"run": [{"scan": {"limit": 1}}]})[0]["pairs"] == [["copy", "one"]]


def test_the_probe_takes_the_steps_kept_for_a_reply(probe):
    message = {"any": {"type_url": "/some.Msg", "value": "AQ=="}}
    send = {"msg": message, "reply_on": "always", "id": 7, "then": [{"data": ["a", 3]}]}
    (sent,) = run(probe, {"send": send})["ok"]["messages"]
    assert (sent["id"], sent["msg"], sent["reply_on"]) == (7, message, "always")

    reply = {"id": 7, "payload": "", "gas_used": 5, "result": {"error": "refused"}}
    assert json.loads(probe.call("reply", (ENV, encode(reply))))["ok"]["data"] == "YWFh"
    assert answer(probe, {"log": {}})[0]["reply"] == reply


@pytest.mark.parametrize(
    ("step", "harmless", "error"),
    [("recurse", 100, VmError), ("hog", 1_000_000, VmError), ("burn", 1_000, OutOfGasError)],
)
def test_the_probe_really_uses_up_what_it_is_told_to(probe, step, harmless, error):
    assert "ok" in run(probe, {step: harmless})
    with pytest.raises(error):
        run(probe, {step: 1_000_000_000})
