"""Finds the first few due entries, in key order, however many are registered or waiting."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping

import msgspec

from cronmod.sdk.store import Store

NEVER = 2**64 - 1

_MAX_PAGE_ENTRIES = 64
_SPLIT_PAGE_ENTRIES = 40

# In key order. A leaf, at level 0, maps each key to when it is due. A page above maps the first
# key of each page below it to the soonest that anything there is due.
_Page = dict[bytes, int]
_Changes = list[tuple[bytes, int | None]]

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(tuple[int, _Page]).decode


class DueIndex:
    """An ordered map from keys to a height or a time, held as a B-tree in the store.

    A search never enters a page with nothing due, and nothing moves when entries fall due, so the
    cost follows what is found. Pages are only ever read by key: LevelDB has no deleted queue
    entries to walk over. Being in the store, the index follows branches and survives restarts.
    """

    def __init__(self, prefix: bytes) -> None:
        self._root_key = prefix
        # The root as last read, and its answer: an idle block decodes nothing.
        self._soonest: tuple[bytes | None, int] = None, NEVER

    def soonest(self, store: Store) -> int:
        return self._soonest_in(store.get(self._root_key))

    def revision(self, store: Store) -> object:
        """While this `is` the same object, a non-empty index has had no `update`."""
        return store.get(self._root_key)

    def first_due(
        self, store: Store, now: int, limit: int, after: bytes = b""
    ) -> list[tuple[bytes, int]]:
        """Up to `limit` keys above `after` that are due by `now`, each with when it fell due."""
        root = store.get(self._root_key)
        if root is None or self._soonest_in(root) > now:
            return []
        return self._search(store, *_decode(root), now, limit, after)[:limit]

    def update(self, store: Store, changes: Mapping[bytes, int | None]) -> None:
        """Set when each non-empty key is due, or remove it with None. Each page is written once."""
        if not changes:
            return
        level, root = self._read(store, self._root_key)
        root = self._updated(store, level, root, sorted(changes.items()))
        while len(root) > _MAX_PAGE_ENTRIES:
            level, root = level + 1, self._write(store, level, root)
        while level and len(root) == 1:
            level, root = self._take(store, level - 1, next(iter(root)))
        store.set(self._root_key, _encode((level, root)) if root else None)

    def _soonest_in(self, root: bytes | None) -> int:
        known = self._soonest
        if root != known[0]:
            known = self._soonest = root, min(_decode(root)[1].values()) if root else NEVER
        return known[1]

    def _search(
        self, store: Store, level: int, page: _Page, now: int, limit: int, after: bytes
    ) -> list[tuple[bytes, int]]:
        if not level:
            return [pair for pair in page.items() if pair[1] <= now and pair[0] > after]
        found: list[tuple[bytes, int]] = []
        keys = list(page)
        for key in keys[_child_position(keys, after) :]:
            if page[key] <= now:
                child = self._read(store, self._page_key(level - 1, key))
                found += self._search(store, *child, now, limit - len(found), after)
                if len(found) >= limit:
                    break
        return found

    def _updated(self, store: Store, level: int, page: _Page, changes: _Changes) -> _Page:
        if level:
            changes = self._update_children(store, level, list(page), changes)
        is_ordered = True
        for key, due in changes:
            if due is None:
                page.pop(key, None)
            else:
                is_ordered = is_ordered and key in page
                page[key] = due
        return page if is_ordered else dict(sorted(page.items()))

    def _update_children(
        self, store: Store, level: int, keys: list[bytes], changes: _Changes
    ) -> _Changes:
        """Pass the changes down, and return those that follow for the parent."""
        summaries: dict[bytes, int | None] = {}
        start = 0
        while start < len(changes):
            position = _child_position(keys, changes[start][0])
            stop = len(changes)
            if position + 1 < len(keys):
                stop = bisect_left(changes, (keys[position + 1],), start)
            _, child = self._take(store, level - 1, keys[position])
            child = self._updated(store, level - 1, child, changes[start:stop])
            summaries[keys[position]] = None
            summaries.update(self._write(store, level - 1, child))
            start = stop
        return list(summaries.items())

    def _write(self, store: Store, level: int, page: _Page) -> _Page:
        """Store a page, split if it is too large, and return its entries in the parent."""
        parts = [page] if page else []
        if len(page) > _MAX_PAGE_ENTRIES:
            pairs = list(page.items())
            starts = range(0, len(pairs), _SPLIT_PAGE_ENTRIES)
            parts = [dict(pairs[start : start + _SPLIT_PAGE_ENTRIES]) for start in starts]
        summaries = {}
        for part in parts:
            first_key = next(iter(part))
            store.set(self._page_key(level, first_key), _encode((level, part)))
            summaries[first_key] = min(part.values())
        return summaries

    def _take(self, store: Store, level: int, first_key: bytes) -> tuple[int, _Page]:
        page_key = self._page_key(level, first_key)
        page = self._read(store, page_key)
        store.set(page_key, None)
        return page

    def _page_key(self, level: int, first_key: bytes) -> bytes:
        return b"%b%c%b" % (self._root_key, level, first_key)

    def _read(self, store: Store, page_key: bytes) -> tuple[int, _Page]:
        raw = store.get(page_key)
        return (0, {}) if raw is None else _decode(raw)


def _child_position(first_keys: list[bytes], key: bytes) -> int:
    return max(bisect_right(first_keys, key) - 1, 0)
