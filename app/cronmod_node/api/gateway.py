"""The one table of methods behind gRPC, REST and ABCI Query."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from cronmod import __version__
from cronmod.proto import POOL, abci_pb, message_class, result_pb
from cronmod.sdk.cosmos_json import dump_document, to_json
from cronmod.sdk.errors import (
    ChainError,
    InvalidHeightError,
    InvalidRequestError,
    TooLargeError,
    UnknownRequestError,
)
from cronmod.sdk.router import handler_name, method_path
from cronmod.sdk.wire import parse
from cronmod_node.api.backend import Backend
from cronmod_node.api.errors import identity_of, message_of, status_of
from cronmod_node.api.limits import MAX_REQUEST_BYTES
from cronmod_node.api.node_services import BlockService, NodeService
from cronmod_node.api.store_queries import query_store
from cronmod_node.api.tx_service import TxService
from cronmod_node.app import App, answering

_STORE_PATH = re.compile(r"/store/([a-z]+)/key")
_SIMULATE = "/cosmos.tx.v1beta1.Service/Simulate"


class _Handler(NamedTuple):
    request: type[Message]
    handle: Callable[[Any], Message]
    asks_backend: bool


class Gateway:
    """Safe to call from any thread. It holds the app's lock only to read state."""

    def __init__(self, app: App, backend: Backend, *, halt_height: int = 0) -> None:
        self._app = app
        # Servers call it from their one accepting thread, so that they rest during a block.
        self.give_way = app.lock.give_way
        self._handlers: dict[str, _Handler] = {}
        # Every method, by gRPC path.
        self.methods: dict[str, MethodDescriptor] = {
            path: route.method for path, route in app.machine.router.queries.items()
        }
        node = NodeService(app, halt_height)
        for name, service in (
            ("cosmos.tx.v1beta1.Service", TxService(app, backend)),
            ("cosmos.base.node.v1beta1.Service", node),
            ("cosmos.base.tendermint.v1beta1.Service", BlockService(app, backend)),
        ):
            for method in POOL.FindServiceByName(name).methods:
                path = method_path(method)
                self.methods[path] = method
                self._handlers[path] = _Handler(
                    message_class(method.input_type.full_name),
                    getattr(service, handler_name(method)),
                    asks_backend=service is not node and path != _SIMULATE,
                )

    def call(self, path: str, request: bytes, height: int = 0) -> tuple[bytes, int]:
        """Answer by gRPC path, and say at which height. Only modules' queries heed `height`."""
        if (handler := self._handlers.get(path)) is None:
            return self._app.route_query(path, request, height)
        with answering:
            answered_at = self._app.head.height
            response = handler.handle(parse(handler.request, request, InvalidRequestError))
            return response.SerializeToString(), answered_at

    def abci_query(self, request: abci_pb.RequestQuery) -> abci_pb.ResponseQuery:
        """Never raises: over a socket, that would stop CometBFT."""
        try:
            with answering:
                return self._route_abci(request)
        except ChainError as error:
            status = status_of(error)
            return abci_pb.ResponseQuery(
                codespace=ChainError.codespace,
                code=error.code if isinstance(error, InvalidHeightError) else status.abci,
                # CosmJS tells an unknown account by these words.
                log=f"rpc error: code = {status.go_name} desc = {message_of(error)}",
                info=identity_of(error),
                height=request.height,
            )

    def _route_abci(self, request: abci_pb.RequestQuery) -> abci_pb.ResponseQuery:
        path, data = "/" + request.path.removeprefix("/"), request.data
        if len(data) > MAX_REQUEST_BYTES:
            raise TooLargeError(f"a request has at most {MAX_REQUEST_BYTES} bytes")
        if store := _STORE_PATH.fullmatch(path):
            return query_store(self._app, store[1], request)
        if request.prove:
            raise InvalidRequestError("only /store/MODULE/key has proofs")
        if path == "/app/version":
            value, height = __version__.encode(), self._app.head.height
        elif path == "/app/simulate":
            value, height = self._simulate_as_json(data), self._app.head.height
        elif (handler := self._handlers.get(path)) and handler.asks_backend:
            # CometBFT is waiting for this reply, so asking it in turn could deadlock.
            raise UnknownRequestError(f"{path} is served by gRPC and REST, not by ABCI Query")
        else:
            value, height = self.call(path, data, request.height)
        return abci_pb.ResponseQuery(value=value, height=height)

    def _simulate_as_json(self, tx: bytes) -> bytes:
        outcome = self._app.simulate(tx)
        response = result_pb.SimulationResponse(gas_info=outcome.gas_info, result=outcome.result)
        return dump_document(to_json(response), indent=0)
