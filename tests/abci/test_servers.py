"""`start --no-comet`, called as CometBFT calls it."""

import socket
import time
from contextlib import closing

import pytest

from cronmod.proto import abci_pb, cron_pb
from cronmod_node.abci.framing import frame
from cronmod_node.genesis import Genesis
from tests.support.abci_client import SocketClient, bare_app, connect, framed

TRANSPORTS = ["socket", "grpc"]


@pytest.fixture(scope="module", params=TRANSPORTS)
def served(request, tmp_path_factory):
    settings = {"state-sync.snapshot-interval": 5}
    with bare_app(tmp_path_factory.mktemp("abci"), request.param, settings=settings) as pair:
        node, abci = pair
        # Over gRPC's usual limit, and sent twice, as it is after a crash before the first commit.
        first = Genesis.load(node.files.genesis).init_chain_request()
        first.app_state_bytes += b" " * (5 << 20)
        assert abci.call(first).app_hash
        abci.start_chain(node, blocks=5)
        yield pair


def test_echo_flush_and_info(served):
    node, abci = served
    assert abci.call(abci_pb.RequestEcho(message="héllo")).message == "héllo"
    assert abci.call(abci_pb.RequestFlush()) == abci_pb.ResponseFlush()
    info = abci.call(abci_pb.RequestInfo(abci_version="2.0.0"))
    assert info.last_block_height == 5
    assert info.last_block_app_hash.hex().upper() == node.app_hashes()[5]


def test_queries_and_bad_requests_get_answers(served):
    _, abci = served
    answer = abci.call(abci_pb.RequestQuery(path="/neutron.cron.Query/Schedules"))
    assert answer.height == 5
    assert cron_pb.QuerySchedulesResponse.FromString(answer.value).schedules[0].name == "demo"
    assert abci.call(abci_pb.RequestQuery(path="/nothing")).code == 6
    assert abci.call(abci_pb.RequestQuery(path="/neutron.cron.Query/Schedule", data=b"\xff")).code
    assert abci.call(abci_pb.RequestCheckTx(tx=b"\xff" * (1 << 20))).code == 2


def test_a_proposal_is_trimmed_to_what_grpc_can_carry(served):
    _, abci = served
    txs = [bytes([index]) * (1 << 20) for index in range(20)]
    proposal = abci.call(abci_pb.RequestPrepareProposal(txs=txs, max_tx_bytes=21 << 20))
    assert proposal.txs == txs[:3]
    verdict = abci_pb.ResponseProcessProposal
    assert abci.call(abci_pb.RequestProcessProposal(txs=txs[:3])).status == verdict.ACCEPT
    assert abci.call(abci_pb.RequestProcessProposal(txs=txs)).status == verdict.REJECT


def test_votes_are_not_extended(served):
    _, abci = served
    verify, verdict = abci_pb.RequestVerifyVoteExtension, abci_pb.ResponseVerifyVoteExtension
    assert abci.call(abci_pb.RequestExtendVote()).vote_extension == b""
    assert abci.call(verify()).status == verdict.ACCEPT
    assert abci.call(verify(vote_extension=b"x")).status == verdict.REJECT


def test_snapshots_are_served_and_never_restored_over_a_chain(served):
    node, abci = served
    [snapshot] = node.wait_until(lambda: abci.call(abci_pb.RequestListSnapshots()).snapshots)
    load = abci_pb.RequestLoadSnapshotChunk
    assert abci.call(load(height=5, format=snapshot.format)).chunk
    assert not abci.call(load(height=5, format=snapshot.format, chunk=7)).chunk
    assert not abci.call(load(height=5, format=99)).chunk
    offer = abci.call(abci_pb.RequestOfferSnapshot(snapshot=snapshot))
    assert offer.result == offer.ABORT
    applied = abci.call(abci_pb.RequestApplySnapshotChunk())
    assert applied.result == applied.ABORT


@pytest.mark.parametrize("served", ["socket"], indirect=True)
def test_pipelined_requests_are_answered_in_order(served):
    _, abci = served
    words = [str(number) for number in range(2_000)]
    abci.socket.sendall(b"".join(framed(abci_pb.RequestEcho(message=word)) for word in words))
    assert [response.message for response in abci.receive(len(words))] == words


@pytest.mark.parametrize("served", ["socket"], indirect=True)
@pytest.mark.parametrize(
    "stream", [b"\xff" * 10, frame(b"\xff\xff"), frame(b""), b"POST / HTTP/1.1\r\n" * 9]
)
def test_a_stranger_on_the_socket_loses_only_its_connection(served, stream):
    node, abci = served
    with socket.create_connection(("127.0.0.1", node.ports.abci)) as stranger:
        stranger.sendall(stream)
        assert stranger.recv(1) == b""
    assert abci.call(abci_pb.RequestInfo()).last_block_height == 5


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_a_fault_in_a_consensus_call_stops_the_node_with_its_cause(tmp_path, transport):
    with bare_app(tmp_path, transport) as (node, abci):
        abci.start_chain(node, blocks=2)
        with pytest.raises(ConnectionError):
            abci.make_block(4, time.time_ns())
        assert node.wait_for_exit() == 1
        assert "nothing after block 2 is committed: CometBFT sent block 4" in node.log()

        with closing(connect(node, transport)) as abci:
            assert abci.call(abci_pb.RequestInfo()).last_block_height == 2
            with pytest.raises(ConnectionError):
                abci.call(abci_pb.RequestInfo(version="1.0.1", abci_version="2.1.0"))
        assert node.wait_for_exit() == 1
        assert "use CometBFT 0.38" in node.log()


def test_health_follows_commits_and_a_missing_commit_blocks_no_query(tmp_path):
    with bare_app(tmp_path, settings={"monitoring.stall-seconds": 1}) as (node, abci):
        assert node.health() == {"status": "starting", "height": 0}
        abci.start_chain(node)
        abci.call(abci_pb.RequestFinalizeBlock(height=2))
        with closing(SocketClient(node.ports.abci)) as other:
            assert other.call(abci_pb.RequestQuery(path="/neutron.cron.Query/Params")).height == 1
        node.wait_until(lambda: node.health()["status"] == "stalled")
        assert node.height() == 1
        assert "cronmod_healthy 0.0" in node.metrics()
