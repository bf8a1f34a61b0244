"""Builds import_caller.wat and its messages."""

from pathlib import Path
from struct import pack

from wasmtime import wat2wasm

from cronmod_node.vm.binary import I32, I64
from cronmod_node.vm.imports import IMPORT_NUMBERS, IMPORTS

OUTPUT_REGION, TINY_OUTPUT_REGION = 16, 32

_CALL_BYTES = 52
_RESULT = {None: "", I32: "(result i32)", I64: "(result i64)"}
_AS_I64 = {None: "i64.const 0", I32: "i64.extend_i32_u", I64: ""}


def code():
    imports, dispatch = [], []
    for number, spec in enumerate(IMPORTS):
        count = len(spec.parameters)
        signature = f"(param {'i32 ' * count}) {_RESULT[spec.result]}"
        arguments = " ".join(f"local.get {at + 1}" for at in range(count))
        imports.append(f'(import "env" "{spec.name}" (func ${spec.name} {signature}))')
        dispatch.append(
            f"(if (i32.eq (local.get $import) (i32.const {number}))"
            f" (then {arguments} call ${spec.name} {_AS_I64[spec.result]} return))"
        )
    template = Path(__file__).with_suffix(".wat").read_text()
    return bytes(wat2wasm(template.format(imports="".join(imports), dispatch="".join(dispatch))))


def message(*calls):
    """Each call is an import's name, then its arguments: bytes for a region, or a number."""
    head, regions = pack("<I", len(calls)), b""
    start = len(head) + _CALL_BYTES * len(calls)
    for name, *arguments in calls:
        head += pack("<I", IMPORT_NUMBERS[name])
        for argument in [*arguments, 0, 0, 0][:4]:
            if isinstance(argument, int):
                head += pack("<IiI", argument, -1, 0)
            else:
                head += pack("<III", start + len(regions), len(argument), len(argument))
                regions += argument
    return head + regions
