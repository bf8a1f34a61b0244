"""Rewrites a function body to count gas and stack.

CosmWasm subtracts gas before every branching instruction. We reach the same totals with far fewer
subtractions, by tracking at each point how much is *owed*: spent, but not yet subtracted. That is
a constant of the code, so only paths that meet with different debts need an adjustment. Debts are
paid before each call, so the count is exact whenever the host sees it.

The counter is tested at loop heads, on leaving a function, and on entering one that makes calls.
Between two tests, at most two function bodies run, each instruction at most once.
"""

from cronmod_node.vm import flow
from cronmod_node.vm.binary import signed, unsigned
from cronmod_node.vm.flow import Flow, Label
from cronmod_node.vm.module import Signature

_GLOBAL_GET, _GLOBAL_SET, _I64_CONST, _I64_SUB, _I64_OR = (
    bytes([opcode]) for opcode in b"\x23\x24\x42\x7d\x84"
)
_IS_NEGATIVE = _I64_CONST + b"\0\x53"
_BLOCK, _IF, _BR, _BR_IF, _END, _NO_RESULT = (bytes([b]) for b in b"\x02\x04\x0c\x0d\x0b\x40")
_RETURN_OR_TRAP = bytes([flow.RETURN, flow.END, flow.UNREACHABLE, flow.END])


def frame_bytes(signature: Signature, function: Flow) -> int:
    """An upper bound on the native frame that Winch gives a function.

    It keeps each local in a slot of at most 8 bytes. It spills each operand once, and copies it
    once more when it is an argument. The rest covers linkage, alignment and our own operands.
    """
    slots = len(signature.parameters) + function.local_count + 2 * function.max_operands
    return 128 + 8 * slots


class Meter:
    """Meters the functions of one module."""

    def __init__(self, gas_global: int, stack_global: int, substitutes: dict[int, bytes]) -> None:
        self._gas, self._stack = unsigned(gas_global), unsigned(stack_global)
        self._substitutes = substitutes
        self._payments = {0: b""}
        self._gas_is_spent = _GLOBAL_GET + self._gas + _IS_NEGATIVE

    def rewrite(self, signature: Signature, function: Flow) -> bytes:
        """Nest the body in two blocks: leaving the inner returns, and leaving the outer traps."""
        enter = leave = b""
        if function.makes_calls:
            size = frame_bytes(signature, function)
            either = _GLOBAL_GET + self._stack + _GLOBAL_GET + self._gas + _I64_OR
            enter = _subtract(self._stack, size) + either + _IS_NEGATIVE + _BR_IF + b"\0"
            leave = _subtract(self._stack, -size)
        head = function.body[: function.start] + _BLOCK + _NO_RESULT + enter
        head += _BLOCK + (signature.results or _NO_RESULT)
        tail = leave + self._gas_is_spent + _BR_IF + b"\0" + _RETURN_OR_TRAP
        return b"".join((head, *self._instructions(function), tail))

    def _instructions(self, function: Flow) -> list[bytes]:
        body, copied = function.body, function.start
        pieces: list[bytes] = []
        owed: int | None = 0  # None in code that cannot be reached.
        for opcode, start, end, gas, label, depth in function.steps:
            if owed is not None:
                owed += gas
            before, instead, owed = self._step(opcode, label, depth, owed)
            if before or instead:
                pieces += (body[copied:start], before, instead)
                copied = end if instead else start
            if opcode == flow.LOOP:
                pieces += (body[copied:end], self._gas_is_spent, _BR_IF, unsigned(depth + 1))
                copied = end
        pieces.append(body[copied:])
        return pieces

    def _step(
        self, opcode: int, label: Label, depth: int, owed: int | None
    ) -> tuple[bytes, bytes, int | None]:
        """Return code to run first, code that replaces the instruction, and the debt after it."""
        if opcode == flow.END:
            if label.opcode == flow.LOOP:
                return b"", b"", owed
            return self._arrive(label, owed), b"", label.owed
        if opcode == flow.ELSE:
            return self._arrive(label, owed), b"", label.owed_at_else
        if opcode == flow.MEMORY_GROW and owed:  # Growth can change the rate at which gas is spent.
            return self._pay(owed), self._substitutes[opcode], 0
        if opcode in self._substitutes:
            return b"", self._substitutes[opcode], owed
        if owed is None:
            # A label that was given a debt in advance can bring this code back to "reachable",
            # which is harmless: nothing that truly runs is ever taken for dead.
            return b"", b"", None
        if opcode == flow.BR_IF:
            adjustment = self._arrive(label, owed)
            if not adjustment or label.has_result or label.opcode == flow.LOOP:
                return adjustment, b"", label.owed
            # Forward branches are seldom taken, so only the taken path adjusts.
            branch = _BR + unsigned(depth - label.level)
            return b"", _IF + _NO_RESULT + adjustment + branch + _END, owed
        if opcode in (flow.CALL, flow.CALL_INDIRECT):
            return self._pay(owed), b"", 0
        if opcode == flow.BR:
            return self._arrive(label, owed), b"", None
        if opcode == flow.LOOP:
            return self._arrive(label, owed), b"", label.owed
        if opcode == flow.IF:
            if label.has_else:
                label.owed_at_else = owed
                return b"", b"", owed
            return self._arrive(label, owed), b"", label.owed
        return self._pay(owed), _BR + unsigned(depth - 1) if opcode == flow.RETURN else b"", None

    def _arrive(self, label: Label, owed: int | None) -> bytes:
        """The first path to reach a label sets its debt, and the others adjust to that."""
        if owed is None:
            return b""
        if label.owed is None:
            label.owed = owed
        return self._pay(owed - label.owed)

    def _pay(self, gas: int) -> bytes:
        if gas not in self._payments:
            self._payments[gas] = _subtract(self._gas, gas)
        return self._payments[gas]


def _subtract(index: bytes, amount: int) -> bytes:
    return _GLOBAL_GET + index + _I64_CONST + signed(amount) + _I64_SUB + _GLOBAL_SET + index
