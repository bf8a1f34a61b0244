"""A failure here means that this code cannot follow an earlier release's chain or database.

See "Recorded chain and database" in docs/reliability.md before you record them anew.
"""

import shutil
from collections import Counter
from contextlib import closing

import pytest

from cronmod.sdk.store import INDEX_PREFIX
from cronmod_node.store.leveldb import FORMAT_VERSION
from tests.jobs.invariants import check_invariants
from tests.recorded.recording import database_path, describe, read_chain, read_genesis
from tests.simulation.coverage import FEATURES, count_block, missing
from tests.simulation.replica import Queries, Replica

CHAIN = read_chain()


def follow(replica, chain):
    counts = Counter()
    for block, expected in chain:
        response = replica.apply(block)
        assert describe(block.height, response) == expected
        counts.update(count_block(Queries(replica), block.txs, response))
    return counts


def carry_on(replica):
    following = CHAIN[replica.app.head.height :][:40]
    assert follow(replica, following)["blocks"] == 40


def indexes(replica):
    return dict(replica.app.database.level.iterate(INDEX_PREFIX, INDEX_PREFIX + b"\xff", False))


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
    carry_on(stored)


def test_the_stored_database_rolls_back(stored):
    height = stored.app.head.height
    stored.roll_back()
    assert stored.app.head.height == height - 1
    carry_on(stored)


def test_the_stored_database_exports_the_same_chain(stored):
    app_hash = stored.app.database.app_hash
    assert stored.export_and_import() == app_hash
    carry_on(stored)


def test_what_is_stored_outside_the_app_hash_is_what_this_code_would_write(stored, tmp_path):
    with closing(Replica(tmp_path / "replayed", read_genesis(tmp_path))) as replayed:
        follow(replayed, CHAIN[: stored.app.head.height])
        assert indexes(stored) == indexes(replayed) != {}
        assert Queries(stored).past_runs() == Queries(replayed).past_runs() != []
