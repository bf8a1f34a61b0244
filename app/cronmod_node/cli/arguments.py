"""Values as people type them, and files as they save them."""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

import click
from google.protobuf.message import Message

from cronmod.sdk.coins import parse_coins
from cronmod.sdk.cosmos_json import from_json, load_document
from cronmod.sdk.errors import located, quoted
from cronmod.sdk.module import Stage
from cronmod.sdk.times import parse_duration, parse_time
from cronmod_node.cli.common import Parsed
from cronmod_node.client.triggers import Moment, to_datetime, to_timedelta
from cronmod_node.errors import UserError

M = TypeVar("M", bound=Message)

# Well above any contract or transaction that a chain takes.
MAX_FILE_BYTES = 8 << 20
# A number this large is a Unix time, which as a height would never come.
_FIRST_UNLIKELY_HEIGHT = 10**9
_DIGITS = re.compile(r"[0-9]{1,18}")


class _Number(click.IntRange):
    name = "number"

    def _describe_range(self) -> str:
        return ""  # The wire's limits would only clutter the help.

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            return super().convert(value, param, ctx)
        except click.BadParameter:
            expected = f"a whole number from {self.min} to {self.max}"
            self.fail(f"{quoted(str(value))} is not {expected}", param, ctx)


U32 = _Number(0, 2**32 - 1)
U64 = _Number(0, 2**64 - 1)
POSITIVE = _Number(1, 2**63 - 1)


def read_file(name: str) -> bytes:
    """`-` is standard input."""
    if name == "-":
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    else:
        with Path(name).expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{name} is over the limit of {MAX_FILE_BYTES >> 20} MiB")
    return data


def read_json(text: str) -> Any:
    """JSON itself, or the name of a file that holds it, with or without `@`."""
    if text.lstrip().startswith(("{", "[", '"')):
        with located(quoted(text)):
            return load_document(os.fsencode(text))
    name = text.removeprefix("@")
    if name != "-" and not os.path.exists(os.path.expanduser(name)):  # noqa: PTH110, PTH111
        raise UserError(f"{quoted(text)} is neither a file nor JSON such as '{{\"tick\":{{}}}}'")
    with located(name):
        return load_document(read_file(name))


def read_message(
    text: str, kind: type[M], reshape: Callable[[Any], Any] = lambda value: value
) -> M:
    document = read_json(text)
    with located("the JSON" if text.lstrip().startswith(("{", "[")) else text):
        return from_json(reshape(document), kind)


def _coins(text: str) -> str:
    parse_coins(text)
    return text


def _span(text: str) -> timedelta | int:
    return int(text) if _DIGITS.fullmatch(text) else to_timedelta(parse_duration(text))


@dataclass(frozen=True)
class When:
    moment: Moment | timedelta

    def resolve(self, now_ns: Callable[[], int]) -> Moment:
        moment = self.moment
        return to_datetime(now_ns()) + moment if isinstance(moment, timedelta) else moment


def read_when(text: str) -> When:
    text = text.strip()
    if text.startswith("+"):
        return When(to_timedelta(parse_duration(text[1:])))
    if not _DIGITS.fullmatch(text):
        return When(to_datetime(parse_time(text)))
    if not 0 < int(text) < _FIRST_UNLIKELY_HEIGHT:
        raise UserError(f"{text} is no likely height; write a time as 2030-01-31T09:00:00Z")
    return When(int(text))


def _stage(text: str) -> Stage:
    if not (
        match := re.fullmatch(r"(?:execution_stage_)?(begin|end)(?:.?block(?:er)?)?", text.lower())
    ):
        raise UserError(f"{quoted(text)} is neither begin nor end")
    return Stage.BEGIN_BLOCK if match[1] == "begin" else Stage.END_BLOCK


JSON = Parsed("json", read_json)
COINS = Parsed("coins", _coins)
# A duration, or a number of blocks.
SPAN = Parsed("span", _span)
WHEN = Parsed("when", read_when)
STAGE = Parsed("stage", _stage)
