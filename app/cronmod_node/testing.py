"""The real chain as an object, with no process or port, and time under the test's control."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from cronmod.proto import abci_pb, comet_pb, tx_pb
from cronmod.sdk.cosmos_json import dump_document
from cronmod.sdk.errors import ChainError
from cronmod.sdk.times import SECOND, parse_time, to_timestamp
from cronmod_node.app import App
from cronmod_node.client.keys import Key
from cronmod_node.client.results import RefusedError, TxResult, read_events
from cronmod_node.client.session import Session
from cronmod_node.driver import Block, BlockDriver
from cronmod_node.store import Database
from cronmod_node.vm import Vm

START_TIME = "2030-01-01T00:00:00Z"
STARTING_BALANCE = 10**15
_SIMULATE = "/cosmos.tx.v1beta1.Service/Simulate"


class Chain(Session):
    """Each transaction gets a block of its own, `block_time_ns` after the last.

    alice, bob and carol are funded. alice signs by default, and is a sub-authority and
    the council.
    `app_state` is merged over the genesis state, key by key.
    """

    def __init__(
        self,
        app_state: Mapping[str, Any] | None = None,
        *,
        initial_height: int = 1,
        time_ns: int = parse_time(START_TIME),
        max_block_gas: int = -1,
        reuse_instances: bool = True,
    ) -> None:
        self.alice, self.bob, self.carol = map(Key.for_testing, ("alice", "bob", "carol"))
        self.key = self.alice
        self.block_time_ns = SECOND
        self._directory = TemporaryDirectory(prefix="cronmod-", ignore_cleanup_errors=True)
        self._vm = Vm(None, reuse_instances=reuse_instances)
        self.app = self._open_app()
        state = _merged(self._starting_state(), app_state or {})
        self._genesis = abci_pb.RequestInitChain(
            chain_id="cronmod-test",
            time=to_timestamp(time_ns),
            initial_height=initial_height,
            app_state_bytes=dump_document(state, indent=0),
            consensus_params=comet_pb.ConsensusParams(
                block=comet_pb.BlockParams(max_bytes=-1, max_gas=max_block_gas)
            ),
        )
        self.driver = BlockDriver(self.app, self._genesis)
        self.chain_id, self.denom = self.app.head.chain.chain_id, self.app.head.chain.denom
        self.gas_price = self.app.min_gas_price

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def height(self) -> int:
        return self.app.head.height

    @property
    def time_ns(self) -> int:
        return self.app.head.time_ns

    def call(self, path: str, request: bytes, height: int = 0) -> bytes:
        try:
            if path == _SIMULATE:
                tx = tx_pb.SimulateRequest.FromString(request).tx_bytes
                return self.app.simulate(tx).SerializeToString()
            return self.app.route_query(path, request, height)[0]
        except ChainError as error:
            raise RefusedError(error.codespace, error.code, str(error)) from error

    def broadcast(self, tx: bytes) -> TxResult:
        if (check := self.driver.submit(tx)).code:
            raise RefusedError(check.codespace, check.code, check.log)
        block = self.make_block()
        result = block.response.tx_results[block.txs.index(tx)]
        if result.code:
            raise RefusedError(result.codespace, result.code, result.log)
        tx_hash = sha256(tx).hexdigest().upper()
        return TxResult(
            tx_hash, block.height, result.gas_used, read_events(result.events), result.data
        )

    def make_block(self, txs: list[bytes] | None = None, *, time_ns: int | None = None) -> Block:
        """One block. Given transactions go in unchecked, as a proposer may put them."""
        when = self.time_ns + self.block_time_ns if time_ns is None else time_ns
        self.last_block = self.driver.make_block(when, txs)
        return self.last_block

    def advance(self, blocks: int = 1) -> None:
        for _ in range(blocks):
            self.make_block()

    def export_state(self) -> dict[str, Any]:
        with self.app.read() as ctx:
            return self.app.machine.export_app_state(ctx)

    def restart(self) -> None:
        """Close the database and open it again, losing all that is not committed."""
        self.app.database.close()
        self.app = self._open_app()
        self.driver = BlockDriver(self.app, self._genesis)

    def close(self) -> None:
        self.app.database.close()
        self._directory.cleanup()

    def _open_app(self) -> App:
        return App(Database(Path(self._directory.name), sync=False), self._vm)

    def _starting_state(self) -> dict[str, Any]:
        state: dict[str, Any] = self.app.machine.default_app_state()
        coins = [{"denom": state["chain"]["denom"], "amount": str(STARTING_BALANCE)}]
        state["bank"]["balances"] = [
            {"address": key.address, "coins": coins} for key in (self.alice, self.bob, self.carol)
        ]
        state["cronmod"]["params"]["sub_authorities"] = [self.alice.address]
        state["council"]["members"] = [{"address": self.alice.address, "weight": "1"}]
        return state


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        is_nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if is_nested else value
    return merged
