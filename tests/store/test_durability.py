"""Real kills and real write errors, in child processes."""

import random
import signal
import subprocess
import sys
import time

import pytest

from cronmod_node.store import leveldb
from tests.store.model import applied, commit, contents, naive_root, random_changes
from tests.support.toolchain import ROOT

PRELUDE = """
import os, random, resource, signal, sys
from pathlib import Path
import plyvel, pytest
from cronmod_node.store import Database, StoreError, tree
from tests.store.model import commit, contents, random_changes
database = Database(Path(sys.argv[1]))
"""

COMMIT_FOR_EVER = """
tree.MAX_JOURNAL_BLOCKS = 3
while True:
    commit(database, random_changes(random.Random(database.height), 100))
    print(database.height, flush=True)
"""

RUN_OUT_OF_SPACE = """
before = database.height, database.app_hash, contents(database.latest), database.latest.get(b"a")
staged = database.stage({b"a": b"new"} | {b"b%d" % n: os.urandom(10_000) for n in range(300)})
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, unlimited[1]))
with pytest.raises(plyvel.IOError, match="File too large"):
    database.commit(staged, database.height + 1)
resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
after = database.height, database.app_hash, contents(database.latest), database.latest.get(b"a")
assert after == before
with pytest.raises(StoreError, match="restart"):
    database.commit(staged, database.height + 1)
"""


def child(script, path):
    command = [sys.executable, "-c", PRELUDE + script, path]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE)


def test_a_killed_process_leaves_a_whole_block_and_loses_none(tmp_path, open_database):
    rng = random.Random(0)
    for _ in range(5):
        with child(COMMIT_FOR_EVER, tmp_path / "data") as process:
            reported = process.stdout.readline()
            time.sleep(rng.random() / 20)
            process.kill()
            acknowledged = int((reported + process.stdout.read()).split()[-1])
        assert process.returncode == -signal.SIGKILL
        database, state = open_database(), {}
        for height in range(database.height):
            state = applied(state, random_changes(random.Random(height), 100))
        assert database.height in (acknowledged, acknowledged + 1)
        assert (contents(database.latest), database.app_hash) == (state, naive_root(state))
        database.close()


@pytest.mark.parametrize("state", [{}, {b"a": b"old"}], ids=["first block", "later block"])
def test_a_write_error_commits_nothing_and_the_node_resumes(tmp_path, open_database, state):
    database = open_database()
    if state:
        commit(database, state)
    database.close()
    with child(RUN_OUT_OF_SPACE, tmp_path / "data") as process:
        assert process.wait() == 0
    database = open_database()
    assert (database.height, contents(database.latest)) == (len(state), state)
    commit(database, {b"c": b"next"})
    assert database.app_hash == naive_root(state | {b"c": b"next"})


def test_a_first_commit_cut_short_at_any_write_leaves_an_empty_database(open_database, monkeypatch):
    monkeypatch.setattr(leveldb, "LOAD_BATCH_BYTES", 100)
    genesis = {b"%c%d" % (kind, n): b"value" for kind in b"a~!" for n in range(20)}
    for allowed_writes in range(100):
        database = open_database()
        assert (database.height, contents(database.latest)) == (0, {})
        writes = iter([database.level.write] * allowed_writes)
        database.level.write = lambda batch, writes=writes: next(writes)(batch)
        try:
            commit(database, genesis)
            break
        except StopIteration:
            database.close()
    assert allowed_writes > 5
    assert contents(database.latest) == genesis
