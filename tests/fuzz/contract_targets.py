"""Uploads, and what contracts send the chain."""

from random import Random

from cronmod.proto import bank_pb, wasm_pb
from cronmod.sdk.errors import ChainError
from cronmod.sdk.gas import GasMeter
from cronmod_node.machine import CONTRACT_QUERIES
from cronmod_node.modules.wasm.chain_queries import ChainQueries
from cronmod_node.vm import Vm, compile_sdk_gas, engine
from cronmod_node.vm.binary import HEADER, Reader, Section, sized, vector
from cronmod_node.vm.instrument import instrument
from cronmod_node.vm.module import split_sections
from tests.fuzz.target import Target, scratch
from tests.modules.wasm import scripts
from tests.modules.wasm.driver import Driver, encoded, spelled
from tests.modules.wasm.scripts import b64, untrn
from tests.vm.hosts import Contract, DictHost
from tests.vm.random_program import random_program
from tests.vm.wat import contract, region

JSON_WORDS = (
    *(b"null", b"true", b"{}", b"[]", b'""', b"-1", b"1e9999", b"0.5", b"18446744073709551616"),
    *(b"\\ud800", b"\\u0000", b"\xc3\xa9", b"[" * 130, b"9" * 101),
)
_SURROUNDINGS = """(type $half (func (param i32) (result f64)))
  (global $total (mut i64) (i64.const 3)) (global f32 (f32.const 1))
  (table 2 2 funcref) (elem (i32.const 0) $half $body) (@custom "cw_migrate_version" "7")
  (func $half (param i32) (result f64) (f64.div (f64.convert_i32_u (local.get 0)) (f64.const 2)))
  (func (call $db_write (i32.const 0) (call $db_read (i32.const 0))))"""
_BODIES = (
    f"(call $db_write {region(0)} (local.get $message))",
    "(call_indirect (type $half) (i32.const 9) (i32.const 0)) i64.trunc_sat_f64_s drop",
    "(memory.copy (i32.const 64) (local.get $i) (i32.const 8)) (drop (memory.size))",
    "(memory.fill (i32.const 64) (i32.const 1) (i32.const 8)) (drop (f32.const 1))",
    "(drop (block (result i32) (br_if 0 (memory.grow (i32.const 16)) (local.get $j))))",
    "(if (local.get $i) (then (return (i32.const 0))) (else (drop (i32.load (i32.const 8)))))",
    """(block $out (loop $again
      (global.set $total (i64.add (global.get $total) (i64.load (local.get $i))))
      (br_table $again $again $out (local.tee $i (i32.add (local.get $i) (i32.const 1))))))""",
)


class _Host(DictHost):
    def human_address(self, raw):
        return raw.hex()


def _load_and_call(code):
    """What is accepted must be valid once metered, and run alike on a new and a used instance."""
    compile_sdk_gas(code)
    engine.validate(instrument(code)[0])
    subject, outcomes = Contract(Vm(), code), []
    for _ in range(2):
        subject.host = _Host(code)
        try:
            result = subject.call(gas=GasMeter(subject.info.call_gas + 15_000))
        except ChainError as error:
            result = str(error)
        outcomes.append((result, subject.gas.used, subject.host.storage))
    assert outcomes[0] == outcomes[1]


def wasm():
    seeds = [contract(body, extra=_SURROUNDINGS) for body in _BODIES]
    yield Target(_load_and_call, [*seeds, *(random_program(Random(seed)) for seed in range(4))])


def instructions():
    """One function's body. In a whole module, a change of length would end at the first check."""

    def bodies(code):
        reader = Reader(split_sections(code)[0][Section.CODE])
        return [reader.sized() for _ in range(reader.number())]

    def run(data):
        section = vector(map(sized, [*others[:at], data, *others[at + 1 :]]))
        parts = (sections | {Section.CODE: section}).items()
        _load_and_call(HEADER + b"".join(bytes([kind]) + sized(part) for kind, part in parts))

    code, at = contract(extra=_SURROUNDINGS), 3
    sections, others = split_sections(code)[0], bodies(code)
    seeds = [bodies(contract(body, extra=_SURROUNDINGS))[at] for body in _BODIES]
    words = (b"\x02\x40\x0b", b"\x03\x40\x0b", b"\x41\x01\x0d\0", b"\x0c\0", b"\x20\0\x04\x40\x0b")
    yield Target(run, seeds, words)


def results():
    """A contract returns the input, and the chain acts on it."""
    with Driver() as w:
        w.deploy_echo()
        echo = w.instantiate(1, admin=w.alice)
        w.send(wasm_pb.MsgUpdateAdmin(sender=w.alice, contract=echo, new_admin=echo))
        w.fund(echo, 1000)
        nested = spelled({"ok": {"data": b64(b"inner")}})
        birth = {"code_id": 1, "msg": b64({}), "label": "x", "admin": echo, "funds": [untrn(1)]}
        options = [{"option": "yes", "weight": "1.0"}]
        messages = [
            scripts.pay(w.bob, untrn(1)),
            {"bank": {"burn": {"amount": [untrn(1)]}}},
            scripts.execute(echo, nested, [untrn(1)]),
            {"wasm": {"instantiate": birth}},
            {"wasm": {"instantiate2": birth | {"salt": b64(b"salt")}}},
            {"wasm": {"migrate": {"contract_addr": echo, "new_code_id": 1, "msg": b64({})}}},
            {"wasm": {"update_admin": {"contract_addr": echo, "admin": w.bob}}},
            {"wasm": {"clear_admin": {"contract_addr": echo}}},
            scripts.packed(bank_pb.MsgSend(from_address=echo, to_address=w.bob, amount=[untrn(1)])),
            {"gov": {"vote": {"proposal_id": 1, "option": "yes"}}},
            {"gov": {"vote_weighted": {"proposal_id": 1, "options": options}}},
            {"custom": {}},
        ]
        attributes = [{"key": "action", "value": "fuzz"}]
        events = [{"type": "custom", "attributes": attributes}]
        extras = {"reply_on": "never", "id": 1, "gas_limit": 500_000, "payload": ""}
        seeds = [
            {"error": "no"},
            {"ok": {"attributes": attributes, "events": events, "data": b64(b"data")}},
            *({"ok": {"messages": [{"msg": message, **extras}]}} for message in messages),
        ]

        def run(data):
            with scratch(w.chain) as ctx:
                address, message = ctx.chain.addresses.raw[echo], encoded(spelled(data))
                w.chain.app.machine.wasm.contracts.execute(ctx, address, address, message, ())

        words = (*JSON_WORDS, b"always", b"success", b"error", b"stargate")
        yield Target(run, list(map(encoded, seeds)), words)


def queries():
    """What a contract passes to `query_chain`."""
    with Driver() as w:
        counter, machine = w.instantiate(w.store("counter")), w.chain.app.machine
        chain = ChainQueries(machine.wasm.contracts, machine.bank, machine.router, CONTRACT_QUERIES)
        of_counter, key = {"contract_addr": counter}, b64(b"count")
        balance = bank_pb.QueryBalanceRequest(address=w.bob, denom="untrn").SerializeToString()
        span = {"limit": 3, "order": "descending", "start": b64(b"a"), "end": b64(b"z")}
        seeds = [
            {"bank": {"balance": {"address": w.bob, "denom": "untrn"}}},
            {"bank": {"all_balances": {"address": w.bob}}},
            {"bank": {"supply": {"denom": "untrn"}}},
            {"bank": {"denom_metadata": {"denom": "untrn"}}},
            {"bank": {"all_denom_metadata": {"pagination": {"limit": 2, "key": key}}}},
            scripts.smart(counter, {"count": {}}),
            {"wasm": {"raw": of_counter | {"key": key}}},
            {"wasm": {"raw_range": of_counter | span}},
            {"wasm": {"contract_info": of_counter}},
            {"wasm": {"code_info": {"code_id": 1}}},
            *(
                {kind: {"path": path, "data": b64(balance if "Balance" in path else b"")}}
                for path in sorted(CONTRACT_QUERIES)
                for kind in ("grpc", "stargate")
            ),
        ]

        def run(data):
            with scratch(w.chain) as ctx:
                chain.answer(ctx, data)

        yield Target(run, list(map(encoded, seeds)), JSON_WORDS)
