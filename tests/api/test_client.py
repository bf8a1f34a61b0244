"""The remote client, when all is well and when the node is down or slow."""

import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from hashlib import sha256

import pytest

from cronmod.proto import comet_service_pb
from cronmod_node.api.comet import CometBackend
from cronmod_node.api.grpc_server import serve_grpc
from cronmod_node.client import Client, RefusedError, UnconfirmedError, UnreachableError
from cronmod_node.client.messages import send
from cronmod_node.client.rpc import RpcClient
from tests.api.served import Served
from tests.support.contracts import wasm


@pytest.fixture
def own():
    with Served() as served:
        yield served


def payment(served):
    tx = served.client.sign(send(served.chain.alice.address, served.chain.bob.address, "1untrn"))
    return tx, sha256(tx).hexdigest().upper()


def test_refusals_keep_their_codespace_and_code(served):
    client = served.client
    counter = client.deploy(wasm("counter"))
    for gas, words, identity in (
        (None, "asked to fail", ("wasm", 5)),  # In the simulation.
        (500_000, "asked to fail", ("wasm", 5)),  # In the block.
        (10, "out of gas", ("sdk", 11)),  # At the mempool.
    ):
        with pytest.raises(RefusedError, match=words) as caught:
            client.execute(counter, {"fail": {}}, gas=gas)
        assert (caught.value.codespace, caught.value.code) == identity


def test_a_contracts_longest_error_fits_in_a_grpc_status(served):
    probe = served.client.deploy(wasm("probe"))
    with pytest.raises(RefusedError, match="ééé") as caught:
        served.client.query_contract(probe, {"é" * 5000: {}})
    assert caught.value.codespace == "wasm"


@pytest.mark.parametrize("form", ["{}", "tcp://{}", "grpc+http://{}/", " http://{}\n"])
def test_an_address_is_taken_as_people_paste_it(served, form):
    with Client(form.format(served.grpc)) as client:
        assert client.chain_id == served.chain.chain_id


def test_a_wrong_address_is_named(served):
    with pytest.raises(UnreachableError, match="not a gRPC address"):
        Client("unix:/a b")
    with Client(served.api) as client, pytest.raises(UnreachableError, match="gRPC on that port"):
        client.chain_info()


def test_sending_the_same_bytes_again_pays_once(own):
    tx, tx_hash = payment(own)
    before = own.client.balance(own.chain.bob.address)
    own.backend.makes_blocks = False
    assert own.client.submit(tx) == own.client.submit(tx) == tx_hash
    assert own.client.find_tx(tx_hash) is None
    with pytest.raises(UnconfirmedError, match=f"no block took.*{tx_hash} may still run"):
        own.client.wait_for_tx(tx_hash, 0.05)
    with pytest.raises(TimeoutError, match="no block followed"):
        own.client.wait_for_height(own.chain.height + 1, 0.05)
    own.backend.make_block()
    assert own.client.broadcast(tx) == own.client.find_tx(tx_hash)
    assert own.client.balance(own.chain.bob.address) == before + 1


def test_a_node_that_is_down_is_named_with_the_hash(own):
    tx, tx_hash = payment(own)
    own.grpc_server.stop()
    with pytest.raises(UnreachableError, match=f"cannot reach the node at {own.grpc}"):
        own.client.chain_info()
    with pytest.raises(UnconfirmedError, match=own.grpc) as caught:
        own.client.broadcast(tx)
    assert caught.value.hash == tx_hash


def test_a_slow_node_is_named_with_the_hash(own):
    tx, tx_hash = payment(own)
    refusal = pytest.raises(UnconfirmedError, match=f"within 0.2 s.*{tx_hash}")
    with own.chain.driver.lock, Client(own.grpc, timeout_seconds=0.2) as client, refusal:
        client.broadcast(tx)


def test_a_fault_of_the_node_leaves_the_outcome_open(own, monkeypatch):
    tx, tx_hash = payment(own)
    monkeypatch.setattr(own.backend, "make_block", lambda: 1 / 0)
    with pytest.raises(UnconfirmedError, match=f"internal error.*{tx_hash}"):
        own.client.broadcast(tx)
    assert tx in own.chain.driver.mempool


def test_waiting_outlasts_a_restart_of_the_server(own, monkeypatch):
    tx_hash = own.client.submit(payment(own)[0])
    own.grpc_server.stop()
    has_failed, explain = threading.Event(), own.client._explain
    monkeypatch.setattr(own.client, "_explain", lambda error: has_failed.set() or explain(error))
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(own.client.wait_for_tx, tx_hash)
        assert has_failed.wait(60)
        own.callback(serve_grpc(own.gateway, own.grpc).stop)
        assert waiting.result().hash == tx_hash


def test_a_node_whose_cometbft_is_down_says_so():
    with ExitStack() as stack:
        deaf = stack.enter_context(socket.socket())
        deaf.bind(("127.0.0.1", 0))
        node = stack.enter_context(Served(CometBackend(f"tcp://127.0.0.1:{deaf.getsockname()[1]}")))
        with pytest.raises(UnreachableError, match="CometBFT does not answer"):
            node.client.query(comet_service_pb.GetSyncingRequest())
        tx, tx_hash = payment(node)
        with pytest.raises(UnconfirmedError, match=tx_hash):
            node.client.broadcast(tx)
        assert node.get("/cosmos/base/tendermint/v1beta1/syncing").status == 503


def test_the_rpc_client_names_an_address_that_is_not_cometbft(served):
    for url in (served.api, f"tcp://{served.grpc}", "http://"):
        with RpcClient(url) as client, pytest.raises(UnreachableError, match="RPC on that port"):
            client.chain_info()


def test_the_clients_load_nothing_of_the_node():
    script = "import sys, cronmod_node.client.rpc; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"wasmtime", "plyvel", "starlette", "coincurve", "cronmod_node.app"}
    assert not heavy & set(loaded)
