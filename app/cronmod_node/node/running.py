"""The parts of a running node, put together."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import plyvel
from starlette.routing import BaseRoute

from cronmod import __version__
from cronmod.engine.monitoring import log_failures
from cronmod.sdk.errors import ChainError
from cronmod_node import web
from cronmod_node.abci.dispatch import Dispatch
from cronmod_node.abci.grpc_server import GrpcServer
from cronmod_node.abci.socket_server import SocketServer
from cronmod_node.abci.state_sync import StateSync
from cronmod_node.address import Address
from cronmod_node.api.comet import CometBackend
from cronmod_node.api.gateway import Gateway
from cronmod_node.api.grpc_server import serve_grpc
from cronmod_node.api.rest_server import serve_rest
from cronmod_node.app import App, CallOrderError, CommittedBlock, HaltedError
from cronmod_node.errors import UserError
from cronmod_node.gas_price import GasPrice
from cronmod_node.node.children import Ending
from cronmod_node.node.comet import Comet, find_program
from cronmod_node.node.first_block import Import
from cronmod_node.node.home import Home
from cronmod_node.node.monitor import Monitor, stage_reports
from cronmod_node.node.provision import rpc_address, url
from cronmod_node.node.settings import Settings
from cronmod_node.node.tuning import end_start_up, tune_process
from cronmod_node.store import Database
from cronmod_node.store.snapshots import SnapshotStore
from cronmod_node.vm import Vm

# Their own words say all that an operator needs.
_EXPLAINED_ERRORS = (UserError, ChainError, CallOrderError, OSError)

logger = logging.getLogger("cronmod.node")


class Node:
    """Opens a home's app. Each method starts one more part, and leaving stops them in reverse."""

    def __init__(self, home: Home, settings: Settings, *, sync: bool = True) -> None:
        tune_process()
        self.home = home
        self.settings = settings
        self.ending = Ending()
        with ExitStack() as parts:
            parts.enter_context(home.locked())
            self.app = _open_app(home, settings, sync)
            parts.callback(self._close_database)
            self.parts = parts.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.parts.close()

    def serve_clients(self, gateway: Gateway, routes: Sequence[BaseRoute]) -> None:
        """A port of 0 in the settings is replaced by the one that was chosen."""
        grpc, api = self.settings.grpc, self.settings.api
        if grpc.enable:
            grpc_server = serve_grpc(gateway, grpc.address)
            self.parts.callback(grpc_server.stop)
            grpc.address = f"{Address.parse(grpc.address).host}:{grpc_server.port}"
        if api.enable:
            rest_server = serve_rest(
                gateway,
                api.address,
                routes=[*routes, *web.routes(self.app)],
                cors_origins=list(api.cors_origins),
            )
            self.parts.callback(rest_server.stop)
            api.address = f"{Address.parse(api.address).host}:{rest_server.port}"

    def follow_comet(self, *, supervise: bool, api_pages: Sequence[str] = ("/health",)) -> None:
        """Serve CometBFT and clients. With `supervise`, run CometBFT too."""
        home, app, abci = self.home, self.app, self.settings.abci
        program = find_program(abci.cometbft) if supervise else None
        self._watch_for_halt()
        genesis = Import(home, app) if supervise and not app.database.height else None
        backend = CometBackend(url(rpc_address(home)))
        gateway = Gateway(app, backend, halt_height=self.settings.halt_height)
        state_sync = StateSync(app, self._take_snapshots())
        monitor = self._monitor()
        self.serve_clients(gateway, [monitor.route(path) for path in api_pages])
        dispatch = Dispatch(
            app,
            gateway.abci_query,
            state_sync,
            self.fail,
            init_chain=genesis.init_chain if genesis else None,
            retained_blocks=self.settings.retained_blocks,
        )
        address = (
            self._private_socket() if supervise else Address.parse(abci.address, allow_unix=True)
        )
        self.heed_signals()
        server = (GrpcServer if abci.transport == "grpc" else SocketServer)(dispatch, address)
        self.parts.callback(server.stop)
        self.parts.callback(dispatch.stop)
        if program:
            self.parts.callback(Comet(program, home, abci.transport, address, self.ending).stop)

    def summary(self, *, has_abci_port: bool) -> dict[str, object]:
        settings = self.settings
        servers = {"grpc": settings.grpc, "api": settings.api, "monitoring": settings.monitoring}
        return {
            "version": __version__,
            "height": self.app.database.height,
            "transport": settings.abci.transport,
            **({"abci": settings.abci.address} if has_abci_port else {}),
            **{name: server.address for name, server in servers.items() if server.enable},
        }

    def heed_signals(self) -> None:
        """Until now a signal ends the process at once, however long genesis takes to import."""
        end_start_up()
        self.ending.heed_signals()

    def log_blocks(self) -> None:
        self.app.listeners.append(_log_block)

    def fail(self, call: str, error: Exception) -> None:
        if isinstance(error, HaltedError):
            return
        cause = _describe(error)
        if not isinstance(error, (*_EXPLAINED_ERRORS, plyvel.Error)):
            logger.error("%s raised an exception", call, exc_info=error)
        height = self.app.database.height
        self.ending.fail(f"{call} failed, and nothing after block {height} is committed: {cause}")

    def _watch_for_halt(self) -> None:
        app, halt_height = self.app, self.settings.halt_height
        if 0 < halt_height <= app.database.height:
            raise UserError(
                f"block {app.database.height} is committed, and halt-height is {halt_height}; "
                "raise it, or set it to 0, to go on"
            )

        def halt(block: CommittedBlock) -> None:
            if 0 < halt_height <= block.height:
                app.is_halted = True
                self.ending.stop(f"reached the halt height at block {block.height}")

        app.listeners.append(halt)

    def _take_snapshots(self) -> SnapshotStore:
        wanted = self.settings.state_sync
        snapshots = SnapshotStore(self.home.snapshots, wanted.snapshot_keep_recent)
        self.parts.callback(snapshots.close)

        def take(block: CommittedBlock) -> None:
            if block.height % wanted.snapshot_interval == 0:
                snapshots.create(self.app.database.at(block.height), block.height)

        if wanted.snapshot_interval:
            self.app.listeners.append(take)
        return snapshots

    def _monitor(self) -> Monitor:
        wanted = self.settings.monitoring
        monitor = Monitor(self.app, wanted.stall_seconds)
        if wanted.enable:
            self.parts.callback(monitor.serve(Address.parse(wanted.address)))
        return monitor

    def _private_socket(self) -> Address:
        """Whoever can connect can commit blocks. The home's path may be too long for a socket."""
        directory = self.parts.enter_context(TemporaryDirectory(prefix="cronmod-abci-"))
        return Address(path=Path(directory, "socket"))

    def _close_database(self) -> None:
        with self.app.lock.for_block:
            self.app.database.close()


def _open_app(home: Home, settings: Settings, sync: bool) -> App:
    storage, price = settings.storage, settings.minimum_gas_prices
    database = Database(
        home.database,
        cache_bytes=storage.cache_mib << 20,
        recent_heights=storage.recent_heights,
        sync=sync,
    )
    return App(
        database,
        Vm(home.compiled_contracts, cache_size=storage.cached_contracts),
        min_gas_price=GasPrice.parse(price) if price else None,
        query_gas_limit=settings.query_gas_limit,
    )


def _describe(error: Exception) -> str:
    if isinstance(error, plyvel.Error) and isinstance(words := error.args[0], bytes):
        return words.decode(errors="replace")
    return str(error) if isinstance(error, _EXPLAINED_ERRORS) else repr(error)


def _log_block(block: CommittedBlock) -> None:
    reports = stage_reports(block)
    fields = {
        "height": block.height,
        "txs": len(block.response.tx_results),
        "runs": sum(len(report.runs) for report in reports),
        "ms": round(block.finalize_seconds * 1000, 1),
        "app_hash": block.response.app_hash.hex().upper(),
    }
    logger.info("committed", extra={"fields": fields})
    log_failures(reports)
