"""A failure here means that this code cannot follow a chain, or use a database, of the last one.

See "Recorded chain and database" in docs/reliability.md before you record them anew.
"""

import shutil
from collections import Counter
from contextlib import closing

import pytest

from cronmod_node.store.leveldb import FORMAT_VERSION
from tests.jobs.invariants import check_invariants
from tests.recorded.recording import (
    STORED_HEIGHT,
    database_path,
    describe,
    read_chain,
    read_genesis,
)
from tests.simulation.coverage import FEATURES, count_block, missing
from tests.simulation.replica import Queries, Replica

CHAIN = read_chain()
FOLLOWING = CHAIN[STORED_HEIGHT : STORED_HEIGHT + 40]


def follow(replica, chain):
    counts = Counter()
    for block, expected in chain:
        response = replica.apply(block)
        assert describe(block.height, response) == expected
        counts.update(count_block(Queries(replica), block.txs, response))
    return counts


@pytest.fixture(params=range(1, FORMAT_VERSION + 1), ids="format {}".format)
def stored(request, tmp_path):
    shutil.copytree(database_path(request.param), tmp_path / "database")
    with closing(Replica(tmp_path)) as replica:
        yield replica


def test_the_recorded_chain_gives_its_hashes_and_uses_every_feature(tmp_path):
    with closing(Replica(tmp_path, read_genesis(tmp_path))) as replica:
        assert missing(follow(replica, CHAIN), FEATURES) == []


def test_the_stored_database_carries_on(stored):
    check_invariants(stored.app)
    follow(stored, FOLLOWING)


def test_the_stored_database_rolls_back(stored):
    stored.roll_back()
    follow(stored, [CHAIN[STORED_HEIGHT - 1], *FOLLOWING])


def test_the_stored_database_exports_the_same_chain(stored):
    app_hash = stored.app.database.app_hash
    assert stored.export_and_import() == app_hash
    follow(stored, FOLLOWING)


def test_the_stored_database_keeps_its_run_history(stored, tmp_path):
    with closing(Replica(tmp_path / "replayed", read_genesis(tmp_path))) as replayed:
        follow(replayed, CHAIN[:STORED_HEIGHT])
        assert Queries(stored).past_runs() == Queries(replayed).past_runs() != []
