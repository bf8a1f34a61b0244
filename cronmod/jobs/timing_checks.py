"""What makes a trigger, a missed-tick policy and retries valid."""

from cronmod.jobs.cron_expression import pack_masks, parse_cron
from cronmod.jobs.grid import MAX_HEIGHT, Grid, clock_end
from cronmod.jobs.spec import MERGE, REPLAY, SKIP
from cronmod.proto import cronmod_pb, google_pb
from cronmod.sdk.errors import InvalidRequestError, located
from cronmod.sdk.times import MILLISECOND, SECOND, nanoseconds, read_timestamp

MAX_REPLAY_LIMIT = 10_000
MAX_RETRIES = 16
MAX_DURATION_DAYS = 36_500

_KINDS = ("every_blocks", "every", "cron", "at_height", "at_time")
_WINDOWS = {
    "every_blocks": ("start_height", "end_height"),
    "every": ("start_time", "end_time"),
    "cron": ("start_time", "end_time"),
}


def read_grid(wire: cronmod_pb.Trigger) -> Grid:
    given = {field.name: value for field, value in wire.ListFields()}
    kinds = [kind for kind in _KINDS if kind in given]
    if len(kinds) != 1:
        raise InvalidRequestError(f"set exactly one of {', '.join(_KINDS)}")
    kind = kinds[0]
    window = _WINDOWS.get(kind, ())
    for name in given:
        if name not in (kind, "max_runs", *window):
            remedy = f"use {' and '.join(window)}" if window else "it has one tick"
            raise InvalidRequestError(f"{name} does not go with {kind}; {remedy}")
    counts_time = kind not in ("every_blocks", "at_height")

    def read(name: str) -> int:
        with located(name):
            return read_timestamp(given[name]) if counts_time else _read_blocks(given[name])

    if not window:
        return Grid(counts_time, 0, read(kind), read(kind))
    start = read(window[0]) if window[0] in given else None
    end = read(window[1]) if window[1] in given else clock_end(counts_time)
    if start is not None and end < start:
        raise InvalidRequestError(f"{window[1]} is before {window[0]}")
    if kind == "cron":
        return Grid(counts_time, 0, start, end, wire.cron, pack_masks(parse_cron(wire.cron)))
    with located(kind):
        period = _read_duration(wire.every) if counts_time else _read_blocks(wire.every_blocks)
    return Grid(counts_time, period, start, end)


def read_missed_ticks(wire: cronmod_pb.MissedTicks, grid: Grid) -> int:
    """The policy's allowance."""
    tolerance = "tolerance" if grid.counts_time else "tolerance_blocks"
    field = {MERGE: "", REPLAY: "replay_limit", SKIP: tolerance}.get(wire.policy)
    if field is None:
        raise InvalidRequestError(f"policy {wire.policy} is unknown")
    for given, _ in wire.ListFields():
        if given.name not in ("policy", field):
            remedy = f"set {field}" if field else "choose replay or skip"
            raise InvalidRequestError(
                f"{given.name} does not go with this policy and trigger; {remedy}"
            )
    if wire.policy == REPLAY:
        if not 0 < wire.replay_limit <= MAX_REPLAY_LIMIT:
            raise InvalidRequestError(
                f"replay_limit must be from 1 to {MAX_REPLAY_LIMIT}, not {wire.replay_limit}"
            )
        return wire.replay_limit
    with located(tolerance):
        if field == "tolerance":
            return _read_duration(wire.tolerance)
        return _read_blocks(wire.tolerance_blocks)


def read_retries(wire: cronmod_pb.Retries, grid: Grid) -> int:
    """The delay before the first."""
    if wire.limit > MAX_RETRIES:
        raise InvalidRequestError(f"limit must be at most {MAX_RETRIES}, not {wire.limit}")
    if not wire.limit:
        if wire.ListFields():
            raise InvalidRequestError("a delay needs a limit of at least 1")
        return 0
    field = "delay" if grid.counts_time else "delay_blocks"
    if wire.delay_blocks if grid.counts_time else wire.HasField("delay"):
        raise InvalidRequestError(f"this trigger takes its delay in {field}")
    with located(field):
        if grid.counts_time:
            return _read_duration(wire.delay) if wire.HasField("delay") else SECOND
        return _read_blocks(wire.delay_blocks) or 1


def _read_blocks(blocks: int) -> int:
    if blocks >= MAX_HEIGHT:
        raise InvalidRequestError(f"{blocks} is beyond any chain's last block")
    return blocks


def _read_duration(wire: google_pb.Duration) -> int:
    span = nanoseconds(wire)
    if (
        not 0 <= wire.nanos < SECOND
        or not 0 < span <= MAX_DURATION_DAYS * 86_400 * SECOND
        or span % MILLISECOND
    ):
        raise InvalidRequestError(
            f"it must be a whole number of milliseconds, from 1 ms to {MAX_DURATION_DAYS} days"
        )
    return span
