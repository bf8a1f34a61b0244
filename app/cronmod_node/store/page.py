"""Four levels of the Merkle tree: the unit that is loaded, hashed and stored."""

from functools import cache

from msgspec import msgpack

from cronmod_node.store.leveldb import PAGE_PREFIX

LEVELS = 4
# Slots are numbered as in a heap: the children of n are 2n and 2n + 1. An inner node in the bottom
# row is also the top of a page below.
TOP = 1
BOTTOM_ROW = 1 << LEVELS
SLOTS = 2 * BOTTOM_ROW

UNUSED = b""  # In the slots below a leaf or an empty node.

# For each slot, the slots above it as a bit mask.
ANCESTORS = [sum(1 << (slot >> up) for up in range(1, slot.bit_length())) for slot in range(SLOTS)]

_decode = msgpack.Decoder(tuple[list[bytes], dict[int, bytes]]).decode


class Page:
    __slots__ = ("depth", "hashes", "keys", "number", "parent", "slot_in_parent", "stale")

    def __init__(self, number: int, parent: "Page | None", stored: bytes | None = None) -> None:
        self.number = number  # That of its top node, if the whole tree were one heap.
        self.depth = number.bit_length() // LEVELS
        self.parent = parent
        self.slot_in_parent = BOTTOM_ROW + number % BOTTOM_ROW
        self.hashes: list[bytes]
        self.keys: dict[int, bytes]  # By slot, for the slots that are leaves.
        self.hashes, self.keys = _decode(stored) if stored else ([UNUSED] * SLOTS, {})
        self.stale = 0  # The slots to hash again, as a bit mask.

    def number_below(self, slot: int) -> int:
        return (self.number << LEVELS) + slot - BOTTOM_ROW

    def encode(self) -> bytes:
        return msgpack.encode((self.hashes, self.keys))


@cache  # Only 677 masks hold all the ancestors of their slots.
def hashing_order(stale: int) -> tuple[tuple[int, int, int], ...]:
    """Each stale slot with its two children, from the bottom up."""
    return tuple((n, 2 * n, 2 * n + 1) for n in reversed(range(BOTTOM_ROW)) if stale >> n & 1)


def locate(node: int) -> tuple[int, int]:
    """The page number and slot of a node of the whole tree."""
    row = (node.bit_length() - 2) % LEVELS + 1 if node != TOP else 0
    number, column = divmod(node, 1 << row)
    return number, (1 << row) + column


def page_key(number: int) -> bytes:
    """The path in hexadecimal, after a 1. So a page sorts just before the pages below it."""
    return b"%b%x" % (PAGE_PREFIX, number)
