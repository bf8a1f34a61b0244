"""Turns an uploaded contract into the module that we run.

Everything that we add comes last in its index space, so the contract's own indices stay as they
are. The original is validated on its own, and therefore cannot name any of it.
"""

from typing import NamedTuple

from cronmod_node.vm import checks, engine, flow, limits, prices
from cronmod_node.vm.binary import (
    FUNCTION_KIND,
    GLOBAL_KIND,
    HEADER,
    I32,
    MEMORY_KIND,
    Reader,
    Section,
    check_limit,
    sized,
    unsigned,
    vector,
)
from cronmod_node.vm.errors import InvalidCodeError
from cronmod_node.vm.metering import Meter
from cronmod_node.vm.module import Module, Signature, split_sections

_MAX_METERED_FUNCTION_BYTES = 7_000_000  # wasmtime refuses a little more.

_MUTABLE_I64, _MUTABLE_I32 = b"\x7e\x01\x42\0\x0b", b"\x7f\x01\x41\0\x0b"
_ADDED_GLOBALS = {  # The glue sets them for each call.
    "gas": _MUTABLE_I64,  # The counter that instructions subtract from.
    "settled_at": _MUTABLE_I64,  # Its value when `spent` was last brought up to date.
    "doublings": _MUTABLE_I64,  # Of the price of each unit that it counts.
    "spent": _MUTABLE_I64,
    "allowance": _MUTABLE_I64,  # The most that may be spent. It falls as the host spends too.
    "stack": _MUTABLE_I64,
    "surcharge": _MUTABLE_I64,
    "pages": _MUTABLE_I32,  # The size of memory as the contract sees it.
    "growth_failed": _MUTABLE_I32,
}
_ADDED_FUNCTIONS = {  # The number of i32 parameters and results.
    "grow": (1, 1),
    "copy": (3, 0),
    "fill": (3, 0),
    "charge": (1, 0),
    "settle": (0, 0),
    "refuel": (0, 0),
    "enter": (4, 1),
    "reset": (0, 0),
}
_GLUE_CALLS = ("settle", "refuel", "enter", "reset")
_HELPERS = """(module
  (func $grow (param $delta i32) (result i32) (local $missing i32) (local $price i64)
    (call {charge} (i32.const {prices.GROW_SURCHARGE}))
    (if (i32.gt_u (local.get $delta) (i32.sub (i32.const {limits.MAX_PAGES}) (global.get {pages})))
      (then (return (i32.const -1))))
    (global.get {pages})
    (global.set {pages} (i32.add (global.get {pages}) (local.get $delta)))
    (local.set $missing (i32.sub (global.get {pages}) (memory.size)))
    (if (i32.gt_s (local.get $missing) (i32.const 0)) (then
      (local.set $price (i64.add
        (i64.mul (i64.extend_i32_u (local.get $missing)) (i64.const {page_surcharge}))
        (select (i64.const {outgrow_surcharge}) (i64.const 0)
          (i32.eq (memory.size) (i32.const {real_pages})))))))
    (if (local.get $delta) (then
      (call {settle})
      (global.set {spent} (i64.add (global.get {spent}) (local.get $price)))
      (global.set {surcharge} (i64.add (global.get {surcharge}) (local.get $price)))
      (call {refuel})
      (call {charge} (i32.const 0))))
    (if (i32.gt_s (local.get $missing) (i32.const 0)) (then
      (if (i32.lt_s (memory.grow (local.get $missing)) (i32.const 0))
        (then (global.set {growth_failed} (i32.const 1)) (unreachable))))))
  (func $copy (param i32 i32 i32)
    {charge_bulk} (memory.copy (local.get 0) (local.get 1) (local.get 2)))
  (func $fill (param i32 i32 i32)
    {charge_bulk} (memory.fill (local.get 0) (local.get 1) (local.get 2)))
  (func $charge (param $gas i32)
    (global.set {surcharge} (i64.add (global.get {surcharge}) (i64.extend_i32_u (local.get $gas))))
    (global.set {gas} (i64.sub (global.get {gas}) (i64.extend_i32_u (local.get $gas))))
    (if (i64.lt_s (global.get {gas}) (i64.const 0)) (then (unreachable))))
  ;; Adds what the counter has lost to `spent`, at the rate for the size of code and memory.
  (func $settle (local $counted i64) (local $price i64)
    (local.set $counted (i64.sub (global.get {settled_at}) (global.get {gas})))
    (local.set $price (i64.shl (local.get $counted) (global.get {doublings})))
    (global.set {settled_at} (global.get {gas}))
    (global.set {spent} (i64.add (global.get {spent}) (local.get $price)))
    (global.set {surcharge}
      (i64.add (global.get {surcharge}) (i64.sub (local.get $price) (local.get $counted)))))
  ;; Sets that rate, and the counter to what the rest of the allowance buys at it.
  (func $refuel
    (global.set {doublings} (select (i64.const {large_doublings}) (i64.const {code_doublings})
      (i32.gt_u (global.get {pages}) (i32.const {prices.LARGE_MEMORY_PAGES}))))
    (global.set {gas}
      (i64.shr_s (i64.sub (global.get {allowance}) (global.get {spent})) (global.get {doublings})))
    (global.set {settled_at} (global.get {gas})))
  (func $enter (param $entry i32) (param i32 i32 i32) (result i32) {dispatch} (unreachable))
  (func $reset))"""
# A length that could overflow the price is out of bounds anyway.
_CHARGE_BULK = """
    (if (i32.gt_u (local.get 2) (i32.const {most})) (then (drop (i32.load (i32.const -1)))))
    (call {charge} (i32.add (i32.const {prices.BULK_SURCHARGE})
      (i32.mul (local.get 2) (i32.const {prices.BULK_SURCHARGE_PER_BYTE}))))"""


class Manifest(NamedTuple):
    """What running a contract needs to know besides its machine code. Plain enough for JSON."""

    entries: dict[str, list[int]]  # The number that `enter` knows it by, and its arity.
    imports: list[str]
    capabilities: list[str]
    migrate_version: int | None
    initial_pages: int
    data_start: int
    data_end: int
    call_sdk_gas: int


def real_pages(initial_pages: int) -> int:
    return min(initial_pages + limits.SPARE_PAGES, limits.MAX_PAGES)


def compile_sdk_gas(code: bytes) -> int:
    """What an upload costs beyond its size. It is cheap to work out, so it can be charged first."""
    sections, _ = split_sections(code)
    items = (
        (Section.TYPE, prices.TYPE_SDK_GAS, limits.MAX_TYPES),
        (Section.FUNCTION, prices.FUNCTION_SDK_GAS, limits.MAX_FUNCTIONS),
        (Section.ELEMENT, prices.SEGMENT_SDK_GAS, limits.MAX_SEGMENTS),
        (Section.DATA, prices.SEGMENT_SDK_GAS, limits.MAX_SEGMENTS),
    )
    # A count over its limit should end in the error that says so, not in a lack of gas.
    return sum(
        price * min(Reader(sections.get(section, b"\0")).number(), most)
        for section, price, most in items
    )


def instrument(code: bytes) -> tuple[bytes, Manifest]:
    """Check a contract and rewrite it, in time linear in its size."""
    check_limit(len(code), limits.MAX_CODE_BYTES, "bytes")
    module = Module(code)
    checks.check_contract(module)
    rewriter = _Rewriter(module)
    bodies = list(map(rewriter.meter, module.defined, module.bodies))
    check_limit(rewriter.local_count, limits.MAX_TOTAL_LOCALS, "locals in all")
    try:
        engine.validate(code)
    except engine.RejectedError as error:
        raise InvalidCodeError("the module does not pass WebAssembly validation") from error
    wasm = rewriter.assemble(bodies)
    weight = len(wasm) + _hidden_weight(module, rewriter.local_count, rewriter.bulky_count)
    return wasm, Manifest(
        entries=rewriter.entries,
        imports=[name.removeprefix("env.") for name, _ in module.imports],
        capabilities=sorted(checks.required_capabilities(module)),
        migrate_version=checks.migrate_version(module),
        initial_pages=module.memories[0],
        data_start=min((span.start for span in module.data if span), default=0),
        data_end=max((span.stop for span in module.data if span), default=0),
        call_sdk_gas=prices.call_sdk_gas(weight, module.memories[0]),
    )


def _hidden_weight(module: Module, local_count: int, bulky_count: int) -> int:
    """What takes longer to load than its size suggests, in bytes of ordinary code.

    The size of the machine code would be a better guide, but it differs between processors.
    """
    return (
        24 * len(module.bodies)
        + 3 * local_count
        + 20 * bulky_count
        + sum(160 + 16 * len(signature.parameters) for signature in module.types)
        + 16 * sum(map(len, module.elements))
        + 32 * (len(module.data) + len(module.elements))
    )


class _Rewriter:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._globals = {name: at for at, name in enumerate(_ADDED_GLOBALS, len(module.globals))}
        self._functions = {
            name: at for at, name in enumerate(_ADDED_FUNCTIONS, len(module.signatures))
        }
        self.entries = {
            name: [number, len(module.signatures[module.exports[name]].parameters)]
            for number, name in enumerate(checks.ENTRY_POINTS)
            if name in module.exports
        }
        call = {name: bytes([flow.CALL]) + unsigned(at) for name, at in self._functions.items()}
        substitutes = {
            flow.MEMORY_SIZE: b"\x23" + unsigned(self._globals["pages"]),
            flow.MEMORY_GROW: call["grow"],
            flow.MEMORY_COPY: call["copy"],
            flow.MEMORY_FILL: call["fill"],
        }
        self._meter = Meter(self._globals["gas"], self._globals["stack"], substitutes)
        self.local_count = self.bulky_count = 0

    def meter(self, signature: Signature, body: bytes) -> bytes:
        """One function at a time, since its flow can take a hundred times the room of its code."""
        function = flow.FlowReader(self._module, signature, body).read()
        self.local_count += function.local_count
        self.bulky_count += function.bulky_count
        metered = self._meter.rewrite(signature, function)
        check_limit(len(metered), _MAX_METERED_FUNCTION_BYTES, "bytes in one metered function")
        return metered

    def assemble(self, bodies: list[bytes]) -> bytes:
        module, pointer = self._module, bytes([I32])
        types = [
            b"\x60" + sized(pointer * parameters) + sized(pointer * results)
            for parameters, results in _ADDED_FUNCTIONS.values()
        ]
        sections = module.sections | {
            Section.TYPE: self._extended(Section.TYPE, types),
            Section.FUNCTION: self._extended(
                Section.FUNCTION, [unsigned(len(module.types) + at) for at in range(len(types))]
            ),
            Section.MEMORY: vector([b"\0" + unsigned(real_pages(module.memories[0]))]),
            Section.GLOBAL: self._extended(Section.GLOBAL, [*_ADDED_GLOBALS.values()]),
            Section.EXPORT: vector(self._exports()),
            Section.CODE: vector(map(sized, bodies + self._helpers())),
        }
        return HEADER + b"".join(
            bytes([section]) + sized(sections[section])
            for section in Section
            if section in sections
        )

    def _extended(self, section: Section, items: list[bytes]) -> bytes:
        reader = Reader(self._module.sections.get(section, b"\0"))
        return unsigned(reader.number() + len(items)) + reader.rest() + b"".join(items)

    def _exports(self) -> list[bytes]:
        exported = [
            ("memory", MEMORY_KIND, 0),
            *((name, FUNCTION_KIND, self._module.exports[name]) for name in checks.ALLOCATOR),
            *((name, FUNCTION_KIND, self._functions[name]) for name in _GLUE_CALLS),
            *((name, GLOBAL_KIND, index) for name, index in self._globals.items()),
        ]
        return [sized(name.encode()) + bytes([kind]) + unsigned(at) for name, kind, at in exported]

    def _helpers(self) -> list[bytes]:
        names = {"limits": limits, "prices": prices, **self._globals, **self._functions}
        dispatch = (
            f"(if (i32.eq (local.get $entry) (i32.const {number})) (then (return"
            f" (call {self._module.exports[name]}"
            f" {''.join(f'(local.get {at + 1})' for at in range(arity))}))))"
            for name, (number, arity) in self.entries.items()
        )
        code_doublings = prices.code_doublings(len(self._module.sections[Section.CODE]))
        text = _HELPERS.format(
            code_doublings=code_doublings,
            large_doublings=max(code_doublings, prices.LARGE_MEMORY_DOUBLINGS),
            dispatch="".join(dispatch),
            real_pages=real_pages(self._module.memories[0]),
            outgrow_surcharge=prices.OUTGROW_SDK_GAS * prices.VM_GAS_PER_SDK_GAS,
            page_surcharge=prices.PAGE_SDK_GAS * prices.VM_GAS_PER_SDK_GAS,
            charge_bulk=_CHARGE_BULK.format(most=limits.MAX_PAGES * limits.PAGE_BYTES, **names),
            **names,
        )
        code = Reader(split_sections(engine.assemble(text))[0][Section.CODE])
        bodies = [code.sized() for _ in range(code.number())]
        # `reset` is built from the original bytes, which keep a float's exact bits.
        restores = (
            variable.initial + b"\x24" + unsigned(index)
            for index, variable in enumerate(self._module.globals)
            if variable.mutable
        )
        return [*bodies[:-1], b"\0" + b"".join(restores) + b"\x0b"]
