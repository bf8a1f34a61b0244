"""State-sync snapshots: the hashed keys and their values, in order, in compressed chunks.

The stream is records of two 32-bit lengths, a key and a value. It is cut into chunks wherever the
size says, so a value may span several. A snapshot's metadata is the SHA-256 of each chunk.
"""

import logging
import os
import shutil
import struct
import zlib
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from threading import Event

from cronmod.proto import abci_pb
from cronmod.sdk.store import Reader
from cronmod_node.store.leveldb import HASHED_END, HASHED_START

SNAPSHOT_FORMAT = 1
CHUNK_BYTES = 2 << 20  # Before compression.
RECORD_HEADER = struct.Struct(">II")

# A block lets go of the GIL at every call into LevelDB or a contract. It gets it back at once only
# if this thread is asleep, so the thread sleeps most of the time.
RECORDS_PER_BURST = 500
PAUSE_SECONDS = 0.002

_METADATA_FILE = "metadata"
_UNFINISHED = "unfinished"

log = logging.getLogger(__name__)


class SnapshotStore:
    """Keeps the newest `keep` snapshots, each in a directory named after its height."""

    def __init__(self, directory: Path, keep: int) -> None:
        self._directory = directory
        self._keep = keep
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="snapshot")
        self._last_request: Future[None] = Future()
        self._closing = Event()
        directory.mkdir(parents=True, exist_ok=True)
        self._discard_unfinished()

    def create(self, view: Reader, height: int) -> Future[None]:
        """Start a snapshot in the background, in place of any that is still waiting its turn."""
        self._last_request.cancel()
        self._last_request = self._worker.submit(self._create, view, height)
        return self._last_request

    def list(self) -> list[abci_pb.Snapshot]:
        """Newest first."""
        return [
            describe(height, metadata)
            for height in _heights(self._directory)
            if (metadata := self._read(height, _METADATA_FILE))
        ]

    def load_chunk(self, height: int, index: int) -> bytes | None:
        return self._read(height, str(index))

    def close(self) -> None:
        """Give up any snapshot in progress. Call it before closing the database."""
        self._closing.set()
        self._worker.shutdown(cancel_futures=True)

    def _read(self, height: int, name: str) -> bytes | None:
        try:
            return (self._directory / str(height) / name).read_bytes()
        except FileNotFoundError:
            return None

    def _create(self, view: Reader, height: int) -> None:
        try:
            self._write(view, height)
            for old in _heights(self._directory)[self._keep :]:
                self._remove(old)
        except CancelledError:
            raise
        except Exception:
            log.exception("the snapshot of height %d failed", height)
            raise
        finally:
            self._discard_unfinished()

    def _write(self, view: Reader, height: int) -> None:
        if height in _heights(self._directory):  # Left from before a rollback.
            self._remove(height)
        unfinished = self._directory / _UNFINISHED
        unfinished.mkdir()
        hashes = []
        for index, plain in enumerate(self._plain_chunks(view)):
            chunk = zlib.compress(plain, level=1)
            hashes.append(sha256(chunk).digest())
            _write_synced(unfinished / str(index), chunk)
        _write_synced(unfinished / _METADATA_FILE, b"".join(hashes))
        unfinished.rename(self._directory / str(height))

    def _plain_chunks(self, view: Reader) -> Iterator[bytearray]:
        stream = bytearray()
        for count, (key, value) in enumerate(view.iterate(HASHED_START, HASHED_END, False)):
            stream += RECORD_HEADER.pack(len(key), len(value)) + key + value
            while len(stream) > CHUNK_BYTES:
                yield stream[:CHUNK_BYTES]
                del stream[:CHUNK_BYTES]
            if count % RECORDS_PER_BURST == 0 and self._closing.wait(PAUSE_SECONDS):
                raise CancelledError
        yield stream

    def _remove(self, height: int) -> None:
        (self._directory / str(height)).rename(self._directory / _UNFINISHED)
        self._discard_unfinished()

    def _discard_unfinished(self) -> None:
        shutil.rmtree(self._directory / _UNFINISHED, ignore_errors=True)


def describe(height: int, metadata: bytes) -> abci_pb.Snapshot:
    return abci_pb.Snapshot(
        height=height,
        format=SNAPSHOT_FORMAT,
        chunks=len(metadata) // sha256().digest_size,
        hash=sha256(metadata).digest(),
        metadata=metadata,
    )


def _heights(directory: Path) -> list[int]:
    names = (entry.name for entry in directory.iterdir())
    return sorted((int(name) for name in names if name.isdecimal()), reverse=True)


def _write_synced(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
