"""A session with a running node, over gRPC."""

import re
import time
from hashlib import sha256
from typing import TYPE_CHECKING, Self

import grpc

from cronmod.proto import result_pb, tx_pb
from cronmod.sdk.errors import NotFoundError, TxInMempoolError, quoted
from cronmod_node.client.base import DEFAULT_TIMEOUT_SECONDS
from cronmod_node.client.results import RefusedError, TxResult, read_events
from cronmod_node.client.session import Session
from cronmod_node.headers import ERROR_HEADER, HEIGHT_HEADER

if TYPE_CHECKING:
    from cronmod_node.client.keys import Key

DEFAULT_GRPC = "127.0.0.1:9090"

_ADDRESS = re.compile(
    r"(?:(?:grpc\+)?(?P<scheme>https?|tcp|grpcs?)://)?"
    r"(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?/?",
    re.ASCII | re.IGNORECASE,
)
_LOOPBACK = re.compile(r"localhost|127\.[0-9.]+|0\.0\.0\.0|\[::1?\]", re.IGNORECASE)
_MAX_REPLY_BYTES = 64 << 20
_FIRST_POLL_SECONDS, _LONGEST_POLL_SECONDS = 0.01, 0.25
# After these, nobody knows whether the request took effect.
_NO_VERDICT = (grpc.StatusCode.CANCELLED, grpc.StatusCode.INTERNAL, grpc.StatusCode.UNAVAILABLE)


class UnreachableError(ConnectionError):
    """The node is down, too slow, or not where it was looked for."""


class UnconfirmedError(TimeoutError):
    """A transaction may yet run, or may have run. Look it up by `hash` before sending another."""

    def __init__(self, tx_hash: str, reason: str) -> None:
        super().__init__(
            f"{reason}. Transaction {tx_hash} may still run: look it up before you send it again"
        )
        self.hash = tx_hash


class Client(Session):
    """`grpc` is host:port, or https://host for TLS. Nothing connects before the first call."""

    def __init__(
        self, grpc: str = DEFAULT_GRPC, key: "Key | None" = None, *, timeout_seconds: float = 20
    ) -> None:
        self._address_given = grpc
        self._timeout = timeout_seconds
        self.key = key
        self._open(grpc)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def height(self) -> int:
        return self.chain_info().height

    def call(self, path: str, request: bytes, height: int = 0) -> bytes:
        metadata = ((HEIGHT_HEADER, str(height)),) if height else ()
        method: grpc.UnaryUnaryMultiCallable[bytes, bytes] = self._channel.unary_unary(path)
        try:
            return method(request, timeout=self._timeout, metadata=metadata)
        except grpc.RpcError as error:
            raise self._explain(error) from None

    def submit(self, tx: bytes) -> str:
        """Hand a signed transaction to the mempool, and return its hash. Repeating it is safe."""
        tx_hash = sha256(tx).hexdigest().upper()
        request = tx_pb.BroadcastTxRequest(tx_bytes=tx, mode=tx_pb.BROADCAST_MODE_SYNC)
        try:
            check = self.query(request).tx_response
        except UnreachableError as error:
            raise UnconfirmedError(tx_hash, str(error)) from None
        refusal = RefusedError(check.codespace, check.code, check.raw_log)
        if check.code and not refusal.is_a(TxInMempoolError):
            raise refusal
        return tx_hash

    def find_tx(self, tx_hash: str) -> TxResult | None:
        """None until it is in a block. One that failed there raises RefusedError."""
        found = self._look_up(tx_hash)
        return None if found is None else _outcome(found)

    def wait_for_tx(
        self, tx_hash: str, timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS
    ) -> TxResult:
        """Poll until it is in a block, through a restart of the node too."""
        deadline, pause = time.monotonic() + timeout_seconds, _FIRST_POLL_SECONDS
        while True:
            try:
                found = self._look_up(tx_hash)
                reason = f"no block took the transaction within {timeout_seconds:g} s"
            except UnreachableError as error:
                found, reason = None, str(error)
            except RefusedError as error:  # Of the look-up, so the outcome is unknown.
                raise UnconfirmedError(tx_hash, error.log) from error
            if found is not None:
                return _outcome(found)
            if time.monotonic() >= deadline:
                raise UnconfirmedError(tx_hash, reason)
            time.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_POLL_SECONDS)

    def wait_for_height(
        self, height: int, timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS
    ) -> None:
        """Raises TimeoutError if the chain makes no block for that long."""
        last, deadline = -1, 0.0
        while (current := self.height) < height:
            if current > last:
                last, deadline = current, time.monotonic() + timeout_seconds
            elif time.monotonic() >= deadline:
                raise TimeoutError(f"no block followed {current} within {timeout_seconds:g} s")
            self.let_time_pass(for_timed_tick=False)

    def close(self) -> None:
        self._channel.close()

    def _open(self, address: str) -> None:
        self._channel = _open_channel(address)

    def _look_up(self, tx_hash: str) -> result_pb.TxResponse | None:
        try:
            found: result_pb.TxResponse = self.query(tx_pb.GetTxRequest(hash=tx_hash)).tx_response
        except RefusedError as error:
            if not error.is_a(NotFoundError):
                raise
            return None
        return found

    def _explain(self, error: grpc.RpcError) -> Exception:
        status, details = error.code(), error.details() or ""
        trailers: dict[str, str] = dict(error.trailing_metadata() or ())  # type: ignore[arg-type]
        codespace, _, code = trailers.get(ERROR_HEADER, "").rpartition("/")
        node = f"the node at {self._address_given}"
        if status is grpc.StatusCode.DEADLINE_EXCEEDED:
            return UnreachableError(f"{node} did not answer within {self._timeout:g} s")
        if status is grpc.StatusCode.UNAVAILABLE and not codespace:
            return UnreachableError(f"cannot reach {node}; is it running, with gRPC on that port?")
        if status in _NO_VERDICT or (status is grpc.StatusCode.UNKNOWN and not codespace):
            return UnreachableError(f"{node} cannot answer now: {details}")
        if codespace and code.isdecimal():
            return RefusedError(codespace, int(code), details)
        if status is grpc.StatusCode.RESOURCE_EXHAUSTED and "Concurrent" in details:
            return UnreachableError(f"{node} has too many requests at once")
        return RefusedError("grpc", status.value[0], f"{node} answered: {details}")


def _outcome(found: result_pb.TxResponse) -> TxResult:
    if found.code:
        raise RefusedError(found.codespace, found.code, found.raw_log)
    events, data = read_events(found.events), bytes.fromhex(found.data)
    return TxResult(found.txhash, found.height, found.gas_used, events, data)


def _open_channel(address: str) -> grpc.Channel:
    if not (match := _ADDRESS.fullmatch(address.strip())):
        raise UnreachableError(f"{quoted(address)} is not a gRPC address such as {DEFAULT_GRPC}")
    is_secure = (match["scheme"] or "").lower() in ("https", "grpcs")
    target = f"dns:///{match['host']}:{match['port'] or (443 if is_secure else 9090)}"
    options = (
        ("grpc.max_receive_message_length", _MAX_REPLY_BYTES),
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 1000),
        # Otherwise a new client would inherit another's wait to reconnect.
        ("grpc.use_local_subchannel_pool", 1),
        # A proxy named in the environment cannot reach this machine's loopback.
        ("grpc.enable_http_proxy", int(not _LOOPBACK.fullmatch(match["host"]))),
    )
    if is_secure:
        return grpc.secure_channel(target, grpc.ssl_channel_credentials(), options)
    return grpc.insecure_channel(target, options)
