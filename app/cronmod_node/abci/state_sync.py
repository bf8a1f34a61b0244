"""ABCI's four snapshot methods: serving this node's snapshots, and restoring a peer's."""

import logging

from cronmod.proto import abci_pb
from cronmod_node.app import App
from cronmod_node.store.restore import BadChunkError, BadSnapshotError, Restore, UnknownFormatError
from cronmod_node.store.snapshots import SNAPSHOT_FORMAT, SnapshotStore

logger = logging.getLogger("cronmod.state_sync")

_Offer = abci_pb.ResponseOfferSnapshot
_Applied = abci_pb.ResponseApplySnapshotChunk


class StateSync:
    def __init__(self, app: App, snapshots: SnapshotStore) -> None:
        self._app = app
        self._snapshots = snapshots
        self._restore: Restore | None = None

    def list_snapshots(self, _: abci_pb.RequestListSnapshots) -> abci_pb.ResponseListSnapshots:
        """A snapshot that cannot be read is no reason to stop the node, here or below."""
        try:
            return abci_pb.ResponseListSnapshots(snapshots=self._snapshots.list())
        except OSError as error:
            logger.error("cannot list snapshots: %s", error)
            return abci_pb.ResponseListSnapshots()

    def load_snapshot_chunk(
        self, request: abci_pb.RequestLoadSnapshotChunk
    ) -> abci_pb.ResponseLoadSnapshotChunk:
        response = abci_pb.ResponseLoadSnapshotChunk()
        if request.format == SNAPSHOT_FORMAT:
            try:
                response.chunk = self._snapshots.load_chunk(request.height, request.chunk) or b""
            except OSError as error:
                logger.error("cannot read a snapshot: %s", error)
        return response

    def offer_snapshot(self, request: abci_pb.RequestOfferSnapshot) -> _Offer:
        app = self._app
        with app.lock.for_block:
            if app.database.height:
                logger.error("state sync needs an empty database; run `cronmod reset` first")
                return _Offer(result=_Offer.ABORT)
            if self._restore:
                self._restore.abort()
            self._restore = None
            app.reload()
            try:
                self._restore = Restore(
                    app.database, request.snapshot, request.app_hash, app.machine.rebuild_indexes
                )
            except BadSnapshotError as error:
                logger.warning("refused a snapshot: %s", error)
                is_unknown = isinstance(error, UnknownFormatError)
                return _Offer(result=_Offer.REJECT_FORMAT if is_unknown else _Offer.REJECT)
        return _Offer(result=_Offer.ACCEPT)

    def apply_snapshot_chunk(self, request: abci_pb.RequestApplySnapshotChunk) -> _Applied:
        app = self._app
        with app.lock.for_block:
            if self._restore is None:
                return _Applied(result=_Applied.ABORT)
            try:
                is_complete = self._restore.apply(request.index, request.chunk)
            except BadChunkError as error:
                logger.warning("refused a chunk from peer %s: %s", request.sender, error)
                return _Applied(
                    result=_Applied.RETRY,
                    refetch_chunks=[request.index],
                    reject_senders=[request.sender],
                )
            except BadSnapshotError as error:
                logger.warning("refused a snapshot: %s", error)
                return _Applied(result=_Applied.REJECT_SNAPSHOT)
            if is_complete:
                self._restore = None
                app.reload()
                logger.info("restored a snapshot", extra={"fields": {"height": app.head.height}})
        return _Applied(result=_Applied.ACCEPT)
