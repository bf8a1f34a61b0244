import struct
import threading

import pytest

from cronmod.sdk.errors import NotFoundError, OutOfGasError
from cronmod.sdk.gas import GasMeter
from cronmod_node.vm import Vm, VmError, limits
from tests.vm.hosts import Contract, DictHost
from tests.vm.wat import HEAP, contract, region, returning

A, B, C = region(0), region(1), region(2)
SCAN_ALL = "(call $db_scan (i32.const 0) (i32.const 0) (i32.const 1))"


def run(body, *regions, host=None, **options):
    return Contract(Vm(), contract(body, regions=regions or [b"ok"]), host).call(**options)


def made_up_region(offset, capacity, length):
    return contract(
        "(return (i32.const 4096))", regions=[struct.pack("<3I", offset, capacity, length)]
    )


def recursion(*, parameters=0, local_count=0, operands=0, kind="i64"):
    """Values that stay live across the call must be kept in the frame."""
    value = f"({kind}.load (i32.const 0))"
    call = f"(call $deeper {value * parameters})"
    declared = f"(param {f'{kind} ' * parameters}) (local {f'{kind} ' * local_count})"
    use = f"{kind}.add " * operands + f"{kind}.store"
    return call, f"(func $deeper {declared} (i32.const 0) {value * (operands + 1)} {call} {use})"


def recursive(**shape):
    call, function = recursion(**shape)
    return contract(call, extra=function)


FAILURES = [
    ("unreachable instruction", contract("(unreachable)")),
    ("out of bounds", contract("(drop (i32.load (i32.const 0x2000000)))")),
    ("out of bounds", contract("(memory.fill (i32.const 0) (i32.const 0) (i32.const -1))")),
    ("out of bounds", contract("(memory.copy (i32.const -9) (i32.const 0) (i32.const 9))")),
    ("divided by zero", contract("(drop (i32.div_u (i32.const 1) (local.get $i)))")),
    ("overflowed", contract("(drop (i32.trunc_f32_s (f32.const nan)))")),
    ("overflowed", contract("(drop (i32.div_s (i32.const 0x80000000) (i32.const -1)))")),
    *(
        ("invalid indirect call", contract(f"(call_indirect (i32.const {at}))", extra=table))
        for table in ["(table 2 2 funcref) (elem (i32.const 0) $body)"]
        for at in (0, 1, 2)
    ),
    ("exhausted its call stack", recursive()),
    ("exhausted its call stack", recursive(local_count=2048)),
    ("exhausted its call stack", recursive(parameters=100, kind="f32")),
    ("exhausted its call stack", recursive(operands=500, kind="f64")),
    ("exhausted its call stack", recursive(parameters=100, local_count=2048, operands=400)),
    (r"aborted: no\\x0aluck", contract(f"(call $abort {A})", regions=[b"no\nluck"])),
    (r"aborted: x{1021}\.\.\.:", contract(f"(call $abort {A})", regions=[b"x" * 9000])),
    ("returned 262145 bytes; the limit is 262144", contract(regions=[2**18 + 1])),
    ("invalid memory region", contract("(return (i32.const -4))")),
    ("invalid memory region", made_up_region(0, 1, 1)),
    ("invalid memory region", made_up_region(8, 1, 2)),
    ("invalid memory region", made_up_region(8, 2**32 - 8, 1)),
    ("invalid memory region", made_up_region(17 * 2**16 - 1, 2, 2)),
    ("null pointer", contract(allocate="(return (i32.const 0))")),
    ("too small", contract(allocate="(local.set $size (i32.const 1))")),
    ("import from allocate", contract(allocate=f"(drop (call $db_read {A}))")),
    ("aborted: ok", contract(allocate=f"(call $abort {A})")),
    ("65537 bytes .* limit is 65536", contract(f"(call $db_remove {A})", regions=[65537])),
    ("limit is 131072", contract(f"(call $db_write {A} {B})", regions=[1, 131073])),
    ("iteration order 3", contract(f"(drop (call $db_scan {A} {A} (i32.const 3)))")),
    ("iterator 4294967295", contract("(drop (call $db_next (i32.const -1)))")),
    ("more than 32768 iterators", contract(f"(loop (drop {SCAN_ALL}) (br 0))")),
]


@pytest.mark.parametrize(("cause", "code"), FAILURES, ids=[cause for cause, _ in FAILURES])
def test_a_failure_names_its_cause_costs_gas_and_repeats_exactly(cause, code):
    outcomes = set()
    for vm in (Vm(reuse_instances=False), Vm(), Vm()):
        subject = Contract(vm, code)
        with pytest.raises(VmError, match=cause) as failure:
            subject.call()
        outcomes.add((str(failure.value), subject.gas.used))
        assert subject.gas.used > subject.info.call_gas
    assert len(outcomes) == 1


CALL_TREE = "".join(f"(func $f{n} (call $f{n + 1}) (call $f{n + 1}))" for n in range(60))


@pytest.mark.parametrize(
    "code",
    [
        contract("(loop (br 0))"),
        contract("(loop (br_table 0 0 (local.get $i)))"),
        contract(allocate="(loop (br 0))"),
        contract("(call $f0)", extra=CALL_TREE + "(func $f60)"),
        contract("(loop (drop (memory.grow (i32.const 1))) (br 0))"),
        contract("(loop (memory.fill (i32.const 0) (i32.const 0) (i32.const 0x100000)) (br 0))"),
    ],
    ids=["loop", "jump table", "allocate", "call tree", "memory hog", "fill"],
)
def test_endless_work_stops_when_the_gas_does(code):
    subject = Contract(Vm(), code)
    with pytest.raises(OutOfGasError):
        subject.call(gas=GasMeter(200_000))
    assert subject.gas.used == 200_000


def test_memory_grows_to_32_mib_and_no_further():
    def grow(pages):
        return f"(i64.extend_i32_s (memory.grow (i32.const {pages})))"

    size = "(i64.extend_i32_u (memory.size))"
    body = returning(size, grow(1), size, grow(-1), grow(495), grow(494), grow(1), size)
    assert struct.unpack("<8q", run(body)) == (17, 17, 18, -1, -1, 18, -1, 512)


def test_nans_have_one_bit_pattern():
    zero = "(f64.load (i32.const 0))"
    body = returning(f"(i64.reinterpret_f64 (f64.div {zero} {zero}))")
    assert run(body) == struct.pack("<Q", 0x7FF8 << 48)


def test_storage_tells_absent_from_empty():
    host = DictHost()
    run(f"(call $db_write {A} {B}) (call $db_write {C} {A})", b"key", b"", b"other", host=host)
    assert host.storage == {b"key": b"", b"other": b"key"}
    read = returning(*(f"(i64.extend_i32_u (call $db_read {key}))" for key in (A, B)))
    result = run(f"(call $db_remove {B}) {read}", b"key", b"other", host=host)
    assert struct.unpack("<2q", result) == (HEAP, 0)


@pytest.mark.parametrize("write", [f"(call $db_write {A} {A})", f"(call $db_remove {A})"])
def test_a_query_cannot_write(write):
    with pytest.raises(VmError, match="write to storage in a query"):
        run(write, read_only=True)


@pytest.mark.parametrize(
    ("step", "bounds", "order", "expected"),
    [
        ("db_next", "(i32.const 0) (i32.const 0)", 1, b"a\0\0\0\1one\0\0\0\3"),
        ("db_next", f"{A} {A}", 1, bytes(8)),
        ("db_next_key", f"{A} (i32.const 0)", 1, b"b"),
        ("db_next_key", f"(i32.const 0) {A}", 2, b"a"),
        ("db_next_value", "(i32.const 0) (i32.const 0)", 2, b"two"),
    ],
)
def test_iterators(step, bounds, order, expected):
    host = DictHost()
    host.storage = {b"a": b"one", b"b": b"two"}
    scan = f"(call $db_scan {bounds} (i32.const {order}))"
    assert run(f"(drop {SCAN_ALL}) (return (call ${step} {scan}))", b"b", host=host) == expected


@pytest.mark.parametrize(
    ("call", "text", "expected"),
    [
        (f"$addr_validate {B}", b"alice", bytes(9)),
        (f"$addr_validate {B}", b"Alice", b"not lower case: invalid address"),
        (f"$addr_validate {B}", b"", b"Input is empty"),
        (f"$addr_canonicalize {B} {A}", b"\xff", b"Input is not valid UTF-8"),
        (f"$addr_canonicalize {B} {A}", b"alice", b"ecila"),
        (f"$addr_humanize {B} {A}", b"ecila", b"alice"),
    ],
)
def test_an_address_call_gives_its_output_or_an_error_text(call, text, expected):
    body = f"(if (local.tee $i (call {call})) (then (return (local.get $i))))"
    assert run(body, 9, text) == expected


def test_crypto_results_reach_the_contract_in_each_of_their_forms():
    recover = f"(call $secp256k1_recover_pubkey {A} {B} (i32.const {{}}))".format
    inputs = bytes(range(32)), (1).to_bytes(32) * 2
    key = run(f"(return (i32.wrap_i64 {recover(0)}))", *inputs)
    assert run(returning(recover(9)), *inputs) == struct.pack("<q", 6 << 32)
    verify = returning(f"(i64.extend_i32_u (call $secp256k1_verify {A} {B} {C}))")
    assert run(verify, *inputs, key) == struct.pack("<q", 0)
    assert run(verify, bytes(32), inputs[1], key) == struct.pack("<q", 1)
    point = run(f"(drop (call $bls12_381_hash_to_g1 (i32.const 0) {B} {B} {A}))", 48, b"text")
    assert len(point) == 48
    assert point[0] & 0x80


def test_entry_points_and_their_arguments():
    migrate = '(func (export "migrate") (param i32 i32) (result i32) (local.get 1))'
    subject = Contract(Vm(), contract("(return (local.get $message))", extra=migrate))
    assert subject.call("execute", (b"env", b"info", b"message")) == b"message"
    assert subject.call("migrate", (b"env", b"message", b"migrate info")) == b"message"
    with pytest.raises(VmError, match='no "sudo" entry point'):
        subject.call("sudo", (b"", b""))
    with pytest.raises(VmError, match="takes 3 arguments, not 2"):
        subject.call("execute", (b"", b""))
    with pytest.raises(VmError, match="cannot pass 8388609 bytes"):
        subject.call("query", (b"", bytes(limits.MAX_INPUT_BYTES + 1)))


@pytest.mark.parametrize("error", [NotFoundError("key"), OSError("disk"), KeyboardInterrupt()])
def test_whatever_the_host_raises_ends_the_call_and_comes_out_unchanged(error):
    def read(key):
        raise error

    subject = Contract(Vm(), contract(f"(drop (call $db_read {A})) (call $db_write {A} {A})"))
    subject.host.read = read
    with pytest.raises(type(error)) as raised:
        subject.call()
    assert raised.value is error
    assert subject.host.storage == {}
    del subject.host.read
    assert subject.call() == b"ok"


def test_gas_that_the_host_spends_is_no_longer_the_contracts():
    subject = Contract(Vm(), contract(f"(drop (call $db_read {A})) (loop (br 0))"))
    gas = GasMeter(10**12)
    subject.host.read = lambda key: gas.consume(10**12 - 50_000, "read")
    with pytest.raises(OutOfGasError):
        subject.call(gas=gas)
    assert subject.vm.last_call_gas.total // 140_000 < 50_000


class SelfQuerying(DictHost):
    """Answers each query by calling the contract again, with no depth limit of its own."""

    def __init__(self, code):
        super().__init__()
        self.subject = Contract(Vm(), code, self)
        self.gas = GasMeter(10**8)
        self.gas_at_each_level = []

    def query(self, request):
        self.gas_at_each_level.append(self.gas.used)
        return self.subject.call("query", (b"", b""), gas=self.gas, read_only=True)


def levels_until_the_stack_ends(frames_a_level):
    descend = f"""(func $descend (param $n i32) (local {"i64 " * 1000})
      (if (local.get $n) (then (call $descend (i32.sub (local.get $n) (i32.const 1))))
        (else (drop (call $query_chain {A})))))"""
    host = SelfQuerying(contract(f"(call $descend (i32.const {frames_a_level}))", extra=descend))
    with pytest.raises(VmError, match="exhausted its call stack"):
        host.query(b"")
    return len(host.gas_at_each_level)


def test_nested_queries_share_one_stack_budget_that_fits_a_4_mib_thread():
    levels = []
    previous = threading.stack_size(4 * 2**20)
    thread = threading.Thread(
        target=lambda: levels.extend(map(levels_until_the_stack_ends, (0, 100, 240)))
    )
    thread.start()
    threading.stack_size(previous)
    thread.join()
    assert levels == [levels_until_the_stack_ends(frames) for frames in (0, 100, 240)]
    assert levels == [30, 3, 2]


def test_a_nested_query_sees_its_callers_gas_and_leaves_its_memory_alone():
    burn = "(loop (br_if 0 (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) {})))"
    body = f"""(i64.store (i32.const 8) (i64.add (i64.load (i32.const 8)) (i64.const 1)))
      (if (i32.load offset=8 (local.get $message)) (then
        {burn.format("(i32.const 1000000)")} (drop (call $query_chain {A}))))
      {returning("(i64.load (i32.const 8))")}"""
    host = SelfQuerying(contract(body))
    assert host.subject.call(gas=host.gas) == struct.pack("<q", 1)
    (seen,) = host.gas_at_each_level
    assert seen > 15_000
    assert 0 < host.gas.used - seen - host.subject.info.call_gas < 20
