"""The gateway over gRPC, with reflection."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import BoundedSemaphore
from typing import Any

import grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from cronmod.proto import POOL
from cronmod.sdk.errors import ChainError
from cronmod_node.address import Address
from cronmod_node.api import limits
from cronmod_node.api.errors import identity_of, message_of, status_of
from cronmod_node.api.gateway import Gateway
from cronmod_node.headers import ERROR_HEADER, HEIGHT_HEADER

_STOP_GRACE_SECONDS = 1


def _options() -> tuple[tuple[str, int], ...]:
    # No max_concurrent_streams: gRPC then refuses calls of clients that keep within it.
    return (
        # Otherwise a second node would share the port, and get half of the requests.
        ("grpc.so_reuseport", 0),
        ("grpc.max_receive_message_length", limits.MAX_REQUEST_BYTES),
        ("grpc.max_metadata_size", limits.MAX_HEADER_BYTES),
        ("grpc.absolute_max_metadata_size", limits.MAX_HEADER_BYTES),
        ("grpc.max_allowed_incoming_connections", limits.MAX_CONNECTIONS),
        # Frees the workers that stalled calls hold. Clients reconnect without noticing.
        ("grpc.max_connection_age_ms", limits.GRPC_CONNECTION_SECONDS * 1000),
        ("grpc.max_connection_age_grace_ms", 60_000),
        ("grpc.server_handshake_timeout_ms", limits.REQUEST_READ_SECONDS * 1000),
    )


class GrpcServer:
    def __init__(self, gateway: Gateway, address: Address) -> None:
        # gRPC would not say why it cannot bind, and is content with one of a name's addresses.
        address.listen().close()
        self._workers = ThreadPoolExecutor(limits.MAX_CONCURRENT_REQUESTS, "grpc")
        self._server = grpc.server(
            self._workers,
            [_Methods(gateway)],
            options=_options(),
            maximum_concurrent_rpcs=limits.MAX_CONCURRENT_REQUESTS,
        )
        services = {method.containing_service.full_name for method in gateway.methods.values()}
        reflection_pb2_grpc.add_ServerReflectionServicer_to_server(  # type: ignore[no-untyped-call]
            _Reflection(sorted(services)), self._server
        )
        try:
            self.port = self._server.add_insecure_port(address.grpc_target)
        except RuntimeError as error:
            raise OSError(f"cannot serve gRPC on {address}") from error
        self._server.start()

    def stop(self) -> None:
        """Returns once no request is reading the app."""
        self._server.stop(_STOP_GRACE_SECONDS).wait()
        self._workers.shutdown()


def serve_grpc(gateway: Gateway, address: str) -> GrpcServer:
    """Serve in background threads."""
    return GrpcServer(gateway, Address.parse(address))


class _Methods(grpc.GenericRpcHandler):
    def __init__(self, gateway: Gateway) -> None:
        self._give_way = gateway.give_way
        self._handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
            path: grpc.unary_unary_rpc_method_handler(partial(_answer, gateway, path))
            for path in gateway.methods
        }

    def service(self, details: grpc.HandlerCallDetails) -> "grpc.RpcMethodHandler[Any, Any] | None":
        self._give_way()
        return self._handlers.get(details.method)


def _answer(gateway: Gateway, path: str, request: bytes, context: grpc.ServicerContext) -> bytes:
    try:
        wanted = dict(context.invocation_metadata()).get(HEIGHT_HEADER, "")
        response, height = gateway.call(path, request, limits.read_height(str(wanted)))
    except ChainError as error:
        context.set_trailing_metadata(((ERROR_HEADER, identity_of(error)),))
        context.abort(grpc.StatusCode[status_of(error).name], message_of(error))
    gateway.give_way()
    context.send_initial_metadata(((HEIGHT_HEADER, str(height)),))
    return response


class _Reflection(reflection.ReflectionServicer):
    """A stream holds a worker for as long as its client likes, so only a few may."""

    def __init__(self, services: list[str]) -> None:
        super().__init__(services, POOL)
        self._places = BoundedSemaphore(limits.MAX_REFLECTION_STREAMS)

    def ServerReflectionInfo(self, requests: Any, context: Any) -> Iterator[Any]:  # noqa: N802
        if not self._places.acquire(blocking=False):
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "too many reflection streams")
        try:
            yield from super().ServerReflectionInfo(requests, context)
        finally:
            self._places.release()
