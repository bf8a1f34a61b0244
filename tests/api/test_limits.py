"""Each stated limit of the servers, at its edge."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import Queue

import grpc
import pytest
import urllib3
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from cronmod.proto import comet_service_pb
from cronmod_node.address import Address
from cronmod_node.api import limits
from cronmod_node.api.grpc_server import serve_grpc
from cronmod_node.api.rest_server import serve_rest
from cronmod_node.client import Client, RefusedError, UnreachableError
from cronmod_node.errors import UserError
from tests.api.served import Served

PARAMS = "/neutron/cron/params"


def connect(served):
    return socket.create_connection(("127.0.0.1", served.rest_server.port), timeout=60)


def is_closed(connection):
    try:
        return not connection.recv(1)
    except ConnectionResetError:
        return True


def test_a_long_url_or_header_is_refused(served):
    padding = "a" * (limits.MAX_URL_BYTES - len(PARAMS) - len("_="))
    assert served.get(f"{PARAMS}?_={padding}").status == 200
    assert "a URL has at most" in served.get(f"{PARAMS}?_={padding}a").json()["message"]
    assert served.get(PARAMS, headers={"Cookie": "a" * limits.MAX_HEADER_BYTES}).status == 413
    with grpc.insecure_channel(served.grpc) as channel, pytest.raises(grpc.RpcError) as caught:
        call = channel.unary_unary("/neutron.cron.Query/Params")
        call(b"", metadata=[("cookie", "a" * limits.MAX_HEADER_BYTES)])
    assert caught.value.code() is grpc.StatusCode.RESOURCE_EXHAUSTED


def test_a_large_body_is_refused_before_it_is_sent(served):
    with connect(served) as connection:
        connection.sendall(
            b"POST /cosmos/tx/v1beta1/txs HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n"
            % (limits.MAX_REQUEST_BYTES + 1)
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_chunked_body_has_the_same_limit(served):
    chunks = [b"{}", b" " * (limits.MAX_REQUEST_BYTES - 2)]
    assert served.post("/cosmos/tx/v1beta1/txs", body=iter(chunks)).status == 400
    assert served.post("/cosmos/tx/v1beta1/txs", body=iter([*chunks, b" "])).status == 413


def test_a_large_transaction_or_message_is_refused(served):
    with pytest.raises(RefusedError, match="at most 1048576 bytes") as caught:
        served.client.submit(bytes((1 << 20) + 1))
    assert caught.value.code == 21
    with pytest.raises(RefusedError, match="larger than max"):
        served.client.submit(bytes(limits.MAX_REQUEST_BYTES))


def test_many_threads_can_share_one_client(served):
    with Client(served.grpc) as client, ThreadPoolExecutor(50) as pool:
        answers = pool.map(lambda _: client.chain_info().chain_id, range(1000))
        assert set(answers) == {served.chain.chain_id}


def test_requests_past_the_limit_are_turned_away_at_once(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONCURRENT_REQUESTS", 4)
    entered, release = threading.Semaphore(0), threading.Event()

    def stall():
        entered.release()
        return not release.wait(60)

    with Served() as served, ThreadPoolExecutor(8) as pool:
        served.backend.is_syncing = stall
        path = "/cosmos/base/tendermint/v1beta1/syncing"
        request = comet_service_pb.GetSyncingRequest()
        by_rest = [pool.submit(served.get, path) for _ in range(4)]
        by_grpc = [pool.submit(served.client.query, request) for _ in range(4)]
        try:
            assert all(entered.acquire(timeout=60) for _ in range(8))
            assert served.get(PARAMS).status == 503
            with pytest.raises(UnreachableError, match="too many requests"):
                served.client.chain_info()
            served.chain.advance()
        finally:
            release.set()
        assert [reply.result().status for reply in by_rest] == [200] * 4
        assert not any(reply.result().syncing for reply in by_grpc)
        assert served.get(PARAMS).status == 200


@pytest.mark.parametrize(
    "sent", [b"", b"GET /", b"POST /x HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{"]
)
def test_a_stalled_connection_is_closed(served, monkeypatch, sent):
    monkeypatch.setattr(limits, "REQUEST_READ_SECONDS", 0.2)
    with connect(served) as connection:
        connection.sendall(sent)
        assert is_closed(connection)


def test_connections_past_the_limit_are_closed(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 2)
    with Served() as served, ExitStack() as held:
        for _ in range(2):
            connection = held.enter_context(connect(served))
            connection.sendall(b"GET %b HTTP/1.1\r\nHost: x\r\n\r\n" % PARAMS.encode())
            assert connection.recv(12) == b"HTTP/1.1 200"
        with pytest.raises(urllib3.exceptions.ProtocolError):
            served.get(PARAMS)
        first, second, third = (held.enter_context(Client(served.grpc)) for _ in range(3))
        assert first.chain_id == second.chain_id
        with pytest.raises(UnreachableError):
            third.chain_info()


def test_idle_reflection_streams_leave_room_for_queries(served):
    question = reflection_pb2.ServerReflectionRequest(list_services="")
    with grpc.insecure_channel(served.grpc) as channel, ExitStack() as streams:

        def open_stream():
            questions = Queue()
            questions.put(question)
            streams.callback(questions.put, None)
            stub = reflection_pb2_grpc.ServerReflectionStub(channel)
            streams.callback((call := stub.ServerReflectionInfo(iter(questions.get, None))).cancel)
            return next(call)

        for _ in range(limits.MAX_REFLECTION_STREAMS):
            assert open_stream().list_services_response.service
        with pytest.raises(grpc.RpcError, match="too many reflection streams"):
            open_stream()
        with Client(served.grpc) as client:
            assert client.chain_id == served.chain.chain_id


def test_replies_do_not_wait_for_acknowledgements():
    with Address("127.0.0.1").listen() as listener, ExitStack() as stack:
        stack.enter_context(socket.create_connection(listener.getsockname()))
        accepted = stack.enter_context(listener.accept()[0])
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.parametrize("serve", [serve_grpc, serve_rest])
def test_a_port_in_use_or_a_bad_address_is_named(served, serve):
    for address in (served.grpc, served.api.removeprefix("http://")):
        with pytest.raises(UserError, match=f"{address} is in use"):
            serve(served.gateway, address)
    for address in ("9090", "127.0.0.1:", "127.0.0.1:65536"):
        with pytest.raises(UserError, match="is not an address such as"):
            serve(served.gateway, address)
