"""A node's directory, which it shares with CometBFT, and how a running `dev` node is found."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cronmod_node.errors import UserError


class HomeInUseError(UserError):
    pass


class Home:
    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.config = self.root / "config"
        self.app_toml = self.config / "app.toml"
        self.client_toml = self.config / "client.toml"
        self.comet_toml = self.config / "config.toml"
        self.genesis = self.config / "genesis.json"
        self.node_key = self.config / "node_key.json"
        self.validator_key = self.config / "priv_validator_key.json"
        # Only in a home that `cronmod dev` made.
        self.dev_chain = self.config / "dev.json"
        self.data = self.root / "data"
        self.database = self.data / "application.db"
        self.snapshots = self.data / "snapshots"
        self.compiled_contracts = self.data / "compiled"
        self.comet_genesis = self.data / "cometbft_genesis.json"
        self.signing_state = self.data / "priv_validator_state.json"

    def require_chain(self) -> None:
        if not self.genesis.exists() and not self.database.exists():
            raise UserError(
                f"{self.root} holds no chain; prepare one with `cronmod init NAME`, "
                "or name another home with --home"
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """For whatever runs a node here or changes its data."""
        descriptor = os.open(self.root, os.O_RDONLY)
        try:
            if not _try_lock(descriptor, fcntl.LOCK_EX):
                raise HomeInUseError(f"a node is running in {self.root}; stop it first")
            yield
        finally:
            os.close(descriptor)


def default_home() -> Path:
    return Path(os.environ.get("CRONMOD_HOME") or "~/.cronmod").expanduser()


@contextmanager
def announced(home: Home) -> Iterator[None]:
    """List a `dev` node. Its entry counts only while it is locked, so none outlives a crash."""
    entry = _dev_list() / str(os.getpid())
    with ExitStack() as cleanup:
        with suppress(OSError):  # Where the default home is read-only, --home still works.
            entry.parent.mkdir(parents=True, exist_ok=True)
            file = cleanup.enter_context(entry.open("wb", buffering=0))
            cleanup.callback(entry.unlink, missing_ok=True)
            fcntl.flock(file, fcntl.LOCK_EX)
            file.write(bytes(home.root))
        yield


def running_dev_homes() -> list[Path]:
    homes = []
    for entry in _dev_list().glob("*"):
        with suppress(OSError), entry.open("rb") as file:
            if root := file.read():
                if _try_lock(file.fileno(), fcntl.LOCK_SH):
                    entry.unlink()
                else:
                    homes.append(Path(os.fsdecode(root)))
    return sorted(homes)


def _dev_list() -> Path:
    return default_home() / "running-dev"


def _try_lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
