"""The sparse Merkle tree of ICS-23's SmtSpec.

A key's path is its SHA-256, and its leaf sits at the shortest prefix that no other path shares.
Nodes are numbered as in a heap: the root is 1, and the children of n are 2n and 2n + 1. So the
loaded part of the tree is a flat table, which the garbage collector does not walk.

On disk the tree is pages of four levels. Most blocks write no page, only a journal of the keys
that the pages are behind on; opening the tree hashes those keys again. So a key that changes in
every block costs no write here, however deep the tree is.
"""

from collections.abc import Callable, Iterable, Mapping
from hashlib import sha256
from itertools import compress, filterfalse

from msgspec import msgpack

from cronmod_node.store.leveldb import JOURNAL_PREFIX, PAGE_PREFIX, Changes, StoreError

ROOT = 1
PATH_BITS = 256
EMPTY = bytes(32)
LEAF_PREFIX = b"\0"
INNER_PREFIX = b"\1"
# ICS-23 cannot express an empty value, not even as a neighbour in a proof of absence. So such a
# leaf holds a stand-in, under a longer prefix that sets it apart from a real value of those bytes.
EMPTY_VALUE_LEAF_PREFIX = b"\0\0"
EMPTY_VALUE_STAND_IN = b"(empty)"

SUBTREES = 256
PAGE_LEVELS = 4
# These two bound the work of opening the tree, and of the block that writes the pages.
MAX_JOURNAL_KEYS = 8192
MAX_JOURNAL_BLOCKS = 64
MAX_LOADED_BYTES = 96 << 20
NODE_BYTES = 200

_NOT_HASHED_YET = b"?"
_new_inner_hasher = sha256(INNER_PREFIX).copy  # Cheaper than the constructor and a concatenation.
_decode_page = msgpack.Decoder(tuple[list[bytes | None], list[bytes | None]]).decode
_decode_keys = msgpack.Decoder(list[bytes]).decode
_encode = msgpack.Encoder().encode


class Tree:
    """Changes in place. If what `take_writes` returns is not stored, open the tree anew."""

    def __init__(self, get: Callable[[bytes], bytes | None]) -> None:
        self._get = get
        # A loaded node's ancestors, and their siblings, are always loaded too.
        self.hashes: dict[int, bytes] = {}
        self.leaf_keys: dict[int, bytes] = {}
        # Where each recently written key sits, and how its leaf's preimage starts.
        self._leaves: dict[bytes, tuple[int, bytes]] = {}
        self._loaded_key_bytes = 0
        self._changed_nodes: set[int] = set()
        self._unwritten_pages: Changes = {}
        self._unjournaled_keys: list[bytes] = []
        self._journaled_keys: set[bytes] = set()
        self._journal_length = 0
        self._journal_blocks = 0
        self._unload()
        while record := get(_journal_key(self._journal_length)):
            self._journaled_keys.update(_decode_keys(record))
            self._journal_length += 1
        self._apply({key: get(key) for key in self._journaled_keys})

    @property
    def root(self) -> bytes:
        return self.hashes[ROOT]

    def update(self, changes: Mapping[bytes, bytes | None]) -> None:
        if len(changes) <= MAX_JOURNAL_KEYS:
            self._apply(changes)
            self._unjournaled_keys += filterfalse(self._journaled_keys.__contains__, changes)
            return
        for keys in group_by_subtree(changes).values():
            self._apply({key: changes[key] for key in keys})
            if self._is_full():
                self._encode_pages()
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
            or self._is_full()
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
        return {_journal_key(self._journal_length - 1): _encode(new_keys)}

    def descend(self, path: bytes) -> int:
        """Load the nodes along a path, and return the leaf or empty node at its end."""
        hashes = self.hashes
        bottom = 1 << PATH_BITS | int.from_bytes(path)
        height = PATH_BITS
        while True:
            node = bottom >> height
            if bottom >> (height - PAGE_LEVELS) in hashes:
                height -= PAGE_LEVELS
            elif node + node in hashes:
                height -= 1
            elif node in self.leaf_keys or hashes[node] == EMPTY:
                return node
            else:
                self.load_page(node)

    def load_page(self, top: int) -> None:
        page_key = _page_key(top)
        page = self._unwritten_pages.get(page_key) or self._get(page_key)
        if page is None:
            if top != ROOT:
                raise StoreError(f"the database is corrupt: tree page {top} is missing")
            self.hashes[ROOT] = EMPTY
            return
        hashes, keys = _decode_page(page)
        nodes = _page_nodes(top)
        self.hashes.update(zip(compress(nodes, hashes), filter(None, hashes), strict=False))
        self.leaf_keys.update(zip(compress(nodes, keys), filter(None, keys), strict=False))
        self._loaded_key_bytes += sum(map(len, filter(None, keys)))

    def _apply(self, changes: Mapping[bytes, bytes | None]) -> None:
        hashes, find_leaf = self.hashes, self._leaves.get
        ancestors = {0}
        add_ancestor = ancestors.add
        removed_any = False
        for key, value in changes.items():
            if value is None:
                node = self._remove(key)
                removed_any = True
            else:
                node, start = find_leaf(key) or self._place(key)
                if not value:
                    start, value = EMPTY_VALUE_LEAF_PREFIX + start[1:], EMPTY_VALUE_STAND_IN
                hashes[node] = sha256(start + sha256(value).digest()).digest()
            node >>= 1
            while node not in ancestors:
                add_ancestor(node)
                node >>= 1
        ancestors.remove(0)
        self._changed_nodes |= ancestors
        if removed_any:
            ancestors = {node for node in ancestors if node + node in hashes}
        new_hasher = _new_inner_hasher
        for node in sorted(ancestors, reverse=True):
            left = node + node
            hasher = new_hasher()
            hasher.update(hashes[left])
            hasher.update(hashes[left + 1])
            hashes[node] = hasher.digest()

    def _place(self, key: bytes) -> tuple[int, bytes]:
        """Find the key's leaf, or make room for it."""
        path = sha256(key).digest()
        node = self.descend(path)
        occupant = self.leaf_keys.get(node)
        if occupant is not None and occupant != key:
            node = self._split(node, path, sha256(occupant).digest())
        self.leaf_keys[node] = key
        self._loaded_key_bytes += len(key)
        leaf = self._leaves[key] = node, LEAF_PREFIX + path
        return leaf

    def _split(self, node: int, path: bytes, occupant_path: bytes) -> int:
        """Push a leaf down to where its path parts from a new one, whose place is returned."""
        hashes, bits = self.hashes, int.from_bytes(path)
        parting_height = (bits ^ int.from_bytes(occupant_path)).bit_length() - 1
        place = (1 << PATH_BITS | bits) >> parting_height
        self._move_leaf(node, place ^ 1)
        parent = place >> 1
        while parent != node:
            hashes[parent], hashes[parent ^ 1] = _NOT_HASHED_YET, EMPTY
            parent >>= 1
        return place

    def _remove(self, key: bytes) -> int:
        """Remove the key's leaf, if any, and return where it was."""
        hashes, leaf_keys = self.hashes, self.leaf_keys
        place = self.descend(sha256(key).digest())
        if leaf_keys.get(place) != key:
            return place
        del leaf_keys[place]
        self._leaves.pop(key, None)
        hashes[place] = EMPTY
        survivor = place ^ 1
        while survivor > ROOT and survivor in leaf_keys and hashes[survivor ^ 1] == EMPTY:
            self._move_leaf(survivor, survivor >> 1)
            del hashes[survivor], hashes[survivor ^ 1]
            survivor >>= 1
        return place

    def _move_leaf(self, source: int, target: int) -> None:
        key = self.leaf_keys[target] = self.leaf_keys.pop(source)
        self.hashes[target] = self.hashes[source]
        self._leaves.pop(key, None)

    def _encode_pages(self) -> None:
        hash_at, key_at = self.hashes.get, self.leaf_keys.get
        self._changed_nodes.add(ROOT)
        for top in self._changed_nodes:
            if top.bit_length() % PAGE_LEVELS != 1:
                continue
            page = None
            if top == ROOT or top + top in self.hashes:
                nodes = _page_nodes(top)
                page = _encode((list(map(hash_at, nodes)), list(map(key_at, nodes))))
            self._unwritten_pages[_page_key(top)] = page
        self._changed_nodes.clear()
        if self._is_full():
            self._unload()

    def _is_full(self) -> bool:
        return len(self.hashes) * NODE_BYTES + self._loaded_key_bytes > MAX_LOADED_BYTES

    def _unload(self) -> None:
        self.hashes.clear()
        self.leaf_keys.clear()
        self._leaves.clear()
        self._loaded_key_bytes = 0
        self.load_page(ROOT)


def group_by_subtree(keys: Iterable[bytes]) -> dict[int, list[bytes]]:
    """Group keys by the first byte of their paths. A group touches few pages of any other."""
    groups: dict[int, list[bytes]] = {subtree: [] for subtree in range(SUBTREES)}
    for key in keys:
        groups[sha256(key).digest()[0]].append(key)
    return groups


def _page_nodes(top: int) -> list[int]:
    return [
        top,
        *range(2 * top, 2 * top + 2),
        *range(4 * top, 4 * top + 4),
        *range(8 * top, 8 * top + 8),
        *range(16 * top, 16 * top + 16),
    ]


def _page_key(top: int) -> bytes:
    """The path in hexadecimal, after a 1. So a page sorts just before the pages below it."""
    return b"%b%x" % (PAGE_PREFIX, top)


def _journal_key(index: int) -> bytes:
    return b"%b%d" % (JOURNAL_PREFIX, index)
