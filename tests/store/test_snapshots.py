import random
import threading
import zlib
from concurrent.futures import CancelledError

import pytest

from cronmod_node.store import StoreError
from cronmod_node.store.restore import BadChunkError, BadSnapshotError, Restore, UnknownFormatError
from cronmod_node.store.snapshots import CHUNK_BYTES, RECORD_HEADER, SnapshotStore, describe
from tests.store.model import commit, contents, digest, naive_root

STATE = {b"bank/%d" % n: b"%d" % n * (n % 3) for n in range(1500)} | {
    b"wasm/code": random.Random(0).randbytes(3 << 20),
    b"zone": b"last",
}


def count_keys(reader):
    return {b"~count": b"%d" % len(contents(reader))}


def record(key, value):
    return RECORD_HEADER.pack(len(key), len(value)) + key + value


@pytest.fixture
def snapshots(tmp_path):
    store = SnapshotStore(tmp_path / "snapshots", keep=2)
    yield store
    store.close()


@pytest.fixture
def offer(open_database, snapshots):
    """A snapshot of STATE at height 7, taken while the chain moved on, and its chunks."""
    source = open_database("source")
    source.commit(source.stage(STATE | {b"~index": b"1", b"!history": b"2"}), 7)
    created = snapshots.create(source.at(7), 7)
    commit(source, {b"zone": b"changed"})
    created.result()
    [snapshot] = snapshots.list()
    return snapshot, [snapshots.load_chunk(7, index) for index in range(snapshot.chunks)]


def assert_empty(database):
    assert (database.height, database.app_hash) == (0, b"")
    assert list(database.level.iterate(b"\0", b"\xff", False)) == [(b"#format", b"1")]


def test_a_restored_database_carries_on_like_its_source(offer, open_database, tree_limits):
    snapshot, chunks = offer
    assert max(map(len, chunks)) < 3 << 20
    database = open_database()
    database.stage({b"genesis": b"never committed"})
    assert database.latest.get(b"zone") is None
    restore = Restore(database, snapshot, naive_root(STATE), count_keys)
    assert [restore.apply(*chunk) for chunk in enumerate(chunks)] == [False, True]
    restore.abort()
    assert (database.height, database.latest.get(b"zone")) == (7, b"last")
    assert contents(database.at(7)) == STATE | {b"~count": b"%d" % len(STATE)}
    assert not list(database.level.iterate(b"#r", b"#s", False))
    commit(database, {b"bank/1": b"new"})
    database.close()
    assert open_database().app_hash == naive_root(STATE | {b"bank/1": b"new"})


def test_a_corrupt_or_misplaced_chunk_is_refused_and_can_be_sent_again(offer, database):
    snapshot, chunks = offer
    restore = Restore(database, snapshot, naive_root(STATE), count_keys)
    with pytest.raises(BadChunkError, match="expected chunk 0"):
        restore.apply(1, chunks[1])
    restore.apply(0, chunks[0])
    with pytest.raises(BadChunkError, match="does not match its hash"):
        restore.apply(1, chunks[1][:-1])
    assert restore.apply(1, chunks[1])


@pytest.mark.parametrize(
    ("chunk", "message"),
    [
        (b"not compressed", "cannot be decompressed"),
        (zlib.compress(bytes(CHUNK_BYTES * 4)), "at most"),
        (zlib.compress(record(b"b", b"1"))[:-2], "whole stream"),
        (zlib.compress(record(b"b", b"1")) + b"more", "whole stream"),
        (zlib.compress(record(b"b", b"1")[:-1]), "middle of an entry"),
        (zlib.compress(RECORD_HEADER.pack(1, 1 << 30)), "entry over"),
        (zlib.compress(record(b"~index", b"1")), "not under the app hash"),
        (zlib.compress(record(b"#head", b"1")), "not under the app hash"),
        (zlib.compress(record(b"a", b"1")), "out of order"),
        (zlib.compress(record(b"b", b"2")), "trusted app hash"),
        (zlib.compress(b""), "trusted app hash"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_false_snapshot_leaves_an_empty_database(database, chunk, message):
    first = zlib.compress(record(b"a", b"1"))
    snapshot = describe(5, digest(first) + digest(chunk))
    restore = Restore(database, snapshot, naive_root({b"a": b"1", b"b": b"1"}), count_keys)
    restore.apply(0, first)
    with pytest.raises(BadSnapshotError, match=message):
        restore.apply(1, chunk)
    assert_empty(database)
    with pytest.raises(BadSnapshotError, match="is over"):
        restore.apply(1, chunk)


@pytest.mark.parametrize(
    ("field", "value", "error"),
    [
        ("format", 2, UnknownFormatError),
        ("chunks", 2, BadSnapshotError),
        ("height", 0, BadSnapshotError),
        ("hash", bytes(32), BadSnapshotError),
    ],
)
def test_a_false_offer_is_refused(database, field, value, error):
    snapshot = describe(5, bytes(32))
    setattr(snapshot, field, value)
    with pytest.raises(error):
        Restore(database, snapshot, bytes(32), count_keys)


def test_a_database_with_blocks_is_never_overwritten(database):
    commit(database, {b"a": b"1"})
    with pytest.raises(StoreError, match="only into an empty database"):
        Restore(database, describe(5, bytes(32)), bytes(32), count_keys)


def test_an_unfinished_restore_leaves_nothing(offer, open_database):
    snapshot, chunks = offer
    database = open_database()
    Restore(database, snapshot, naive_root(STATE), count_keys).apply(0, chunks[0])
    database.close()
    database = open_database()
    assert_empty(database)

    restore = Restore(database, snapshot, naive_root(STATE), lambda reader: {b"hashed": b""})
    restore.apply(0, chunks[0])
    with pytest.raises(ValueError, match="another kind of key"):
        restore.apply(1, chunks[1])
    assert_empty(database)

    restore = Restore(database, snapshot, naive_root(STATE), count_keys)
    restore.apply(0, chunks[0])
    assert contents(database.latest) == {}
    commit(database, {b"genesis": b"1"})
    with pytest.raises(BadSnapshotError, match="is over"):
        restore.apply(1, chunks[1])
    restore.abort()
    assert contents(database.latest) == {b"genesis": b"1"}


def test_the_newest_snapshots_are_kept(database, snapshots):
    for height in 8, 9, 10:
        database.commit(database.stage({b"a": b"%d" % height}), height)
        snapshots.create(database.at(height), height).result()
    assert [snapshot.height for snapshot in snapshots.list()] == [10, 9]
    assert snapshots.load_chunk(8, 0) is snapshots.load_chunk(9, 1) is None
    database.rollback()
    commit(database, {b"a": b"again"})
    snapshots.create(database.at(10), 10).result()
    assert zlib.decompress(snapshots.load_chunk(10, 0)) == record(b"a", b"again")


def test_closing_gives_up_a_snapshot_and_leaves_no_file(tmp_path, snapshots):
    started = threading.Event()

    class Endless:
        def iterate(self, start, end, reverse):
            while True:
                started.set()
                yield b"a", b"1"

    running = snapshots.create(Endless(), 1)
    started.wait()
    superseded = snapshots.create(Endless(), 2)
    snapshots.create(Endless(), 3)
    assert superseded.cancelled()
    assert snapshots.list() == []
    snapshots.close()
    with pytest.raises(CancelledError):
        running.result()
    assert list((tmp_path / "snapshots").iterdir()) == []


def test_a_failed_snapshot_is_logged_and_the_next_succeeds(database, snapshots, caplog):
    class Unreadable:
        def iterate(self, start, end, reverse):
            raise OSError("no space left")

    assert isinstance(snapshots.create(Unreadable(), 1).exception(), OSError)
    assert "snapshot of height 1 failed" in caplog.text
    commit(database, {b"a": b"1"})
    snapshots.create(database.at(1), 1).result()
    assert len(snapshots.list()) == 1
