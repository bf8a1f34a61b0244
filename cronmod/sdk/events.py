"""Events, and the byte budget that keeps a block's results under the gRPC transport's 4 MiB."""

from collections.abc import Iterable, Mapping, Sequence

from cronmod.sdk.memo import Memo
from cronmod.sdk.wire import FIELD_HEADERS, length_delimited

Attribute = tuple[str, str]
Event = tuple[str, Sequence[Attribute]]

# These add up to 3.875 MiB. The rest is for what a block reports once, such as backlogs.
MAX_TX_RESULT_BYTES_PER_BLOCK = 1536 << 10
MAX_SCHEDULE_EVENT_BYTES_PER_STAGE = 768 << 10
MAX_JOB_EVENT_BYTES_PER_STAGE = 384 << 10
MAX_GOV_EVENT_BYTES_PER_BLOCK = 128 << 10

_BLOCK_EVENT_HEADERS = FIELD_HEADERS[1]
_TX_EVENT_HEADERS = FIELD_HEADERS[7]
_INDEXED = b"\x18\x01"


def _encode_attribute(attribute: Attribute) -> bytes:
    key, value = attribute
    fields = length_delimited(1, key.encode()) + length_delimited(2, value.encode())
    return length_delimited(2, fields + _INDEXED)


# Building a Message for each attribute would cost a sixth of a scheduled call.
_ATTRIBUTES = Memo(_encode_attribute, max_bytes=16 << 20, size=lambda _, raw: 2 * len(raw))
_TYPES: Memo[str, bytes] = Memo(
    lambda kind: length_delimited(1, kind.encode()),
    max_bytes=1 << 20,
    size=lambda _, raw: 2 * len(raw),
)


def _encode(headers: Mapping[int, bytes], events: Iterable[Event], marker: bytes) -> bytes:
    parts: list[bytes] = []
    for kind, attributes in events:
        fields = [_TYPES[kind]]
        for attribute in attributes:
            fields.append(_ATTRIBUTES[attribute])
        fields.append(marker)
        body = b"".join(fields)
        parts += (headers[len(body)], body)
    return b"".join(parts)


def encode_tx_events(events: Iterable[Event], message_index: int | None = None) -> bytes:
    """Events as fields of an `ExecTxResult`."""
    marker = b"" if message_index is None else _ATTRIBUTES["msg_index", str(message_index)]
    return _encode(_TX_EVENT_HEADERS, events, marker)


class EventLog:
    """The events of one stage, as fields of a `ResponseFinalizeBlock`.

    Whoever adds chunks keeps to its own budget above.
    """

    def __init__(self, mode: str) -> None:
        self._marker = _ATTRIBUTES["mode", mode]
        self.chunks: list[bytes] = []
        # What modules want logs and metrics to hear of, once the block is committed.
        self.reports: list[object] = []

    def encode(self, events: Iterable[Event]) -> bytes:
        return _encode(_BLOCK_EVENT_HEADERS, events, self._marker)
