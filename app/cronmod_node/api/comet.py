"""The backend of `cronmod start`: CometBFT's JSON-RPC."""

import time
from base64 import b64decode
from functools import lru_cache
from typing import Any

import urllib3
from msgspec import DecodeError, Struct, json

from cronmod.proto import abci_pb, comet_pb, p2p_pb
from cronmod.sdk.cosmos_json import from_json
from cronmod.sdk.errors import (
    ChainError,
    InvalidHeightError,
    MempoolFullError,
    NotSupportedError,
    TooLargeError,
    TxInMempoolError,
)
from cronmod.sdk.times import parse_time
from cronmod_node.api.backend import IndexedTx, UnavailableError, no_such_page, refusal
from cronmod_node.api.comet_json import from_comet_json
from cronmod_node.api.limits import MAX_SEARCH_PAGE_BYTES
from cronmod_node.api.search import Search

_MAX_REPLY_BYTES = 4 * MAX_SEARCH_PAGE_BYTES
_KEPT_CONNECTIONS = 16
_VALIDATORS_PER_PAGE = 100
# CometBFT turns transactions away while it rechecks its mempool, for up to a second a block.
_RECHECK_WAIT_SECONDS = 3

# CometBFT gives one code to all its errors, so only their words tell them apart.
_MEMPOOL_REFUSALS: dict[str, type[ChainError]] = {
    "already exists in cache": TxInMempoolError,
    "mempool is": MempoolFullError,
    "too large": TooLargeError,
    "too big": TooLargeError,
}


class _RpcError(UnavailableError):
    """CometBFT answered with an error."""


class NoAnswerError(UnavailableError):
    """CometBFT is down, too slow, or not at that address."""


class _Problem(Struct):
    message: str
    data: str = ""


class _Reply(Struct):
    jsonrpc: str
    result: Any = None
    error: _Problem | None = None


class CometBackend:
    def __init__(self, rpc_url: str, *, timeout_seconds: float = 15) -> None:
        self._url = rpc_url.replace("tcp://", "http://", 1)
        self._pool = urllib3.PoolManager(
            maxsize=_KEPT_CONNECTIONS, timeout=timeout_seconds, retries=False
        )
        self._block_time = lru_cache(maxsize=4096)(self._read_block_time)

    def broadcast(self, tx: bytes) -> abci_pb.ResponseCheckTx:
        deadline = time.monotonic() + _RECHECK_WAIT_SECONDS
        while True:
            try:
                result = self._ask("broadcast_tx_sync", tx=tx)
            except _RpcError as error:
                if "rechecking" in error.detail and time.monotonic() < deadline:
                    time.sleep(0.02)
                    continue
                for words, kind in _MEMPOOL_REFUSALS.items():
                    if words in error.detail:
                        return refusal(kind(error.detail))
                raise
            return abci_pb.ResponseCheckTx(
                code=result["code"], codespace=result["codespace"], log=result["log"]
            )

    def find_tx(self, tx_hash: bytes) -> IndexedTx | None:
        try:
            return self._indexed(self._ask("tx", hash=tx_hash))
        except _RpcError as error:
            if error.detail.endswith("not found"):
                return None
            raise

    def search_txs(self, search: Search) -> tuple[list[IndexedTx], int]:
        try:
            result = self._ask(
                "tx_search",
                query=search.text,
                page=str(search.page),
                per_page=str(search.per_page),
                order_by="desc" if search.newest_first else "asc",
            )
        except _RpcError as error:
            raise no_such_page(search.page) if "page should" in error.detail else error from None
        return [self._indexed(entry) for entry in result["txs"]], int(result["total_count"])

    def block(self, height: int) -> tuple[comet_pb.BlockID, comet_pb.Block]:
        result = self._ask("block", height=str(height))
        if result["block"] is None:
            raise InvalidHeightError(f"CometBFT does not hold block {height}")
        block_id = from_comet_json(result["block_id"], comet_pb.BlockID)
        return block_id, from_comet_json(result["block"], comet_pb.Block)

    def validators(self, height: int) -> list[comet_pb.Validator]:
        found: list[comet_pb.Validator] = []
        while True:
            page, size = len(found) // _VALIDATORS_PER_PAGE + 1, _VALIDATORS_PER_PAGE
            result = self._ask("validators", height=str(height), page=str(page), per_page=str(size))
            found += (from_comet_json(entry, comet_pb.Validator) for entry in result["validators"])
            if len(found) >= int(result["total"]):
                return found

    def node_info(self) -> p2p_pb.DefaultNodeInfo:
        return from_comet_json(self._ask("status")["node_info"], p2p_pb.DefaultNodeInfo)

    def is_syncing(self) -> bool:
        return bool(self._ask("status")["sync_info"]["catching_up"])

    def abci_query(self, path: str, data: bytes, height: int) -> abci_pb.ResponseQuery:
        """For clients. The node itself asks its app directly."""
        result = self._ask("abci_query", path=path, data=data.hex(), height=str(height))
        return from_json(result["response"], abci_pb.ResponseQuery, ignore_unknown=True)

    def close(self) -> None:
        self._pool.clear()

    def _indexed(self, entry: dict[str, Any]) -> IndexedTx:
        height = int(entry["height"])
        result = from_json(entry["tx_result"], abci_pb.ExecTxResult, ignore_unknown=True)
        return IndexedTx(b64decode(entry["tx"] or ""), height, self._block_time(height), result)

    def _read_block_time(self, height: int) -> int | None:
        try:
            header = self._ask("header", height=str(height))["header"]
        except InvalidHeightError:
            return None
        return parse_time(header["time"]) if header else None

    def _ask(self, method: str, **params: str | bytes) -> Any:
        request = json.encode({"jsonrpc": "2.0", "id": 0, "method": method, "params": params})
        try:
            reply = json.decode(self._post(request), type=_Reply)
        except (urllib3.exceptions.HTTPError, DecodeError) as error:
            raise NoAnswerError("this node's CometBFT does not answer") from error
        if reply.error is None:
            return reply.result
        words = reply.error.data or reply.error.message
        if words.startswith("height "):
            raise InvalidHeightError(words)
        if "indexing is disabled" in words:
            raise NotSupportedError("this node's CometBFT does not index transactions")
        raise _RpcError(f"CometBFT: {words}")

    def _post(self, request: bytes) -> bytes:
        response = self._pool.request("POST", self._url, body=request, preload_content=False)
        body = response.read(_MAX_REPLY_BYTES + 1)
        if len(body) > _MAX_REPLY_BYTES:
            response.close()
            response.release_conn()
            raise TooLargeError("the reply would be too large; ask for fewer results")
        return body
