"""Builds the two modules that every instance has beside its contract.

The glue needs the contract's memory, and the contract needs the glue's functions. The relay breaks
that circle: the contract imports its functions, which call through a table that the glue fills.
"""

from functools import cache
from pathlib import Path

from cronmod_node.vm import limits, mailbox, prices
from cronmod_node.vm.binary import I32, I64
from cronmod_node.vm.engine import NativeModule, assemble
from cronmod_node.vm.imports import IMPORTS, Import, Kind, Parameter
from cronmod_node.vm.mailbox import Status

# What glue.wat imports from the contract, in its order.
CONTRACT_EXPORTS = (
    *("memory", "allocate", "deallocate", "settle", "refuel", "enter", "reset"),
    *("gas", "spent", "allowance", "stack", "surcharge", "pages", "growth_failed"),
)

_WORD_BYTES = 8
_RESULTS = {None: "", I32: "(result i32)", I64: "(result i64)"}


@cache
def relay() -> NativeModule:
    pages = mailbox.SNAPSHOT // limits.PAGE_BYTES + 1 + limits.MAX_PAGES
    functions = (
        f'(func (export "{spec.name}") {_signature(spec)}'
        f" {' '.join(f'local.get {at}' for at in range(len(spec.parameters)))}"
        f" i32.const {number} call_indirect {_signature(spec)})"
        for number, spec in enumerate(IMPORTS)
    )
    text = (
        f'(module (memory (export "mailbox") {pages})'
        f' (table (export "imports") {len(IMPORTS)} funcref) {"".join(functions)})'
    )
    return NativeModule.compile(assemble(text))


@cache
def glue() -> NativeModule:
    functions = "\n".join(_import(number, spec) for number, spec in enumerate(IMPORTS))
    table = f"(elem (i32.const 0) {' '.join(f'${spec.name}' for spec in IMPORTS)})"
    offsets = {name: at * _WORD_BYTES for name, at in vars(mailbox).items() if type(at) is int}
    template = Path(__file__).with_suffix(".wat").read_text()
    names = {"limits": limits, "mailbox": mailbox, "prices": prices, "Status": Status}
    text = template.format(imports=functions + table, **offsets, **names)
    return NativeModule.compile(assemble(text))


def _signature(spec: Import) -> str:
    return f"(param {'i32 ' * len(spec.parameters)}) {_RESULTS[spec.result]}"


def _import(number: int, spec: Import) -> str:
    """The steps, and so the gas at each way of failing, are in CosmWasm's order."""
    steps = [f"(call $charge (i64.const {prices.IMPORT_GAS}))"]
    if spec.writes:
        steps.append(
            f"(if (i32.load $mailbox (i32.const {mailbox.READ_ONLY * _WORD_BYTES}))"
            f" (then (call $fail (i32.const {Status.WRITE_IN_QUERY}))))"
        )
    output = "(i32.const 0)"
    for at, parameter in enumerate(spec.parameters):
        if parameter.kind is Kind.OUTPUT:
            output = f"(local.get {at})"
        else:
            steps.append(_input(at, parameter))
    if spec.surcharge:
        steps.append(
            f"(i64.add (global.get $surcharge) (i64.const {spec.surcharge})) global.set $surcharge"
            f" (call $charge (i64.const {spec.gas + spec.surcharge}))"
        )
    if spec.name == "abort":
        steps.append(f"(call $keep (i32.const {limits.MAX_ABORT_MESSAGE_BYTES + 1}))")
        steps.append(f"(call $fail (i32.const {Status.ABORTED}))")
    elif spec.name != "debug":
        steps.append(f"(call $ask (i32.const {number}) {output})")
        steps.append({None: "(drop)", I32: "(call $either_half)", I64: ""}[spec.result])
    return f"(func ${spec.name} {_signature(spec)} (local $length i32) {' '.join(steps)})"


def _input(at: int, parameter: Parameter) -> str:
    slot = f"(i32.const {(mailbox.OPERANDS + 2 * at) * _WORD_BYTES})"
    store = f"(i32.store $mailbox {slot} (local.get {at}))"
    if parameter.kind is Kind.NUMBER:
        return store
    read = (
        f"(local.set $length (call $read (local.get {at}) (i32.const {parameter.max_bytes})"
        f" {slot} (i32.const {Status.REGION_TOO_LONG})))"
    )
    if parameter.kind is Kind.OPTIONAL_REGION:
        return f"(if (local.get {at}) (then {read}) (else {store}))"
    price = f"(i64.const {prices.TEXT_GAS}) (i64.const {prices.TEXT_GAS_PER_BYTE})"
    charge = f"(call $charge_bytes {price} (local.get $length))"
    if parameter.kind is Kind.ADDRESS:
        return f"{read} (if (local.get $length) (then {charge}))"
    return read + charge if parameter.kind is Kind.TEXT else read
