"""Reads a module's sections, refusing shapes and sizes that contracts may not have."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from cronmod.sdk.errors import quoted
from cronmod_node.vm import limits
from cronmod_node.vm.binary import (
    FUNCTION_KIND,
    HEADER,
    NUMBER_TYPES,
    Reader,
    Section,
    check_limit,
    malformed,
    unsupported,
)
from cronmod_node.vm.errors import InvalidCodeError

T = TypeVar("T")

_I32_CONST, _I64_CONST, _F32_CONST, _F64_CONST, _END = 0x41, 0x42, 0x43, 0x44, 0x0B
_FUNCTION_TYPE, _FUNCTION_REFERENCE = 0x60, 0x70
_UNSUPPORTED_SECTIONS = {8: "a start function", 13: "exceptions"}
_SECTION_IDS = frozenset(Section)


class Signature(NamedTuple):
    parameters: bytes
    results: bytes


class Global(NamedTuple):
    mutable: bool
    initial: bytes  # The instruction that pushes its first value.


class Module:
    """The parts of a module that checks and instrumentation need."""

    def __init__(self, code: bytes) -> None:
        self.sections, self.custom_sections = split_sections(code)
        self.types = self._items(Section.TYPE, _signature, limits.MAX_TYPES, "types")
        self.imports = self._items(Section.IMPORT, self._import, limits.MAX_IMPORTS, "imports")
        self.defined = self._items(Section.FUNCTION, self._type, limits.MAX_FUNCTIONS, "functions")
        self.signatures = [signature for _, signature in self.imports] + self.defined
        self.table_size = sum(self._items(Section.TABLE, _table_size, 1, "tables"))
        self.memories = self._items(Section.MEMORY, _initial_pages, 1, "memories")
        self.globals = self._items(Section.GLOBAL, _global, limits.MAX_GLOBALS, "globals")
        exports = self._items(Section.EXPORT, _export, limits.MAX_EXPORTS, "exports")
        self.exports = {name: index for name, kind, index in exports if kind == FUNCTION_KIND}
        self.elements = self._items(Section.ELEMENT, _element, limits.MAX_SEGMENTS, "segments")
        self.bodies = self._items(Section.CODE, Reader.sized, limits.MAX_FUNCTIONS, "functions")
        self.data = self._items(Section.DATA, _data, limits.MAX_SEGMENTS, "segments")
        if len(self.bodies) != len(self.defined):
            raise malformed()
        if any(index >= len(self.signatures) for index in self.exports.values()):
            raise malformed()

    def _items(self, section: Section, read: Callable[[Reader], T], most: int, of: str) -> list[T]:
        return Reader(self.sections.get(section, b"\0")).items(read, most, of)

    def _type(self, reader: Reader) -> Signature:
        index = reader.number()
        if index >= len(self.types):
            raise malformed()
        return self.types[index]

    def _import(self, reader: Reader) -> tuple[str, Signature]:
        name = f"{reader.name()}.{reader.name()}"
        if reader.byte() != FUNCTION_KIND:
            raise InvalidCodeError(f"the import {quoted(name)} is not a function")
        return name, self._type(reader)


def split_sections(code: bytes) -> tuple[dict[int, bytes], dict[str, bytes]]:
    """Return the standard sections by id and the custom ones by name."""
    if not code.startswith(HEADER):
        raise InvalidCodeError("the code is not a WebAssembly module: it lacks the wasm header")
    reader = Reader(code[len(HEADER) :])
    sections, custom_sections = {}, {}
    while not reader.at_end():
        section, content = reader.byte(), reader.sized()
        if section == Section.CUSTOM:
            custom = Reader(content)
            name = custom.name()
            custom_sections[name] = custom.rest()
        elif section in _UNSUPPORTED_SECTIONS:
            raise unsupported(_UNSUPPORTED_SECTIONS[section])
        elif section in sections or section not in _SECTION_IDS:
            raise malformed()
        else:
            sections[section] = content
    return sections, custom_sections


def number_types(types: bytes) -> bytes:
    if types.translate(None, NUMBER_TYPES):
        raise unsupported("vector or reference values")
    return types


def _signature(reader: Reader) -> Signature:
    if reader.byte() != _FUNCTION_TYPE:
        raise unsupported("garbage-collected types")
    signature = Signature(number_types(reader.sized()), number_types(reader.sized()))
    check_limit(len(signature.parameters), limits.MAX_PARAMETERS, "parameters in one function")
    check_limit(len(signature.results), 1, "results in one function")
    return signature


def _table_size(reader: Reader) -> int:
    if reader.byte() != _FUNCTION_REFERENCE or reader.byte() != 1:
        raise InvalidCodeError("the table must hold functions and declare a maximum size")
    size = reader.number()
    check_limit(reader.number(), limits.MAX_TABLE_ENTRIES, "table entries")
    return size


def _initial_pages(reader: Reader) -> int:
    if reader.byte() != 0:
        raise InvalidCodeError("the memory must be 32-bit and unshared, and declare no maximum")
    pages = reader.number()
    check_limit(pages, limits.MAX_PAGES, "initial memory pages")
    return pages


def _constant(reader: Reader) -> bytes:
    start = reader.position
    opcode = reader.byte()
    if opcode in (_I32_CONST, _I64_CONST):
        reader.number()
    elif opcode in (_F32_CONST, _F64_CONST):
        reader.take(4 if opcode == _F32_CONST else 8)
    if not _I32_CONST <= opcode <= _F64_CONST or reader.byte() != _END:
        raise unsupported("an initial value that is not a plain constant")
    return reader.data[start : reader.position - 1]


def _offset(reader: Reader) -> int:
    constant = _constant(reader)
    if constant[0] != _I32_CONST or constant[-1] & 0x40:
        raise InvalidCodeError("a segment's offset is negative or not a 32-bit integer")
    return Reader(constant[1:]).number()


def _global(reader: Reader) -> Global:
    number_types(reader.take(1))
    return Global(bool(reader.byte()), _constant(reader))


def _export(reader: Reader) -> tuple[str, int, int]:
    return reader.name(), reader.byte(), reader.number()


def _element(reader: Reader) -> range:
    if reader.number() != 0:
        raise unsupported("a passive or typed table segment")
    start = _offset(reader)
    functions = reader.items(Reader.number, limits.MAX_TABLE_ENTRIES, "table entries")
    return range(start, start + len(functions))


def _data(reader: Reader) -> range:
    if reader.number() != 0:
        raise unsupported("a passive data segment")
    start = _offset(reader)
    return range(start, start + len(reader.sized()))
