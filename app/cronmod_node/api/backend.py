"""What the API needs from whatever makes the blocks."""

from hashlib import sha256
from typing import NamedTuple, Protocol

from cronmod.proto import abci_pb, comet_pb, p2p_pb
from cronmod.sdk.errors import ChainError, InvalidRequestError
from cronmod_node.api.search import Search


class UnavailableError(ChainError):
    """This node cannot answer now. It never reaches consensus."""

    codespace, code, summary = "node", 1, "unavailable"


class IndexedTx(NamedTuple):
    tx: bytes
    height: int
    # None once the block is pruned.
    time_ns: int | None
    result: abci_pb.ExecTxResult


class Backend(Protocol):
    def broadcast(self, tx: bytes) -> abci_pb.ResponseCheckTx:
        """Offer a transaction to the mempool. A refusal is a code, not an exception."""

    def find_tx(self, tx_hash: bytes) -> IndexedTx | None: ...

    def search_txs(self, search: Search) -> tuple[list[IndexedTx], int]:
        """One page, and how many match in all."""

    def block(self, height: int) -> tuple[comet_pb.BlockID, comet_pb.Block]: ...

    def validators(self, height: int) -> list[comet_pb.Validator]: ...

    def node_info(self) -> p2p_pb.DefaultNodeInfo: ...

    def is_syncing(self) -> bool: ...


def hash_of(tx: bytes) -> bytes:
    return sha256(tx).digest()


def refusal(error: ChainError) -> abci_pb.ResponseCheckTx:
    return abci_pb.ResponseCheckTx(codespace=error.codespace, code=error.code, log=str(error))


def no_such_page(page: int) -> InvalidRequestError:
    return InvalidRequestError(f"page {page} is past the last page of this search")
