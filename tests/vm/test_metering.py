"""Our sparse metering against the manual's rules, applied literally by the program itself."""

import random

import pytest

from cronmod.sdk.errors import OutOfGasError
from cronmod.sdk.gas import GasMeter
from cronmod_node.vm import Vm, VmError, prices
from tests.vm.hosts import Contract
from tests.vm.instructions import INSTRUCTIONS
from tests.vm.surcharges import surcharge
from tests.vm.wat import contract, region, returning

BRANCHING = {"loop", "end", "if", "else", "br", "br_if", "br_table", "call", "return"}
FUNCTIONS = 4
# Pushes a pseudo-random number below 4, or always 0 once the program has run long enough.
ROLL = """global.get $seed;i32.const 69069;i32.mul;i32.const 1;i32.add;global.set $seed
global.get $rolls;i32.const 1;i32.add;global.set $rolls
global.get $seed;i32.const 30;i32.shr_u;global.get $rolls;i32.const 300;i32.lt_u;i32.mul"""
ROLL = ROLL.replace("\n", ";").split(";")


def statements(rng, function, labels):
    """`labels` has each open label's kind, innermost first. Only a roll above 0 goes backwards."""
    forward = [depth for depth, kind in enumerate(labels) if kind == "block"]
    plain = [depth for depth, kind in enumerate(labels) if kind != "value"]
    for _ in range(rng.randrange(1, 5)):
        choice = rng.randrange(14) if len(labels) < 5 else rng.randrange(6, 14)
        if choice < 3:
            kind = "loop" if choice == 0 else "block"
            yield from (kind, *statements(rng, function, [kind, *labels]), "end")
        elif choice < 5:
            yield from (*ROLL, "if", *statements(rng, function, ["block", *labels]))
            if choice == 3:
                yield from ("else", *statements(rng, function, ["block", *labels]))
            yield "end"
        elif choice == 5:
            yield from ("block (result i32)", "i32.const 1", *ROLL, "br_if 0", "drop")
            yield from statements(rng, function, ["value", *labels])
            yield from ("i32.const 2", *ROLL, "br_if 0", "end", "drop")
        elif choice < 9:
            yield from (*ROLL, f"br_if {rng.choice(plain)}")
        elif choice == 9:
            targets = [rng.choice(forward), *rng.choices(plain, k=3)]
            yield from (*ROLL, f"br_table {' '.join(map(str, targets))}")
        elif choice == 10:
            yield rng.choice([*(f"br {depth}" for depth in forward), "return"])
        elif choice < 13 and function + 1 < FUNCTIONS:
            yield f"call $f{rng.randrange(function + 1, FUNCTIONS)}"
        else:
            yield from ["nop"] * rng.randrange(5)


def counting(instructions, local_count):
    gas = 115 * max(0, local_count - 29)
    for instruction in [*instructions, "end"]:
        name = instruction.split()[0]
        branches = name in BRANCHING
        gas += (1610 if branches else 115) + 115 * surcharge(name)
        if branches:
            yield f"(global.set $count (i64.add (global.get $count) (i64.const {gas})))"
            gas = 0
        yield instruction


def program(functions):
    text = "".join(
        f"(func $f{at} (local {'i32 ' * local_count}) {' '.join(body)})"
        for at, (body, local_count) in enumerate(functions)
    )
    state = """(global $seed (mut i32) (i32.const 1)) (global $rolls (mut i32) (i32.const 0))
      (global $count (mut i64) (i64.const 0))"""
    return contract("(call $f0)" * 5 + returning("(global.get $count)"), extra=state + text)


def vm_gas(code):
    subject = Contract(Vm(), code)
    subject.call()
    return subject.vm.last_call_gas.total


def test_random_control_flow_costs_exactly_what_the_manual_says():
    overhead = vm_gas(program([([], 0)])) - 5 * 1610
    for seed in range(250):
        rng = random.Random(seed)
        functions = [
            (list(statements(rng, at, ["block"])), rng.choice((0, 29, 30, 40)))
            for at in range(FUNCTIONS)
        ]
        literal = [(list(counting(body, count))[:-1], count) for body, count in functions]
        expected = int.from_bytes(Contract(Vm(), program(literal)).call(), "little")
        assert vm_gas(program(functions)) - overhead == expected, f"seed {seed}"


def test_each_instruction_costs_what_the_manual_says():
    overhead = vm_gas(contract())
    for name, operands, result in INSTRUCTIONS:
        constants = "".join(f"({kind}.const 1)" for kind in operands)
        code = contract(f"({name} {constants}) {'drop' if result else 'nop'}")
        assert vm_gas(code) - overhead == 115 * (len(operands) + 2 + surcharge(name)), name


def grow(pages):
    return f"(drop (memory.grow (i32.const {pages})))"


def code_of(size):
    return f"(func {'(drop (f64.const 0))' * (size // 40)})" * 4


@pytest.mark.parametrize(
    ("first", "options", "multiplier"),
    [
        ("", {"pages": 32}, 1),
        ("", {"pages": 33}, 8),
        (grow(15), {}, 1),
        (grow(16), {}, 8),
        (grow(1), {"pages": 32}, 8),
        (grow(16) + grow(479), {}, 8),
        (grow(496), {}, 1),
        ("", {"extra": code_of(2**19 - 500)}, 1),
        ("", {"extra": code_of(2**19)}, 4),
        (grow(16), {"extra": code_of(2**19)}, 8),
        (grow(16), {"extra": code_of(3 * 2**18)}, 16),
    ],
    ids=range(11),
)
def test_size_multiplies_the_price_of_instructions(first, options, multiplier):
    def cost(body):
        subject = Contract(Vm(), contract(body, **options))
        subject.call()
        once = subject.vm.last_call_gas
        subject.call()
        assert subject.vm.last_call_gas == once
        return once.total

    work = "(block (nop))"
    assert cost(first + work) - cost(first) == multiplier * (2 * 115 + 1610)
    if first and not options:
        assert cost(work + first) - cost(first) == 2 * 115 + 1610


@pytest.mark.parametrize("growth", [0, 6, 20])
@pytest.mark.parametrize("ending", ["", "(unreachable)", f"(call $abort {region(0)})"])
def test_the_gas_that_a_call_uses_is_exactly_enough_for_it(ending, growth):
    def attempt(limit):
        try:
            return subject.call(gas=GasMeter(limit))
        except VmError as error:
            return str(error)

    count = "(loop (br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) {})))"
    body = f"{grow(growth)} (drop (call $db_read {region(0)})) {count.format('(i32.const 10000)')}"
    subject = Contract(Vm(), contract(body + ending))
    result, used = attempt(10**6), subject.gas.used
    assert used - subject.info.call_gas == -(-subject.vm.last_call_gas.total // 140_000) > 150
    assert attempt(used) == result
    with pytest.raises(OutOfGasError):
        attempt(used - 1)
    assert subject.gas.used == used - 1


def test_pages_cost_gas_only_beyond_the_spare_ones():
    def price(pages):
        subject = Contract(Vm(), contract(grow(pages)))
        subject.call()
        return subject.vm.last_call_gas.surcharge // prices.VM_GAS_PER_SDK_GAS

    assert [price(pages) for pages in (8, 9, 10, 496)] == [0, 1750, 2000, 0]


def test_bulk_memory_is_charged_by_size():
    subject = Contract(Vm(), contract("(memory.fill (i32.const 9) (i32.const 0) (i32.const 700))"))
    subject.call()
    assert subject.vm.last_call_gas.surcharge == 10_000 + 700 * 100
