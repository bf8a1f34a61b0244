"""Opening LevelDB, and the kinds of key that it holds."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import plyvel

from cronmod_node.errors import UserError

FORMAT_VERSION = 1

# Hashed keys are those in this range. Indexes sort above it; history and our records, below.
HASHED_START, HASHED_END = b"a", b"{"

FORMAT_KEY = b"#format"
HEAD_KEY = b"#head"
LOADING_KEY = b"#loading"  # Present while a first state is being written in several batches.
PAGE_PREFIX = b"#p"
JOURNAL_PREFIX = b"#j"
RESTORED_KEYS_PREFIX = b"#r"

LOAD_BATCH_BYTES = 1 << 20

Changes = dict[bytes, bytes | None]


class StoreError(UserError):
    """The database cannot do what was asked. The message is meant for the operator."""


class LevelReader:
    """Reads the live database, or a snapshot of it, with no cache of ours."""

    def __init__(self, source: Any) -> None:
        self.source = source

    def get(self, key: bytes) -> bytes | None:
        value: bytes | None = self.source.get(key, verify_checksums=True)
        return value

    def iterate(self, start: bytes, end: bytes, reverse: bool) -> Iterator[tuple[bytes, bytes]]:
        # plyvel's own ranges lose a key that equals `start` and comes first in reverse, and can
        # take a read error for the end of the data.
        cursor = self.source.raw_iterator(verify_checksums=True)
        if reverse:
            cursor.seek(end)
            if cursor.valid():
                cursor.prev()
            else:
                cursor.seek_to_last()
        else:
            cursor.seek(start)
        step = cursor.prev if reverse else cursor.next
        while cursor.valid() and start <= (key := cursor.key()) < end:
            yield key, cursor.value()
            step()


class LevelDb(LevelReader):
    """An open database. Every write is one batch, atomic and synced."""

    def __init__(self, path: Path, *, sync: bool) -> None:
        self.path = path
        self._sync = sync
        self._write_failed = False
        super().__init__(_open(path))

    def snapshot(self) -> Any:
        return self.source.snapshot()

    def batch(self, *groups: Mapping[bytes, bytes | None]) -> Any:
        batch = self.source.write_batch(sync=self._sync)
        put, delete = batch.put, batch.delete
        for group in groups:
            for key, value in group.items():
                if value is None:
                    delete(key)
                else:
                    put(key, value)
        return batch

    def write(self, batch: Any) -> None:
        # A failed write can leave half a record in LevelDB's log, which would hide later ones.
        if self._write_failed:
            raise StoreError(f"a write to {self.path} failed: fix the cause, then restart")
        self._write_failed = True
        batch.write()
        self._write_failed = False

    def begin_load(self) -> None:
        """Until `finish_load`, whatever is written counts for nothing and is erased on opening."""
        self.abandon_load()
        self.write(self.batch({LOADING_KEY: b""}))

    def load(self, changes: Mapping[bytes, bytes | None]) -> None:
        # In order, LevelDB's tables do not overlap, and so need no merging.
        self._write_in_parts((key, changes[key]) for key in sorted(changes))

    def finish_load(self, head: bytes | None) -> None:
        self.write(self.batch({HEAD_KEY: head, LOADING_KEY: None}))

    def abandon_load(self) -> None:
        """Erase an unfinished load, if there is one."""
        if self.get(LOADING_KEY) is not None:
            keys = (key for key, _ in self.iterate(b"", b"\xff", False))
            self._write_in_parts(
                (key, None) for key in keys if key not in (FORMAT_KEY, LOADING_KEY)
            )
            self.finish_load(None)

    def revert_to(self, snapshot: Any) -> None:
        wanted = dict(snapshot)
        changes: Changes = {}
        for key, value in self.source:
            if (old := wanted.pop(key, None)) != value:
                changes[key] = old
        self.write(self.batch(changes, wanted))

    def close(self) -> None:
        self.source.close()

    def _write_in_parts(self, pairs: Iterable[tuple[bytes, bytes | None]]) -> None:
        """One huge batch would be held in memory twice over, and replayed at the next opening."""
        part: Changes = {}
        size = 0
        for key, value in pairs:
            part[key] = value
            size += len(key) + len(value or b"")
            if size > LOAD_BATCH_BYTES:
                self.write(self.batch(part))
                part, size = {}, 0
        self.write(self.batch(part))

    def check_format(self) -> None:
        version = self.get(FORMAT_KEY)
        if version is None and next(iter(self.source), None) is None:
            self.write(self.batch({FORMAT_KEY: b"%d" % FORMAT_VERSION}))
        elif version is None or not version.isdigit():
            raise StoreError(f"{self.path} is not a cronmod database")
        elif int(version) > FORMAT_VERSION:
            raise StoreError(
                f"{self.path} has format version {int(version)}, and this release reads up to "
                f"{FORMAT_VERSION}: upgrade cronmod"
            )


def corruption(path: Path, cause: object) -> StoreError:
    return StoreError(
        f"the database at {path} is corrupt ({cause}): restore a backup, or sync the node anew"
    )


def _open(path: Path) -> Any:
    path.mkdir(parents=True, exist_ok=True)
    is_new = not any(file.suffix in (".ldb", ".log") for file in path.iterdir())
    try:
        return plyvel.DB(
            str(path),
            # Otherwise LevelDB would erase the tables of a database that lost its CURRENT file,
            create_if_missing=is_new,
            # and would skip a damaged record of its log and apply the later ones.
            paranoid_checks=True,
            bloom_filter_bits=10,
            write_buffer_size=8 << 20,
            # Open tables are mapped into memory, so this bounds the resident size too.
            max_open_files=200,
        )
    except plyvel.Error as error:
        cause = error.args[0]
        cause = cause.decode(errors="replace") if isinstance(cause, bytes) else cause
        if cause.startswith("IO error: lock "):
            raise StoreError(f"the database at {path} is in use: stop the node first") from error
        if isinstance(error, plyvel.IOError):
            raise StoreError(f"cannot open the database at {path}: {cause}") from error
        raise corruption(path, cause) from error
