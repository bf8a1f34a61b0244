"""The gateway as an ASGI application: Cosmos's REST, with other routes behind it."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import grpc
from starlette.applications import Starlette
from starlette.routing import BaseRoute
from starlette.types import Message, Receive, Scope, Send

from cronmod.sdk.cosmos_json import dump_document, to_json
from cronmod.sdk.errors import (
    ChainError,
    InvalidRequestError,
    TooLargeError,
    UnknownRequestError,
    quoted,
)
from cronmod_node.api import limits
from cronmod_node.api.backend import UnavailableError
from cronmod_node.api.errors import identity_of, message_of, status_of
from cronmod_node.api.gateway import Gateway
from cronmod_node.api.rest_routes import Endpoint, Routes
from cronmod_node.app import answering
from cronmod_node.headers import ERROR_HEADER, HEIGHT_HEADER

# The second is how the SDK's REST server passes on the gRPC header.
HEIGHT_HEADERS = (HEIGHT_HEADER, f"grpc-metadata-{HEIGHT_HEADER}")


class _Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class RestApp:
    def __init__(self, gateway: Gateway, routes: Sequence[BaseRoute], workers: Executor) -> None:
        self._gateway = gateway
        self._routes = Routes(gateway.methods)
        self._workers = workers
        self._others = Starlette(routes=routes)
        self._others.router.default = _refuse_path
        self._in_flight = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._gateway.give_way()
        self._in_flight += 1
        try:
            await self._serve(scope, receive, send)
        finally:
            self._in_flight -= 1

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, query = scope["raw_path"].decode("latin-1"), scope["query_string"].decode("latin-1")
        headers = dict(scope["headers"])
        try:
            self._admit(scope)
            body = await _read_body(headers, receive)
        except ChainError as error:
            return await _send(_failure(error), send)
        if (found := self._routes.find(scope["method"], path)) is None:
            return await self._others(scope, _replaying(body, receive), send)
        height = headers.get(HEIGHT_HEADER.encode(), b"").decode("latin-1")
        answer = partial(self._answer, *found, query, body, height)
        reply = await asyncio.get_running_loop().run_in_executor(self._workers, answer)
        self._gateway.give_way()
        return await _send(reply, send)

    def _admit(self, scope: Scope) -> None:
        if self._in_flight > limits.MAX_CONCURRENT_REQUESTS:
            raise UnavailableError("too many requests at once; try again shortly")
        if len(scope["raw_path"]) + len(scope["query_string"]) > limits.MAX_URL_BYTES:
            raise TooLargeError(f"a URL has at most {limits.MAX_URL_BYTES} bytes; use gRPC")
        if sum(len(name) + len(text) for name, text in scope["headers"]) > limits.MAX_HEADER_BYTES:
            raise TooLargeError(f"headers have at most {limits.MAX_HEADER_BYTES} bytes")

    def _answer(
        self, endpoint: Endpoint, path_values: dict[str, str], query: str, body: bytes, wanted: str
    ) -> _Reply:
        try:
            with answering:
                request = endpoint.read_request(path_values, query, body).SerializeToString()
                response, height = self._gateway.call(
                    endpoint.grpc_path, request, limits.read_height(wanted)
                )
                text = dump_document(to_json(endpoint.response.FromString(response)), indent=0)
        except ChainError as error:
            return _failure(error)
        return _Reply(200, [(name, str(height)) for name in HEIGHT_HEADERS], text)


async def _read_body(headers: dict[bytes, bytes], receive: Receive) -> bytes:
    declared = int(headers.get(b"content-length", 0))
    if not declared and b"transfer-encoding" not in headers:
        return b""
    body = bytearray()
    while max(declared, len(body)) <= limits.MAX_REQUEST_BYTES:
        message = await receive()
        if message["type"] != "http.request":
            raise InvalidRequestError("the body was cut short")
        body += message["body"]
        if not message["more_body"] and len(body) <= limits.MAX_REQUEST_BYTES:
            return bytes(body)
    raise TooLargeError(f"a body has at most {limits.MAX_REQUEST_BYTES} bytes")


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


async def _refuse_path(scope: Scope, _: Receive, send: Send) -> None:
    error = UnknownRequestError(f"this node has no {scope['method']} {quoted(scope['path'])}")
    await _send(_failure(error)._replace(status=404), send)


def _failure(error: ChainError) -> _Reply:
    status = status_of(error)
    number, _ = grpc.StatusCode[status.name].value
    body = dump_document({"code": number, "message": message_of(error), "details": []}, indent=0)
    return _Reply(status.http, [(ERROR_HEADER, identity_of(error))], body)


async def _send(reply: _Reply, send: Send) -> None:
    headers = [
        (b"content-type", b"application/json"),
        (b"content-length", b"%d" % len(reply.body)),
        (b"x-content-type-options", b"nosniff"),
        *((name.encode(), text.encode()) for name, text in reply.headers),
    ]
    await send({"type": "http.response.start", "status": reply.status, "headers": headers})
    await send({"type": "http.response.body", "body": reply.body})
