"""Each ABCI method's handler, for both transports, and what follows when one raises."""

from collections.abc import Callable
from typing import Any

from google.protobuf.message import Message

from cronmod.proto import abci_pb
from cronmod.sdk.errors import quoted
from cronmod_node.abci.state_sync import StateSync
from cronmod_node.app import App
from cronmod_node.errors import UserError

# CometBFT 0.38 to 0.40. Version 2.1, of CometBFT 1, gives CheckTx's types other numbers.
_ABCI_VERSION = "2.0."


class StoppedError(Exception):
    """The call gets no answer, as the node is stopping."""


class Dispatch:
    """`on_failure` hears of the first exception. No later call reaches the app."""

    def __init__(
        self,
        app: App,
        query: Callable[[abci_pb.RequestQuery], abci_pb.ResponseQuery],
        state_sync: StateSync,
        on_failure: Callable[[str, Exception], None],
        *,
        init_chain: Callable[[abci_pb.RequestInitChain], abci_pb.ResponseInitChain] | None = None,
        retained_blocks: int = 0,
    ) -> None:
        self._app = app
        self._retained_blocks = retained_blocks
        self._on_failure = on_failure
        self._is_stopped = False
        verdict = abci_pb.ResponseVerifyVoteExtension
        # By the method's field in `Request` and `Response`.
        self._handlers: dict[str, Callable[[Any], Message]] = {
            "echo": lambda request: abci_pb.ResponseEcho(message=request.message),
            "flush": lambda _: abci_pb.ResponseFlush(),
            "info": self._info,
            "init_chain": init_chain or app.init_chain,
            "query": query,
            "check_tx": app.check_tx,
            "prepare_proposal": app.prepare_proposal,
            "process_proposal": app.process_proposal,
            "extend_vote": lambda _: abci_pb.ResponseExtendVote(),
            "verify_vote_extension": lambda request: verdict(
                status=verdict.REJECT if request.vote_extension else verdict.ACCEPT
            ),
            "finalize_block": self._finalize_block,
            "commit": self._commit,
            "list_snapshots": state_sync.list_snapshots,
            "load_snapshot_chunk": state_sync.load_snapshot_chunk,
            "offer_snapshot": state_sync.offer_snapshot,
            "apply_snapshot_chunk": state_sync.apply_snapshot_chunk,
        }

    def call(self, method: str, request: Message) -> Message:
        if self._is_stopped:
            raise StoppedError
        try:
            return self._handlers[method](request)
        except Exception as error:
            was_stopped, self._is_stopped = self._is_stopped, True
            if not was_stopped:
                self._on_failure(method, error)
            raise StoppedError from error

    def stop(self) -> None:
        self._is_stopped = True

    def _info(self, request: abci_pb.RequestInfo) -> abci_pb.ResponseInfo:
        if request.abci_version and not request.abci_version.startswith(_ABCI_VERSION):
            raise UserError(
                f"CometBFT {quoted(request.version)} speaks ABCI {quoted(request.abci_version)}, "
                "and this app speaks 2.0; use CometBFT 0.38"
            )
        return self._app.info(request)

    def _finalize_block(self, request: abci_pb.RequestFinalizeBlock) -> Message:
        self._app.lock.pause_clients()
        return self._app.finalize_block(request)

    def _commit(self, request: abci_pb.RequestCommit) -> Message:
        try:
            response = self._app.commit(request)
        finally:
            self._app.lock.resume_clients()
        if self._retained_blocks:
            response.retain_height = max(self._app.head.height - self._retained_blocks + 1, 0)
        return response
