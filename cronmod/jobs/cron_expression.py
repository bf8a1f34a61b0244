"""Reads five-field cron expressions. docs/cron-syntax.md describes the dialect."""

import re
from collections.abc import Mapping
from struct import Struct
from typing import NamedTuple

from cronmod.jobs.cron_spec import CronSpec
from cronmod.sdk.errors import ChainError, located, quoted
from cronmod.sdk.memo import Memo

__all__ = [
    "CRON_SPECS",
    "MAX_CRON_CHARS",
    "CronSpec",
    "InvalidCronError",
    "pack_masks",
    "parse_cron",
]

# Enough to list every value of every field.
MAX_CRON_CHARS = 512

_SPEC_BYTES = 1800
_MASKS = Struct(">QIIHB??")
_FOREIGN_CHARACTER = re.compile(r"[^ -~\t\r\n]")
_ITEM = re.compile(r"(?:\*|(?P<first>\w+)(?:-(?P<last>\w+))?)(?:/(?P<step>\d+))?")
_QUARTZ_ITEM = re.compile(r"(\d*|l)[lw]([-/]\d+)?|\w+#\d+", re.IGNORECASE)
_MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


class InvalidCronError(ChainError):
    codespace = "job"
    code, summary = 2, "invalid cron expression"


class _Field(NamedTuple):
    title: str
    lowest: int
    highest: int
    names: Mapping[str, int] = {}
    or_names: str = ""


def _numbered(names: str, first: int) -> dict[str, int]:
    """Each name in full and by its first three letters."""
    return {form: n for n, name in enumerate(names.split(), first) for form in (name, name[:3])}


_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday"
_FIELDS = (
    _Field("minute", 0, 59),
    _Field("hour", 0, 23),
    _Field("day of month", 1, 31),
    _Field("month", 1, 12, _numbered(_MONTHS, 1), " or JAN to DEC"),
    _Field("weekday", 0, 7, _numbered(_WEEKDAYS, 0), " or SUN to SAT"),
)


def parse_cron(text: str) -> CronSpec:
    """Read an expression that fires at least once, or say how to mend it."""
    return _PARSED[text]


def pack_masks(spec: CronSpec) -> bytes:
    """The spec's key in CRON_SPECS."""
    return _MASKS.pack(*spec.masks().values())


CRON_SPECS: Memo[bytes, CronSpec] = Memo(
    lambda masks: CronSpec(*_MASKS.unpack(masks)), max_bytes=32 << 20, size=lambda *_: _SPEC_BYTES
)


def _parse(text: str) -> CronSpec:
    parts = _split_fields(text)
    minutes, hours, days, months, weekdays = map(_field_mask, _FIELDS, parts)
    sunday_as_zero = weekdays & 0x7F | weekdays >> 7
    spec = CronSpec(minutes, hours, days, months, sunday_as_zero, parts[2] == "*", parts[4] == "*")
    if not spec.ever_fires:
        raise InvalidCronError(
            f"day of month: {quoted(parts[2])} never falls in month {quoted(parts[3])}; "
            "choose an earlier day or another month"
        )
    return spec


_PARSED = Memo(_parse, max_bytes=32 * 2**20, size=lambda text, spec: len(text) + _SPEC_BYTES)


def _split_fields(text: str) -> list[str]:
    if len(text) > MAX_CRON_CHARS:
        raise InvalidCronError(
            f"{len(text)} characters are over the limit of {MAX_CRON_CHARS}; use ranges and steps"
        )
    if foreign := _FOREIGN_CHARACTER.search(text):
        raise InvalidCronError(
            f"character {foreign.start() + 1} is U+{ord(foreign[0]):04X}; retype it in plain ASCII"
        )
    text = text.strip()
    if text.startswith("@"):
        if text.lower() not in _MACROS:
            raise InvalidCronError(f"{quoted(text)} is unknown; use one of {', '.join(_MACROS)}")
        text = _MACROS[text.lower()]
    if text.upper().startswith(("TZ=", "CRON_TZ=")):
        raise InvalidCronError("time zones are not supported; remove it and give the time in UTC")
    parts = text.split()
    if len(parts) != len(_FIELDS):
        remedy = (
            "remove any seconds, year or command, and any space inside a list"
            if len(parts) > len(_FIELDS)
            else "write * for a field that may be anything"
        )
        titles = ", ".join(field.title for field in _FIELDS)
        raise InvalidCronError(f"expected 5 fields ({titles}), got {len(parts)}; {remedy}")
    return parts


def _field_mask(field: _Field, text: str) -> int:
    mask = 0
    with located(field.title):
        # Repeats add nothing, and must not make a long field slow.
        for item in dict.fromkeys(text.split(",")):
            mask |= sum(1 << value for value in _item_values(field, item))
    return mask


def _item_values(field: _Field, item: str) -> range:
    match = _ITEM.fullmatch(item)
    if match is None or _QUARTZ_ITEM.fullmatch(item):
        raise InvalidCronError(_unreadable(item))
    first, last, step = match.groups()
    stride = int(step or 1)
    if stride == 0:
        raise InvalidCronError(f"{quoted(item)} has a step of 0; use 1 or more")
    if first is None:
        return range(field.lowest, field.highest + 1, stride)
    start, end = _value(field, first), _value(field, last or first)
    if step and last is None:
        raise InvalidCronError(
            f"crons disagree on {quoted(item)}; "
            f"write {start}-{field.highest}/{stride} to repeat, or {start} alone"
        )
    if start > end:
        raise InvalidCronError(
            f"the range {quoted(item)} is reversed; "
            f"write {end}-{start}, or {start}-{field.highest},{field.lowest}-{end} to wrap round"
        )
    return range(start, end + 1, stride)


def _value(field: _Field, word: str) -> int:
    value = int(word) if word.isdigit() else field.names.get(word.lower())
    if value is None or not field.lowest <= value <= field.highest:
        raise InvalidCronError(
            f"{quoted(word)} is not allowed; use {field.lowest} to {field.highest}{field.or_names}"
        )
    return value


def _unreadable(item: str) -> str:
    if not item:
        return "the list has an empty item; remove the extra comma"
    if item == "?":
        return '"?" is not supported; write *'
    if _QUARTZ_ITEM.fullmatch(item):
        return f"{quoted(item)} uses L, W or #, which are not supported; list the values instead"
    return f"cannot read {quoted(item)}; write *, a value, A-B, */STEP or A-B/STEP"
