"""The bytes that a wallet signs in SIGN_MODE_LEGACY_AMINO_JSON, as Keplr and Ledger do.

The wallet signs JSON and sends protobuf, so the node must rebuild that JSON to the byte. Clients
spell a few things differently, and each spelling is accepted. That is safe because every
spelling reads back as one content only: a signature never fits a transaction that says
something else. Whatever the JSON could not tell apart is refused.

The mode itself leaves a contract's message free in its spaces, key order and string escapes.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import msgspec
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from cronmod.proto import class_for_type_url, google_pb, options, tx_pb
from cronmod.sdk.cosmos_json.writer import write_base64, write_timestamp
from cronmod.sdk.errors import InvalidJsonError, InvalidRequestError, TxDecodeError, quoted
from cronmod.sdk.json_reader import check_json, write_json
from cronmod.sdk.times import SECOND, nanoseconds
from cronmod.sdk.wire import parse_strictly

MAX_MESSAGE_DEPTH = 32

_MAX_ARRAY_INDEX = 2**32 - 2


def _javascript_order(key: str) -> tuple[int, int | bytes]:
    """JavaScript lists keys that could index an array first, by value; then by UTF-16 unit."""
    if len(key) <= 10 and key.isascii() and key.isdigit():
        index = int(key)
        if index <= _MAX_ARRAY_INDEX and str(index) == key:
            return 0, index
    return 1, key.encode("utf-16-be")


@dataclass(frozen=True, eq=False)
class _Dialect:
    escaped: str
    key_order: Callable[[str], Any] | None = None
    spells_enums: bool = False
    # In these packages, empty strings and lists and an enum's 0 are written out.
    verbose_packages: tuple[str, ...] = ()


_SDK = _Dialect("&<>\u2028\u2029")
_COSMJS = _Dialect("&<>", _javascript_order, spells_enums=True)
# CosmJS, with neutronjs's converters for the messages that it lacks.
_NEUTRONJS = _Dialect(
    "&<>", _javascript_order, spells_enums=True, verbose_packages=("neutron.cron", "cosmos.gov.v1")
)


def amino_sign_docs(
    body: tx_pb.TxBody, fee: tx_pb.Fee, *, chain_id: str, account_number: int, sequence: int
) -> Iterator[bytes]:
    """Yield the Cosmos SDK's sign bytes, then those of JavaScript clients where they differ."""
    if body.extension_options or body.non_critical_extension_options:
        raise InvalidRequestError("amino JSON cannot sign extension options")
    for part in (body, fee):
        parse_strictly(type(part), part.SerializeToString())
    yielded: list[bytes] = []
    for dialect in (_SDK, _COSMJS, _NEUTRONJS):
        members = _message(body, dialect, 0)
        members["msgs"] = members.pop("messages", [])
        members |= {
            "account_number": str(account_number),
            "chain_id": chain_id,
            "fee": _fee(fee, dialect),
            "memo": body.memo,
            "sequence": str(sequence),
        }
        document = write_json(_sorted(members))
        for character in dialect.escaped:
            document = document.replace(character.encode(), b"\\u%04x" % ord(character))
        if document not in yielded:
            yielded.append(document)
            yield document


def _fee(fee: tx_pb.Fee, dialect: _Dialect) -> dict[str, Any]:
    members = _message(fee, dialect, 0)
    members["gas"] = members.pop("gas_limit", "0")
    return _sorted(members)


def _sorted(members: dict[str, Any], order: Callable[[str], Any] | None = None) -> dict[str, Any]:
    return {key: members[key] for key in sorted(members, key=order)}


@dataclass(frozen=True, slots=True)
class _Field:
    name: str
    key: str
    write: Callable[[Any, _Dialect, int], Any]
    is_repeated: bool
    has_presence: bool
    keeps_default: bool
    empty_list_is_null: bool


def _message(message: Message, dialect: _Dialect, depth: int) -> dict[str, Any]:
    if depth > MAX_MESSAGE_DEPTH:
        raise TxDecodeError(f"amino JSON cannot sign messages nested over {MAX_MESSAGE_DEPTH} deep")
    members: dict[str, Any] = {}
    for field in _fields(message.DESCRIPTOR, dialect):
        value = getattr(message, field.name)
        if not (message.HasField(field.name) if field.has_presence else value):
            if not field.keeps_default:
                continue
            if field.has_presence:
                raise InvalidRequestError(f"{message.DESCRIPTOR.name} has no {field.name}")
        if not field.is_repeated:
            members[field.key] = field.write(value, dialect, depth + 1)
        elif not value and field.empty_list_is_null:
            members[field.key] = None
        else:
            members[field.key] = [field.write(item, dialect, depth + 1) for item in value]
    return members


@cache
def _fields(descriptor: Descriptor, dialect: _Dialect) -> list[_Field]:
    verbose = descriptor.file.package in dialect.verbose_packages
    fields = []
    for field in sorted(descriptor.fields, key=options.amino_key):
        is_repeated = options.is_repeated(field)
        written_out = verbose and (
            is_repeated or field.type in (field.TYPE_STRING, field.TYPE_ENUM)
        )
        fields.append(
            _Field(
                name=field.name,
                key=options.amino_key(field),
                write=_writer(field, dialect),
                is_repeated=is_repeated,
                has_presence=field.has_presence,
                keeps_default=written_out or options.amino_keeps_default(field),
                empty_list_is_null=not verbose and options.amino_encoding(field) != "legacy_coins",
            )
        )
    return fields


def _writer(field: FieldDescriptor, dialect: _Dialect) -> Callable[[Any, _Dialect, int], Any]:
    if field.message_type is not None:
        return _WELL_KNOWN_WRITERS.get(field.message_type.full_name, _message)
    if field.enum_type is not None and dialect.spells_enums:
        spellings = {
            value.number: spelling
            for value in field.enum_type.values
            if (spelling := options.enum_spelling(value)) != value.name
        }
        return lambda number, *_: spellings.get(number, number)
    if options.amino_encoding(field) == "inline_json":
        return _inline_json
    if field.type == field.TYPE_BYTES:
        return lambda data, *_: write_base64(data)
    if field.cpp_type in (field.CPPTYPE_INT64, field.CPPTYPE_UINT64):
        return lambda number, *_: str(number)
    return lambda value, *_: value


def _any(packed: google_pb.Any, dialect: _Dialect, depth: int) -> dict[str, Any]:
    kind = class_for_type_url(packed.type_url)
    if kind is None:
        raise TxDecodeError(f"unable to resolve type URL {quoted(packed.type_url)}")
    return {
        "type": options.amino_name(kind.DESCRIPTOR) or packed.type_url,
        "value": _message(parse_strictly(kind, packed.value), dialect, depth),
    }


def _duration(duration: google_pb.Duration, *_: object) -> str:
    if abs(duration.nanos) >= SECOND or duration.seconds * duration.nanos < 0:
        raise InvalidRequestError("a duration's nanos are over a second, or of the wrong sign")
    return str(nanoseconds(duration))


def _inline_json(data: bytes, dialect: _Dialect, _: int) -> Any:
    def build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members = dict(pairs)
        if len(members) != len(pairs):
            raise InvalidJsonError("amino JSON cannot sign a contract message that repeats a key")
        return _sorted(members, dialect.key_order)

    check_json(data)
    # Numbers keep their spelling. The SDK passes them through a float, so that a signature for
    # 9007199254740992 would also fit 9007199254740993.
    return json.loads(
        data.decode(),
        object_pairs_hook=build_object,
        parse_int=msgspec.Raw,
        parse_float=msgspec.Raw,
    )


_WELL_KNOWN_WRITERS: dict[str, Callable[[Any, _Dialect, int], Any]] = {
    "google.protobuf.Any": _any,
    "google.protobuf.Duration": _duration,
    "google.protobuf.Timestamp": lambda timestamp, *_: write_timestamp(timestamp),
}
