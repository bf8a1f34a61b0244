import random
import struct

import pytest

from cronmod.sdk.errors import ChainError
from cronmod.sdk.gas import GasMeter
from cronmod_node.vm import InvalidCodeError, Vm, VmFaultError, compile_sdk_gas, engine, programs
from cronmod_node.vm.engine import assemble
from cronmod_node.vm.instrument import instrument
from tests.support.contracts import wasm
from tests.vm.hosts import Contract, DictHost
from tests.vm.wat import contract, region, returning

MARKER = '(func (export "interface_version_8"))'
ALLOCATOR = """(func (export "allocate") (param i32) (result i32) (i32.const 0))
  (func (export "deallocate") (param i32))"""


def module(*fields):
    return assemble(f"(module {' '.join(fields)})")


def bare(*fields):
    return module(*fields, MARKER, ALLOCATOR)


REFUSED = [
    ("lacks the wasm header", b""),
    ("lacks the wasm header", b"\x1f\x8b\x08 still zipped"),
    ("truncated or malformed", contract()[:-3]),
    ("bytes; the limit is 3145728", contract() + bytes(3 << 20)),
    ("must export interface_version_8", module()),
    ('but has "interface_version_7"', module('(func (export "interface_version_7"))')),
    ("does not export allocate", module(MARKER)),
    ("allocate has the wrong signature", module(MARKER, '(func (export "allocate"))')),
    ("sudo has the wrong signature", contract(extra='(func (export "sudo"))')),
    ("has no memory", bare()),
    ("2 memories", bare("(memory 1) (memory 1)")),
    ("declare no maximum", bare("(memory 1 2)")),
    ("513 initial memory pages", bare("(memory 513)")),
    ('"wasi.exit" is not part of CosmWasm', bare('(import "wasi" "exit" (func))')),
    ('"env.db_read" has the wrong signature', bare('(import "env" "db_read" (func))')),
    ('"env.memory" is not a function', bare('(import "env" "memory" (memory 1))')),
    ('lacks: "osmosis"', contract(extra='(func (export "requires_osmosis"))')),
    ("declare a maximum size", contract(extra="(table 1 funcref)")),
    ("10001 table entries", contract(extra="(table 1 10001 funcref)")),
    ("outside the table", contract(extra="(table 1 1 funcref) (elem (i32.const 1) $body)")),
    ("outside the initial memory", contract(extra='(data (i32.const 0x110000) "x")')),
    ("negative", contract(extra='(data (i32.const -1) "x")')),
    ("passive data", contract(extra='(data "x")')),
    ("start function", contract(extra="(func $start) (start $start)")),
    ("SIMD", contract("(drop (v128.const i64x2 0 0))")),
    ("threads", contract("(atomic.fence)")),
    ("tail calls", contract("(return_call $body (i32.const 0))")),
    ("reference instructions", contract("(drop (ref.null func))")),
    ("table, segment", contract("(drop (table.size 0))", extra="(table 1 1 funcref)")),
    ("vector or reference values", contract(extra="(func (local externref))")),
    ("block with parameters", contract("(i32.const 0) (block (param i32) (drop))")),
    ("2 results", contract(extra="(func (result i32 i32) (unreachable))")),
    ("2049 locals", contract(extra=f"(func (local {'i32 ' * 2049}))")),
    ("513 operands", contract(extra=f"(func {'(i32.const 0)' * 513} (unreachable))")),
    ("20001 functions", bare("(memory 1)", "(func)" * 19_998)),
    ("cw_migrate_version", contract(extra='(@custom "cw_migrate_version" "one")')),
    ("does not pass WebAssembly validation", contract("(drop (i32.eqz (i64.const 0)))")),
    # These indices are the gas counter and a helper, once the module is instrumented.
    ("does not pass WebAssembly validation", contract("(global.set 0 (i64.const 1))")),
    ("malformed", contract("(call 11)")),
]


@pytest.mark.parametrize(("cause", "code"), REFUSED, ids=[cause for cause, _ in REFUSED])
def test_a_refusal_names_its_cause(cause, code):
    with pytest.raises(InvalidCodeError, match=cause):
        Vm().load(code)


def test_functions_types_and_segments_add_to_the_price_of_an_upload():
    more = '(func) (func) (type (func (param f32))) (data (i32.const 9) "x")'
    assert compile_sdk_gas(contract(extra=more)) - compile_sdk_gas(contract()) == 160 + 800 + 130


def test_loading_reports_what_a_contract_offers_and_needs():
    info = Vm().load(wasm("wasmd/keeper/hackatom_42"))
    assert info.entry_points == {"instantiate", "execute", "query", "migrate", "sudo"}
    assert "cosmwasm_2_2" in info.capabilities
    assert info.migrate_version == 42


def test_a_production_contract_fits_the_limits():
    code = wasm("cw721_base")
    assert len(code) > 800_000
    assert "execute" in Vm().load(code).entry_points


def test_what_current_rust_emits_runs():
    body = """(memory.fill (i32.const 100) (i32.const 0xAB) (i32.const 4))
      (memory.copy (i32.const 104) (i32.const 102) (i32.const 4))"""
    code = contract(
        body
        + returning(
            "(i64.load (i32.const 100))",
            "(i64.trunc_sat_f64_s (f64.const 1e300))",
            "(i64.extend8_s (i64.const 0x80))",
            "(call_indirect (result i64) (i32.const 0))",
        ),
        extra="(table 1 1 funcref) (elem (i32.const 0) $7) (func $7 (result i64) (i64.const 7))",
    )
    result = struct.unpack("<4q", Contract(Vm(), code).call())
    assert result == (0xABAB_ABABABAB, 2**63 - 1, -128, 7)


MUTATION_SUBJECT = contract(
    f"""(block $out (loop $again
      (global.set $total (i64.add (global.get $total) (i64.load (local.get $i))))
      (if (i32.and (local.get $i) (i32.const 1))
        (then (call $db_write {region(0)} (local.get $message)))
        (else (drop (call_indirect (param i32) (result f64) (local.get $i) (i32.const 0)))))
      (memory.copy (i32.const 64) (local.get $i) (i32.const 8))
      (drop (block (result i32) (br_if 0 (memory.grow (i32.const 1)) (local.get $j))))
      (br_table $again $again $again $out (local.tee $i (i32.add (local.get $i) (i32.const 1))))))
    """,
    extra="""(global $total (mut i64) (i64.const 3)) (table 1 1 funcref) (elem (i32.const 0) $half)
      (func $half (param i32) (result f64)
        (f64.div (f64.convert_i32_u (local.get 0)) (f64.const 2)))
    """,
)


def test_a_damaged_module_is_refused_or_runs_alike_on_every_instance():
    rng, accepted = random.Random(1), 0
    for _ in range(3000):
        code = bytearray(MUTATION_SUBJECT)
        for _ in range(rng.choice((1, 1, 2))):
            code[rng.randrange(8, len(code))] = rng.randrange(rng.choice((0x12, 0x100)))
        try:
            instrumented, _ = instrument(bytes(code))
        except InvalidCodeError:
            continue
        engine.validate(instrumented)
        accepted += 1
        subject = Contract(Vm(), bytes(code))
        assert outcome(subject) == outcome(subject)
    assert accepted > 150


def outcome(subject):
    try:
        result = subject.call(gas=GasMeter(50_000))
    except ChainError as error:
        result = str(error)
    return result, subject.gas.used


def call_after_restart(directory, checksum, code, **options):
    host, gas = DictHost(code), GasMeter()
    result = Vm(directory, **options).call(checksum, "query", (b"", b""), host, gas)
    return result, gas.used, host.code_requests


DAMAGE = {
    "emptied": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "one bit flipped": lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
    "manifest edited": lambda data: data.replace(b", 17, ", b", 18, ", 1),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_file_is_rebuilt_and_changes_nothing(tmp_path, damage):
    code = contract()
    checksum = Vm(tmp_path).load(code).checksum
    result, gas, code_requests = call_after_restart(tmp_path, checksum, code)
    assert (result, code_requests) == (b"ok", 0)

    (file,) = tmp_path.iterdir()
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert call_after_restart(tmp_path, checksum, code) == (result, gas, 1)
    assert call_after_restart(tmp_path, checksum, code) == (result, gas, 0)


def test_the_file_of_another_contract_or_release_is_not_used(tmp_path, monkeypatch):
    code, other = contract(), contract(regions=[b"other"])
    checksum, other_checksum = (Vm(tmp_path).load(each).checksum for each in (code, other))
    file, other_file = (next(tmp_path.glob(f"{c.hex()}.*")) for c in (checksum, other_checksum))
    other_file.replace(file)
    assert call_after_restart(tmp_path, checksum, code)[::2] == (b"ok", 1)
    monkeypatch.setattr(programs, "_fingerprint", lambda: b"the next release")
    assert call_after_restart(tmp_path, checksum, code)[::2] == (b"ok", 1)


def test_an_image_that_wasmtime_refuses_is_rebuilt(tmp_path, monkeypatch):
    code = contract()
    with monkeypatch.context() as patch:
        patch.setattr(engine.NativeModule, "serialize", lambda self: b"for another processor")
        checksum = Vm(tmp_path).load(code).checksum
    assert call_after_restart(tmp_path, checksum, code)[::2] == (b"ok", 1)


def test_a_directory_that_cannot_be_written_only_slows_things(tmp_path):
    (tmp_path / "file").touch()
    assert Contract(Vm(tmp_path / "file" / "cache"), contract()).call() == b"ok"


def test_the_disk_cache_is_bounded_but_never_drops_stored_code(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "MAX_UNKEPT_BYTES", 100_000)
    vm, stored = Vm(tmp_path), contract()
    checksum = vm.load(stored).checksum
    vm.keep([checksum], pytest.fail)
    kept_bytes = next(tmp_path.iterdir()).stat().st_size
    for number in range(20):
        vm.load(contract(regions=[b"%d" % number]))
    assert 0 < sum(file.stat().st_size for file in tmp_path.iterdir()) - kept_bytes <= 101_000
    assert call_after_restart(tmp_path, checksum, stored)[::2] == (b"ok", 0)


def test_keeping_compiles_what_is_missing_or_from_another_release(tmp_path, monkeypatch):
    code = contract()
    checksum = Vm().load(code).checksum
    for release in (b"one", b"two"):
        monkeypatch.setattr(programs, "_fingerprint", release.upper)
        Vm(tmp_path).keep([checksum], lambda _: code)
        assert call_after_restart(tmp_path, checksum, code)[::2] == (b"ok", 0)


@pytest.mark.parametrize("limit", [0, 2_999, 3_000, 3_010, 100_000])
def test_gas_and_errors_are_the_same_whatever_is_cached(limit):
    def attempt(vm):
        gas = GasMeter(limit)
        try:
            return vm.call(checksum, "query", (b"", b""), DictHost(code), gas), gas.used
        except ChainError as error:
            return str(error), gas.used

    code, cached, evicted = contract(), Vm(), Vm(cache_size=1)
    checksum = cached.load(code).checksum
    evicted.load(code)
    evicted.load(contract(regions=[b"other"]))
    assert attempt(cached) == attempt(evicted) == attempt(Vm())


def test_stored_code_that_does_not_match_its_checksum_is_a_local_fault():
    with pytest.raises(VmFaultError):
        Vm().call(bytes(32), "query", (b"", b""), DictHost(contract()), GasMeter())
