"""Work on a home's data from outside the node: export, rollback and reset."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from cronmod_node.errors import UserError
from cronmod_node.genesis import Genesis
from cronmod_node.machine import StateMachine
from cronmod_node.modules.chain import open_context
from cronmod_node.node.comet import find_program, roll_back_comet
from cronmod_node.node.home import Home, HomeInUseError
from cronmod_node.node.provision import forget_signatures
from cronmod_node.node.settings import load_settings
from cronmod_node.store import Database
from cronmod_node.vm import Vm

_COPY_ATTEMPTS = 50


def export_genesis(home: Home) -> Genesis:
    """A running node is not disturbed: its last committed block is read from a copy."""
    _require_database(home)
    try:
        with home.locked():
            return _export(home, home.database)
    except HomeInUseError:
        with live_copy(home) as copy:
            return _export(home, copy)


def roll_back(home: Home, *, with_comet: bool) -> tuple[int, bytes]:
    """Return the height and app hash that the app is left at."""
    _require_database(home)
    with home.locked(), closing(Database(home.database)) as database:
        # First, since it can be repeated if this is cut short, and the app's step cannot.
        if with_comet:
            roll_back_comet(find_program(load_settings(home.app_toml).abci.cometbft), home)
        return database.rollback(), database.app_hash


def erase_data(home: Home, *, keep_signing_state: bool) -> None:
    home.require_chain()
    with home.locked():
        home.data.mkdir(mode=0o700, exist_ok=True)
        for path in home.data.iterdir():
            if path.is_dir():
                _empty(path)
            elif path != home.signing_state:
                path.unlink()
        if not keep_signing_state:
            forget_signatures(home)


def _empty(directory: Path) -> None:
    """A link to another disk stays."""
    shutil.rmtree(target := directory.resolve())
    if directory.is_symlink():
        target.mkdir()


def _require_database(home: Home) -> None:
    home.require_chain()
    if not home.database.exists():
        raise _no_block(home)


def _no_block(home: Home) -> UserError:
    return UserError(f"the chain in {home.root} has no block yet; its state is {home.genesis}")


def _export(home: Home, path: Path) -> Genesis:
    with closing(Database(path)) as database:
        if not database.height:
            raise _no_block(home)
        return Genesis.of_state(StateMachine(Vm(None)), open_context(database.latest))


@contextmanager
def live_copy(home: Home) -> Iterator[Path]:
    """LevelDB admits one process. A copy is whole if its manifest stood still while it was made.

    The manifest names tables, which never change, and logs, any prefix of which is a past state.
    """
    source = home.database
    with TemporaryDirectory(prefix="export-", dir=home.data) as directory:
        copy = Path(directory)
        for _ in range(_COPY_ATTEMPTS):
            with suppress(FileNotFoundError):  # A compaction has removed a file.
                before = _manifest_sizes(source)
                _mirror(source, copy)
                if _manifest_sizes(source) == before:
                    break
        else:
            raise UserError("the database changes faster than it can be copied; stop the node")
        yield copy


def _manifest_sizes(database: Path) -> dict[Path, int]:
    return {path: path.stat().st_size for path in database.glob("MANIFEST-*")}


def _mirror(source: Path, copy: Path) -> None:
    """A table that an earlier attempt copied whole is not copied again."""
    names = {path.name for path in source.iterdir()} - {"LOCK"}
    for path in copy.iterdir():
        if path.name not in names:
            path.unlink()
    for name in names:
        original, duplicate = source / name, copy / name
        is_table = duplicate.suffix == ".ldb" and duplicate.exists()
        if not is_table or duplicate.stat().st_size != original.stat().st_size:
            shutil.copyfile(original, duplicate)
