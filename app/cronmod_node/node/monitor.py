"""Metrics and health, kept up to date by each commit. Reading them never waits for a block."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from cronmod.engine.monitoring import RunMetrics
from cronmod.engine.stage_book import StageReport
from cronmod.jobs import state as jobs
from cronmod.schedules import state as schedules
from cronmod.sdk.times import SECOND, format_time
from cronmod_node.address import Address
from cronmod_node.app import App, CommittedBlock
from cronmod_node.modules import chain

_CLIENT_SECONDS = 10
_STOP_POLL_SECONDS = 0.1
_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class Monitor(Collector):
    """With `stall_seconds` of None, the node is healthy however long it makes no block."""

    def __init__(self, app: App, stall_seconds: float | None) -> None:
        self._app = app
        self._stall_seconds = stall_seconds
        self._last_commit: float | None = None
        height = app.database.height
        self._state = app.database.at(height) if height else None
        self._runs = RunMetrics()
        registry = self._registry = CollectorRegistry()

        def histogram(name: str, about: str, *labels: str) -> Histogram:
            return Histogram(name, about, labels, registry=registry, buckets=_BUCKETS)

        self._stage_seconds = {
            "cron": histogram("execute_ready_schedules", "Seconds of a stage's schedules."),
            "job": histogram("cronmod_job_stage_seconds", "Seconds of a stage's jobs."),
        }
        self._finalize_seconds = histogram("cronmod_finalize_seconds", "Seconds of FinalizeBlock.")
        self._write_seconds = histogram("cronmod_write_seconds", "Seconds of a commit's write.")
        txs = Counter("cronmod_txs", "Transactions in blocks.", ["success"], registry=registry)
        self._succeeded_txs, self._failed_txs = txs.labels("true"), txs.labels("false")
        ProcessCollector(registry=registry)
        registry.register(self._runs)
        registry.register(self)
        app.listeners.append(self._observe)
        self._pages = {"/health": self._health, "/metrics": self._metrics}

    def route(self, path: str) -> Route:
        """One of the two pages, for the REST server."""
        return Route(path, lambda _: self._pages[path]())

    def serve(self, address: Address) -> Callable[[], None]:
        """Serve both pages apart from REST, whose load they then do not share. Return the stop."""
        pages = self._pages

        class Handler(BaseHTTPRequestHandler):
            timeout = _CLIENT_SECONDS

            def do_GET(self) -> None:
                page = pages.get(self.path.partition("?")[0])
                response = page() if page else PlainTextResponse("see /health or /metrics", 404)
                self.send_response(response.status_code)
                for header in response.headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(response.body)

            def handle(self) -> None:
                with suppress(ConnectionError):
                    super().handle()

            def log_message(self, *_: object) -> None:
                pass

        server = ThreadingHTTPServer(("", 0), Handler, bind_and_activate=False)
        server.server_close()
        server.socket = address.listen()
        Thread(target=server.serve_forever, args=[_STOP_POLL_SECONDS], daemon=True).start()

        def stop() -> None:
            server.shutdown()
            server.server_close()

        return stop

    def collect(self) -> Iterator[Metric]:
        gauge = GaugeMetricFamily
        yield gauge("cronmod_healthy", "1 if /health passes.", self._status() == "ok")
        if self._state:
            ctx = chain.open_context(self._state)
            yield gauge("schedule_count", "Registered schedules.", schedules.COUNT.get(ctx))
            yield gauge("cronmod_job_count", "Registered jobs.", jobs.COUNT.get(ctx))
            yield gauge("cronmod_height", "The last committed block.", ctx.height)
            yield gauge("cronmod_block_time_seconds", "That block's time.", ctx.time_ns / SECOND)

    def _observe(self, block: CommittedBlock) -> None:
        self._last_commit = time.monotonic()
        self._state = self._app.database.at(block.height)
        self._runs.observe(stage_reports(block))
        for module, _, seconds in block.stage_seconds:
            if histogram := self._stage_seconds.get(module):
                histogram.observe(seconds)
        self._finalize_seconds.observe(block.finalize_seconds)
        self._write_seconds.observe(self._app.database.last_write_seconds)
        if results := block.response.tx_results:
            failed = sum(1 for result in results if result.code)
            self._failed_txs.inc(failed)
            self._succeeded_txs.inc(len(results) - failed)

    def _status(self) -> str:
        if self._stall_seconds is None:
            return "ok"
        if self._last_commit is None:
            return "starting"
        return "ok" if time.monotonic() - self._last_commit < self._stall_seconds else "stalled"

    def _health(self) -> Response:
        status = self._status()
        body: dict[str, object] = {"status": status, "height": 0}
        if self._state:
            ctx = chain.open_context(self._state)
            body |= {"height": ctx.height, "block_time": format_time(ctx.time_ns)}
        return JSONResponse(body, 200 if status == "ok" else 503)

    def _metrics(self) -> Response:
        return Response(generate_latest(self._registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def stage_reports(block: CommittedBlock) -> list[StageReport]:
    return [report for report in block.reports if isinstance(report, StageReport)]
