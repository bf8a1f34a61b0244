"""What clients talk to: one table of methods, served by gRPC, REST and ABCI Query.

Names load on first use, since a client of CometBFT's RPC shares some of this and none of the node.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cronmod_node.api.comet import CometBackend as CometBackend
    from cronmod_node.api.dev import DevBackend as DevBackend
    from cronmod_node.api.gateway import Gateway as Gateway
    from cronmod_node.api.grpc_server import serve_grpc as serve_grpc
    from cronmod_node.api.rest_server import serve_rest as serve_rest

_MODULES = {
    "CometBackend": "comet",
    "DevBackend": "dev",
    "Gateway": "gateway",
    "serve_grpc": "grpc_server",
    "serve_rest": "rest_server",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
