"""The development chain's controls over HTTP. No other site's page can use them."""

from collections.abc import Awaitable, Callable, Mapping
from ipaddress import ip_address
from typing import TypeVar

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from cronmod.sdk.errors import ChainError, InvalidRequestError
from cronmod.sdk.times import format_time, parse_duration
from cronmod_node.app import App
from cronmod_node.driver import Block
from cronmod_node.node.dev_clock import DevClock

T = TypeVar("T")

_MAX_BODY_BYTES = 1024


class _Mine(msgspec.Struct, forbid_unknown_fields=True):
    blocks: int = 1


class _Warp(msgspec.Struct, forbid_unknown_fields=True):
    duration: str


def dev_routes(app: App, clock: DevClock, about: Mapping[str, object]) -> list[Route]:
    async def describe(_: Request) -> Mapping[str, object]:
        return {**about, "height": app.head.height, "time": format_time(app.head.time_ns)}

    async def mine(request: Request) -> Mapping[str, object]:
        count = (await _read(request, _Mine)).blocks
        return _reached(await run_in_threadpool(clock.mine, count))

    async def warp(request: Request) -> Mapping[str, object]:
        span_ns = parse_duration((await _read(request, _Warp)).duration)
        return _reached(await run_in_threadpool(clock.warp, span_ns))

    return [
        Route("/dev", _guarded(describe)),
        Route("/dev/mine", _guarded(mine), methods=["POST"]),
        Route("/dev/warp", _guarded(warp), methods=["POST"]),
    ]


def _guarded(
    answer: Callable[[Request], Awaitable[Mapping[str, object]]],
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        if refusal := _refusal(request):
            return JSONResponse({"message": refusal}, 403)
        try:
            return JSONResponse(await answer(request))
        except ChainError as error:
            return JSONResponse({"message": error.detail}, 400)

    return endpoint


def _refusal(request: Request) -> str:
    """A browser names the page behind every POST. Its site may also point its name at us."""
    host = request.headers.get("host", "")
    if not _is_literal(host):
        return "the dev controls answer only at localhost or an IP address"
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return "the dev controls do not answer other sites' pages"
    return ""


def _is_literal(host: str) -> bool:
    name = host if host.endswith("]") else host.rsplit(":", 1)[0]
    try:
        ip_address(name.strip("[]"))
    except ValueError:
        return name == "localhost"
    return True


async def _read(request: Request, kind: type[T]) -> T:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > _MAX_BODY_BYTES:
            raise InvalidRequestError(f"the body is over {_MAX_BODY_BYTES} bytes")
    try:
        return msgspec.json.decode(body or b"{}", type=kind, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InvalidRequestError(f"the body is not what this takes: {error}") from None


def _reached(block: Block) -> Mapping[str, object]:
    return {"height": block.height, "time": format_time(block.time_ns)}
