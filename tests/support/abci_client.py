"""Calls an app's ABCI server as CometBFT does, over either transport."""

import socket
from contextlib import contextmanager, suppress

import grpc

from cronmod.proto import POOL, abci_pb, message_class
from cronmod.sdk.times import SECOND, to_timestamp
from cronmod_node.abci.framing import FrameReader, frame
from cronmod_node.genesis import Genesis
from tests.support.nodes import comet_node

_FIELDS = {field.message_type: field.name for field in abci_pb.Request.DESCRIPTOR.fields}
_METHODS = {m.input_type: m for m in POOL.FindServiceByName("tendermint.abci.ABCI").methods}


def framed(request):
    wrapped = abci_pb.Request(**{_FIELDS[request.DESCRIPTOR]: request})
    return frame(wrapped.SerializeToString())


class AbciClient:
    """`call` raises ConnectionError if the app gives no answer."""

    def make_block(self, height, time_ns, txs=()):
        request = abci_pb.RequestFinalizeBlock(height=height, time=to_timestamp(time_ns), txs=txs)
        response = self.call(request)
        self.call(abci_pb.RequestCommit())
        return response

    def start_chain(self, node, blocks=1):
        genesis = Genesis.load(node.files.genesis)
        self.call(genesis.init_chain_request())
        for height in range(1, blocks + 1):
            self.make_block(height, genesis.time_ns + height * SECOND)


class SocketClient(AbciClient):
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._frames = FrameReader()

    def call(self, request):
        self.socket.sendall(framed(request))
        return self.receive(1)[0]

    def receive(self, count):
        payloads = []
        while len(payloads) < count:
            if not (data := self.socket.recv(1 << 20)):
                raise ConnectionError("the app closed the connection")
            payloads += self._frames.feed(data)
        responses = map(abci_pb.Response.FromString, payloads)
        return [getattr(response, response.WhichOneof("value")) for response in responses]

    def close(self):
        self.socket.close()


class GrpcClient(AbciClient):
    def __init__(self, port):
        options = [("grpc.enable_http_proxy", 0)]
        self._channel = grpc.insecure_channel(f"127.0.0.1:{port}", options)

    def call(self, request):
        method = _METHODS[request.DESCRIPTOR]
        send = self._channel.unary_unary(f"/tendermint.abci.ABCI/{method.name}")
        try:
            answer = send(request.SerializeToString())
        except grpc.RpcError as error:
            raise ConnectionError(error.details()) from None
        return message_class(method.output_type.full_name).FromString(answer)

    def close(self):
        self._channel.close()


def connect(node, transport="socket"):
    """Start a prepared node with --no-comet, and return a client."""
    node.launch("--no-comet", "--transport", transport)
    node.wait_until(lambda: "started" in node.log(since_start=True), "the ABCI server")
    return (GrpcClient if transport == "grpc" else SocketClient)(node.ports.abci)


@contextmanager
def bare_app(tmp_path, transport="socket", **options):
    """A node without CometBFT, and a client in its place."""
    with comet_node(tmp_path, transport, start=False, **options) as node:
        client = connect(node, transport)
        try:
            yield node, client
        finally:
            with suppress(OSError):
                client.close()
