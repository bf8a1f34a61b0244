"""Contracts that spend as much time as they can for their gas, without any import.

Those that are called run until their gas ends.
"""

from random import Random

from cronmod_node.vm import limits, prices
from tests.vm.instructions import FLOATS, INSTRUCTIONS
from tests.vm.wat import HEAP, contract

CHAIN = 100
CACHE_LINE = 64
DENORMALS = {"f32": "0x1p-140", "f64": "0x1p-1060"}
# Moves $i on, and leaves it on the stack. Only its high bits are random.
RANDOM = "(local.tee $i (i32.add (i32.mul (local.get $i) (i32.const 69069)) (i32.const 1)))"


def forever(step, *regions, first="", **options):
    return contract(f"{first} (loop $again {step} (br $again))", regions=regions, **options)


def cast(source, target):
    """The cheapest way from one type to another."""
    if source == target:
        return ""
    if source in FLOATS:
        return f"i{source[1:]}.reinterpret_{source} {cast(f'i{source[1:]}', target)}"
    if target in FLOATS:
        return f"{cast(source, f'i{target[1:]}')} {target}.reinterpret_i{target[1:]}"
    return "i32.wrap_i64" if target == "i32" else "i64.extend_i32_u"


def chain(instruction, start, other):
    """Each result is the next first operand, so the processor cannot overlap them."""
    name, (kind, *others), result = instruction
    step = f"{'(local.get 1)' * len(others)} {name} {cast(result, kind)} "
    # A remainder is small, and small quotients are quick.
    step += f"(local.get 0) {kind}.or " * (".rem" in name)
    function = f"""(func $chain (param {kind} {kind} {kind}) (local.set 2 (local.get 0))
      (loop (local.get 2) {step * CHAIN} (local.set 2) (br 0)))"""
    call = f"(call $chain ({kind}.const {start}) ({kind}.const {other}) ({kind}.const 0))"
    return contract(call, extra=function)


def chains():
    """Every instruction that computes, with the operands that may slow it."""
    for instruction in INSTRUCTIONS:
        name, (kind, *_), result = instruction
        if "load" in name or result is None:
            continue
        if kind in FLOATS:
            yield name, chain(instruction, 1.7, 1.0000001)
            yield f"{name}, denormal", chain(instruction, DENORMALS[kind], 1)
            if "trunc_f" not in name:
                yield f"{name}, NaN", chain(instruction, "nan:0x1", "-nan")
        else:
            yield name, chain(instruction, 2 ** (int(kind[1:]) - 1) - 25, 1)


def accesses():
    across = f"offset={HEAP + 8191}"
    load = f"(i32.load {across})"
    yield "loads across pages", forever(f"(local.set $i (local.get $i) {load * CHAIN})")
    narrow = f"(i32.store8 {across} (local.get $j) (local.get $i))"
    wide = f"(local.set $i (local.get $j) {load})"
    yield "loads of half-stored words", forever((narrow + wide) * CHAIN)
    yield "locals", forever(f"(local.set $i (local.get $i) {'(local.tee $j)' * CHAIN})")
    variable = "(global $g (mut i32) (i32.const 0))"
    yield "globals", forever("(global.set $g (global.get $g))" * CHAIN, extra=variable)


def one_of(count):
    return f"(i32.shr_u {RANDOM} (i32.const {33 - count.bit_length()}))"


def calls(count, *, indirect, gap=""):
    """Call empty functions in no order. `gap` is the body of an unused one between each two."""
    names = [f"$f{number}" for number in range(count)]
    functions = "".join(f"(func {name}) (func {gap})" for name in names)
    Random(0).shuffle(names)
    if not indirect:
        return forever("".join(f"(call {name})" for name in names), extra=functions)
    table = f"(table {count} {count} funcref) (elem (i32.const 0) {' '.join(names)})"
    return forever(f"(call_indirect {one_of(count)})", extra=functions + table)


def branches():
    bits = [f"(i32.and (local.get $i) (i32.const {1 << at}))" for at in range(16, 32)]
    for name, form in (("if", "(if {} (then (nop)))"), ("br_if", "(block (br_if 0 {}) (br 0))")):
        yield f"{name}, at random", forever(f"(drop {RANDOM}) {''.join(map(form.format, bits))}")
    table = f"(br_table {' '.join(map(str, range(16)))} {one_of(16)})"
    yield "br_table, at random", forever(f"{'block ' * 16} {table} {'end nop br $again ' * 16}")
    yield "call_indirect, at random", calls(16, indirect=True)
    for count in (29, limits.MAX_LOCALS):
        function = f"(func $f (local {'i64 ' * count}))"
        yield f"call, {count} locals", forever("(call $f)" * CHAIN, extra=function)
    call, function = f"(call $f {'(i64.const -9999999999)' * 100})", f"(param {'i64 ' * 100})"
    yield "call, 100 parameters", forever(call, extra=f"(func $f {function})")


def linked_lines(pages):
    """Make each cache line of memory point to another, far away, in one long cycle."""
    size = pages * limits.PAGE_BYTES
    mask = (1 << (size - 1).bit_length()) - 1
    step = f"(i32.add (i32.mul (local.get $i) (i32.const 69069)) (i32.const {CACHE_LINE}))"
    return f"""(loop $link (local.get $i)
      (loop $skip (br_if $skip
        (i32.ge_u (local.tee $i (i32.and {step} (i32.const {mask}))) (i32.const {size}))))
      (i32.store (local.get $i)) (br_if $link (local.get $i)))"""


def memory_misses():
    for pages in (prices.LARGE_MEMORY_PAGES, 128, limits.MAX_PAGES):
        chase = f"(local.set $i (local.get $i) {'(i32.load)' * CHAIN})"
        yield f"loads, {pages} pages", forever(chase, first=linked_lines(pages), pages=pages)
        half = pages * limits.PAGE_BYTES // 2
        offsets = Random(0).sample(range(CACHE_LINE - 1, half - CACHE_LINE, CACHE_LINE), CHAIN)
        step = f"(local.set $j (i32.shl {one_of(half // CACHE_LINE)} (i32.const 6)))"
        step += "".join(f"(i32.store offset={at} (local.get $j) (local.get $j))" for at in offsets)
        yield f"stores, {pages} pages", forever(step, pages=pages)
    store = f"(i64.store offset={HEAP + 8191} (local.get $i) (i64.const 0))"
    yield "stores across pages", forever(store * CHAIN)


def long_loop(piece, piece_bytes, total_bytes):
    parts = range(8)
    body = f"(local.set 0 (local.get 0) {piece * (total_bytes // len(parts) // piece_bytes)})"
    functions = "".join(f"(func $f{part} (param i32) {body})" for part in parts)
    return forever("".join(f"(call $f{part} (i32.const 1))" for part in parts), extra=functions)


def code_misses():
    """In the largest code of each multiplier. Deep operand stacks give the most machine code."""
    gap = "(drop (i64.trunc_sat_f64_u (f64.load (i32.const 0))))" * 5
    yield "call, 8192 functions", calls(8192, indirect=False, gap=gap)
    yield "call_indirect, 8192 functions", calls(8192, indirect=True, gap=gap)
    pieces = {
        "deep operands": ("local.get 0 " * 100 + "local.set 0 " * 100, 400),
        "comparisons": ("i32.eqz ", 1),
        "branches": ("block local.get 0 br_if 0 br 0 end ", 9),
    }
    for size in (*prices.DOUBLINGS_BY_CODE_BYTES, 2 * limits.MIB):
        for use, piece in pieces.items():
            yield f"{use}, {size // limits.KIB} KiB of code", long_loop(*piece, size - limits.KIB)


def slow_to_compile():
    def function(body):
        return contract(extra=f"(func (param i32) {body})")

    deep, shallow = "local.get 0 " * 500, "drop " * 500
    yield "nested blocks", function("block " * 50_000 + "end " * 50_000)
    yield "nested ifs", function("local.get 0 if " * 30_000 + "end " * 30_000)
    yield "loops", function("loop end " * 50_000)
    yield "branches", function("local.get 0 br_if 0 " * 40_000)
    yield "returns", function("return " * 150_000)
    yield "calls", contract(extra=f"(func $f {'call $f ' * 80_000})")
    yield "blocks over deep operands", function(deep + "block end " * 50_000 + shallow)
    yield "stores over deep operands", function(deep + "local.tee 0 " * 80_000 + shallow)
    yield "roots", function("f64.const 2 " + "f64.sqrt " * 150_000 + "drop")
    there_and_back = "f32.convert_i32_u i32.trunc_f32_u "
    yield "conversions that trap", function(f"local.get 0 {there_and_back * 80_000} drop")
