"""The ABCI application: keeps committed, check and block state apart, and calls in order."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter

from cronmod import __version__
from cronmod.proto import abci_pb, tx_pb
from cronmod.sdk.context import Context
from cronmod.sdk.cosmos_json import load_document
from cronmod.sdk.errors import ChainError, InvalidHeightError, clip
from cronmod.sdk.events import EventLog
from cronmod.sdk.gas import GasMeter
from cronmod.sdk.module import AnyModule, Stage
from cronmod.sdk.store import Reader, Store
from cronmod.sdk.times import nanoseconds
from cronmod.sdk.wire import varint
from cronmod_node.gas_price import DEFAULT_GAS_PRICE, GasPrice
from cronmod_node.machine import StateMachine
from cronmod_node.modules import chain, consensus
from cronmod_node.state_lock import StateLock
from cronmod_node.store import Database, Staged
from cronmod_node.tx.admission import Mode
from cronmod_node.tx.pipeline import MAX_LOG_BYTES, MAX_TXS_PER_BLOCK
from cronmod_node.vm import Vm

DEFAULT_QUERY_GAS = 3_000_000
# A proposal is a reply too, so it must pass the gRPC transport's 4 MiB.
MAX_BLOCK_TX_BYTES = 3584 << 10

logger = logging.getLogger("cronmod.app")


class CallOrderError(Exception):
    """CometBFT and this app disagree about where the chain stands."""


class HaltedError(Exception):
    """The node has committed its halt height, and leaves later blocks to the next release."""


class InternalError(ChainError):
    """This node's own fault, met outside a block. It never reaches consensus."""

    codespace, code, summary = "undefined", 1, "internal error; see the node's log"


@dataclass(frozen=True, slots=True)
class CommittedBlock:
    height: int
    time_ns: int
    response: abci_pb.ResponseFinalizeBlock
    reports: list[object]
    # By module name and stage.
    stage_seconds: list[tuple[str, Stage, float]]
    finalize_seconds: float


class App:
    """Safe to call from any thread. An exception from a consensus call must stop the node."""

    def __init__(
        self,
        database: Database,
        vm: Vm,
        *,
        min_gas_price: GasPrice | None = None,
        query_gas_limit: int = DEFAULT_QUERY_GAS,
    ) -> None:
        self.database = database
        self.machine = StateMachine(vm)
        self.lock = StateLock()
        # Called after each commit, outside the lock. Clients are still paused, so no `read`.
        self.listeners: list[Callable[[CommittedBlock], None]] = []
        self.is_halted = False
        self._min_gas_price = min_gas_price
        self._query_gas_limit = query_gas_limit
        self.reload()

    def reload(self) -> None:
        """Start again from what the database holds, dropping all that is not committed."""
        # The last block's context or, until the first commit, that of genesis.
        self._head = chain.open_context(self.database.latest) if self.database.height else None
        self._state: Reader = self.database.latest
        self._check_ctx: Context | None = None
        self._pending: tuple[Staged, Context, CommittedBlock] | None = None
        if self._head:
            self.machine.wasm.keep_code_compiled(self._head)

    @property
    def head(self) -> Context:
        """For its chain, height and time. Read state through `read`."""
        if self._head is None:
            raise InvalidHeightError("the chain has not started yet; try again shortly")
        return self._head

    @property
    def min_gas_price(self) -> GasPrice:
        return self._min_gas_price or GasPrice(DEFAULT_GAS_PRICE, self.head.chain.denom)

    def info(self, _: abci_pb.RequestInfo) -> abci_pb.ResponseInfo:
        with self.lock.for_mempool:
            return abci_pb.ResponseInfo(
                data="cronmod",
                version=__version__,
                app_version=consensus.APP_VERSION,
                last_block_height=self.database.height,
                last_block_app_hash=self.database.app_hash,
            )

    def init_chain(self, request: abci_pb.RequestInitChain) -> abci_pb.ResponseInitChain:
        """Nothing is stored before the first commit, so CometBFT may send this again."""
        with self.lock.for_block:
            if self.database.height:
                raise CallOrderError(
                    f"CometBFT starts from genesis, but the app is at height {self.database.height}"
                )
            app_state = load_document(request.app_state_bytes or b"{}")
            ctx = self.machine.import_genesis(request, {} if app_state is None else app_state)
            app_hash = self.database.stage(ctx.store.changes()).app_hash
            self.reload()
            self._head, self._state = ctx, ctx.store
            return abci_pb.ResponseInitChain(
                consensus_params=consensus.PARAMS.get(ctx), app_hash=app_hash
            )

    def prepare_proposal(
        self, request: abci_pb.RequestPrepareProposal
    ) -> abci_pb.ResponsePrepareProposal:
        txs = request.txs[:]
        return abci_pb.ResponsePrepareProposal(txs=txs[: _fitting(txs, request.max_tx_bytes)])

    def process_proposal(
        self, request: abci_pb.RequestProcessProposal
    ) -> abci_pb.ResponseProcessProposal:
        """Bad transactions only fail. But a block too large to report on is refused."""
        txs, verdict = request.txs[:], abci_pb.ResponseProcessProposal
        fits = _fitting(txs, MAX_BLOCK_TX_BYTES) == len(txs)
        return verdict(status=verdict.ACCEPT if fits else verdict.REJECT)

    def finalize_block(
        self, request: abci_pb.RequestFinalizeBlock
    ) -> abci_pb.ResponseFinalizeBlock:
        started = perf_counter()
        stage_seconds = []

        def run_stage(module: AnyModule, ctx: Context, stage: Stage, log: EventLog) -> None:
            before = perf_counter()
            module.run_stage(ctx, stage, log)
            stage_seconds.append((module.name, stage, perf_counter() - before))

        with self.lock.for_block:
            self._pending = None
            if self.is_halted:
                raise HaltedError
            head, height = self._head, request.height
            if head is None or height != head.height + 1:
                raise CallOrderError(
                    f"CometBFT sent block {height}, but the app is at height "
                    f"{self.database.height}; restart both together"
                )
            ctx = Context(Store(self._state), head.chain, height, nanoseconds(request.time))
            result = self.machine.run_block(ctx, request.txs[:], run_stage)
            changes = ctx.store.changes()
            if not self.database.height:
                changes = head.store.changes() | changes
            staged = self.database.stage(changes)
            response = result.response
            response.app_hash = staged.app_hash
            seconds = perf_counter() - started
            block = CommittedBlock(
                height, ctx.time_ns, response, result.reports, stage_seconds, seconds
            )
            self._pending = staged, ctx, block
            return response

    def commit(self, _: abci_pb.RequestCommit) -> abci_pb.ResponseCommit:
        with self.lock.for_block:
            if self._pending is None:
                raise CallOrderError("CometBFT sent Commit with no block; restart both together")
            (staged, ctx, block), self._pending = self._pending, None
            self.database.commit(staged, ctx.height)
            self._state = self.database.latest
            self._head = Context(Store(self._state), ctx.chain, ctx.height, ctx.time_ns)
            self._check_ctx = None
            self.machine.wasm.keep_code_compiled(self._head)
        for listener in self.listeners:
            listener(block)
        return abci_pb.ResponseCommit()

    def check_tx(self, request: abci_pb.RequestCheckTx) -> abci_pb.ResponseCheckTx:
        mode = Mode.RECHECK if request.type == abci_pb.RECHECK else Mode.CHECK
        try:
            with self.lock.for_mempool, answering:
                ctx = self._check_context()
                return self.machine.txs.check(ctx, request.tx, mode, self.min_gas_price)
        except ChainError as error:
            log = clip(str(error), MAX_LOG_BYTES)
            return abci_pb.ResponseCheckTx(codespace=error.codespace, code=error.code, log=log)

    def simulate(self, tx: bytes) -> tx_pb.SimulateResponse:
        """On top of the mempool's state, so that a pending transaction's sequence counts."""
        with self.lock.for_query, answering:
            pending = self._check_context()
            store = Store(pending.store)
            ctx = Context(store, pending.chain, pending.height, pending.time_ns)
            return self.machine.txs.simulate(ctx, tx)

    def route_query(self, path: str, request: bytes, height: int = 0) -> tuple[bytes, int]:
        """Answer a module's query at a recent height, or 0 for the last, and say which it was."""
        with self.lock.for_query, answering:
            ctx = self._context_at(height)
            ctx.gas.limit = self._query_gas_limit
            return self.machine.router.query(ctx, path, request), ctx.height

    @contextmanager
    def read(self, height: int = 0) -> Iterator[Context]:
        """Committed state with no gas limit, for the node's own use. Blocks wait meanwhile."""
        with self.lock.for_query:
            yield self._context_at(height)

    def _context_at(self, height: int) -> Context:
        head = self.head
        if height and height != head.height:
            return chain.open_context(self.database.at(height))
        return Context(Store(self._state), head.chain, head.height, head.time_ns, GasMeter())

    def _check_context(self) -> Context:
        if self._check_ctx is None:
            self._check_ctx = self._context_at(0)
            self._check_ctx.height += 1
        return self._check_ctx


class _Answering:
    """Outside a block, no fault stops the node: the caller gets an error instead."""

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception) and not isinstance(error, ChainError):
            logger.error("a request failed through this node's own fault", exc_info=error)
            raise InternalError from error


answering = _Answering()


def _fitting(txs: list[bytes], max_bytes: int) -> int:
    """How many of the first transactions fit, each counted with its framing as CometBFT does."""
    room = min(max_bytes, MAX_BLOCK_TX_BYTES)
    for count, tx in enumerate(txs):
        room -= 1 + len(varint(len(tx))) + len(tx)
        if room < 0 or count == MAX_TXS_PER_BLOCK:
            return count
    return len(txs)
