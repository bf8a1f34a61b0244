"""The backend of `cronmod dev`: the block driver, and its recent blocks in memory."""

from collections import OrderedDict
from hashlib import sha256
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

from cronmod.proto import abci_pb, comet_crypto_pb, comet_pb, comet_version_pb, p2p_pb
from cronmod.sdk.errors import InvalidHeightError, TxInMempoolError
from cronmod.sdk.times import to_timestamp
from cronmod_node.api.backend import IndexedTx, hash_of, no_such_page, refusal
from cronmod_node.api.search import Search
from cronmod_node.driver import Block, BlockDriver
from cronmod_node.modules import consensus

K = TypeVar("K")
V = TypeVar("V")

# For blocks and for transactions, each.
MAX_KEPT_ENTRIES = 10_000
MAX_KEPT_BYTES = 32 << 20

_BLOCK_PROTOCOL = 11
_ADDRESS_BYTES = 20


class _Recent(Generic[K, V]):
    """Forgets its oldest entries to stay within the limits above."""

    def __init__(self) -> None:
        self._entries: OrderedDict[K, tuple[V, int]] = OrderedDict()
        self._bytes = 0
        self._lock = Lock()

    def add(self, key: K, value: V, size: int) -> None:
        with self._lock:
            entries = self._entries
            self._bytes += size - entries.pop(key, (value, 0))[1]
            entries[key] = value, size
            while len(entries) > MAX_KEPT_ENTRIES or self._bytes > MAX_KEPT_BYTES:
                self._bytes -= entries.popitem(last=False)[1][1]

    def get(self, key: K) -> V | None:
        with self._lock:
            return self._entries[key][0] if key in self._entries else None

    def values(self) -> list[V]:
        with self._lock:
            return [value for value, _ in self._entries.values()]


class _KeptBlock(NamedTuple):
    time_ns: int
    txs: list[bytes]
    # As in CometBFT's headers, that of the block before.
    app_hash: bytes


class DevBackend:
    def __init__(self, driver: BlockDriver) -> None:
        self._driver = driver
        self._blocks: _Recent[int, _KeptBlock] = _Recent()
        self._txs: _Recent[bytes, IndexedTx] = _Recent()
        self._app_hash = driver.app.database.app_hash

    def record(self, block: Block) -> None:
        """Call it after each `make_block`, before the driver's lock is released."""
        kept = _KeptBlock(block.time_ns, block.txs, self._app_hash)
        self._blocks.add(block.height, kept, sum(map(len, block.txs)))
        self._app_hash = block.response.app_hash
        for tx, result in zip(block.txs, block.response.tx_results, strict=True):
            # A part of a message would keep the whole block's response alive.
            encoded = result.SerializeToString()
            copy = abci_pb.ExecTxResult.FromString(encoded)
            indexed = IndexedTx(tx, block.height, block.time_ns, copy)
            self._txs.add(hash_of(tx), indexed, len(tx) + len(encoded))

    def broadcast(self, tx: bytes) -> abci_pb.ResponseCheckTx:
        with self._driver.lock:
            included = self.find_tx(hash_of(tx))
            if tx in self._driver.mempool or (included and not included.result.code):
                return refusal(TxInMempoolError())
            return self._driver.submit(tx)

    def find_tx(self, tx_hash: bytes) -> IndexedTx | None:
        return self._txs.get(tx_hash)

    def search_txs(self, search: Search) -> tuple[list[IndexedTx], int]:
        if tx_hash := search.tx_hash:
            found = [named] if (named := self.find_tx(tx_hash)) else []
        else:
            found = [tx for tx in self._txs.values() if search.matches(tx.height, tx.result.events)]
        if search.newest_first:
            found.reverse()
        start = (search.page - 1) * search.per_page
        if start and start >= len(found):
            raise no_such_page(search.page)
        return found[start : start + search.per_page], len(found)

    def block(self, height: int) -> tuple[comet_pb.BlockID, comet_pb.Block]:
        with self._driver.lock:
            head, kept = self._driver.app.head, self._blocks.get(height)
        if kept is None:
            if height != head.height:
                raise InvalidHeightError(
                    f"block {height} is gone: this development chain keeps only recent blocks, "
                    "and none from before a restart"
                )
            kept = _KeptBlock(head.time_ns, [], b"")
        header = comet_pb.Header(
            version=comet_version_pb.Consensus(block=_BLOCK_PROTOCOL, app=consensus.APP_VERSION),
            chain_id=head.chain.chain_id,
            height=height,
            time=to_timestamp(kept.time_ns),
            app_hash=kept.app_hash,
        )
        block = comet_pb.Block(header=header, data=comet_pb.Data(txs=kept.txs))
        return comet_pb.BlockID(hash=sha256(block.SerializeToString()).digest()), block

    def validators(self, height: int) -> list[comet_pb.Validator]:
        with self._driver.app.read(height) as ctx:
            powers = consensus.VALIDATORS.get(ctx)
        return [
            comet_pb.Validator(
                address=sha256(key).digest()[:_ADDRESS_BYTES],
                pub_key=comet_crypto_pb.PublicKey(ed25519=key),
                voting_power=power,
            )
            for key, power in powers.items()
        ]

    def node_info(self) -> p2p_pb.DefaultNodeInfo:
        return p2p_pb.DefaultNodeInfo(
            protocol_version=p2p_pb.ProtocolVersion(
                block=_BLOCK_PROTOCOL, app=consensus.APP_VERSION
            ),
            network=self._driver.app.head.chain.chain_id,
            moniker="dev",
            other=p2p_pb.DefaultNodeInfoOther(tx_index="on"),
        )

    def is_syncing(self) -> bool:
        return False
