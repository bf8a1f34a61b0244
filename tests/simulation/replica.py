"""The app in this process, and all that can happen to a node between two blocks."""

import shutil
from contextlib import closing

from cronmod.proto import abci_pb
from cronmod.sdk.errors import ChainError
from cronmod_node.abci.state_sync import StateSync
from cronmod_node.app import App
from cronmod_node.client.results import RefusedError
from cronmod_node.client.session import Session
from cronmod_node.genesis import Genesis
from cronmod_node.store import Database
from cronmod_node.store.database import DEFAULT_CACHE_BYTES
from cronmod_node.store.snapshots import SnapshotStore
from cronmod_node.vm import Vm


class Replica:
    """Its database is `directory`/database. The settings count from the next time it is opened."""

    def __init__(self, directory, genesis=None):
        self._directory = directory
        self.path = directory / "database"
        self.cache_bytes, self.cached_contracts, self.reuse_instances = (
            DEFAULT_CACHE_BYTES,
            256,
            True,
        )
        self._open()
        if genesis:
            self.start_from(genesis)

    def close(self):
        self.app.database.close()

    def start_from(self, genesis):
        """Return the app hash before the first block."""
        self._genesis = genesis
        return self.app.init_chain(genesis.init_chain_request()).app_hash

    def apply(self, block):
        response = self.app.finalize_block(block)
        self.app.commit(abci_pb.RequestCommit())
        return response

    def restart(self):
        self.close()
        self._open()
        if not self.app.database.height:
            self.start_from(self._genesis)

    def roll_back(self):
        self.app.database.rollback()
        self.restart()

    def export_and_import(self):
        """Through a file, and into an empty database. Return the new chain's first app hash."""
        Genesis.export(self.app).save(file := self._directory / "genesis.json")
        self._erase()
        return self.start_from(Genesis.load(file))

    def sync_from(self, peer):
        """Lose everything, and restore a snapshot of `peer`, which may be this very replica."""
        height, app_hash = peer.app.database.height, peer.app.database.app_hash
        with closing(SnapshotStore(self._directory / "snapshots", keep=1)) as store:
            store.create(peer.app.database.at(height), height).result()
            self._erase()
            sync, [snapshot] = StateSync(self.app, store), store.list()
            offer = abci_pb.RequestOfferSnapshot(snapshot=snapshot, app_hash=app_hash)
            assert sync.offer_snapshot(offer).result == abci_pb.ResponseOfferSnapshot.ACCEPT
            for index in range(snapshot.chunks):
                chunk = store.load_chunk(height, index)
                sync.apply_snapshot_chunk(
                    abci_pb.RequestApplySnapshotChunk(index=index, chunk=chunk)
                )
        assert self.app.database.height == height

    def _erase(self):
        self.close()
        shutil.rmtree(self.path)
        self._open()

    def _open(self):
        database = Database(self.path, cache_bytes=self.cache_bytes, sync=False)
        vm = Vm(None, reuse_instances=self.reuse_instances, cache_size=self.cached_contracts)
        self.app = App(database, vm)


class Queries(Session):
    """A session that reads a replica. Transactions reach it in blocks alone."""

    submit = wait_for_tx = None

    def __init__(self, replica):
        self._replica = replica

    def call(self, path, request, height=0):
        try:
            return self._replica.app.route_query(path, request, height)[0]
        except ChainError as error:
            raise RefusedError(error.codespace, error.code, str(error)) from error

    def past_runs(self):
        """Of every schedule and job, less the words of errors, which state does not hold."""
        found = []
        for kind, entries in ("schedule", self.schedules()), ("job", self.jobs()):
            for number, entry in enumerate(entries):
                for run in entry.runs():
                    run.wire.ClearField("reason")
                    found.append((kind, number, run.wire.SerializeToString()))
        return found
