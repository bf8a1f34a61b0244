"""Makes blocks in place of CometBFT, for `cronmod dev` and the test harness."""

from threading import RLock
from typing import NamedTuple

from cronmod.proto import abci_pb
from cronmod.sdk.times import to_timestamp
from cronmod_node.app import MAX_BLOCK_TX_BYTES, App
from cronmod_node.modules import consensus


class Block(NamedTuple):
    height: int
    time_ns: int
    txs: list[bytes]
    response: abci_pb.ResponseFinalizeBlock


class BlockDriver:
    """Calls the app as CometBFT does, with a mempool, but with time in the caller's hands."""

    def __init__(self, app: App, genesis: abci_pb.RequestInitChain) -> None:
        self.app = app
        # Each transaction with the gas that it wants, in order of arrival.
        self.mempool: dict[bytes, int] = {}
        # No transaction may be checked between a commit and the recheck of those before it.
        self.lock = RLock()
        if not app.database.height:
            app.init_chain(genesis)

    def submit(self, tx: bytes) -> abci_pb.ResponseCheckTx:
        with self.lock:
            return self._check(tx, abci_pb.NEW)

    def make_block(self, time_ns: int, txs: list[bytes] | None = None) -> Block:
        """A block from the mempool, or of the given transactions, unchecked, as a proposer may."""
        with self.lock:
            app = self.app
            txs = self._propose() if txs is None else txs
            height = app.head.height + 1
            response = app.finalize_block(
                abci_pb.RequestFinalizeBlock(txs=txs, height=height, time=to_timestamp(time_ns))
            )
            app.commit(abci_pb.RequestCommit())
            for tx in txs:
                self.mempool.pop(tx, None)
            waiting, self.mempool = self.mempool, {}
            for tx in waiting:
                self._check(tx, abci_pb.RECHECK)
            return Block(height, time_ns, txs, response)

    def _check(self, tx: bytes, kind: int) -> abci_pb.ResponseCheckTx:
        response = self.app.check_tx(abci_pb.RequestCheckTx(tx=tx, type=kind))
        if not response.code:
            self.mempool[tx] = response.gas_wanted
        return response

    def _propose(self) -> list[bytes]:
        if not self.mempool:
            return []
        with self.app.read() as ctx:
            gas_left = consensus.PARAMS.get(ctx).block.max_gas
        txs = []
        for tx, gas_wanted in self.mempool.items():
            if (gas_left := gas_left - gas_wanted) < 0:
                break
            txs.append(tx)
        request = abci_pb.RequestPrepareProposal(txs=txs, max_tx_bytes=MAX_BLOCK_TX_BYTES)
        return self.app.prepare_proposal(request).txs[:]
