"""The iterators of one call, in bounded memory."""

from collections.abc import Iterator

from cronmod.sdk.collections import group
from cronmod.sdk.context import Context
from cronmod.sdk.gas import READ_GAS_PER_BYTE
from cronmod_node.modules.wasm.state import STORAGE

MAX_OPEN_CURSORS = 16

Pairs = Iterator[tuple[bytes, bytes]]


class Scans:
    """A cursor holds entries that it has read ahead, and a contract never says when it is done.

    So only the newest cursors stay open. An iterator that has lost its own pays to seek again.
    """

    def __init__(self, ctx: Context, address: bytes) -> None:
        self._ctx = ctx
        self._within = group(address)
        self._cursors: dict[object, Pairs] = {}

    def open(self, start: bytes | None, end: bytes | None, reverse: bool) -> Pairs:
        iterator = object()
        self._seek(iterator, start, end, reverse)
        return self._steps(iterator, start, end, reverse)

    def _seek(
        self, iterator: object, start: bytes | None, end: bytes | None, reverse: bool
    ) -> Pairs:
        self._ctx.gas.consume(READ_GAS_PER_BYTE * (len(start or b"") + len(end or b"")), "seek")
        if len(self._cursors) == MAX_OPEN_CURSORS:
            del self._cursors[next(iter(self._cursors))]
        cursor = self._cursors[iterator] = STORAGE.scan(
            self._ctx, self._within, start, end, reverse
        )
        return cursor

    def _steps(
        self, iterator: object, start: bytes | None, end: bytes | None, reverse: bool
    ) -> Pairs:
        cursors = self._cursors
        while pair := next(
            cursors.get(iterator) or self._seek(iterator, start, end, reverse), None
        ):
            start, end = (start, pair[0]) if reverse else (pair[0] + b"\0", end)
            yield pair
        del cursors[iterator]
