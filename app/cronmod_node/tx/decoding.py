"""From a transaction's bytes to its parts, with every check that needs no state."""

from typing import NamedTuple

from google.protobuf.message import Message

from cronmod.proto import tx_pb
from cronmod.sdk.errors import (
    ChainError,
    InvalidRequestError,
    NotSupportedError,
    TooLargeError,
    TxDecodeError,
    UnknownExtensionError,
)
from cronmod.sdk.router import Router
from cronmod.sdk.wire import parse_strictly

MAX_TX_BYTES = 1 << 20
MAX_MESSAGES = 1_000


class Tx(NamedTuple):
    size: int
    raw: tx_pb.TxRaw
    body: tx_pb.TxBody
    auth_info: tx_pb.AuthInfo
    messages: list[Message]


def decode_tx(router: Router, data: bytes) -> Tx:
    if len(data) > MAX_TX_BYTES:
        raise TooLargeError(f"the transaction has {len(data)} bytes; the limit is {MAX_TX_BYTES}")
    if not data:
        raise TxDecodeError("the transaction is empty")
    raw = parse_strictly(tx_pb.TxRaw, data)
    # No signature covers the envelope, so anyone could otherwise resend it under another hash.
    if raw.SerializeToString() != data:
        raise TxDecodeError("the TxRaw is not in canonical form")
    body = parse_strictly(tx_pb.TxBody, raw.body_bytes)
    auth_info = parse_strictly(tx_pb.AuthInfo, raw.auth_info_bytes)
    if body.extension_options or body.non_critical_extension_options:
        raise UnknownExtensionError("this chain has none")
    if body.unordered or body.HasField("timeout_timestamp") or auth_info.HasField("tip"):
        raise NotSupportedError("unordered transactions, timeout timestamps and tips")
    if not 0 < len(packed_messages := body.messages) <= MAX_MESSAGES:
        raise InvalidRequestError(
            f"a transaction holds 1 to {MAX_MESSAGES} messages, not {len(packed_messages)}"
        )
    messages: list[Message] = []
    try:
        for packed in packed_messages:
            messages.append(router.decode(packed.type_url, packed.value))
    except ChainError as error:
        raise error.at(f"message {len(messages)}") from None
    return Tx(len(data), raw, body, auth_info, messages)
