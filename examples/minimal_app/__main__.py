"""Serves the application to CometBFT over gRPC: `python -m examples.minimal_app HOST:PORT`."""

import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from cronmod.proto import POOL, message_class
from cronmod.sdk.router import handler_name

from .app import App


def method_handler(app: App, method: MethodDescriptor) -> "grpc.RpcMethodHandler[Message, Message]":
    response = message_class(method.output_type.full_name)
    # An empty answer suits the methods that the application leaves out, such as Info and Flush.
    answer = getattr(app, handler_name(method), lambda _: response())
    return grpc.unary_unary_rpc_method_handler(
        lambda request, _: answer(request),
        message_class(method.input_type.full_name).FromString,
        response.SerializeToString,
    )


def serve(address: str) -> None:
    app, service = App(), POOL.FindServiceByName("tendermint.abci.ABCI")
    handlers = {method.name: method_handler(app, method) for method in service.methods}
    # One worker, since the application has no lock.
    server = grpc.server(
        ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler(service.full_name, handlers)]
    )
    server.add_insecure_port(address)
    server.start()
    server.wait_for_termination()


if __name__ == "__main__":
    serve(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:26658")
