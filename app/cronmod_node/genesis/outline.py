"""A JSON file too large to decode whole: its parts stay in the file until they are asked for."""

import json
import mmap
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import msgspec
from google.protobuf.message import Message
from msgspec import Raw

from cronmod.sdk.cosmos_json import from_json, load_document
from cronmod.sdk.cosmos_json.document import decode_text, join_path
from cronmod.sdk.errors import ChainError, InvalidJsonError, InvalidRequestError, located, quoted

M = TypeVar("M", bound=Message)
T = TypeVar("T")

_EXCERPT_BYTES = 30
_NULL = Raw(b"null")


class _Key:
    """Equal only to itself, so that a repeated key is seen and does not replace the first."""

    def __init__(self, text: str) -> None:
        self.text = text


_OBJECT = msgspec.json.Decoder(dict[_Key, Raw], dec_hook=lambda _, text: _Key(text))
_LIST = msgspec.json.Decoder(list[Raw])


@cache
def _member_decoder(name: str) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(
        msgspec.defstruct("Member", [("value", str)], rename={"value": name}, gc=False)
    )


class Outline(NamedTuple):
    """One value of a document. What is absent or null is false, and has no members or items."""

    raw: Raw = _NULL
    path: str = ""

    @classmethod
    def open(cls, file: Path) -> Self:
        with file.open("rb") as stream:
            # A pipe has no size, and cannot be mapped.
            data = (
                mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
                if file.stat().st_size
                else stream.read()
            )
        if not json.detect_encoding(start := data[:4]).startswith("utf-8"):
            data = decode_text(data[:]).encode()
        view = memoryview(data)[len(BOM_UTF8) if start.startswith(BOM_UTF8) else 0 :]
        try:
            return cls(msgspec.json.decode(view, type=Raw))
        except msgspec.DecodeError as error:
            raise InvalidJsonError(_explain(view, str(error))) from None
        except RecursionError:
            raise InvalidJsonError("the text is nested too deep") from None

    def __bool__(self) -> bool:
        return self.raw != _NULL

    def members(self) -> dict[str, "Outline"]:
        members: dict[str, Outline] = {}
        for key, raw in self._split(_OBJECT, "an object").items() if self else ():
            member = Outline(raw, join_path(self.path, [key.text]))
            if members.setdefault(key.text, member) is not member:
                raise InvalidJsonError(f"{member.path}: duplicate key")
        return members

    def items(self) -> Iterator["Outline"]:
        for index, raw in enumerate(self._split(_LIST, "a list") if self else ()):
            yield Outline(raw, f"{self.path}[{index}]")

    def peek(self, name: str) -> str:
        """One text member, with no look at the rest: the quick way to pick from millions."""
        return str(self._split(_member_decoder(name), f'an object with "{name}"').value)

    def load(self) -> Any:
        with located(join_path(self.path, [])):
            return load_document(bytes(self.raw))

    def read(self, kind: type[M]) -> M:
        return from_json(self.load(), kind, path=self.path)

    def _split(self, decoder: "msgspec.json.Decoder[T]", expected: str) -> T:
        try:
            return decoder.decode(self.raw)
        except msgspec.DecodeError:
            error: ChainError = InvalidRequestError(f"expected {expected}")
        except UnicodeError:
            error = InvalidJsonError("the text is not UTF-8")
        raise error.at(join_path(self.path, []))


def _explain(text: memoryview, cause: str) -> str:
    if not re.search(rb"\S", text):
        return "the text is empty"
    if not (place := re.search(r"\(byte ([0-9]+)\)", cause)):
        return "the text is cut short"
    start = int(place[1])
    line = 1 + sum(1 for _ in re.finditer(b"\n", text[:start]))
    found = bytes(text[start : start + _EXCERPT_BYTES]).decode(errors="replace").partition("\n")[0]
    return f"line {line}: {cause.removeprefix('JSON is malformed: ')}, at {quoted(found)}"
