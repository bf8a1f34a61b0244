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
