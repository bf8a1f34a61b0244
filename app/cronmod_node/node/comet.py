"""Runs the stock CometBFT, passes on its log, and says why it stopped."""

import logging
import os
import re
import shutil
import subprocess
from pathlib import Path

from cronmod.sdk.errors import clip
from cronmod_node.address import Address
from cronmod_node.errors import UserError
from cronmod_node.node.children import Child, Ending, describe_exit
from cronmod_node.node.home import Home

INSTALL_COMMAND = "go install github.com/cometbft/cometbft/cmd/cometbft@v0.38.25"
GRACE_SECONDS = 10

_LOG_LINE = re.compile(r"([DIE])\[[\d|:.-]+\] (.*)", re.DOTALL)
_LEVELS = {"D": logging.DEBUG, "I": logging.INFO, "E": logging.ERROR}
_LAST_WORDS = ("ERROR: ", "panic: ", "fatal error: ")
# After these, CometBFT's process and RPC stay up, but it makes no more blocks. Block sync checks
# a block's signatures before its hashes, so no peer can cause the second.
_STUCK = re.compile(
    r"CONSENSUS FAILURE!!!|Error in validation module=blocksync height=\d+ hash=\w+ "
    r'err="wrong Block\.Header\.(AppHash|LastResultsHash)'
)
_MAX_CAUSE_BYTES = 600

_WRONG_HASH = (
    "This node's state differs from the chain's. If a faulty release or machine caused it, fix "
    "that and run `cronmod rollback`; otherwise run `cronmod reset` and sync again."
)
_REMEDIES = {
    r"StoreBlockHeight \(\d+\) > StateBlockHeight \+ 1 \(1\)": (
        "The node was cut off in the first block after an import, and CometBFT cannot restart "
        "from there. No later block exists here: run `cronmod reset`, then start again. If other "
        "validators are making blocks, add --keep-signing-state."
    ),
    r"wrong Block\.Header\.(AppHash|LastResultsHash)|AppHash does not match": _WRONG_HASH,
    r"app block height \(\d+\) is higher than core": (
        "CometBFT's data is older than the app's. Restore both from one backup, or run "
        "`cronmod reset` and sync again."
    ),
    r"address already in use": "Is another node running? The ports are in config/config.toml.",
}

logger = logging.getLogger("cometbft")


def find_program(name: str) -> Path:
    if not (found := shutil.which(Path(name).expanduser())):
        raise UserError(
            f"cannot find the program {name}; install it with `{INSTALL_COMMAND}`, and put it on "
            "PATH or name it as abci.cometbft in app.toml"
        )
    return Path(found).absolute()


class Comet:
    """Any exit that was not asked for is a failure: CometBFT reports some with status 0."""

    def __init__(
        self, program: Path, home: Home, transport: str, app: Address, ending: Ending
    ) -> None:
        self._ending = ending
        self._last_error = ""
        self._has_last_words = False
        self._is_stuck = False
        target = app.grpc_target if transport == "grpc" else app.socket_target
        self._child = Child(
            [program, "start", "--home", home.root, "--abci", transport, "--proxy_app", target],
            self._hear,
            lambda status: self._fail(f"CometBFT {describe_exit(status)}"),
            # Over gRPC, it waits for a dead app for ever and does not obey SIGTERM.
            orphan_signal="KILL",
            environment=_environment(home),
            scratch=app.path and app.path.parent,
        )
        logger.info("started", extra={"fields": {"pid": self._child.pid}})

    def stop(self) -> None:
        self._child.stop(1 if self._is_stuck else GRACE_SECONDS)

    def _hear(self, line: str) -> None:
        level, text = logging.ERROR, line
        if match := _LOG_LINE.fullmatch(line):
            level, text = _LEVELS[match[1]], re.sub(" +(?=module=)", " ", match[2], count=1)
        if not text or self._ending.has_begun:
            logger.debug("%s", text)
            return
        logger.log(level, "%s", text)
        if level == logging.ERROR and not self._has_last_words:
            self._has_last_words = text.startswith(_LAST_WORDS)
            self._last_error = text.partition(" stack=")[0]
        if match and _STUCK.match(text):
            self._is_stuck = True
            self._fail("CometBFT stopped making blocks")

    def _fail(self, what: str) -> None:
        is_cause_known = self._has_last_words or self._is_stuck
        if self._last_error and (is_cause_known or "killed" not in what):
            what += f": {clip(self._last_error, _MAX_CAUSE_BYTES)}"
        remedies = (text for sign, text in _REMEDIES.items() if re.search(sign, what))
        self._ending.fail(". ".join([what, *remedies]))


def roll_back_comet(program: Path, home: Home) -> None:
    """It keeps the block, to run it again. Until it has, a second call changes nothing."""
    result = subprocess.run(
        [program, "rollback", "--home", home.root],
        env=_environment(home),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if result.returncode:
        raise UserError(f"CometBFT cannot roll back, so nothing changed: {result.stdout.strip()}")


def _environment(home: Home) -> dict[str, str]:
    # CMTHOME overrides --home.
    settings = {"CMTHOME": str(home.root), "CMT_LOG_FORMAT": "plain"}
    if home.comet_genesis.exists():
        settings["CMT_GENESIS_FILE"] = str(home.comet_genesis)
    return {**os.environ, **settings}
