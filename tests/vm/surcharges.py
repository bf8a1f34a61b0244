"""The surcharges on instructions, read from the manual, and a way to make wasmvm charge them."""

import re
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

from cronmod_node.vm.binary import HEADER, Reader, Section, sized, vector
from cronmod_node.vm.engine import assemble
from cronmod_node.vm.module import split_sections
from tests.vm.instructions import INSTRUCTIONS

_MANUAL = Path(__file__).parents[2] / "docs" / "contracts.md"
_TABLE = _MANUAL.read_text().partition("| Instruction | Surcharge")[2].partition("\n\n")[0]
_ROWS = re.findall(r"\| (`.*`) \| (\d+) \|", _TABLE)
_NOP = b"\x01"
_NUMBER = rb"[\x80-\xff]*[\x00-\x7f]"
# A jump table's targets are left for the caller to skip.
_INSTRUCTION = re.compile(
    rb"[\x02-\x04\x0c-\x0e\x10\x20-\x24\x3f-\x42\xfc]%b|[\x11\x28-\x3e]%b%b|\x43.{4}|\x44.{8}|."
    % (_NUMBER, _NUMBER, _NUMBER),
    re.DOTALL,
)


@cache
def surcharge(name):
    """In multiples of a plain instruction's price. The first row that matches counts."""
    for patterns, extra in [("`*.const`", 0), *_ROWS]:
        if any(fnmatch(name, pattern) for pattern in re.findall("`(.*?)`", patterns)):
            return int(extra)
    return 0


def _opcode(instruction):
    return instruction[:2] if instruction[0] == 0xFC else instruction[:1]


@cache
def _padding():
    padding = {}
    for text in [*(name for name, *_ in INSTRUCTIONS), "call 0", "call_indirect", "br_table 0"]:
        sections, _ = split_sections(assemble(f"(module (func {text}))"))
        padding[_opcode(sections[Section.CODE][3:])] = _NOP * surcharge(text.split()[0])
    return padding


def _padded_body(body):
    reader, padding = Reader(body), _padding()
    for _ in range(reader.number()):
        reader.number(), reader.byte()
    pieces = [body[: reader.position]]
    while not reader.at_end():
        start = reader.position
        reader.position = _INSTRUCTION.match(body, start).end()
        if body[start] == 0x0E:
            for _ in range(Reader(body[start + 1 : start + 6]).number() + 1):
                reader.number()
        instruction = body[start : reader.position]
        pieces += (padding.get(_opcode(instruction), b""), instruction)
    return b"".join(pieces)


def padded(code):
    """The same contract with each surcharge spelt out as that many `nop`s."""
    reader, pieces = Reader(code[len(HEADER) :]), [HEADER]
    while not reader.at_end():
        section, content = reader.byte(), reader.sized()
        if section == Section.CODE:
            bodies = Reader(content)
            content = vector(sized(_padded_body(bodies.sized())) for _ in range(bodies.number()))
        pieces += (bytes([section]), sized(content))
    return b"".join(pieces)
