"""Filling an empty database from a peer's snapshot. Only the app hash is trusted."""

import zlib
from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256

from msgspec import msgpack

from cronmod.proto import abci_pb
from cronmod.sdk.store import INDEX_PREFIX, Reader
from cronmod_node.store.database import Database, Head
from cronmod_node.store.leveldb import (
    HASHED_END,
    HASHED_START,
    RESTORED_KEYS_PREFIX,
    Changes,
    StoreError,
)
from cronmod_node.store.snapshots import CHUNK_BYTES, RECORD_HEADER, SNAPSHOT_FORMAT, describe
from cronmod_node.store.tree import SUBTREES, Tree, group_by_subtree

MAX_RECORD_BYTES = 64 << 20  # Far above what the state machine stores under one key.
_HASH_BYTES = 32


class BadChunkError(StoreError):
    """Not the chunk that was announced. The restore goes on once the right one arrives."""


class BadSnapshotError(StoreError):
    """The snapshot is of no use, and the database is empty."""


class UnknownFormatError(BadSnapshotError):
    """No snapshot of this format is of use."""


class Restore:
    """Takes the chunks in order. The database counts as empty until the last one is verified."""

    def __init__(
        self,
        database: Database,
        snapshot: abci_pb.Snapshot,
        app_hash: bytes,
        rebuild_indexes: Callable[[Reader], Mapping[bytes, bytes | None]],
    ) -> None:
        if database.height:
            raise StoreError("a snapshot can be restored only into an empty database")
        if snapshot.format != SNAPSHOT_FORMAT:
            raise UnknownFormatError(f"snapshot format {snapshot.format} is not {SNAPSHOT_FORMAT}")
        if not snapshot.height or not snapshot.chunks:
            raise BadSnapshotError("the snapshot has no height or no chunks")
        if snapshot != describe(snapshot.height, snapshot.metadata):
            raise BadSnapshotError("the snapshot's hash or chunk count does not match its metadata")
        self._database = database
        self._level = database.level
        self._head = Head(snapshot.height, app_hash)
        self._chunk_count = snapshot.chunks
        self._chunk_hashes = snapshot.metadata
        self._rebuild_indexes = rebuild_indexes
        self._next_index = 0
        self._stream = b""
        self._last_key = b""
        self._is_over = False
        self._level.begin_load()

    def apply(self, index: int, chunk: bytes) -> bool:
        """Take the next chunk, and say whether the restore is complete."""
        if self._is_over or self._database.height:
            raise BadSnapshotError("this restore is over")
        if index != self._next_index:
            raise BadChunkError(f"expected chunk {self._next_index}, not {index}")
        announced = self._chunk_hashes[index * _HASH_BYTES : (index + 1) * _HASH_BYTES]
        if sha256(chunk).digest() != announced:
            raise BadChunkError(f"chunk {index} does not match its hash")
        try:
            self._store(index, dict(self._records(_decompress(chunk))))
            self._next_index += 1
            if self._next_index == self._chunk_count:
                self._finish()
        except BaseException:
            self.abort()
            raise
        return self._is_over

    def abort(self) -> None:
        """Empty the database again, unless the restore is complete."""
        if not self._is_over:
            self._is_over = True
            self._level.abandon_load()
            self._database.reload()

    def _records(self, plain: bytes) -> Iterator[tuple[bytes, bytes]]:
        stream, start = self._stream + plain, 0
        while (key_start := start + RECORD_HEADER.size) <= len(stream):
            key_bytes, value_bytes = RECORD_HEADER.unpack_from(stream, start)
            if key_bytes + value_bytes > MAX_RECORD_BYTES:
                raise BadSnapshotError(f"the snapshot has an entry over {MAX_RECORD_BYTES} bytes")
            value_start = key_start + key_bytes
            if value_start + value_bytes > len(stream):
                break
            key = stream[key_start:value_start]
            if not HASHED_START <= key < HASHED_END:
                raise BadSnapshotError("the snapshot has a key that is not under the app hash")
            if key <= self._last_key:
                raise BadSnapshotError("the snapshot's keys are out of order")
            self._last_key = key
            start = value_start + value_bytes
            yield key, stream[value_start:start]
        self._stream = stream[start:]

    def _store(self, index: int, state: dict[bytes, bytes]) -> None:
        # Keys arrive scattered over the tree. They are filed by subtree, to build one at a time.
        filed = {
            _filing_prefix(subtree) + b"%d" % index: msgpack.encode(keys)
            for subtree, keys in enumerate(group_by_subtree(state))
            if keys
        }
        self._level.write(self._level.batch(state, filed))

    def _finish(self) -> None:
        if self._stream:
            raise BadSnapshotError("the snapshot ends in the middle of an entry")
        if self._build_tree() != self._head.app_hash:
            raise BadSnapshotError("the snapshot's contents do not match the trusted app hash")
        indexes = self._rebuild_indexes(self._level)
        if not all(key.startswith(INDEX_PREFIX) for key in indexes):
            raise ValueError("rebuilding the indexes wrote another kind of key")
        self._level.load(indexes)
        self._level.finish_load(msgpack.encode(self._head))
        self._is_over = True
        self._database.reload()

    def _build_tree(self) -> bytes:
        level = self._level
        tree = Tree(level.get)
        for subtree in range(SUBTREES):
            prefix = _filing_prefix(subtree)
            writes: Changes = {}
            for filing_key, keys in level.iterate(prefix, prefix + b"\xff", False):
                tree.update({key: level.get(key) for key in msgpack.decode(keys)})
                writes[filing_key] = None
            if writes:
                level.load(writes | tree.take_writes(pages=True))
        return tree.root


def _filing_prefix(subtree: int) -> bytes:
    return RESTORED_KEYS_PREFIX + bytes([subtree])


def _decompress(chunk: bytes) -> bytes:
    decompressor = zlib.decompressobj()
    try:
        plain = decompressor.decompress(chunk, CHUNK_BYTES + 1)
    except zlib.error as error:
        raise BadSnapshotError("a chunk of the snapshot cannot be decompressed") from error
    if len(plain) > CHUNK_BYTES or not decompressor.eof or decompressor.unused_data:
        raise BadSnapshotError(f"a chunk is not one whole stream of at most {CHUNK_BYTES} bytes")
    return plain
