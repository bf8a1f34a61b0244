"""Uncommitted writes over committed state, with nested branches and ordered iteration."""

from collections.abc import Iterator
from enum import Enum
from itertools import islice
from typing import Final, Protocol

from sortedcontainers import SortedList

from cronmod.sdk.gas import ITERATION_STEP_GAS, GasMeter

# A key that starts with a lower-case letter (its module's name) is under the app hash.
# These two kinds are not.
INDEX_PREFIX = b"~"  # A pure function of hashed state, rebuilt on import and restore.
HISTORY_PREFIX = b"!"  # The node's own records, which the state machine writes and never reads.


class Reader(Protocol):
    """Committed state."""

    def get(self, key: bytes) -> bytes | None: ...

    def iterate(self, start: bytes, end: bytes, reverse: bool) -> Iterator[tuple[bytes, bytes]]:
        """Yield the pairs with `start <= key < end`."""


class EmptyReader:
    """The state before genesis."""

    def get(self, key: bytes) -> bytes | None:
        return None

    def iterate(self, start: bytes, end: bytes, reverse: bool) -> Iterator[tuple[bytes, bytes]]:
        return iter(())


class _Unwritten(Enum):
    MARK = 0


_UNWRITTEN: Final = _Unwritten.MARK


class Store:
    """One table of writes and a journal that can undo them.

    A branch is a position in the journal, so a read costs the same at any depth of nesting, and
    keeping a branch costs nothing.
    """

    __slots__ = ("_base", "_base_get", "_ordered_keys", "_writes", "journal")

    def __init__(self, base: Reader) -> None:
        self._base = base
        self._base_get = base.get
        # Keys never leave this table, so those not yet in `_ordered_keys` are always its last.
        self._writes: dict[bytes, bytes | _Unwritten | None] = {}
        self._ordered_keys: SortedList[bytes] | None = None
        self.journal: list[tuple[bytes, bytes | _Unwritten | None]] = []

    def get(self, key: bytes) -> bytes | None:
        value = self._writes.get(key, _UNWRITTEN)
        return self._base_get(key) if value is _UNWRITTEN else value

    def get_committed(self, key: bytes) -> bytes | None:
        return self._base_get(key)

    def set(self, key: bytes, value: bytes | None) -> None:
        """Write a value, or delete the key if the value is None."""
        writes = self._writes
        self.journal.append((key, writes.get(key, _UNWRITTEN)))
        writes[key] = value

    def revert(self, position: int) -> None:
        """Undo every write since the journal had this length."""
        while len(self.journal) > position:
            key, previous = self.journal.pop()
            self._writes[key] = previous

    def changes(self) -> dict[bytes, bytes | None]:
        return {key: value for key, value in self._writes.items() if value is not _UNWRITTEN}

    def iterate(
        self, start: bytes, end: bytes, reverse: bool, gas: GasMeter | None = None
    ) -> Iterator[tuple[bytes, bytes]]:
        """Yield the pairs with `start <= key < end`. Each step sees the writes made before it.

        Stepping over a key that was deleted or reverted in this block is work too, so it is
        charged to `gas`.
        """
        writes = self._writes
        committed = self._base.iterate(start, end, reverse)
        head = next(committed, None)
        known_writes = -1
        while True:
            if known_writes != len(writes):
                known_writes = len(writes)
                written = self._written_keys(start, end, reverse)
                next_written = next(written, None)
            value: bytes | None
            if head and (
                next_written is None
                or (head[0] >= next_written if reverse else head[0] <= next_written)
            ):
                key, value = head
                head = next(committed, None)
            elif next_written is not None:
                key, value = next_written, None
            else:
                return
            if key == next_written:
                next_written = next(written, None)
                if (latest := writes[key]) is not _UNWRITTEN:
                    value = latest
            start, end = (start, key) if reverse else (key + b"\0", end)
            if value is not None:
                yield key, value
            elif gas:
                gas.consume(ITERATION_STEP_GAS, "iterator")

    def _written_keys(self, start: bytes, end: bytes, reverse: bool) -> Iterator[bytes]:
        if self._ordered_keys is None:
            self._ordered_keys = SortedList()
        ordered = self._ordered_keys
        if unordered := len(self._writes) - len(ordered):
            ordered.update(islice(reversed(self._writes), unordered))
        return ordered.irange(start, end, inclusive=(True, False), reverse=reverse)


def prefix_end(prefix: bytes) -> bytes:
    """The least key above every key that starts with `prefix`."""
    stem = prefix.rstrip(b"\xff")
    return stem[:-1] + bytes([stem[-1] + 1])
