"""Read one JSON value as the protobuf scalar, time or span that its field holds."""

import re
from base64 import b64decode
from collections.abc import Callable, Iterable
from decimal import Decimal
from difflib import get_close_matches
from typing import Any

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor

from cronmod.proto import options
from cronmod.sdk.errors import MAX_QUOTED_CHARS, InvalidRequestError, clip, quoted
from cronmod.sdk.json_reader import check_json, write_json
from cronmod.sdk.times import SECOND, parse_time

# Holds, as base64, bytes that JSON cannot show faithfully: a contract's message or an Any's value.
RAW_BYTES_KEY = "@base64"
MAX_DURATION_SECONDS = 315_576_000_000  # protobuf's own limit

_INTEGER_RANGES = {
    FieldDescriptor.CPPTYPE_INT32: (-(2**31), 2**31 - 1),
    FieldDescriptor.CPPTYPE_INT64: (-(2**63), 2**63 - 1),
    FieldDescriptor.CPPTYPE_UINT32: (0, 2**32 - 1),
    FieldDescriptor.CPPTYPE_UINT64: (0, 2**64 - 1),
}
_is_integer = re.compile(r"-?[0-9]{1,100}").fullmatch
_DURATION = re.compile(r"(-?)([0-9]{1,12})(?:\.([0-9]{1,9}))?s")
_URL_SAFE_TO_STANDARD = str.maketrans("-_", "+/")


def mismatch(expected: str, value: object) -> InvalidRequestError:
    if isinstance(value, str):
        found = quoted(value)
    elif value is None or isinstance(value, int | Decimal):
        found = clip(write_json(value).decode(), MAX_QUOTED_CHARS)
    else:
        found = "an object" if isinstance(value, dict) else f"a {type(value).__name__}"
    return InvalidRequestError(f"expected {expected}, found {found}")


def suggestion(typed: str, known: Iterable[str]) -> str:
    by_lower_case = {name.lower(): name for name in known}
    if nearest := get_close_matches(typed[:MAX_QUOTED_CHARS].lower(), by_lower_case, n=1):
        return f'did you mean "{by_lower_case[nearest[0]]}"?'
    return f"expected {', '.join(by_lower_case.values()) or 'none'}"


def scalar_reader(field: FieldDescriptor) -> Callable[[Any], Any]:
    if field.enum_type is not None:
        return _enum_reader(field.enum_type)
    if field.type == field.TYPE_BOOL:
        return _read_bool
    if field.type == field.TYPE_STRING:
        return _read_json_text if options.json_format(field) == "json_text" else read_string
    if field.type == field.TYPE_BYTES:
        readers = {"base64": read_base64, "hex": _read_hex, "inline_json": _read_inline_json}
        return readers[options.json_format(field)]
    return integer_reader(*_INTEGER_RANGES[field.cpp_type])


def integer_reader(lowest: int, highest: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        kind = type(value)
        if kind is str and _is_integer(value):
            value = int(value)
        elif kind is not int and not (kind is Decimal and value == value.to_integral_value()):
            raise mismatch("a whole number", value)
        if not lowest <= value <= highest:
            raise mismatch(f"a number from {lowest} to {highest}", value)
        return int(value)

    return read


def _enum_reader(enum: EnumDescriptor) -> Callable[[Any], int]:
    spellings = [options.enum_spelling(value) for value in enum.values]
    numbers: dict[str | int, int] = {
        key: value.number
        for value, spelling in zip(enum.values, spellings, strict=True)
        for key in (value.name, spelling, value.number, str(value.number))
    }

    def read(value: Any) -> int:
        if type(value) in (str, int) and value in numbers:
            return numbers[value]
        raise mismatch(f"one of {', '.join(spellings)}", value)

    return read


def _read_bool(value: Any) -> bool:
    if type(value) is bool:
        return value
    if value in ("true", "false"):
        return bool(value == "true")
    raise mismatch("true or false", value)


def read_string(value: Any) -> str:
    if type(value) is str:
        if not value.isascii():
            _encode_text(str.encode, value)
        return value
    # Amounts, prices and weights are strings, which people write without the quotes.
    if type(value) in (int, Decimal):
        return format(Decimal(value), "f")
    raise mismatch("a string", value)


def _encode_text(encode: Callable[[Any], bytes], value: Any) -> bytes:
    try:
        return encode(value)
    except UnicodeEncodeError:
        raise InvalidRequestError("the text has a lone surrogate") from None


def read_base64(value: Any) -> bytes:
    try:
        unpadded = str.translate(value, _URL_SAFE_TO_STANDARD).rstrip("=")
        return b64decode(unpadded + "=" * (-len(unpadded) % 4), validate=True)
    except (TypeError, ValueError):
        raise mismatch("base64", value) from None


def _read_hex(value: Any) -> bytes:
    try:
        return bytes.fromhex(value)
    except (TypeError, ValueError):
        raise mismatch("hexadecimal", value) from None


def is_raw_bytes(value: object) -> bool:
    return isinstance(value, dict) and len(value) == 1 and RAW_BYTES_KEY in value


def _read_inline_json(value: Any) -> bytes:
    if is_raw_bytes(value):
        return read_base64(value[RAW_BYTES_KEY])
    data = _encode_text(write_json, value)
    check_json(data)
    return data


def _read_json_text(value: Any) -> str:
    if isinstance(value, dict | list):
        return _encode_text(write_json, value).decode()
    return read_string(value)


def read_timestamp(value: Any) -> dict[str, int]:
    if not isinstance(value, str):
        raise mismatch('a time such as "2030-01-31T09:00:00Z"', value)
    seconds, nanos = divmod(parse_time(value), SECOND)
    return {"seconds": seconds, "nanos": nanos}


def read_duration(value: Any) -> dict[str, int]:
    match = _DURATION.fullmatch(value) if isinstance(value, str) else None
    if not match or int(match[2]) > MAX_DURATION_SECONDS:
        raise mismatch('seconds with their unit, such as "90s" or "0.5s"', value)
    sign, seconds, fraction = match.groups("")
    return {"seconds": int(sign + seconds), "nanos": int(sign + fraction.ljust(9, "0"))}
