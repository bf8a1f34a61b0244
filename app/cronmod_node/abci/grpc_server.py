"""The gRPC transport."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import grpc
from google.protobuf.message import Message

from cronmod.proto import POOL, abci_pb, message_class
from cronmod_node.abci.dispatch import Dispatch, StoppedError
from cronmod_node.abci.framing import MAX_REQUEST_BYTES
from cronmod_node.address import Address

_SERVICE = POOL.FindServiceByName("tendermint.abci.ABCI")
_METHOD_NAMES = {field.message_type: field.name for field in abci_pb.Request.DESCRIPTOR.fields}
# CometBFT sends these as fast as its users do. They queue apart, so that a block finds a thread.
_OWN_QUEUES = ("query", "check_tx")
_THREADS = 4


class _Handler:
    def __init__(self, dispatch: Dispatch, method: str, threads: ThreadPoolExecutor) -> None:
        self._call = partial(dispatch.call, method)
        self.experimental_thread_pool = threads  # grpcio looks for this name.

    def __call__(self, request: Message, context: grpc.ServicerContext) -> Message:
        try:
            return self._call(request)
        except StoppedError:
            context.abort(grpc.StatusCode.ABORTED, "the app is stopping; see its log")


class GrpcServer:
    def __init__(self, dispatch: Dispatch, address: Address) -> None:
        shared = ThreadPoolExecutor(_THREADS, "abci")
        handlers: dict[str, grpc.RpcMethodHandler[Message, Message]] = {}
        for method in _SERVICE.methods:
            name = _METHOD_NAMES[method.input_type]
            threads = ThreadPoolExecutor(1, f"abci-{name}") if name in _OWN_QUEUES else shared
            handlers[method.name] = grpc.unary_unary_rpc_method_handler(
                _Handler(dispatch, name, threads),
                message_class(method.input_type.full_name).FromString,
                lambda response: response.SerializeToString(),
            )
        self._server = grpc.server(
            shared,
            [grpc.method_handlers_generic_handler(_SERVICE.full_name, handlers)],
            options=[
                ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
                ("grpc.so_reuseport", 0),
            ],
        )
        # grpcio does not say why it cannot bind, and would take over a live Unix socket.
        address.listen().close()
        self._server.add_insecure_port(address.grpc_target)
        self._server.start()

    def stop(self) -> None:
        self._server.stop(grace=None).wait()
