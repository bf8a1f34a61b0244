import pytest

from cronmod_node.store import Database, tree


@pytest.fixture
def open_database(tmp_path):
    opened = []

    def open_database(name="data", **options):
        opened.append(Database(tmp_path / name, **{"sync": False} | options))
        return opened[-1]

    yield open_database
    for database in opened:
        database.close()


@pytest.fixture
def database(open_database):
    return open_database()


@pytest.fixture(params=["usual limits", "tiny limits"])
def tree_limits(request, monkeypatch):
    """Tiny limits make a small state write pages, unload them and take the path for bulk."""
    if request.param == "tiny limits":
        monkeypatch.setattr(tree, "MAX_JOURNAL_KEYS", 30)
        monkeypatch.setattr(tree, "MAX_JOURNAL_BLOCKS", 3)
        monkeypatch.setattr(tree, "MAX_LOADED_BYTES", 20_000)
