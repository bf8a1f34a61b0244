"""Contracts that never stop fail alike on every node, in bounded time and memory."""

import json
import resource

import pytest

from cronmod_node.client.results import RefusedError
from tests.modules.wasm.driver import Driver, fails, spelled
from tests.modules.wasm.scripts import execute, run, send, write

RUNAWAYS = {
    "endless loop": ({"burn": 2**62}, 11, "out of gas"),
    "recursion": ({"recurse": 2**32 - 1}, 29, "call stack"),
    "memory hog": ({"hog": 2**30}, 29, "wasmvm error"),
    "endless replies": ({"reply_forever": {}}, 30, "max call depth exceeded"),
    "endless messages": ({"execute_forever": {}}, 30, "max call depth exceeded"),
    "endless queries": ({"query_forever": {}}, 5, "codespace: wasm, code: 27"),
    "enormous result": ({"data": ["x", 1 << 19]}, 29, "wasmvm error"),
    "enormous value": (write("big", ["x", 1 << 20]), 29, "wasmvm error"),
}
MAX_GROWTH_KIB = 200 << 10


def outcome(w, contract, script, gas):
    with pytest.raises(RefusedError) as caught:
        w.execute(contract, script, gas=gas)
    return caught.value.code, str(caught.value), w.gas_used


@pytest.fixture(scope="module")
def chains():
    with Driver() as reused, Driver(reuse_instances=False) as fresh:
        yield [(w, w.instantiate(w.store("probe"))) for w in (reused, fresh)]


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_fails_alike_with_reused_and_fresh_instances(chains, name):
    step, code, words = RUNAWAYS[name]
    gas = 500_000 if code == 11 else 10_000_000
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    script = run(write("k", "lost"), step)
    (failure,) = {outcome(w, probe, script, gas) for w, probe in chains for _ in range(2)}
    assert failure[0] == code
    assert words in failure[1]
    assert len(failure[1]) < 3_000
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak < MAX_GROWTH_KIB
    for w, probe in chains:
        assert w.smart(probe, {"get": {"key": "k"}}) is None
    assert len({w.chain.app.database.app_hash for w, _ in chains}) == 1


def test_a_malformed_result_fails_alike_with_reused_and_fresh_instances(chains):
    message = spelled(b'{"ok":{"messages":[{')
    ((code, _, _),) = {outcome(w, w.deploy_echo(), message, 500_000) for w, _ in chains}
    assert code == 29


def test_the_deepest_queries_and_json_fit_under_the_deepest_replies(w, probe):
    def descend(level):
        """The probe looks up a reply's steps by id, so no JSON has to nest this deep."""
        call = send(execute(probe, {}), reply_on="success", id=level)
        return [call, {"copy": {"from": f"steps{level}", "to": f"\0reply/{level}"}}]

    def nested(levels):
        deep_json = {"query": json.loads("[" * 100 + "]" * 100)}
        steps = [descend(level + 1) for level in range(levels - 1)]
        steps.append([deep_json, {"query_forever": {}}])
        plans = [write(f"steps{level}", json.dumps(plan)) for level, plan in enumerate(steps)]
        return run(*plans, *descend(0))

    with fails(5, "codespace: wasm, code: 27"):
        w.execute(probe, nested(99))
    with fails(30, "index: 0: reply: messages and replies are nested 100 deep"):
        w.execute(probe, nested(100))
