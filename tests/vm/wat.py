"""Small contracts written in WebAssembly text."""

import struct

from cronmod_node.vm.binary import I64
from cronmod_node.vm.engine import assemble
from cronmod_node.vm.imports import IMPORTS

REGION_STRIDE = 16
FIRST_REGION = 1024
HEAP = 0x8_0000


def _import(spec):
    result = f"(result {'i64' if spec.result == I64 else 'i32'})" if spec.result else ""
    parameters = "i32 " * len(spec.parameters)
    return f'(import "env" "{spec.name}" (func ${spec.name} (param {parameters}) {result}))'


def region(index):
    """The instruction that pushes the address of one of `contract`'s regions."""
    return f"(i32.const {FIRST_REGION + index * REGION_STRIDE})"


def _data(offset, content):
    escaped = "".join(f"\\{byte:02x}" for byte in content)
    return f'(data (i32.const {offset}) "{escaped}")'


def _regions(contents):
    offset, segments = 4096, []
    for index, content in enumerate(contents):
        size = content if isinstance(content, int) else len(content)
        header = struct.pack("<3I", offset, size, size)
        segments.append(_data(FIRST_REGION + index * REGION_STRIDE, header))
        if not isinstance(content, int):
            segments.append(_data(offset, content))
        offset += size
    return "".join(segments)


def contract(body="", *, regions=(b"ok",), extra="", pages=17, allocate=""):
    """`execute` and `query` run `body`, then return region 0 unless it returned something else.

    A region is its content, or a number of zero bytes. Every allocation is at HEAP.
    """
    imports = "".join(
        _import(spec) for spec in IMPORTS if f"${spec.name}" in body + extra + allocate
    )
    return assemble(f"""(module {imports}
      (memory (export "memory") {pages}) {_regions(regions)}
      (func (export "interface_version_8"))
      (func (export "allocate") (param $size i32) (result i32)
        {allocate}
        (i32.store (i32.const {HEAP}) (i32.const {HEAP + 12}))
        (i32.store (i32.const {HEAP + 4}) (local.get $size))
        (i32.store (i32.const {HEAP + 8}) (i32.const 0))
        (i32.const {HEAP}))
      (func (export "deallocate") (param i32))
      (func $body (param $message i32) (result i32) (local $i i32) (local $j i32)
        {body} {region(0)})
      (func (export "execute") (param i32 i32 i32) (result i32) (call $body (local.get 2)))
      (func (export "query") (param i32 i32) (result i32) (call $body (local.get 1)))
      {extra})""")


def returning(*values):
    """A body that returns these i64 expressions, in little-endian order."""
    stores = "".join(
        f"(i64.store (i32.const {512 + 8 * at}) {value})" for at, value in enumerate(values)
    )
    return f"""{stores}
      (i32.store (i32.const 500) (i32.const 512))
      (i32.store (i32.const 504) (i32.const {8 * len(values)}))
      (i32.store (i32.const 508) (i32.const {8 * len(values)}))
      (return (i32.const 500))"""
