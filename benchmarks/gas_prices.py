"""Time per unit of gas for the slowest use of each instruction and import, of memory and of caches.

None may take more than three times as long as a plain loop, but for code that is made to miss the
processor's caches: a price that covered that would burden every ordinary contract. Run with
`python -m benchmarks.gas_prices [--all]`.
"""

import sys
import tempfile
import time
from contextlib import suppress
from operator import truediv
from pathlib import Path
from timeit import repeat
from typing import NamedTuple

from benchmarks import crypto_prices, slow_code
from benchmarks.slow_code import forever
from cronmod.sdk import gas as store_prices
from cronmod.sdk.addresses import AddressCodec
from cronmod.sdk.errors import ChainError
from cronmod.sdk.gas import GasMeter
from cronmod.sdk.store import EmptyReader, Store
from cronmod_node.modules.consensus import DEFAULT_BLOCK_GAS
from cronmod_node.modules.wasm.codes import unpack_code
from cronmod_node.vm import Vm, compile_sdk_gas, limits
from cronmod_node.vm.prices import BRANCH_GAS, OPERATOR_GAS, VM_GAS_PER_SDK_GAS, Extra
from cronmod_node.vm.programs import compile_program
from tests.support.contracts import wasm
from tests.vm.hosts import Contract, DictHost
from tests.vm.wat import contract, region

MAX_RATIO = 3
LOOP_GAS = 200_000
EMPTY_CUSTOM_SECTION = b"\0\1\0"
ADDRESSES = AddressCodec("neutron")

# A random number generator: a few arithmetic instructions and a branch.
PLAIN_LOOP = "(local.set $i (i32.add (i32.mul (local.get $i) (i32.const 69069)) (i32.const 1)))"
# The yardstick is that loop at CosmWasm's price, so that it stands still when ours move.
PLAIN_TURN_GAS = 6 * OPERATOR_GAS + BRANCH_GAS


class PricedHost(DictHost):
    """The chain's store, prices and address codec. What a query does is priced by its handler."""

    def __init__(self, gas):
        super().__init__()
        self.gas = gas
        self.store = Store(EmptyReader())
        self.store.set(b"", b"")
        self.store.set(bytes(limits.MAX_KEY_BYTES), bytes(limits.MAX_VALUE_BYTES))

    def read(self, key):
        value = self.store.get(key)
        size = len(key) + len(value or b"")
        self.gas.consume(store_prices.READ_GAS + store_prices.READ_GAS_PER_BYTE * size, "read")
        return value

    def write(self, key, value):
        price = store_prices.DELETE_GAS
        if value is not None:
            price = store_prices.WRITE_GAS + store_prices.WRITE_GAS_PER_BYTE * len(key + value)
        self.gas.consume(price, "write")
        self.store.set(key, value)

    def scan(self, start, end, reverse):
        self.gas.consume(store_prices.SEEK_GAS, "scan")
        return self.store.iterate(start or b"", end or b"\xff", reverse, self.gas)

    def canonical_address(self, text):
        ADDRESSES.raw.clear()
        return ADDRESSES.raw[text]

    validate_address = canonical_address

    def human_address(self, raw):
        ADDRESSES.text.clear()
        return ADDRESSES.text[raw]


def import_uses():
    one, two = region(0), f"{region(0)} {region(1)}"
    key, value = limits.MAX_KEY_BYTES, limits.MAX_VALUE_BYTES
    scan = "(drop (call $db_scan (i32.const 0) (i32.const 0) (i32.const 1)))"
    address = ADDRESSES.text[bytes(32)].encode()
    yield "db_read, empty", forever(f"(drop (call $db_read {one}))", 0)
    yield "db_read, largest", forever(f"(drop (call $db_read {one}))", key)
    yield "db_write, empty", forever(f"(call $db_write {two})", 0, 0)
    yield "db_write, largest", forever(f"(call $db_write {two})", key, value)
    yield "db_remove, largest", forever(f"(call $db_remove {one})", key)
    yield "db_scan", forever(scan, 0)
    yield "db_scan, largest", forever(f"(drop (call $db_scan {two} (i32.const 2)))", key, key)
    for name in ("db_next", "db_next_key", "db_next_value"):
        yield f"{name}, at the end", forever(f"(drop (call ${name} (i32.const 0)))", 0, first=scan)
    for use, text in (("valid", address), ("invalid", "\x80".encode() * 128)):
        yield f"addr_validate, {use}", forever(f"(drop (call $addr_validate {one}))", text)
        canonicalize = f"(drop (call $addr_canonicalize {two}))"
        yield f"addr_canonicalize, {use}", forever(canonicalize, text, 64)
    yield "addr_humanize", forever(f"(drop (call $addr_humanize {two}))", 32, 90)
    for size in (0, 64 * limits.KIB):
        yield f"query_chain, {size} bytes", forever(f"(drop (call $query_chain {one}))", size)
    yield "debug", forever(f"(call $debug {one})", 0)
    yield "abort, largest", forever(f"(call $abort {one})", 2 * limits.MIB, pages=33)
    # The shortest way through a cryptographic import, which is all overhead.
    recover = f"(drop (call $secp256k1_recover_pubkey {two} (i32.const 256)))"
    yield "secp256k1_recover_pubkey, refused", forever(recover, 0, 0)


def touching(pages):
    return f"""(loop $again (i32.store8 (local.get $i) (i32.const 1))
      (local.set $i (i32.add (local.get $i) (i32.const 4096)))
      (br_if $again (i32.lt_u (local.get $i) (i32.const {pages * limits.PAGE_BYTES}))))"""


def memory_uses():
    most, spare = limits.MAX_PAGES, 17 + limits.SPARE_PAGES
    grow = "(drop (memory.grow (i32.const {})))".format
    yield "touch the free pages", contract(touching(spare))
    yield "touch the largest initial memory", contract(touching(most), pages=most)
    yield "grow past the spare pages, and touch", contract(grow(spare - 16) + touching(spare + 1))
    yield "grow to the limit, and touch", contract(grow(most - 17) + touching(most))
    one_by_one = "(loop $grow (br_if $grow (i32.ge_s (memory.grow (i32.const 1)) (i32.const 0))))"
    yield "grow page by page, and touch", contract(one_by_one + touching(most))
    yield "memory.grow by nothing", forever(grow(0), 0)
    for size in (0, 1, 4096, 16 * limits.MIB - 1):
        operands = f"(i32.const {size // 2 + 1}) (i32.const 0) (i32.const {size})"
        for name in ("memory.copy", "memory.fill"):
            pages = most if size > limits.MIB else 17
            yield f"{name}, {size} bytes", forever(f"({name} {operands})", 0, pages=pages)
    yield "recurse to the limit", contract("(call $deeper)", extra="(func $deeper (call $deeper))")


def uncached_codes():
    def repeated(instructions, times):
        function = f"(func (param i32 f64) {instructions * times})"
        return contract(extra="(table 1 1 funcref)" + function * 10)

    yield "smallest", contract()
    yield "smallest, touching the free pages", contract(touching(17 + limits.SPARE_PAGES))
    yield "cw20", wasm("wasmd/benchmarks/cw20_base")
    yield "cw721", wasm("cw721_base")
    yield "many functions", contract(extra="(func)" * 19_000)
    types = (f"(type (func (param {'i32 ' * (n % 90)} {'i64 ' * (n // 90)})))" for n in range(900))
    yield "many types", contract(extra="".join(types))
    entries = "(table 9000 9000 funcref) (elem (i32.const 0)" + " $body" * 9000 + ")"
    yield "large table", contract(extra=entries)
    exposed = "".join(f"(func $f{n}) (elem (i32.const {n}) $f{n})" for n in range(9000))
    yield "many functions in a table", contract(extra="(table 9000 9000 funcref)" + exposed)
    yield "many locals", contract(extra=f"(func (local {'i64 ' * 2048}))" * 90)
    yield "many segments", contract(extra='(data (i32.const 9) "x")' * 9000)
    yield "much data", contract(regions=[b"x" * 500_000])
    yield "divisions", repeated("(local.set 0 (i32.rem_s (local.get 0) (local.get 0)))", 2000)
    yield "conversions", repeated("(drop (i64.trunc_sat_f64_u (local.get 1)))", 2000)
    yield "rounding", repeated("(drop (local.get 1)" + " (f64.sqrt)" * 50 + ")", 100)
    yield "indirect calls", repeated("(call_indirect (local.get 0))", 2000)
    yield "jump tables", repeated("(block (br_table" + " 0" * 200 + " (local.get 0)))", 100)
    yield "bit counts", repeated("(drop (local.get 0)" + " (i32.popcnt)" * 50 + ")", 400)


def time_call(subject, limit):
    """Seconds and gas. A call that never ends stops when its gas does."""
    gas = GasMeter(subject.info.call_gas + limit)
    subject.host = PricedHost(gas)
    start = time.thread_time()
    with suppress(ChainError):
        subject.call(gas=gas)
    return time.thread_time() - start, gas.used


def seconds_per_gas(vm, *codes):
    """The best of several calls to these in turn."""
    subjects = [Contract(vm, code) for code in codes] * 5
    return min(seconds / gas for seconds, gas in (time_call(s, LOOP_GAS) for s in subjects))


def steady_seconds_per_gas(vm, code, gas):
    """What more gas adds to a call, which leaves out its start and whatever it prepares."""
    subject = Contract(vm, code)
    rounds = [[time_call(subject, limit)[0] for limit in (gas, 3 * gas)] for _ in range(3)]
    short, long = map(min, zip(*rounds, strict=True))
    return (long - short) / (2 * gas)


def upload_seconds_per_gas(code):
    gas = GasMeter()
    gas.consume(compile_sdk_gas(unpack_code(code, gas)), "upload")
    # The cycle collector's time would follow this program's heap, so timeit turns it off.
    seconds = repeat(lambda: compile_program(code), timer=time.thread_time, number=1, repeat=2)
    return min(seconds) / gas.used


class Group(NamedTuple):
    name: str
    ratios: dict[str, float]  # By use: its time per unit of gas, over a plain loop's.
    is_limited: bool = True

    @property
    def worst(self):
        return max(self.ratios, key=self.ratios.get)

    def is_too_cheap(self, use):
        return self.is_limited and self.ratios[use] > MAX_RATIO


class Prices(NamedTuple):
    plain_seconds_per_gas: float
    groups: list[Group]

    @property
    def passed(self):
        return not any(group.is_too_cheap(group.worst) for group in self.groups)

    def lines(self, *, every_use=False):
        """A table with each group's slowest use, and the time of a block that holds only that."""
        block_seconds = self.plain_seconds_per_gas * DEFAULT_BLOCK_GAS
        yield f"{'Gas prices':70}{'x plain loop':>13}{'limit':>6}{'full block':>12}"
        yield f"{'plain loop':70}{1:13.1f}{block_seconds:16.1f} s"
        for group in self.groups:
            limit = MAX_RATIO if group.is_limited else ""
            for use in group.ratios if every_use else [group.worst]:
                ratio, verdict = group.ratios[use], "  TOO CHEAP" * group.is_too_cheap(use)
                figures = f"{ratio:13.1f}{limit:6}{ratio * block_seconds:10.1f} s"
                yield f"{f'{group.name}: {use}':70}{figures}{verdict}"


def measure():
    """Time every use, in under a minute."""
    vm = Vm()
    charged = PLAIN_TURN_GAS + Extra.MULTIPLICATION * OPERATOR_GAS
    plain = steady_seconds_per_gas(vm, forever(PLAIN_LOOP), LOOP_GAS) * charged / PLAIN_TURN_GAS

    def whole(uses):
        return {use: seconds_per_gas(vm, code) / plain for use, code in uses}

    def steady(uses, gas):
        return {use: steady_seconds_per_gas(vm, code, gas) / plain for use, code in uses}

    def long(uses, limit):
        """One long call: the best of several would hide how other work crowds the shared cache."""
        return {use: truediv(*time_call(Contract(vm, code), limit)) / plain for use, code in uses}

    crypto = {
        use: VM_GAS_PER_SDK_GAS / rate / plain for use, rate in crypto_prices.measure().items()
    }
    with tempfile.TemporaryDirectory() as directory:
        forgetful = Vm(Path(directory), cache_size=1)
        # Each twin pushes the other out of memory.
        uncached = {
            use: seconds_per_gas(forgetful, code, code + EMPTY_CUSTOM_SECTION) / plain
            for use, code in uncached_codes()
        }
    uploads = (*uncached_codes(), *slow_code.slow_to_compile())
    groups = [
        Group("arithmetic", steady(slow_code.chains(), 5_000)),
        Group("accesses", steady(slow_code.accesses(), 20_000)),
        Group("branches and calls", steady(slow_code.branches(), 20_000)),
        Group("imports", whole(import_uses())),
        Group("cryptography", crypto),
        Group("memory", whole(memory_uses())),
        Group("contract read from disk", uncached),
        Group("upload", {use: upload_seconds_per_gas(code) / plain for use, code in uploads}),
        Group("data out of cache", long(slow_code.memory_misses(), 2_000_000), is_limited=False),
        Group("code out of cache", long(slow_code.code_misses(), 600_000), is_limited=False),
    ]
    return Prices(plain, groups)


if __name__ == "__main__":
    prices = measure()
    print(*prices.lines(every_use="--all" in sys.argv), sep="\n")
    sys.exit(not prices.passed)
