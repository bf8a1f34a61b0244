"""Show a message as the JSON that a Cosmos node gives."""

from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from cronmod.proto import class_for_type_url, google_pb, options
from cronmod.sdk.cosmos_json.reader import from_json
from cronmod.sdk.cosmos_json.scalars import RAW_BYTES_KEY, is_raw_bytes
from cronmod.sdk.errors import ChainError, InvalidRequestError
from cronmod.sdk.json_reader import read_json, write_json
from cronmod.sdk.times import SECOND, format_time, nanoseconds
from cronmod.sdk.wire import parse

# Deeper than this, an Any stays bytes: each one may hold another, and anyone can send them.
MAX_ANY_DEPTH = 24
_YEARS_1_TO_9999 = range(-62_135_596_800, 253_402_300_800)

# Takes a value and how many messages enclose it.
_Write = Callable[[Any, int], Any]


def to_json(message: Message, *, exact: bool = False) -> dict[str, Any]:
    """Give every field under its own name, defaults included. Encode it with `dump_document`.

    Bytes that should hold JSON or a known message, and do not, appear as {"@base64": ...}. With
    `exact`, so do those that `from_json` would not restore to the byte, such as JSON with spaces.
    An export needs that, because the app hash and storage deposits depend on the bytes.
    """
    written: dict[str, Any] = _message_writer(message.DESCRIPTOR, exact)(message, 0)
    return written


def write_timestamp(timestamp: google_pb.Timestamp) -> str:
    if timestamp.seconds not in _YEARS_1_TO_9999 or not 0 <= timestamp.nanos < SECOND:
        raise InvalidRequestError("a timestamp is not a time in the years 1 to 9999")
    return format_time(nanoseconds(timestamp))


def write_base64(data: bytes) -> str:
    return b64encode(data).decode()


def _write_duration(duration: google_pb.Duration) -> str:
    span = nanoseconds(duration)
    seconds, nanos = divmod(abs(span), SECOND)
    fraction = f".{nanos:09d}".rstrip("0").rstrip(".")
    return f"{'-' if span < 0 else ''}{seconds}{fraction}s"


@cache
def _message_writer(descriptor: Descriptor, exact: bool) -> _Write:
    match descriptor.full_name:
        case "google.protobuf.Any":
            return partial(_write_any, exact=exact)
        case "google.protobuf.Duration":
            return lambda value, _: _write_duration(value)
        case "google.protobuf.Timestamp":
            return lambda value, _: write_timestamp(value)
    return partial(_write_fields, descriptor, exact)


def _write_fields(descriptor: Descriptor, exact: bool, message: Message, depth: int) -> Any:
    members: dict[str, Any] = {}
    for name, write, may_be_absent, in_oneof in _plan(descriptor, exact):
        if may_be_absent and not message.HasField(name):
            if not in_oneof:
                members[name] = None
        elif write is None:
            members[name] = getattr(message, name)
        else:
            members[name] = write(getattr(message, name), depth + 1)
    return members


@cache
def _plan(descriptor: Descriptor, exact: bool) -> list[tuple[str, _Write | None, bool, bool]]:
    return [
        (
            field.name,
            _field_writer(field, exact),
            field.has_presence and (exact or not options.is_never_null(field)),
            field.containing_oneof is not None,
        )
        for field in descriptor.fields
    ]


def _field_writer(field: FieldDescriptor, exact: bool) -> _Write | None:
    write = _item_writer(field, exact)
    if not options.is_repeated(field):
        return write
    if write is None:
        return lambda items, _: list(items)
    return lambda items, depth: [write(item, depth) for item in items]


def _item_writer(field: FieldDescriptor, exact: bool) -> _Write | None:
    """Give None for a value that JSON takes as it is."""
    if field.message_type is not None:
        return _message_writer(field.message_type, exact)
    if field.enum_type is not None:
        names = {value.number: options.enum_spelling(value) for value in field.enum_type.values}
        return lambda number, _: names.get(number, number)
    if field.cpp_type in (field.CPPTYPE_INT64, field.CPPTYPE_UINT64):
        return lambda number, _: str(number)
    if field.type == field.TYPE_BYTES:
        return _bytes_writer(field, exact)
    if options.is_integer_text(field) and not exact:
        return lambda digits, _: digits or "0"
    return None


def _bytes_writer(field: FieldDescriptor, exact: bool) -> _Write:
    # Null reads back as "not set", which would lose an item of a list or the choice in a oneof.
    nullable = not (options.is_repeated(field) or field.has_presence)
    match options.json_format(field):
        case "hex":
            return lambda data, _: data.hex().upper()
        case "inline_json":
            return lambda data, _: _write_inline_json(data, exact) if data or not nullable else None
    return lambda data, _: write_base64(data) if data or not nullable else None


def _write_inline_json(data: bytes, exact: bool) -> Any:
    with suppress(ChainError):
        value = read_json(data)
        if not exact or (write_json(value) == data and not (value is None or is_raw_bytes(value))):
            return value
    return {RAW_BYTES_KEY: write_base64(data)}


def _write_any(packed: google_pb.Any, depth: int, exact: bool) -> dict[str, Any]:
    type_url, data = packed.type_url, packed.value
    if depth <= MAX_ANY_DEPTH and (kind := class_for_type_url(type_url)):
        with suppress(ChainError):
            members = _message_writer(kind.DESCRIPTOR, exact)(parse(kind, data), depth + 1)
            if not exact or from_json(members, kind).SerializeToString() == data:
                return {"@type": type_url, **members}
    return {"@type": type_url, RAW_BYTES_KEY: write_base64(data)}
