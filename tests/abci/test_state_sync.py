import zlib
from contextlib import closing
from hashlib import sha256

import pytest

from cronmod.proto import abci_pb
from cronmod.sdk.times import SECOND
from cronmod_node.abci.state_sync import StateSync
from cronmod_node.app import App
from cronmod_node.driver import BlockDriver
from cronmod_node.genesis.demo import demo_genesis
from cronmod_node.store import Database
from cronmod_node.store.snapshots import SnapshotStore, describe
from cronmod_node.vm import Vm

Offer, Applied = abci_pb.ResponseOfferSnapshot, abci_pb.ResponseApplySnapshotChunk


class Peer:
    """It has imported genesis, as a node has before it hears of any snapshot."""

    def __init__(self, directory):
        self.app = App(Database(directory / "db", sync=False), Vm(None))
        self.driver = BlockDriver(self.app, demo_genesis(time_ns=0).genesis.init_chain_request())
        self.snapshots = SnapshotStore(directory / "snapshots", keep=1)
        self.sync = StateSync(self.app, self.snapshots)

    def next_hash(self):
        return self.driver.make_block(self.app.head.time_ns + SECOND).response.app_hash

    def offer(self, snapshot, app_hash):
        request = abci_pb.RequestOfferSnapshot(snapshot=snapshot, app_hash=app_hash)
        return self.sync.offer_snapshot(request).result

    def apply(self, chunk):
        request = abci_pb.RequestApplySnapshotChunk(chunk=chunk, sender="peer")
        return self.sync.apply_snapshot_chunk(request)

    def close(self):
        self.snapshots.close()
        self.app.database.close()


@pytest.fixture
def source(tmp_path):
    with closing(Peer(tmp_path / "source")) as peer:
        peer.app_hash = [peer.next_hash() for _ in range(7)][-1]
        peer.snapshots.create(peer.app.database.at(7), 7).result()
        [peer.snapshot], peer.chunk = peer.snapshots.list(), peer.snapshots.load_chunk(7, 0)
        yield peer


@pytest.fixture
def joiner(tmp_path):
    with closing(Peer(tmp_path / "joiner")) as peer:
        yield peer


def test_a_corrupt_chunk_is_refused_and_fetched_from_another_peer(source, joiner):
    assert joiner.offer(source.snapshot, source.app_hash) == Offer.ACCEPT
    refusal = joiner.apply(source.chunk[:-1] + bytes([source.chunk[-1] ^ 1]))
    assert refusal == Applied(result=Applied.RETRY, refetch_chunks=[0], reject_senders=["peer"])
    assert joiner.app.database.height == 0

    assert joiner.apply(source.chunk).result == Applied.ACCEPT
    assert joiner.app.info(abci_pb.RequestInfo()) == source.app.info(abci_pb.RequestInfo())
    assert [joiner.next_hash() for _ in range(6)] == [source.next_hash() for _ in range(6)]


def test_a_forged_snapshot_is_refused_and_the_next_one_restores(source, joiner):
    forged = zlib.compress(zlib.decompress(source.chunk).replace(b"increment", b"decrement"))
    assert joiner.offer(describe(7, sha256(forged).digest()), source.app_hash) == Offer.ACCEPT
    assert joiner.apply(forged).result == Applied.REJECT_SNAPSHOT
    assert joiner.app.database.height == 0

    assert joiner.offer(source.snapshot, source.app_hash) == Offer.ACCEPT
    assert joiner.apply(source.chunk).result == Applied.ACCEPT
    assert joiner.next_hash() == source.next_hash()


def test_a_bad_offer_is_refused(source, joiner):
    source.snapshot.chunks += 1
    assert joiner.offer(source.snapshot, source.app_hash) == Offer.REJECT
    source.snapshot.format += 1
    assert joiner.offer(source.snapshot, source.app_hash) == Offer.REJECT_FORMAT
