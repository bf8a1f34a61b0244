"""Time as integer nanoseconds since 1970, UTC. `datetime` alone would drop the last digits."""

import re
from datetime import UTC, datetime, timedelta

from cronmod.proto import google_pb
from cronmod.sdk.errors import InvalidRequestError, quoted

MILLISECOND = 10**6
SECOND = 10**9
MAX_TIME_NS = 16_725_225_600 * SECOND  # The start of 2500.

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_RFC3339 = re.compile(
    r"(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?([Zz]|[+-]\d\d:\d\d)", re.ASCII
)
_UNITS = {
    "w": 604_800 * SECOND,
    "d": 86_400 * SECOND,
    "h": 3_600 * SECOND,
    "m": 60 * SECOND,
    "s": SECOND,
    "ms": MILLISECOND,
}
_DURATION_PART = re.compile(r"([0-9]{1,15})(?:\.([0-9]{1,9}))? ?(ms|[wdhms]) ?")


def parse_duration(text: str) -> int:
    """Read a span as people type it: `500ms`, `90s`, `1h30m`, `1.5d`, `2w`."""
    parts = _DURATION_PART.findall(text)
    if not parts or _DURATION_PART.sub("", text.strip()):
        raise InvalidRequestError(
            f"{quoted(text)} is not a duration such as 90s or 1h30m; "
            "the units are ms, s, m, h, d and w"
        )
    span_ns: int = sum(
        int(whole + fraction) * _UNITS[unit] // 10 ** len(fraction)
        for whole, fraction, unit in parts
    )
    if span_ns > MAX_TIME_NS:
        raise InvalidRequestError(f"{quoted(text)} is longer than a chain can count")
    return span_ns


def format_duration(span_ns: int) -> str:
    """The inverse of `parse_duration`, to the millisecond."""
    text = ""
    for unit in ("d", "h", "m", "s", "ms"):
        count, span_ns = divmod(span_ns, _UNITS[unit])
        text += f"{count}{unit}" if count else ""
    return text or "0s"


def parse_time(text: str) -> int:
    problem = InvalidRequestError(
        f"{quoted(text)} is not an RFC 3339 time such as 2030-01-31T09:00:00Z"
    )
    if not (match := _RFC3339.fullmatch(text)):
        raise problem
    date, clock, fraction, offset = match.groups("")
    try:
        moment = datetime.fromisoformat(f"{date}T{clock}{offset.upper()}").astimezone(UTC)
    except (ValueError, OverflowError):
        raise problem from None
    return (moment - _EPOCH) // timedelta(seconds=1) * SECOND + int(fraction.ljust(9, "0"))


def format_time(time_ns: int) -> str:
    seconds, nanos = divmod(time_ns, SECOND)
    whole = (_EPOCH + timedelta(seconds=seconds)).replace(tzinfo=None).isoformat()
    return f"{whole}{f'.{nanos:09d}'.rstrip('0').rstrip('.')}Z"


def to_timestamp(time_ns: int) -> google_pb.Timestamp:
    seconds, nanos = divmod(time_ns, SECOND)
    return google_pb.Timestamp(seconds=seconds, nanos=nanos)


def to_duration(span_ns: int) -> google_pb.Duration:
    seconds, nanos = divmod(span_ns, SECOND)
    return google_pb.Duration(seconds=seconds, nanos=nanos)


def read_timestamp(timestamp: google_pb.Timestamp) -> int:
    """Check a time from outside. Contracts, and state, hold times as 64-bit nanoseconds."""
    if not 0 <= timestamp.nanos < SECOND or not 0 <= nanoseconds(timestamp) <= MAX_TIME_NS:
        raise InvalidRequestError(f"a time must lie from 1970 to {format_time(MAX_TIME_NS)}")
    return nanoseconds(timestamp)


def nanoseconds(value: google_pb.Timestamp | google_pb.Duration) -> int:
    return value.seconds * SECOND + value.nanos
