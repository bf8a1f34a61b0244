import random

import plyvel
import pytest

from cronmod.sdk.errors import InvalidHeightError
from cronmod.sdk.memo import ENTRY_OVERHEAD_BYTES
from cronmod_node.store import StoreError, tree
from tests.store.model import applied, commit, contents, naive_root, of_kinds, random_changes


@pytest.mark.parametrize("key_count", [2, 12, 150])
@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_operations_equals_the_model(open_database, tree_limits, seed, key_count):
    rng = random.Random(seed)
    database, state = open_database(cache_bytes=9000), {}
    for _ in range(80):
        changes = random_changes(rng, key_count)
        if rng.random() < 0.2:
            database.stage(random_changes(rng, key_count))
        staged = database.stage(changes)
        if rng.random() < 0.1:
            database.stage(random_changes(rng, key_count))
        assert contents(database.latest) == state
        database.commit(staged, database.height + 1)
        before, state = state, applied(state, changes)
        assert staged.app_hash == naive_root(state)
        if rng.random() < 0.15:
            database.close()
            database = open_database(cache_bytes=9000)
        if rng.random() < 0.15 and database.height > 1:
            database.rollback()
            state = of_kinds(before, b"az~") | of_kinds(state, b"!")
        assert database.app_hash == naive_root(state)
        assert contents(database.latest) == contents(database.at(database.height)) == state
        assert all(database.latest.get(key) == state.get(key) for key in changes)
        cache = database._cache
        held = sum(ENTRY_OVERHEAD_BYTES + len(k) + len(v or b"") for k, v in cache.items())
        assert cache.held_bytes == held <= 10_000


def test_deleting_keys_leaves_no_page_behind(database, monkeypatch):
    monkeypatch.setattr(tree, "MAX_JOURNAL_BLOCKS", 0)
    keys = [b"a%d" % n for n in range(2000)]
    commit(database, dict.fromkeys(keys, b"v"))
    commit(database, dict.fromkeys(keys[1:]))
    records = [key for key, _ in database.level.iterate(b"#", b"$", False)]
    assert records == [b"#format", b"#head", b"#p1"]


def test_an_empty_database_has_no_height(database):
    assert (database.height, database.app_hash) == (0, b"")
    with pytest.raises(InvalidHeightError, match="no block is committed"):
        database.at(0)


def test_a_cached_value_stays_the_same_object_and_history_is_not_cached(database):
    commit(database, {b"a": b"first", b"!h": b"history"})
    value = database.latest.get(b"a")
    commit(database, {b"a": bytes(bytearray(b"first")), b"!h": b"more"})
    assert database.latest.get(b"a") is value
    assert database.latest.get(b"!h") == b"more"
    assert list(database._cache) == [b"a"]


@pytest.mark.parametrize("reverse", [False, True])
def test_iteration_includes_the_start_and_excludes_the_end(database, reverse):
    keys = [b"b", b"b\0", b"c", b"d"]
    commit(database, dict.fromkeys(keys, b""))
    bounds = [b"a", *keys, b"cc", b"e"]
    for reader in database.latest, database.at(1):
        for start, end in ((start, end) for start in bounds for end in bounds):
            expected = sorted((key for key in keys if start <= key < end), reverse=reverse)
            assert [key for key, _ in reader.iterate(start, end, reverse)] == expected


def test_recent_heights_keep_their_state(open_database):
    database = open_database(recent_heights=3)
    for height in range(10, 15):
        database.commit(database.stage({b"a": b"%d" % height}), height)
    assert [database.at(height).get(b"a") for height in (12, 13, 14)] == [b"12", b"13", b"14"]
    assert database.at(12).app_hash == naive_root({b"a": b"12"})
    for height in 11, 15:
        with pytest.raises(InvalidHeightError, match="heights 12 to 14"):
            database.at(height)


@pytest.mark.parametrize("recent_heights", [1, 2, 100])
def test_rollback_undoes_one_block_and_no_more(open_database, recent_heights):
    database = open_database(recent_heights=recent_heights)
    commit(database, {b"a": b"1"})
    with pytest.raises(StoreError, match="cannot roll back from height 1"):
        database.rollback()
    commit(database, {b"a": b"2"})
    commit(database, {b"a": b"3"})
    assert database.rollback() == 2
    assert database.at(2).get(b"a") == b"2"
    with pytest.raises(InvalidHeightError):
        database.at(3)
    with pytest.raises(StoreError, match="cannot roll back from height 2"):
        database.rollback()


def test_checkpoints_can_be_restored_in_any_order_and_again(database, tree_limits):
    rng, state = random.Random(0), {}
    saved = [(database.checkpoint(), 0, state)]
    for _ in range(30):
        for _ in range(3):
            changes = random_changes(rng, 40)
            commit(database, changes)
            state = applied(state, changes)
            assert database.app_hash == naive_root(state)
        saved.append((database.checkpoint(), database.height, state))
        checkpoint, height, state = rng.choice(saved)
        database.restore(checkpoint)
        assert (database.height, contents(database.latest)) == (height, state)
        assert all(database.latest.get(key) == state.get(key) for key in changes)
        with pytest.raises(InvalidHeightError):
            database.at(height + 1)


def test_misuse_is_refused(database):
    with pytest.raises(ValueError, match="not a hashed, index or history key"):
        database.stage({b"#head": b""})
    stale = database.stage({b"a": b"stale"})
    commit(database, {b"a": b"1"})
    with pytest.raises(ValueError, match="staged on another state"):
        database.commit(stale, 2)
    with pytest.raises(ValueError, match="does not follow"):
        database.commit(database.stage({}), 1)


def test_a_database_in_use_is_refused(database, open_database):
    with pytest.raises(StoreError, match="in use: stop the node"):
        open_database()


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ({b"#format": b"2"}, "format version 2.*upgrade"),
        ({b"someone": b"else"}, "not a cronmod database"),
        ({b"#format": b"1", b"#head": b"junk"}, "corrupt"),
    ],
)
def test_a_database_that_we_cannot_read_is_refused_untouched(
    tmp_path, open_database, records, message
):
    with plyvel.DB(str(tmp_path / "data"), create_if_missing=True) as raw:
        for key, value in records.items():
            raw.put(key, value)
    with pytest.raises(StoreError, match=message):
        open_database()
    with plyvel.DB(str(tmp_path / "data")) as raw:
        assert dict(raw) == records


@pytest.mark.parametrize("pattern", ["*.log", "*.ldb", "MANIFEST-*", "CURRENT"])
def test_a_damaged_file_is_reported(tmp_path, open_database, pattern):
    for _ in range(2):  # Opening again turns the log into a table.
        database = open_database()
        commit(database, {b"a": random.Random(database.height).randbytes(1000)})
        database.close()
    for path in (tmp_path / "data").glob(pattern):
        data = bytearray(path.read_bytes())
        data[len(data) // 2 if pattern != "CURRENT" else -1] ^= 0xFF
        path.write_bytes(data)
    with pytest.raises(StoreError, match="corrupt"):
        open_database()


def test_a_database_that_lost_its_current_file_is_not_started_afresh(tmp_path, open_database):
    database = open_database()
    commit(database, {b"a": b"1"})
    database.close()
    (tmp_path / "data" / "CURRENT").unlink()
    with pytest.raises(StoreError, match="corrupt"):
        open_database()


@pytest.mark.parametrize("reverse", [False, True])
def test_iteration_does_not_take_damage_for_the_end_of_the_data(tmp_path, open_database, reverse):
    value = random.Random(0).randbytes(50_000)
    database = open_database()
    commit(database, {b"a": bytes(5000), b"~damaged": value})
    database.close()
    open_database().close()
    [table] = (tmp_path / "data").glob("*.ldb")
    table.write_bytes(table.read_bytes().replace(value[25_000:25_010], bytes(10)))
    with pytest.raises(plyvel.CorruptionError):
        list(open_database().latest.iterate(b"a", b"\xff", reverse))
