"""Starts the development chain, in process or behind CometBFT."""

import time
from dataclasses import dataclass

from cronmod.proto import abci_pb
from cronmod.sdk.errors import located
from cronmod_node.address import Address
from cronmod_node.api.dev import DevBackend
from cronmod_node.api.gateway import Gateway
from cronmod_node.demo_accounts import DEMO_ACCOUNTS
from cronmod_node.driver import BlockDriver
from cronmod_node.node.dev_chain import DevChain, commit_wait
from cronmod_node.node.dev_clock import DevClock
from cronmod_node.node.dev_routes import dev_routes
from cronmod_node.node.first_block import load_genesis
from cronmod_node.node.monitor import Monitor
from cronmod_node.node.provision import rpc_address, url, write_comet_settings
from cronmod_node.node.running import Node

_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class DevNode:
    node: Node
    chain: DevChain
    block_time_ns: int

    def start_in_process(self) -> None:
        node, app = self.node, self.node.app
        request = abci_pb.RequestInitChain()
        if not app.database.height:
            request = load_genesis(node.home).init_chain_request()
        with located(str(node.home.genesis)):
            driver = BlockDriver(app, request)
        backend = DevBackend(driver)
        clock = DevClock(driver, self.block_time_ns, backend.record, node.fail)
        monitor = Monitor(app, stall_seconds=None)
        accounts = [{"name": entry.name, "address": entry.address} for entry in DEMO_ACCOUNTS]
        about = {**self._about(), "accounts": accounts}
        routes = [monitor.route("/health"), monitor.route("/metrics")]
        node.serve_clients(Gateway(app, backend), routes + dev_routes(app, clock, about))
        node.heed_signals()
        node.parts.callback(clock.stop)
        clock.start()

    def start_behind_comet(self, rpc: Address) -> None:
        """Return once a block is committed, or the node has a reason to stop."""
        node = self.node
        with rpc.listen() as reserved:
            rpc = Address(rpc.host, reserved.getsockname()[1])
        own = {
            "moniker": "dev",
            "log_level": "error",
            "rpc.laddr": rpc.socket_target,
            "rpc.cors_allowed_origins": list(node.settings.api.cors_origins),
            "p2p.laddr": "tcp://127.0.0.1:0",
            "p2p.pex": False,
        }
        write_comet_settings(node.home, own | commit_wait(self.block_time_ns))
        node.settings.monitoring.enable = False
        # The first block may be a replay, before CometBFT opens its RPC.
        ready_height = node.app.database.height + 1
        node.follow_comet(supervise=True, api_pages=("/health", "/metrics"))
        while not node.ending.has_begun and not (
            node.app.database.height >= ready_height and rpc.is_open()
        ):
            time.sleep(_POLL_SECONDS)

    def info(self) -> dict[str, object]:
        """What --info-file holds."""
        settings = self.node.settings
        return {
            **self._about(),
            "grpc": Address.parse(settings.grpc.address).local,
            "api": url(settings.api.address),
            **({"rpc": url(rpc_address(self.node.home))} if self.chain.has_comet else {}),
            "accounts": [account._asdict() for account in DEMO_ACCOUNTS],
        }

    def _about(self) -> dict[str, object]:
        app = self.node.app
        identity = app.head.chain
        return {
            "chain_id": identity.chain_id,
            "prefix": identity.addresses.prefix,
            "denom": identity.denom,
            "gas_price": str(app.min_gas_price),
            "home": str(self.node.home.root),
            "demo_contract": self.chain.demo_contract,
            "demo_code_id": self.chain.demo_code_id,
        }
