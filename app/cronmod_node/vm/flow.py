"""Reduces a function's instructions to its control flow, with the gas between the steps.

This is also the allow-list of instructions. It runs before validation, so that a refusal can name
its cause, and therefore trusts nothing.
"""

from typing import NamedTuple

from cronmod_node.vm import limits
from cronmod_node.vm.binary import NUMBER_TYPES, Reader, check_limit, malformed, unsupported
from cronmod_node.vm.module import Module, Signature, number_types
from cronmod_node.vm.prices import BRANCH_GAS, FREE_LOCALS, OPERATOR_GAS, Extra

UNREACHABLE, BLOCK, LOOP, IF, ELSE, END = 0x00, 0x02, 0x03, 0x04, 0x05, 0x0B
BR, BR_IF, BR_TABLE, RETURN, CALL, CALL_INDIRECT = range(0x0C, 0x12)
MEMORY_SIZE, MEMORY_GROW, MEMORY_COPY, MEMORY_FILL = 0x3F, 0x40, 0xFC0A, 0xFC0B

_NO_RESULT = 0x40
_PREFIX = 0xFC
_SATURATING_CONVERSIONS = range(8)
_FEATURES = {
    **dict.fromkeys((0x06, 0x07, 0x08, 0x09, 0x0A, 0x18, 0x19, 0x1F), "exceptions"),
    **dict.fromkeys((0x12, 0x13, 0x15), "tail calls"),
    **dict.fromkeys((0x14, 0x1C, 0x25, 0x26, 0xFB, *range(0xD0, 0xD7)), "reference instructions"),
    _PREFIX: "a table, segment or wide-arithmetic instruction",
    0xFD: "SIMD",
    0xFE: "threads",
}

# What follows an opcode that needs no attention. `_BULKY` ones are bare too, but compile to long
# sequences; floats are among them because their NaNs are canonicalised.
_ONE_NUMBER, _BARE, _TWO_NUMBERS, _BULKY, _FOUR_BYTES, _EIGHT_BYTES, _SPECIAL = range(7)
_PLAIN_OPCODES = (  # First, last, shape, change in the number of operands, surcharge.
    (0x01, 0x01, _BARE, 0, 0),  # nop
    (0x1A, 0x1A, _BARE, -1, 0),  # drop
    (0x1B, 0x1B, _BARE, -2, 0),  # select
    (0x20, 0x20, _ONE_NUMBER, 1, 0),  # local.get
    (0x21, 0x21, _ONE_NUMBER, -1, 0),  # local.set
    (0x22, 0x22, _ONE_NUMBER, 0, 0),  # local.tee
    (0x23, 0x23, _ONE_NUMBER, 1, 0),  # global.get
    (0x24, 0x24, _ONE_NUMBER, -1, 0),  # global.set
    (0x28, 0x35, _TWO_NUMBERS, 0, Extra.ACCESS),  # loads
    (0x36, 0x3E, _TWO_NUMBERS, -2, Extra.ACCESS),  # stores
    (0x41, 0x42, _ONE_NUMBER, 1, 0),  # integer constants
    (0x43, 0x43, _FOUR_BYTES, 1, 0),  # f32.const
    (0x44, 0x44, _EIGHT_BYTES, 1, 0),  # f64.const
    (0x45, 0x45, _BARE, 0, Extra.COMPARISON),  # i32.eqz
    (0x46, 0x4F, _BARE, -1, Extra.COMPARISON),  # i32 comparisons
    (0x50, 0x50, _BARE, 0, Extra.COMPARISON),  # i64.eqz
    (0x51, 0x5A, _BARE, -1, Extra.COMPARISON),  # i64 comparisons
    (0x5B, 0x66, _BULKY, -1, Extra.FLOAT),  # float comparisons
    (0x67, 0x69, _BARE, 0, Extra.BIT_COUNT),  # i32 bit counts
    (0x6A, 0x6B, _BARE, -1, 0),  # i32.add, i32.sub
    (0x6C, 0x6C, _BARE, -1, Extra.MULTIPLICATION),  # i32.mul
    (0x6D, 0x70, _BULKY, -1, Extra.DIVISION),  # i32 division
    (0x71, 0x78, _BARE, -1, 0),  # i32 bit operations
    (0x79, 0x7B, _BARE, 0, Extra.BIT_COUNT),  # i64 bit counts
    (0x7C, 0x7D, _BARE, -1, 0),  # i64.add, i64.sub
    (0x7E, 0x7E, _BARE, -1, Extra.MULTIPLICATION),  # i64.mul
    (0x7F, 0x82, _BULKY, -1, Extra.DIVISION),  # i64 division
    (0x83, 0x8A, _BARE, -1, 0),  # i64 bit operations
    (0x8B, 0x91, _BULKY, 0, Extra.FLOAT),  # f32, one operand
    (0x92, 0x98, _BULKY, -1, Extra.FLOAT),  # f32, two operands
    (0x99, 0x9F, _BULKY, 0, Extra.FLOAT),  # f64, one operand
    (0xA0, 0xA6, _BULKY, -1, Extra.FLOAT),  # f64, two operands
    (0xA7, 0xA7, _BARE, 0, 0),  # i32.wrap_i64
    (0xA8, 0xAB, _BULKY, 0, Extra.FLOAT),  # floats to i32
    (0xAC, 0xAC, _BARE, 0, Extra.SIGN_EXTENSION),  # i64.extend_i32_s
    (0xAD, 0xAD, _BARE, 0, 0),  # i64.extend_i32_u
    (0xAE, 0xBB, _BULKY, 0, Extra.FLOAT),  # other conversions of floats
    (0xBC, 0xBF, _BARE, 0, Extra.FLOAT),  # reinterpretation
    (0xC0, 0xC4, _BARE, 0, Extra.SIGN_EXTENSION),  # of 8, 16 or 32 bits
)
_SHAPES = [_SPECIAL] * 256
_OPERAND_CHANGES = [0] * 256
_OPERATORS = [0] * 256  # How many plain operators each costs as much as.
for _first, _last, _shape, _change, _extra in _PLAIN_OPCODES:
    for _opcode in range(_first, _last + 1):
        _SHAPES[_opcode], _OPERAND_CHANGES[_opcode] = _shape, _change
        _OPERATORS[_opcode] = 1 + _extra


class Label:
    """Where a branch lands: the end of a block, or the head of a loop."""

    __slots__ = ("has_else", "has_result", "level", "opcode", "operands", "owed", "owed_at_else")

    def __init__(self, opcode: int, level: int, operands: int, has_result: bool) -> None:
        self.opcode = opcode
        self.level = level
        self.operands = operands
        self.has_result = has_result
        self.has_else = False
        # Gas spent but not yet subtracted on arrival. Metering chooses it, unless it is set here.
        self.owed: int | None = None
        self.owed_at_else: int | None = None


# Opcode, start, end, gas since the step before, the label concerned, the number of open labels.
Step = tuple[int, int, int, int, Label, int]


class Flow(NamedTuple):
    body: bytes
    start: int  # Of the instructions, after the locals.
    local_count: int
    max_operands: int
    bulky_count: int
    makes_calls: bool
    steps: list[Step]


class FlowReader(Reader):
    """Reads one function body."""

    def __init__(self, module: Module, signature: Signature, body: bytes) -> None:
        super().__init__(body)
        self._module = module
        self._labels = [Label(BLOCK, 0, 0, bool(signature.results))]
        self._labels[0].owed = 0
        self._steps: list[Step] = []
        self._operators = self._operands = self._max_operands = self._bulky = 0
        self._makes_calls = False

    def read(self) -> Flow:
        check_limit(len(self.data), limits.MAX_FUNCTION_BYTES, "bytes in one function")
        local_count = sum(self.items(_locals, limits.MAX_LOCALS, "locals in one function"))
        check_limit(local_count, limits.MAX_LOCALS, "locals in one function")
        start = self.position
        self._operators = max(0, local_count - FREE_LOCALS)
        try:
            while self._labels:
                self._read_special(self._skip_plain())
        except IndexError:
            raise malformed() from None
        check_limit(self._max_operands, limits.MAX_OPERANDS, "operands at once in one function")
        counts = (local_count, self._max_operands, self._bulky)
        return Flow(self.data, start, *counts, self._makes_calls, self._steps)

    def _skip_plain(self) -> int:
        """Count plain instructions up to the next other opcode. Uploads spend their time here."""
        data, position, shapes, changes = self.data, self.position, _SHAPES, _OPERAND_CHANGES
        operators, operands, most = self._operators, self._operands, self._max_operands
        prices = _OPERATORS
        while True:
            if operands > most:
                most = operands
            opcode = data[position]
            position += 1
            shape = shapes[opcode]
            if shape == _ONE_NUMBER:
                while data[position] > 0x7F:
                    position += 1
                position += 1
            elif shape == _SPECIAL:
                break
            elif shape == _TWO_NUMBERS:
                # A larger alignment would announce a memory index and change what follows.
                if data[position] > 3:
                    raise unsupported("a second memory or an unusual alignment")
                position += 1
                while data[position] > 0x7F:
                    position += 1
                position += 1
            elif shape == _BULKY:
                self._bulky += 1
            elif shape != _BARE:
                position += 4 if shape == _FOUR_BYTES else 8
            operators += prices[opcode]
            operands += changes[opcode]
        self.position, self._operators = position, operators
        self._operands, self._max_operands = operands, most
        return opcode

    def _read_special(self, opcode: int) -> None:
        start, labels = self.position - 1, self._labels
        label, depth = labels[0], len(labels)
        if opcode in (END, ELSE):
            label = labels.pop() if opcode == END else labels[-1]
            label.has_else |= opcode == ELSE
            self._operands = label.operands + (label.has_result and opcode == END)
        elif opcode in (BR_IF, BR):
            label = labels[~self.number()]
            self._operands -= opcode == BR_IF
        elif opcode in (CALL, CALL_INDIRECT):
            self._read_call(opcode)
        elif BLOCK <= opcode <= IF:
            label = self._open(opcode)
            if opcode == BLOCK:
                self._operators += 1
                return
        elif opcode == BR_TABLE:
            # One adjustment must serve every target, so they all expect nothing owed.
            for _ in range(self.number() + 1):
                labels[~self.number()].owed = 0
            self._operators += Extra.JUMP
        elif opcode != RETURN:
            self._read_unbranching(opcode, start)
            return
        gas = self._operators * OPERATOR_GAS + BRANCH_GAS
        self._operators = 0
        self._steps.append((opcode, start, self.position, gas, label, depth))

    def _open(self, opcode: int) -> Label:
        result = self.byte()
        if result != _NO_RESULT and result not in NUMBER_TYPES:
            raise unsupported("a block with parameters, or with a result that is not a number")
        self._operands -= opcode == IF
        label = Label(opcode, len(self._labels), self._operands, result != _NO_RESULT)
        self._labels.append(label)
        return label

    def _read_call(self, opcode: int) -> None:
        if opcode == CALL:
            parameters, results = self._module.signatures[self.number()]
        else:
            parameters, results = self._module.types[self.number()]
            self.number()
            self._operands -= 1
            self._bulky += 2
        self._operands += len(results) - len(parameters)
        self._operators += Extra.JUMP
        self._makes_calls = True

    def _read_unbranching(self, opcode: int, start: int) -> None:
        """CosmWasm bills these, like plain instructions, only when it reaches the next branch."""
        self._operators += 1
        if opcode in (MEMORY_SIZE, MEMORY_GROW):
            self.number()
            self._operands += opcode == MEMORY_SIZE
        elif opcode == _PREFIX:
            extension = self.number()
            if extension in _SATURATING_CONVERSIONS:
                self._operators += Extra.FLOAT
                self._bulky += 1
                return
            opcode = _PREFIX << 8 | min(extension, 0xFF)
            if opcode not in (MEMORY_COPY, MEMORY_FILL):
                raise unsupported(_FEATURES[_PREFIX])
            for _ in range(2 if opcode == MEMORY_COPY else 1):
                self.number()
            self._operands -= 3
        elif opcode != UNREACHABLE:
            raise unsupported(_FEATURES.get(opcode, f"the unknown opcode {opcode:#04x}"))
        self._steps.append((opcode, start, self.position, 0, self._labels[0], len(self._labels)))


def _locals(reader: Reader) -> int:
    count = reader.number()
    number_types(reader.take(1))
    return count
