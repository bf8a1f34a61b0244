"""cosmos.tx.v1beta1.Service: simulate, send and find transactions."""

from contextlib import suppress
from typing import TYPE_CHECKING

from cronmod.proto import google_pb, page_pb, result_pb, tx_pb
from cronmod.sdk.errors import InvalidRequestError, NotFoundError, TooLargeError, TxDecodeError
from cronmod.sdk.times import SECOND, format_time
from cronmod.sdk.wire import parse, type_url
from cronmod_node.api.backend import Backend, IndexedTx, hash_of, no_such_page, refusal
from cronmod_node.api.limits import MAX_SEARCH_PAGE_BYTES, MAX_SEARCH_RESULTS
from cronmod_node.api.search import Search, read_conditions, read_hash
from cronmod_node.tx.decoding import MAX_TX_BYTES

if TYPE_CHECKING:
    from cronmod_node.app import App

_MAX_PAGE = 2**31


class TxTraffic:
    """The methods that need no state."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def broadcast_tx(self, request: tx_pb.BroadcastTxRequest) -> tx_pb.BroadcastTxResponse:
        """Every mode waits for the mempool's verdict, so no transaction is dropped unseen."""
        if request.mode == tx_pb.BROADCAST_MODE_BLOCK:
            raise InvalidRequestError("send with BROADCAST_MODE_SYNC, then poll GetTx by hash")
        if not (tx := request.tx_bytes):
            raise InvalidRequestError("tx_bytes is empty")
        if len(tx) > MAX_TX_BYTES:
            check = refusal(TooLargeError(f"a transaction has at most {MAX_TX_BYTES} bytes"))
        else:
            check = self._backend.broadcast(tx)
        response = result_pb.TxResponse(
            txhash=hash_of(tx).hex().upper(),
            codespace=check.codespace,
            code=check.code,
            raw_log=check.log,
        )
        return tx_pb.BroadcastTxResponse(tx_response=response)

    def get_tx(self, request: tx_pb.GetTxRequest) -> tx_pb.GetTxResponse:
        if (found := self._backend.find_tx(read_hash(request.hash))) is None:
            # Clients that poll look for these words.
            raise NotFoundError(f"tx not found: {request.hash}")
        return tx_pb.GetTxResponse(tx=_decoded(found.tx), tx_response=_response(found))

    def get_txs_event(self, request: tx_pb.GetTxsEventRequest) -> tx_pb.GetTxsEventResponse:
        found, total = self._backend.search_txs(_read_search(request))
        if sum(len(entry.tx) + entry.result.ByteSize() for entry in found) > MAX_SEARCH_PAGE_BYTES:
            raise TooLargeError("the reply would be too large; ask for fewer results")
        return tx_pb.GetTxsEventResponse(
            txs=[_decoded(entry.tx) for entry in found],
            tx_responses=map(_response, found),
            pagination=page_pb.PageResponse(total=total),
            total=total,
        )


class TxService(TxTraffic):
    def __init__(self, app: "App", backend: Backend) -> None:
        super().__init__(backend)
        self._app = app

    def simulate(self, request: tx_pb.SimulateRequest) -> tx_pb.SimulateResponse:
        # A Tx is encoded as a TxRaw is. cosmpy sends that field.
        return self._app.simulate(request.tx_bytes or request.tx.SerializeToString())


def _read_search(request: tx_pb.GetTxsEventRequest) -> Search:
    """Clients older than SDK 0.50 fill `events` and `pagination` instead."""
    text = request.query or " AND ".join(request.events)
    paging = request.pagination
    per_page = min(request.limit or paging.limit or MAX_SEARCH_RESULTS, MAX_SEARCH_RESULTS)
    if paging.key or paging.offset % per_page:
        raise InvalidRequestError("a search is paged by `page` and `limit`")
    if (page := request.page or paging.offset // per_page + 1) > _MAX_PAGE:
        raise no_such_page(page)
    newest_first = request.order_by == tx_pb.ORDER_BY_DESC or paging.reverse
    return Search(text, read_conditions(text), page, per_page, newest_first)


def _decoded(tx: bytes) -> tx_pb.Tx:
    """Empty for bytes that are no transaction, which a proposer may put in a block."""
    with suppress(TxDecodeError):
        return parse(tx_pb.Tx, tx)
    return tx_pb.Tx()


def _response(entry: IndexedTx) -> result_pb.TxResponse:
    result, time_ns = entry.result, entry.time_ns
    return result_pb.TxResponse(
        height=entry.height,
        txhash=hash_of(entry.tx).hex().upper(),
        codespace=result.codespace,
        code=result.code,
        data=result.data.hex().upper(),
        raw_log=result.log,
        gas_wanted=result.gas_wanted,
        gas_used=result.gas_used,
        tx=google_pb.Any(type_url=type_url(tx_pb.Tx), value=entry.tx),
        timestamp="" if time_ns is None else format_time(time_ns - time_ns % SECOND),
        events=result.events,
    )
