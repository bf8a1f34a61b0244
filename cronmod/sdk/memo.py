"""A bounded cache of a pure function's results."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

# Roughly what Python spends on a small key, a small value and their slot.
ENTRY_OVERHEAD_BYTES = 256


class Memo(dict[K, V]):
    """`memo[key]` is `compute(key)`. A hit is one dictionary look-up with no Python frame.

    It is bounded in bytes, since users choose how large keys are, and empties itself when full.
    """

    def __init__(
        self,
        compute: Callable[[K], V],
        *,
        max_bytes: int,
        size: Callable[[K, V], int] = lambda key, value: 0,
    ) -> None:
        self._compute = compute
        self._size = size
        self._max_bytes = max_bytes
        self._held_bytes = 0

    def __missing__(self, key: K) -> V:
        value = self._compute(key)
        if self._held_bytes > self._max_bytes:
            self.clear()
            self._held_bytes = 0
        self._held_bytes += ENTRY_OVERHEAD_BYTES + self._size(key, value)
        self[key] = value
        return value
