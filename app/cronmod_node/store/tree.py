"""The sparse Merkle tree of ICS-23's SmtSpec.

A key's path is its SHA-256, and its leaf sits at the shortest prefix that no other path shares.

Most blocks store no page, only a journal of the keys that the stored pages are behind on; opening
the tree hashes those keys again. So a key that changes in every block costs almost no write here,
however deep the tree is.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from hashlib import sha256
from itertools import filterfalse

from msgspec import msgpack

from cronmod_node.store.leveldb import JOURNAL_PREFIX, Changes, StoreError
from cronmod_node.store.page import (
    ANCESTORS,
    BOTTOM_ROW,
    LEVELS,
    TOP,
    UNUSED,
    Page,
    hashing_order,
    locate,
    page_key,
)

ROOT = 1  # Nodes are numbered as in a heap.
PATH_BITS = 256
SUBTREES = 256
EMPTY = bytes(32)
LEAF_PREFIX = b"\0"
INNER_PREFIX = b"\1"
# ICS-23 cannot express an empty value, not even as a neighbour in a proof of absence. So such a
# leaf holds a stand-in, under a longer prefix that sets it apart from a real value of those bytes.
EMPTY_VALUE_LEAF_PREFIX = b"\0\0"
EMPTY_VALUE_STAND_IN = b"(empty)"

# These two bound the work of opening the tree, and of the block that stores the pages.
MAX_JOURNAL_KEYS = 8192
MAX_JOURNAL_BLOCKS = 64
MAX_LOADED_BYTES = 64 << 20
# Roughly what Python spends on each, beyond its stored size.
PAGE_OVERHEAD_BYTES = 1200
LEAF_OVERHEAD_BYTES = 300

_NOT_HASHED_YET = b"?"
# Copying a hasher is cheaper than making one and joining its input.
_new_hasher = sha256().copy
_new_inner_hasher = sha256(INNER_PREFIX).copy


class Tree:
    """Changes in place. If what `take_writes` returns is not stored, open the tree anew."""

    def __init__(self, get: Callable[[bytes], bytes | None]) -> None:
        self._get = get
        self._pages: dict[int, Page] = {}
        # Where each recently written key sits, and how its leaf's preimage starts.
        self._leaves: dict[bytes, tuple[Page, int, bytes]] = {}
        self._loaded_bytes = 0
        self._changed_pages: set[Page] = set()
        self._unwritten_pages: Changes = {}
        self._unjournaled_keys: list[bytes] = []
        self._journaled_keys: set[bytes] = set()
        self._journal_length = 0
        self._journal_blocks = 0
        self._unload()
        while record := get(_journal_key(self._journal_length)):
            self._journaled_keys.update(msgpack.decode(record))
            self._journal_length += 1
        self._apply({key: get(key) for key in sorted(self._journaled_keys)})

    @property
    def root(self) -> bytes:
        return self._root_page.hashes[TOP]

    def hash_at(self, node: int) -> bytes:
        number, slot = locate(node)
        return self._page(number).hashes[slot]

    def key_at(self, node: int) -> bytes:
        """The key of a leaf, or no bytes for any other node."""
        number, slot = locate(node)
        return self._page(number).keys.get(slot, b"")

    def update(self, changes: Mapping[bytes, bytes | None]) -> None:
        if len(changes) <= MAX_JOURNAL_KEYS:
            self._apply(changes)
            self._unjournaled_keys += filterfalse(self._journaled_keys.__contains__, changes)
            return
        for keys in group_by_subtree(changes):
            self._apply({key: changes[key] for key in keys})
            self._encode_pages()

    def take_writes(self, *, pages: bool = False) -> Changes:
        """What must be stored in the same batch as the changes since the last call."""
        new_keys, self._unjournaled_keys = self._unjournaled_keys, []
        self._journal_blocks += 1
        if (
            pages
            or self._unwritten_pages
            or self._journal_blocks > MAX_JOURNAL_BLOCKS
            or len(self._journaled_keys) + len(new_keys) > MAX_JOURNAL_KEYS
            or self._loaded_bytes > MAX_LOADED_BYTES
        ):
            self._encode_pages()
            writes, self._unwritten_pages = self._unwritten_pages, {}
            writes.update(dict.fromkeys(map(_journal_key, range(self._journal_length))))
            self._journaled_keys.clear()
            self._journal_length = self._journal_blocks = 0
            return writes
        if not new_keys:
            return {}
        self._journaled_keys.update(new_keys)
        self._journal_length += 1
        return {_journal_key(self._journal_length - 1): msgpack.encode(new_keys)}

    def _apply(self, changes: Mapping[bytes, bytes | None]) -> None:
        stale_pages: defaultdict[int, list[Page]] = defaultdict(list)
        # Removals come first, so that no slot stops being an inner node once it is marked stale.
        if None in changes.values():
            for key in [key for key, value in changes.items() if value is None]:
                self._remove(key)
        find_leaf, new_hasher = self._leaves.get, _new_hasher
        for key, value in changes.items():
            if value is None:
                page, slot = self._descend(sha256(key).digest())
            else:
                page, slot, start = find_leaf(key) or self._place(key)
                if not value:
                    start, value = EMPTY_VALUE_LEAF_PREFIX + start[1:], EMPTY_VALUE_STAND_IN
                value_hasher, hasher = new_hasher(), new_hasher()
                value_hasher.update(value)
                hasher.update(start + value_hasher.digest())
                page.hashes[slot] = hasher.digest()
            if not page.stale:
                stale_pages[page.depth].append(page)
            page.stale |= ANCESTORS[slot]
        for depth in range(max(stale_pages, default=-1), -1, -1):
            self._changed_pages.update(stale_pages[depth])
            _rehash(stale_pages[depth], stale_pages[depth - 1])

    def _descend(self, path: bytes) -> tuple[Page, int]:
        """Find the leaf or empty node at the end of a path."""
        page, bits, height = self._root_page, int.from_bytes(path), PATH_BITS
        bits |= ROOT << PATH_BITS
        while True:
            height -= LEVELS
            below = bits >> height
            if loaded := self._pages.get(below):
                page = loaded
                continue
            hashes, slot = page.hashes, BOTTOM_ROW + below % BOTTOM_ROW
            while not hashes[slot]:
                slot >>= 1
            if slot in page.keys or hashes[slot] == EMPTY:
                return page, slot
            page = self._page(below)

    def _place(self, key: bytes) -> tuple[Page, int, bytes]:
        """Find the key's leaf, or make room for it."""
        path = sha256(key).digest()
        page, slot = self._descend(path)
        if page.keys.get(slot, key) != key:
            page, slot = self._split(page, slot, int.from_bytes(path))
        page.keys[slot] = key
        self._loaded_bytes += LEAF_OVERHEAD_BYTES + len(key)
        leaf = self._leaves[key] = page, slot, LEAF_PREFIX + path
        return leaf

    def _split(self, page: Page, slot: int, path: int) -> tuple[Page, int]:
        """Push a leaf down to where its path parts from a new one, whose place is returned."""
        leaf_hash, key = page.hashes[slot], self._lift(page, slot)
        difference = path ^ int.from_bytes(sha256(key).digest())
        height = PATH_BITS - page.depth * LEVELS - (slot.bit_length() - 1)
        while not difference >> height:
            page.hashes[slot] = _NOT_HASHED_YET
            if slot >= BOTTOM_ROW:
                page, slot = self._add_page(page.number_below(slot), page, None), TOP
            height -= 1
            slot = 2 * slot + (path >> height & 1)
            page.hashes[slot ^ 1] = EMPTY
        page.hashes[slot ^ 1], page.keys[slot ^ 1] = leaf_hash, key
        return page, slot

    def _remove(self, key: bytes) -> None:
        """Remove the key's leaf, if any. A leaf that this leaves alone rises as far as it can."""
        page, slot = self._descend(sha256(key).digest())
        if page.keys.get(slot) != key:
            return
        self._lift(page, slot)
        page.hashes[slot] = EMPTY
        slot ^= 1
        while slot > TOP and slot in page.keys and page.hashes[slot ^ 1] == EMPTY:
            leaf_hash, survivor = page.hashes[slot], self._lift(page, slot)
            page.hashes[slot] = page.hashes[slot ^ 1] = UNUSED
            slot >>= 1
            if slot == TOP and page.parent:
                self._changed_pages.add(self._pages.pop(page.number))
                page, slot = page.parent, page.slot_in_parent
            page.hashes[slot], page.keys[slot] = leaf_hash, survivor

    def _lift(self, page: Page, slot: int) -> bytes:
        """Take a leaf's key out of its slot."""
        key = page.keys.pop(slot)
        self._leaves.pop(key, None)
        return key

    def _page(self, number: int) -> Page:
        if page := self._pages.get(number):
            return page
        stored = self._read_page(number)
        if stored is None:
            raise StoreError(f"the database is corrupt: tree page {number:x} is missing")
        return self._add_page(number, self._page(number >> LEVELS), stored)

    def _read_page(self, number: int) -> bytes | None:
        key = page_key(number)
        return self._unwritten_pages.get(key) or self._get(key)

    def _add_page(self, number: int, parent: Page | None, stored: bytes | None) -> Page:
        page = self._pages[number] = Page(number, parent, stored)
        self._loaded_bytes += PAGE_OVERHEAD_BYTES + len(stored or b"")
        return page

    def _encode_pages(self) -> None:
        for changed in self._changed_pages:
            page = self._pages.get(changed.number)
            self._unwritten_pages[page_key(changed.number)] = page.encode() if page else None
        self._changed_pages.clear()
        if self._loaded_bytes > MAX_LOADED_BYTES:
            self._unload()

    def _unload(self) -> None:
        self._leaves.clear()
        self._pages.clear()
        self._loaded_bytes = 0
        self._root_page = self._add_page(ROOT, None, self._read_page(ROOT))
        self._root_page.hashes[TOP] = self.root or EMPTY


def _rehash(pages: list[Page], stale_parents: list[Page]) -> None:
    new_hasher = _new_inner_hasher
    for page in pages:
        hashes = page.hashes
        for slot, left, right in hashing_order(page.stale):
            hasher = new_hasher()
            hasher.update(hashes[left])
            hasher.update(hashes[right])
            hashes[slot] = hasher.digest()
        page.stale = 0
        if parent := page.parent:
            slot = page.slot_in_parent
            parent.hashes[slot] = hashes[TOP]
            if not parent.stale:
                stale_parents.append(parent)
            parent.stale |= ANCESTORS[slot]


def group_by_subtree(keys: Iterable[bytes]) -> list[tuple[bytes, ...]]:
    """Group keys by the first byte of their paths. Groups share only the top two pages."""
    groups: list[list[bytes]] = [[] for _ in range(SUBTREES)]
    for key in keys:
        groups[sha256(key).digest()[0]].append(key)
    return list(map(tuple, groups))  # The garbage collector stops walking tuples of bytes.


def _journal_key(index: int) -> bytes:
    return b"%b%d" % (JOURNAL_PREFIX, index)
