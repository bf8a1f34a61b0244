"""A reused instance must be indistinguishable from a fresh one."""

import random
from collections import Counter

import pytest

from cronmod.sdk.errors import ChainError
from cronmod.sdk.gas import GasMeter
from cronmod_node.vm import Vm
from tests.support.contracts import wasm
from tests.vm.hosts import Contract
from tests.vm.wat import contract, returning

PEOPLE = ["alice", "bob", "carol", "NOT AN ADDRESS"]
TOKEN = {
    "name": "Token",
    "symbol": "TOK",
    "decimals": 6,
    "initial_balances": [{"address": "alice", "amount": "100000"}],
}
CONTRACTS = {"wasmd/benchmarks/cw20_base": TOKEN, "wasmvm/queue": {}, "probe": {}}


def random_call(rng):
    person, size = rng.choice(PEOPLE), 2 ** rng.randrange(21)
    steps = [
        {"write": {"key": person, "value": ["v", size % 5000]}},
        {"remove": {"key": person}},
        {"hog": size},
        {"recurse": size % 3000},
        {"burn": size % 10_000},
        {"panic": person},
        {"fail": person},
    ]
    return rng.choice(
        [
            (0, "execute", {"transfer": {"recipient": person, "amount": str(size % 999)}}),
            (0, "query", {"balance": {"address": person}}),
            (0, "query", {"all_accounts": {}}),
            (1, "execute", rng.choice([{"enqueue": {"value": size}}, {"dequeue": {}}])),
            (1, "query", {"sum": {}}),
            *[(2, "execute", {"run": rng.choices(steps, k=2)})] * 3,
        ]
    )


def history(vm):
    rng = random.Random(0)
    subjects = [Contract(vm, wasm(name)) for name in CONTRACTS]
    for subject, message in zip(subjects, CONTRACTS.values(), strict=True):
        assert "ok" in subject.send("instantiate", message)
    for _ in range(3000):
        which, entry, message = random_call(rng)
        subject = subjects[which]
        gas = GasMeter(subject.info.call_gas + rng.choice((rng.randrange(400), 10**6, 10**6)))
        try:
            if entry == "query":
                result = subject.query(message, gas=gas)
            else:
                result = subject.send(entry, message, sender=rng.choice(PEOPLE), gas=gas)
        except ChainError as error:
            result = {type(error).__name__: str(error)}
        yield result, gas.used, vm.last_call_gas, dict(subject.host.storage)


def test_thousands_of_mixed_calls_give_the_same_results_gas_and_state():
    kinds = Counter()
    for reused, fresh in zip(history(Vm()), history(Vm(reuse_instances=False)), strict=True):
        assert reused == fresh
        result, _, vm_gas, _ = reused
        kinds.update([*result, "grew" if vm_gas.surcharge > 1500 * 140_000 else "did not grow"])
    assert min(kinds[kind] for kind in ("ok", "error", "VmError", "OutOfGasError", "grew")) > 20


@pytest.mark.parametrize("ending", ["", "(unreachable)", "(loop (br 0))"])
@pytest.mark.parametrize("data_at", [0, 0x4_0001, 0x10_0000])
@pytest.mark.parametrize("growth", [0, 4, 5])
def test_no_byte_or_global_survives_a_call(ending, data_at, growth):
    every_word = """(local.set $i (i32.const 0)) (loop {}
      (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 8))) (i32.const {}))))"""
    real_bytes = 21 * 2**16
    mix = """(global.set $sum
      (i64.add (i64.mul (global.get $sum) (i64.const 31)) (i64.load (local.get $i))))"""
    body = f"""(if (i32.load offset=8 (local.get $message)) (then
        (drop (memory.grow (i32.const {growth})))
        (memory.fill (i32.const 0) (i32.const 1) (i32.const {real_bytes}))
        (global.set $sum (i64.const 5)) (global.set $float (f64.const 5)) {ending}))
      {every_word.format(mix, real_bytes)}
      {returning("(global.get $sum)", "(i64.reinterpret_f64 (global.get $float))")}"""
    extra = f"""(global $sum (mut i64) (i64.const -3))
      (global $float (mut f64) (f64.const -nan:0x1))
      (data (i32.const {data_at}) "some data")"""
    code = contract(body, regions=(), extra=extra)
    clean = Contract(Vm(reuse_instances=False), code).call("query", (b"", b""))
    subject = Contract(Vm(), code)
    try:
        subject.call("query", (b"", b"scribble"), gas=GasMeter(50_000))
    except ChainError:
        assert ending
    assert subject.call("query", (b"", b"")) == clean
