"""Typed views of the store. A module declares them once, and nobody builds keys by hand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from struct import Struct
from typing import Generic, TypeVar

import msgspec
from google.protobuf.message import Message

from cronmod.sdk.context import Context
from cronmod.sdk.gas import (
    DELETE_GAS,
    ITERATION_STEP_GAS,
    READ_GAS,
    READ_GAS_PER_BYTE,
    SEEK_GAS,
    WRITE_GAS,
    WRITE_GAS_PER_BYTE,
)
from cronmod.sdk.memo import Memo
from cronmod.sdk.store import HISTORY_PREFIX, INDEX_PREFIX, prefix_end

K = TypeVar("K")
V = TypeVar("V")
M = TypeVar("M", bound=Message)


@dataclass(frozen=True, slots=True)
class Codec(Generic[V]):
    """A key's codec must keep the order of its values."""

    encode: Callable[[V], bytes]
    decode: Callable[[bytes], V]

    def cached(self, max_bytes: int = 8 << 20) -> "Codec[V]":
        """Share decoded values between reads. Readers must not change them."""
        memo = Memo(self.decode, max_bytes=max_bytes, size=lambda raw, _: 3 * len(raw))
        return Codec(self.encode, memo.__getitem__)


# `__bytes__` returns its argument as it is, several times faster than `bytes` does.
BYTES: Codec[bytes] = Codec(bytes.__bytes__, bytes.__bytes__)
TEXT: Codec[str] = Codec(str.encode, bytes.decode)
U64: Codec[int] = Codec(Struct(">Q").pack, int.from_bytes)
AMOUNT: Codec[int] = Codec(b"%d".__mod__, int)
# For sets. The proof format cannot prove an empty value.
PRESENT: Codec[bool] = Codec(lambda _: b"\1", bool)


def message(kind: type[M]) -> Codec[M]:
    return Codec(kind.SerializeToString, kind.FromString)


def record(kind: type[V]) -> Codec[V]:
    """MessagePack, for a `msgspec.Struct` that is read or written in every run or transaction."""
    return Codec(msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(kind).decode)


def group(first: bytes) -> bytes:
    """What every `pair` key with this first part starts with."""
    return b"%c%b" % (len(first), first)


def pair(first: Codec[K], second: Codec[V]) -> Codec[tuple[K, V]]:
    """Keys in two parts, the first of at most 255 bytes."""

    def encode(key: tuple[K, V]) -> bytes:
        return group(first.encode(key[0])) + second.encode(key[1])

    def decode(raw: bytes) -> tuple[K, V]:
        split = 1 + raw[0]
        return first.decode(raw[1:split]), second.decode(raw[split:])

    return Codec(encode, decode)


class Map(Generic[K, V]):
    """Hashed state, at the SDK's gas prices."""

    __slots__ = ("key", "prefix", "value")

    def __init__(self, prefix: bytes, key: Codec[K], value: Codec[V]) -> None:
        self.prefix = prefix
        self.key = key
        self.value = value

    def find(self, ctx: Context, key: K) -> V | None:
        raw_key = self.key.encode(key)
        raw = ctx.store.get(self.prefix + raw_key)
        ctx.gas.consume(READ_GAS + READ_GAS_PER_BYTE * (len(raw_key) + len(raw or b"")), "read")
        return None if raw is None else self.value.decode(raw)

    def peek(self, ctx: Context, key: K) -> V | None:
        """Read without gas, where a flat price or a parameter already bounds the work."""
        raw = ctx.store.get(self.prefix + self.key.encode(key))
        return None if raw is None else self.value.decode(raw)

    def has(self, ctx: Context, key: K) -> bool:
        ctx.gas.consume(READ_GAS, "has")
        return ctx.store.get(self.prefix + self.key.encode(key)) is not None

    def set(self, ctx: Context, key: K, value: V) -> None:
        raw_key, raw = self.key.encode(key), self.value.encode(value)
        ctx.gas.consume(WRITE_GAS + WRITE_GAS_PER_BYTE * (len(raw_key) + len(raw)), "write")
        ctx.store.set(self.prefix + raw_key, raw)

    def poke(self, ctx: Context, key: K, value: V | None) -> None:
        """Write, or remove, without gas, where `peek` would be right for a read."""
        raw = None if value is None else self.value.encode(value)
        ctx.store.set(self.prefix + self.key.encode(key), raw)

    def remove(self, ctx: Context, key: K) -> None:
        ctx.gas.consume(DELETE_GAS, "delete")
        ctx.store.set(self.prefix + self.key.encode(key), None)

    def items(
        self, ctx: Context, within: bytes = b"", *, reverse: bool = False
    ) -> Iterator[tuple[K, V]]:
        """The entries whose encoded key starts with `within`, in key order."""
        for raw_key, raw in self.scan(ctx, within, None, None, reverse):
            yield self.key.decode(within + raw_key), self.value.decode(raw)

    def scan(
        self, ctx: Context, within: bytes, start: bytes | None, end: bytes | None, reverse: bool
    ) -> Iterator[tuple[bytes, bytes]]:
        """Undecoded entries from `start` up to `end`. Keys and bounds leave `within` out."""
        ctx.gas.consume(SEEK_GAS, "seek")
        return self._steps(ctx, self.prefix + within, start, end, reverse)

    def _steps(
        self, ctx: Context, prefix: bytes, start: bytes | None, end: bytes | None, reverse: bool
    ) -> Iterator[tuple[bytes, bytes]]:
        gas = ctx.gas
        low = prefix + (start or b"")
        high = prefix_end(prefix) if end is None else prefix + end
        if low >= high:
            return
        for full_key, raw in ctx.store.iterate(low, high, reverse, gas):
            key = full_key[len(prefix) :]
            gas.consume(ITERATION_STEP_GAS + READ_GAS_PER_BYTE * (len(key) + len(raw)), "iterator")
            yield key, raw


class Item(Generic[V]):
    """One value, which genesis sets. Reads are free: parameters are small and always cached."""

    __slots__ = ("_map",)

    def __init__(self, prefix: bytes, value: Codec[V]) -> None:
        self._map = Map(prefix, BYTES, value)

    def get(self, ctx: Context) -> V:
        raw = ctx.store.get(self._map.prefix)
        if raw is None:
            raise LookupError(f"the database lacks {self._map.prefix!r}")
        return self._map.value.decode(raw)

    def find_committed(self, ctx: Context) -> V | None:
        """The value that the block began with. Genesis began with none."""
        raw = ctx.store.get_committed(self._map.prefix)
        return None if raw is None else self._map.value.decode(raw)

    def set(self, ctx: Context, value: V) -> None:
        self._map.set(ctx, b"", value)


class Counter(Item[int]):
    def __init__(self, prefix: bytes) -> None:
        super().__init__(prefix, U64)

    def add(self, ctx: Context, amount: int = 1) -> int:
        """Return the value before the change."""
        before = self.get(ctx)
        self.set(ctx, before + amount)
        return before


class Schema:
    """A module's key space. Reusing a number fails at import."""

    def __init__(self, module: str) -> None:
        self._prefix = f"{module}/".encode()
        self._taken: set[int] = set()

    def item(self, number: int, value: Codec[V]) -> Item[V]:
        return Item(self._claim(number), value)

    def counter(self, number: int) -> Counter:
        return Counter(self._claim(number))

    def map(self, number: int, key: Codec[K], value: Codec[V]) -> Map[K, V]:
        return Map(self._claim(number), key, value)

    def index_prefix(self, number: int) -> bytes:
        """Room outside the app hash, for what `Module.rebuild_indexes` can work out again."""
        return INDEX_PREFIX + self._claim(number)

    def history_prefix(self, number: int) -> bytes:
        """Room for this node's own records, which only queries from outside the chain may read."""
        return HISTORY_PREFIX + self._claim(number)

    def _claim(self, number: int) -> bytes:
        if number in self._taken:
            raise ValueError(f"{self._prefix!r} already uses {number}")
        self._taken.add(number)
        return self._prefix + bytes([number])
