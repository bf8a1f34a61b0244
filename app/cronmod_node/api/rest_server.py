"""Runs the REST application under uvicorn, in a background thread."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Thread

import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import BaseRoute
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from cronmod_node.address import Address
from cronmod_node.api import limits
from cronmod_node.api.gateway import Gateway
from cronmod_node.api.rest import HEIGHT_HEADERS, RestApp
from cronmod_node.headers import ERROR_HEADER, HEIGHT_HEADER

_STOP_GRACE_SECONDS = 1


class RestServer:
    def __init__(self, app: ASGIApp, address: str, workers: ThreadPoolExecutor) -> None:
        listener = Address.parse(address).listen()
        self.port: int = listener.getsockname()[1]
        self._workers = workers
        config = uvicorn.Config(
            app,
            http=_BoundedConnection,
            loop="asyncio",
            ws="none",
            lifespan="off",
            interface="asgi3",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_STOP_GRACE_SECONDS,
            h11_max_incomplete_event_size=limits.MAX_URL_BYTES + 2 * limits.MAX_HEADER_BYTES,
        )
        self._server = uvicorn.Server(config)
        self._thread = Thread(target=self._server.run, args=([listener],), name="rest", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Returns once no request is reading the app."""
        self._server.should_exit = True
        self._thread.join()
        self._workers.shutdown()


def serve_rest(
    gateway: Gateway,
    address: str,
    routes: Sequence[BaseRoute] = (),
    cors_origins: Sequence[str] = (),
) -> RestServer:
    """Serve the gateway's paths, then `routes`. Pages at `cors_origins` may read the replies."""
    workers = ThreadPoolExecutor(limits.MAX_CONCURRENT_REQUESTS, "rest")
    app: ASGIApp = RestApp(gateway, routes, workers)
    if cors_origins:
        app = CORSMiddleware(
            app,
            allow_origins=[origin.rstrip("/") for origin in cors_origins],
            allow_methods=["GET", "POST"],
            allow_headers=[HEIGHT_HEADER],
            expose_headers=[*HEIGHT_HEADERS, ERROR_HEADER],
        )
    return RestServer(app, address, workers)


class _BoundedConnection(H11Protocol):
    """uvicorn alone would keep any number of stalled connections open for ever."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._arm()
        if len(self.connections) > limits.MAX_CONNECTIONS:
            transport.abort()

    def on_response_complete(self) -> None:
        self._deadline.cancel()
        self._arm()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        super().connection_lost(exc)

    def _arm(self) -> None:
        self._deadline = self.loop.call_later(limits.REQUEST_READ_SECONDS, self._expire)

    def _expire(self) -> None:
        cycle = self.cycle
        if cycle and not cycle.more_body and not cycle.response_started:
            self._arm()  # The request is whole: the delay is ours.
        else:
            self.transport.abort()
