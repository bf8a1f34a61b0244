"""Protobuf bytes that anyone may have written, and the `Any` envelope as Cosmos spells it."""

from functools import partial
from typing import TypeVar

from google.protobuf.message import DecodeError, Message

from cronmod.proto import google_pb
from cronmod.sdk.errors import ChainError, TxDecodeError
from cronmod.sdk.memo import Memo

M = TypeVar("M", bound=Message)


def parse(kind: type[M], data: bytes, error: type[ChainError] = TxDecodeError) -> M:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise error(f"the bytes are not a whole {kind.DESCRIPTOR.full_name}") from None


def parse_strictly(kind: type[M], data: bytes) -> M:
    """Also refuse unknown fields, which the signer may believe to have a meaning."""
    message = parse(kind, data)
    size = message.ByteSize()
    message.DiscardUnknownFields()
    if message.ByteSize() != size:
        raise TxDecodeError(f"{kind.DESCRIPTOR.full_name} has an unknown field")
    return message


def type_url(message: Message | type[Message]) -> str:
    return f"/{message.DESCRIPTOR.full_name}"


def pack(message: Message) -> google_pb.Any:
    return google_pb.Any(type_url=type_url(message), value=message.SerializeToString())


def varint(number: int) -> bytes:
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


def _field_header(field_number: int, size: int) -> bytes:
    return varint(field_number << 3 | 2) + varint(size)


# What goes before a string, bytes or message field: by field number, and then by size.
FIELD_HEADERS = [Memo(partial(_field_header, number), max_bytes=1 << 20) for number in range(16)]


def length_delimited(field_number: int, payload: bytes) -> bytes:
    """One such field, for paths too hot for a Message."""
    return FIELD_HEADERS[field_number][len(payload)] + payload
