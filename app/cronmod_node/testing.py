"""The real chain as an object, with no process or port, and time under the test's control."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from cronmod.proto import abci_pb, comet_pb, tx_pb
from cronmod.sdk.cosmos_json import dump_document
from cronmod.sdk.errors import ChainError
from cronmod.sdk.times import MAX_TIME_NS, SECOND, parse_time, to_timestamp
from cronmod_node.app import App
from cronmod_node.client.base import DEFAULT_TIMEOUT_SECONDS
from cronmod_node.client.keys import Key
from cronmod_node.client.results import RefusedError, TxResult, read_events
from cronmod_node.client.session import Session
from cronmod_node.client.triggers import span_ns, to_datetime
from cronmod_node.driver import Block, BlockDriver
from cronmod_node.errors import UserError
from cronmod_node.store import Database
from cronmod_node.store.database import Checkpoint
from cronmod_node.vm import Vm

START_TIME = "2030-01-01T00:00:00Z"
STARTING_BALANCE = 10**15
_SIMULATE = "/cosmos.tx.v1beta1.Service/Simulate"


@dataclass(frozen=True, slots=True)
class Snapshot:
    database: Database
    checkpoint: Checkpoint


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
        # By hash: the block of each submitted transaction, until it is asked for.
        self._submitted: dict[str, Block | None] = {}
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

    @property
    def time(self) -> datetime:
        return to_datetime(self.time_ns)

    def call(self, path: str, request: bytes, height: int = 0) -> bytes:
        try:
            if path == _SIMULATE:
                tx = tx_pb.SimulateRequest.FromString(request).tx_bytes
                return self.app.simulate(tx).SerializeToString()
            return self.app.route_query(path, request, height)[0]
        except ChainError as error:
            raise RefusedError(error.codespace, error.code, str(error)) from error

    def submit(self, tx: bytes) -> str:
        if (check := self.driver.submit(tx)).code:
            raise RefusedError(check.codespace, check.code, check.log)
        self._submitted[tx_hash := _hash(tx)] = None
        return tx_hash

    def wait_for_tx(
        self, tx_hash: str, timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS
    ) -> TxResult:
        """Makes the blocks that it waits for."""
        while (block := self._submitted.get(tx_hash)) is None:
            if tx_hash not in map(_hash, self.driver.mempool):
                raise TimeoutError(f"transaction {tx_hash} is not waiting for a block")
            self.make_block()
        del self._submitted[tx_hash]
        result = block.response.tx_results[list(map(_hash, block.txs)).index(tx_hash)]
        if result.code:
            raise RefusedError(result.codespace, result.code, result.log)
        return TxResult(
            tx_hash, block.height, result.gas_used, read_events(result.events), result.data
        )

    def make_block(self, txs: list[bytes] | None = None, *, time_ns: int | None = None) -> Block:
        """One block. Given transactions go in unchecked, as a proposer may put them."""
        when = self.time_ns + self.block_time_ns if time_ns is None else time_ns
        self.last_block = block = self.driver.make_block(when, txs)
        if self._submitted:
            self._submitted |= dict.fromkeys(self._submitted.keys() & map(_hash, block.txs), block)
        return block

    def advance(self, blocks: int | timedelta | None = None, **span: float) -> None:
        """Make blocks, one by default, or let time pass: `advance(days=30)`.

        Passing time makes a block at each timed tick on the way and one at the end, and no others.
        """
        if not span and not isinstance(blocks, timedelta):
            for _ in range(1 if blocks is None else blocks):
                self.make_block()
            return
        end_ns = self._after(blocks, span)
        while (due_ns := self._next_timed_block()) is not None and due_ns < end_ns:
            self.make_block(time_ns=due_ns)
        self.make_block(time_ns=end_ns)

    def warp(self, by: timedelta | None = None, **span: float) -> None:
        """Jump ahead with one block, as after a halt. Ticks on the way are missed."""
        self.make_block(time_ns=self._after(by, span))

    def let_time_pass(self, *, for_timed_tick: bool) -> None:
        self.make_block(time_ns=self._next_timed_block() if for_timed_tick else None)

    def snapshot(self) -> Snapshot:
        """Mark the present, to `revert` to any number of times."""
        return Snapshot(self.app.database, self.app.database.checkpoint())

    def revert(self, snapshot: Snapshot) -> None:
        """Go back in state, height and time. Waiting transactions are dropped."""
        if snapshot.database is not self.app.database:
            raise UserError("this snapshot is of another chain, or from before a restart")
        self.app.database.restore(snapshot.checkpoint)
        self.app.reload()
        self.driver = BlockDriver(self.app, self._genesis)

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

    def _after(self, by: int | timedelta | None, span: dict[str, float]) -> int:
        if isinstance(by, int):
            raise UserError("give either blocks, or a time such as days=1")
        end_ns = self.time_ns + span_ns((by or timedelta()) + timedelta(**span))
        if not self.time_ns < end_ns <= MAX_TIME_NS:
            raise UserError("time only moves forward, and not past the year 2500")
        return end_ns

    def _next_timed_block(self) -> int | None:
        with self.app.read() as ctx:
            due_ns: int | None = self.app.machine.jobs.next_due(ctx)[1]
        if due_ns is not None and due_ns <= self.time_ns:  # A backlog.
            return self.time_ns + self.block_time_ns
        return due_ns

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


def _hash(tx: bytes) -> str:
    return sha256(tx).hexdigest().upper()


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        is_nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if is_nested else value
    return merged
