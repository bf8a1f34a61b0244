"""Committed state: staging, the atomic commit, recent heights and rollback."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from time import perf_counter
from typing import Any

import plyvel
from msgspec import DecodeError, Struct, msgpack

from cronmod.proto import ics23_pb
from cronmod.sdk.errors import InvalidHeightError
from cronmod.sdk.store import HISTORY_PREFIX, INDEX_PREFIX, Reader
from cronmod_node.store.cache import CachedReader, ReadCache
from cronmod_node.store.leveldb import (
    HASHED_END,
    HASHED_START,
    HEAD_KEY,
    Changes,
    LevelDb,
    LevelReader,
    StoreError,
    corruption,
)
from cronmod_node.store.proofs import prove
from cronmod_node.store.tree import Tree

DEFAULT_CACHE_BYTES = 128 << 20


class Undo(Struct, array_like=True):
    height: int
    app_hash: bytes
    values: Changes


class Head(Struct, array_like=True):
    height: int
    app_hash: bytes
    undo: Undo | None = None


@dataclass(slots=True, eq=False)
class Staged:
    """A block's changes, less those that change nothing, and the app hash that they lead to."""

    app_hash: bytes
    hashed: Changes
    indexes: Changes
    history: Changes
    replaced: Changes
    base: "View | None"


class View(LevelReader):
    """The state at one height. Another thread may read it while blocks are committed."""

    def __init__(self, snapshot: Any, head: Head, open_tree: Callable[[Any], Tree]) -> None:
        self.source = snapshot
        self._open_tree = open_tree
        self.height = head.height
        self.app_hash = head.app_hash

    def prove(self, key: bytes) -> ics23_pb.CommitmentProof:
        return prove(self._open_tree(self.source), self, key)


@dataclass(frozen=True, slots=True)
class Checkpoint:
    snapshot: Any
    views: Mapping[int, View]


class Database:
    """For one thread at a time, `latest` included."""

    height: int
    app_hash: bytes

    def __init__(
        self,
        path: Path,
        *,
        cache_bytes: int = DEFAULT_CACHE_BYTES,
        recent_heights: int = 100,
        sync: bool = True,
    ) -> None:
        self.level = LevelDb(path, sync=sync)
        # A snapshot, so that a first state that is still being written stays out of sight.
        self._committed = LevelReader(None)
        self._cache = ReadCache(self._committed, cache_bytes)
        self.latest: Reader = CachedReader(self._committed, self._cache)
        self.last_write_seconds = 0.0  # LevelDB's write of the last block, with the disk sync.
        self.recent_heights = max(recent_heights, 1)
        self._views: dict[int, View] = {}
        self._open_view_tree = lru_cache(maxsize=1)(lambda source: Tree(LevelReader(source).get))
        try:
            self.level.check_format()
            self.level.abandon_load()
            self.reload()
        except BaseException as error:
            self.close()
            if isinstance(error, plyvel.CorruptionError | DecodeError):
                raise corruption(path, error) from error
            raise

    @property
    def earliest_height(self) -> int:
        """The oldest that `at` still answers for."""
        return min(self._views, default=0)

    def at(self, height: int) -> View:
        if view := self._views.get(height):
            return view
        if not self._views:
            raise InvalidHeightError(f"height {height} is not held: no block is committed yet")
        raise InvalidHeightError(
            f"this node holds heights {self.earliest_height} to {self.height}, not {height}"
        )

    def stage(self, changes: Mapping[bytes, bytes | None]) -> Staged:
        """Work out the app hash that the changes lead to. Nothing visible or durable moves."""
        staged = Staged(b"", {}, {}, {}, {}, self._views.get(self.height))
        hashed, replaced, history = staged.hashed, staged.replaced, staged.history
        # The first state can be huge, replaces nothing, and has no undo record.
        is_first = not self.height
        committed = _absent if is_first else self.latest.get
        history_kind, index_kind = HISTORY_PREFIX[0], INDEX_PREFIX[0]
        first_hashed_kind, last_hashed_kind = HASHED_START[0], HASHED_END[0] - 1
        for key, value in changes.items():
            kind = key[0]
            if kind == history_kind:
                history[key] = value
            elif (old := committed(key)) != value:
                if not is_first:
                    replaced[key] = old
                if first_hashed_kind <= kind <= last_hashed_kind:
                    hashed[key] = value
                elif kind == index_kind:
                    staged.indexes[key] = value
                else:
                    raise ValueError(f"{key!r} is not a hashed, index or history key")
        self._advance_tree(staged)
        staged.app_hash = self._tree.root
        return staged

    def commit(self, staged: Staged, height: int) -> None:
        """Store the changes, all or none, as the state at `height`."""
        if height <= self.height:
            raise ValueError(f"height {height} does not follow {self.height}")
        if staged.base is not self._views.get(self.height):
            raise ValueError("these changes were staged on another state")
        if self.height:
            undo = Undo(self.height, self.app_hash, staged.replaced)
            self._write(staged, Head(height, staged.app_hash, undo))
        else:
            self._write_first(staged, Head(height, staged.app_hash))

    def rollback(self) -> int:
        """Undo the last block, all but its history, and return the height before it."""
        undo = self._read_head().undo
        if undo is None:
            raise StoreError(
                f"cannot roll back from height {self.height}: only the last block can be undone, "
                "once, and not the first block of a chain or a restored snapshot"
            )
        staged = self.stage(undo.values)
        if staged.app_hash != undo.app_hash:
            raise corruption(self.level.path, "the undo record leads to another app hash")
        undone = self.height
        self._write(staged, Head(undo.height, undo.app_hash))
        self._views.pop(undone, None)
        return self.height

    def checkpoint(self) -> Checkpoint:
        """Mark the present state, to return to any number of times until the database closes."""
        return Checkpoint(self.level.snapshot(), dict(self._views))

    def restore(self, checkpoint: Checkpoint) -> None:
        """Return to a checkpoint. It reads the whole state, so it is meant for tests."""
        self.level.revert_to(checkpoint.snapshot)
        self._views = dict(checkpoint.views)
        self.reload()

    def reload(self) -> None:
        """Catch up with writes made straight to `level`."""
        self._move_to(self._read_head())
        self._cache.clear()
        self._tree = Tree(self._committed.get)
        self._tree_is_ahead = False
        self._staged_in_tree: Staged | None = None
        if self.height and self._tree.root != self.app_hash:
            raise corruption(self.level.path, "its tree does not match its app hash")

    def close(self) -> None:
        self.level.close()

    def _read_head(self) -> Head:
        record = self.level.get(HEAD_KEY)
        return msgpack.decode(record, type=Head) if record else Head(0, b"")

    def _advance_tree(self, staged: Staged) -> None:
        self._staged_in_tree = None
        if self._tree_is_ahead:
            self._tree = Tree(self._committed.get)
        self._tree_is_ahead = True
        self._tree.update(staged.hashed)
        self._staged_in_tree = staged

    def _take_tree_writes(self, staged: Staged) -> Changes:
        if staged is not self._staged_in_tree:
            self._advance_tree(staged)
        self._staged_in_tree = None
        return self._tree.take_writes()

    def _write(self, staged: Staged, head: Head) -> None:
        records = self._take_tree_writes(staged)
        records[HEAD_KEY] = msgpack.encode(head)
        batch = self.level.batch(staged.hashed, staged.indexes, staged.history, records)
        started = perf_counter()
        self.level.write(batch)
        self.last_write_seconds = perf_counter() - started
        self._tree_is_ahead = False
        self._cache.write(staged.hashed | staged.indexes, staged.replaced)
        self._move_to(head)

    def _write_first(self, staged: Staged, head: Head) -> None:
        records = self._take_tree_writes(staged)
        self.level.begin_load()
        for group in staged.history, records, staged.hashed, staged.indexes:
            self.level.load(group)
        self.level.finish_load(msgpack.encode(head))
        self.reload()

    def _move_to(self, head: Head) -> None:
        self.height, self.app_hash = head.height, head.app_hash
        snapshot = self._committed.source = self.level.snapshot()
        if head.height:
            views = self._views
            views[head.height] = View(snapshot, head, self._open_view_tree)
            if len(views) > self.recent_heights:
                del views[next(iter(views))]


def _absent(key: bytes) -> None:
    return None
