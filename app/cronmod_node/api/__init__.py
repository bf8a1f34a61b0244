"""What clients talk to: one table of methods, served by gRPC, REST and ABCI Query."""

from cronmod_node.api.comet import CometBackend
from cronmod_node.api.dev import DevBackend
from cronmod_node.api.gateway import Gateway
from cronmod_node.api.grpc_server import GrpcServer, serve_grpc
from cronmod_node.api.rest_server import RestServer, serve_rest

__all__ = [
    "CometBackend",
    "DevBackend",
    "Gateway",
    "GrpcServer",
    "RestServer",
    "serve_grpc",
    "serve_rest",
]
