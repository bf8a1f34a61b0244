"""The latest committed state, behind a read cache."""

from collections.abc import Callable, Iterable
from itertools import filterfalse, islice

from cronmod.sdk.memo import ENTRY_OVERHEAD_BYTES
from cronmod.sdk.store import Reader
from cronmod_node.store.leveldb import HASHED_START, Changes

# The oldest entries go a few at a time, since emptying a large table would hold up a block.
EVICTION_FRACTION = 64


class ReadCache(dict[bytes, bytes | None]):
    """Values and absences. History keys pass through."""

    def __init__(self, base: Reader, max_bytes: int) -> None:
        self._base_get = base.get
        self._max_bytes = max_bytes
        self.held_bytes = 0

    def __missing__(self, key: bytes) -> bytes | None:
        value = self._base_get(key)
        if key >= HASHED_START:
            self._trim()
            self[key] = value
            self.held_bytes += _entry_bytes(key, value)
        return value

    def write(self, new: Changes, old: Changes) -> None:
        """Follow a commit that replaced the values `old` with `new`."""
        for key in filterfalse(self.__contains__, old):
            self.held_bytes += _entry_bytes(key, old[key])
        self.held_bytes += _total_bytes(new.values()) - _total_bytes(old.values())
        self.update(new)
        self._trim()

    def clear(self) -> None:
        super().clear()
        self.held_bytes = 0

    def _trim(self) -> None:
        while self.held_bytes > self._max_bytes:
            for key in list(islice(self, len(self) // EVICTION_FRACTION + 1)):
                self.held_bytes -= _entry_bytes(key, self.pop(key))


class CachedReader:
    """A Reader whose `get` runs no Python on a hit."""

    def __init__(self, base: Reader, cache: ReadCache) -> None:
        self.get: Callable[[bytes], bytes | None] = cache.__getitem__
        self.iterate = base.iterate


def _entry_bytes(key: bytes, value: bytes | None) -> int:
    return ENTRY_OVERHEAD_BYTES + len(key) + len(value or b"")


def _total_bytes(values: Iterable[bytes | None]) -> int:
    return sum(map(len, filter(None, values)))
