"""Genesis, for a node with no block yet. Once it has one, the file is never read again."""

import logging
from dataclasses import replace
from hashlib import sha256

from cronmod.proto import abci_pb
from cronmod.sdk.errors import located
from cronmod_node.app import App
from cronmod_node.errors import UserError
from cronmod_node.files import write_atomically
from cronmod_node.genesis import Genesis
from cronmod_node.node.home import Home

# CometBFT stores its genesis, and parses it at every start. It is not given a larger state.
MAX_INLINE_STATE_BYTES = 4 << 20

logger = logging.getLogger("cronmod.node")


def load_genesis(home: Home) -> Genesis:
    with located(str(home.genesis)):
        return Genesis.load(home.genesis)


class Import:
    """Imports genesis before CometBFT starts, which would keep a faulty one for good.

    CometBFT reads a copy in its own form, so the file may be in any that `Genesis` reads.
    """

    def __init__(self, home: Home, app: App) -> None:
        self._app = app
        logger.info("importing %s", home.genesis)
        genesis = load_genesis(home)
        with located(str(home.genesis)):
            genesis.require_validators()
            request = genesis.init_chain_request()
            self._response = app.init_chain(request)
        self._stand_in = b""
        if len(request.app_state_bytes) > MAX_INLINE_STATE_BYTES:
            digest = sha256(request.app_state_bytes).hexdigest()
            self._stand_in = digest.encode()
            genesis = replace(genesis, app_state={"too large for CometBFT; sha256": digest})
        _write_comet_copy(home, genesis.to_bytes())

    def init_chain(self, request: abci_pb.RequestInitChain) -> abci_pb.ResponseInitChain:
        if self._stand_in and self._stand_in in request.app_state_bytes:
            return self._response
        return self._app.init_chain(request)


def _write_comet_copy(home: Home, document: bytes) -> None:
    has_comet_read_it = home.comet_genesis.exists() and (home.data / "state.db").exists()
    if not has_comet_read_it:
        write_atomically(home.comet_genesis, document)
    elif home.comet_genesis.read_bytes() != document:
        raise UserError(
            f"{home.genesis} has changed since the first start, and CometBFT keeps the genesis "
            "that it first saw; to start from the new one, run `cronmod reset`"
        )
