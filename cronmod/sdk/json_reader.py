"""The one reader of JSON from users and contracts, with limits that are the same on every node."""

from decimal import Decimal
from itertools import accumulate
from typing import Any, TypeVar

import msgspec

from cronmod.sdk.errors import InvalidJsonError, clip, printable

T = TypeVar("T")

MAX_JSON_BYTES = 1 << 20
MAX_JSON_DEPTH = 128
MAX_NUMBER_DIGITS = 100
MAX_EXPONENT_DIGITS = 4

_SHAPE = bytes.maketrans(b"{}123456789", b"[]000000000")
_TOO_MANY_DIGITS = b"0" * (MAX_NUMBER_DIGITS + 1)
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'[]"9')
_DEPTH_STEP = {ord("["): 1, ord("]"): -1}


class JsonSyntaxError(InvalidJsonError):
    """The only error here that quotes the decoder."""


def exact_number(text: str) -> Decimal:
    if len(text.lower().partition("e")[2].lstrip("+-")) > MAX_EXPONENT_DIGITS:
        raise InvalidJsonError(f"a number's exponent has more than {MAX_EXPONENT_DIGITS} digits")
    return Decimal(text)


_UNTYPED = msgspec.json.Decoder(float_hook=exact_number)

# Compact, in the order given, with the numbers that `read_json` returned kept exact.
write_json = msgspec.json.Encoder(decimal_format="number").encode


def read_json(data: bytes) -> Any:
    """Decode any JSON value. Numbers come back as `int` or `Decimal`, never `float`."""
    return read_typed_json(data, _UNTYPED)


def check_json(data: bytes) -> None:
    read_json(data)


def read_typed_json(data: bytes, decoder: "msgspec.json.Decoder[T]") -> T:
    """Decode JSON of a known shape.

    The text of a JsonSyntaxError suits a log. It must not reach state or a contract.
    """
    if len(data) > MAX_JSON_BYTES:
        raise InvalidJsonError(f"{len(data)} bytes is over the limit of {MAX_JSON_BYTES}")
    check_depth_and_digits(data, MAX_JSON_DEPTH)
    try:
        return decoder.decode(data)
    except msgspec.DecodeError as error:
        raise JsonSyntaxError(_explain(data, error)) from None
    except UnicodeError:
        raise InvalidJsonError("the text is not UTF-8") from None


def check_depth_and_digits(data: bytes, max_depth: int) -> None:
    shape = data.translate(_SHAPE)
    if shape.count(b"[") <= max_depth and _TOO_MANY_DIGITS not in shape:
        return
    # Only brackets, quotes and a 9 for each overlong run of digits are kept. Dropping adjacent
    # quotes changes nothing's side, and leaves a large document few pieces to split into.
    shape = shape.replace(b"\\\\", b"").replace(b'\\"', b"").replace(_TOO_MANY_DIGITS, b"9")
    shape = shape.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    structure = b"".join(shape.split(b'"')[::2])
    if b"9" in structure:
        raise InvalidJsonError(f"a number has more than {MAX_NUMBER_DIGITS} digits")
    if max(accumulate(map(_DEPTH_STEP.__getitem__, structure)), default=0) > max_depth:
        raise InvalidJsonError(f"nested more than {max_depth} deep")


def _explain(data: bytes, error: msgspec.DecodeError) -> str:
    if not data.strip():
        return "the text is empty"
    cause = printable(clip(str(error), 200))
    # The decoder reports half a surrogate pair as a cut-off or malformed escape.
    if b"\\ud" in data.lower() and "surrogate" not in cause:
        return f"{cause} (is a \\u escape a lone surrogate?)"
    return cause
