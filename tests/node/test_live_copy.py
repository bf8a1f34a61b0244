from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random
from threading import Event

from cronmod_node.node.home import Home
from cronmod_node.node.maintenance import live_copy
from cronmod_node.store import Database


def test_a_copy_made_during_commits_and_compactions_is_one_whole_block(tmp_path):
    home, rng, is_done = Home(tmp_path), Random(1), Event()
    keys = [b"k%d" % index for index in range(20)]
    with closing(Database(home.database, sync=False, recent_heights=1)) as database:

        def commit():
            height = database.height + 1
            value = b"%08d" % height + rng.randbytes(10_000)
            database.commit(database.stage(dict.fromkeys(keys, value)), height)

        def keep_committing():
            while not is_done.wait(0.01):
                commit()

        commit()
        with ThreadPoolExecutor(1) as pool:
            writer = pool.submit(keep_committing)
            try:
                # LevelDB starts a table after every 20 of these blocks.
                while database.height < 100 and not writer.done():
                    before = database.height
                    with live_copy(home) as path, closing(Database(path)) as copy:
                        assert copy.height >= before
                        assert {int(copy.latest.get(key)[:8]) for key in keys} == {copy.height}
            finally:
                is_done.set()
            writer.result()
    assert [path.name for path in home.data.iterdir()] == [home.database.name]
