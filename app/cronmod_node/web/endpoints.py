"""The page's routes. Those under /web serve the page alone, and may change with it."""

from collections.abc import Callable
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from cronmod.sdk.cosmos_json import to_json
from cronmod.sdk.errors import ChainError, InvalidRequestError, NotFoundError
from cronmod.sdk.times import format_time
from cronmod_node.app import App
from cronmod_node.explain import explain
from cronmod_node.web.activity import Activity
from cronmod_node.web.run_events import NAMING_KEYS, RunEvents

_STATIC = Path(__file__).with_name("static")
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    # With no trusted types, the browser refuses every way of turning a string into markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # Or an upgraded node's page could mix old modules with new.
    "Cache-Control": "no-cache",
}


def routes(app: App) -> list[BaseRoute]:
    """Also starts listening to the app's blocks."""
    activity, run_events = Activity(), RunEvents()
    app.listeners += [activity.observe, run_events.observe]

    def summary(_: Request) -> object:
        head = app.head
        return {
            "chain_id": head.chain.chain_id,
            "prefix": head.chain.addresses.prefix,
            "denom": head.chain.denom,
            "height": str(head.height),
            "time": format_time(head.time_ns),
            **activity.to_json(),
        }

    def explanation(request: Request) -> object:
        return explain(request.query_params.get("expression", ""), app.head.time_ns).to_json()

    def events(request: Request) -> object:
        kind, entry, height = (request.query_params.get(k, "") for k in ("kind", "entry", "height"))
        if kind not in NAMING_KEYS or not height.isdecimal() or len(height) > 20:
            raise InvalidRequestError("give a kind (schedule or job), an entry and a height")
        if (found := run_events.find(int(height), kind, entry)) is None:
            raise NotFoundError("this node does not hold the events of that run")
        return {"events": [to_json(event) for event in found]}

    return [
        _file_route("/", _STATIC / "index.html"),
        *(
            _file_route(f"/web/{file.relative_to(_STATIC).as_posix()}", file)
            for suffix in (".css", ".js", ".svg")
            for file in _STATIC.rglob(f"*{suffix}")
        ),
        _json_route("/web/summary", summary),
        _json_route("/web/explain", explanation),
        _json_route("/web/events", events),
    ]


def _file_route(path: str, file: Path) -> Route:
    response = Response(file.read_bytes(), 200, _HEADERS, _MEDIA_TYPES[file.suffix])
    return Route(path, response, methods=["GET"])


def _json_route(path: str, answer: Callable[[Request], object]) -> Route:
    def endpoint(request: Request) -> Response:
        try:
            return JSONResponse(answer(request), headers=_HEADERS)
        except ChainError as error:
            status = 404 if isinstance(error, NotFoundError) else 400
            return JSONResponse({"message": error.detail}, status, _HEADERS)

    return Route(path, endpoint)
