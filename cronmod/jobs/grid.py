"""The ticks of a trigger. A tick is a height or a time in nanoseconds, whichever it counts."""

from msgspec import Struct

from cronmod.engine.due_index import NEVER
from cronmod.jobs.cron_expression import CRON_SPECS
from cronmod.proto import cronmod_pb
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidRequestError
from cronmod.sdk.times import (
    MAX_TIME_NS,
    SECOND,
    format_time,
    read_timestamp,
    to_duration,
    to_timestamp,
)

MAX_HEIGHT = 2**63 - 1


class Grid(Struct, array_like=True, frozen=True, gc=False):
    """With neither a period nor an expression, its one tick is `start`. No tick is NEVER."""

    counts_time: bool
    period: int
    start: int | None
    end: int
    # The expression as it was written, and what it means: no run has to parse it.
    cron: str = ""
    masks: bytes = b""

    @property
    def has_end(self) -> bool:
        return self.end < self.clock_end

    @property
    def clock_end(self) -> int:
        return clock_end(self.counts_time)

    def now(self, ctx: Context) -> int:
        return ctx.time_ns if self.counts_time else ctx.height

    def first(self, now: int) -> int:
        """A start in the past only places the grid: a job has no ticks from before it existed."""
        start = self.start
        if self.cron:
            after = now if start is None or start < now else start - 1
            tick = _nanoseconds(CRON_SPECS[self.masks].next_after(after // SECOND))
        elif start is None:
            tick = now + self.period
        elif start >= now:
            tick = start
        else:
            tick = now + self.period - (now - start) % self.period if self.period else NEVER
        return tick if tick <= self.end else NEVER

    def advance(self, tick: int, steps: int) -> int:
        if self.period:
            tick += steps * self.period
        elif steps and self.cron:
            tick = _nanoseconds(CRON_SPECS[self.masks].nth_after(tick // SECOND, steps))
        elif steps:
            return NEVER
        return tick if tick <= self.end else NEVER

    def count(self, tick: int, until: int) -> int:
        """The ticks from this one to `until`, both included."""
        until = min(until, self.end)
        if tick > until:
            return 0
        if self.period:
            return 1 + (until - tick) // self.period
        if self.cron:
            return 1 + CRON_SPECS[self.masks].count_between(tick // SECOND, until // SECOND)
        return 1

    def last(self, tick: int) -> int:
        """The last tick, if the trigger has an end and `tick` is still to come."""
        if not self.has_end or tick == NEVER:
            return NEVER
        return self.advance(tick, self.count(tick, self.end) - 1)

    def upcoming(self, tick: int, count: int) -> list[int]:
        """This tick and those after it, as far as there are any."""
        ticks: list[int] = []
        while tick != NEVER and len(ticks) < count:
            ticks.append(tick)
            tick = self.advance(tick, 1)
        return ticks

    def holds(self, tick: int) -> bool:
        if not (self.start or 0) <= tick <= self.end:
            return False
        if self.cron:
            return tick == _nanoseconds(CRON_SPECS[self.masks].last_at_or_before(tick // SECOND))
        return self.start is None or not self.period or (tick - self.start) % self.period == 0

    def has_ticks_of(self, other: "Grid") -> bool:
        """Whether the two differ in their end alone."""
        mine = (self.counts_time, self.period, self.masks, self.start)
        return mine == (other.counts_time, other.period, other.masks, other.start)

    def describe(self, tick: int) -> str:
        return format_time(tick) if self.counts_time else f"height {tick}"

    def tick_to_wire(self, tick: int) -> cronmod_pb.Tick | None:
        if tick == NEVER:
            return None
        if self.counts_time:
            return cronmod_pb.Tick(time=to_timestamp(tick))
        return cronmod_pb.Tick(height=tick)

    def read_tick(self, wire: cronmod_pb.Tick) -> int:
        if wire.height if self.counts_time else wire.HasField("time"):
            raise InvalidRequestError(
                f"the trigger counts {'time' if self.counts_time else 'blocks'}"
            )
        if wire.HasField("time"):
            return read_timestamp(wire.time)
        if wire.height > MAX_HEIGHT:
            raise InvalidRequestError("a height must be below 2^63")
        return wire.height or NEVER

    def to_wire(self, max_runs: int) -> cronmod_pb.Trigger:
        wire = cronmod_pb.Trigger(cron=self.cron, max_runs=max_runs)
        if not self.period and not self.cron:
            if self.counts_time:
                wire.at_time.CopyFrom(to_timestamp(self.end))
            else:
                wire.at_height = self.end
        elif self.counts_time:
            if self.period:
                wire.every.CopyFrom(to_duration(self.period))
            if self.start is not None:
                wire.start_time.CopyFrom(to_timestamp(self.start))
            if self.has_end:
                wire.end_time.CopyFrom(to_timestamp(self.end))
        else:
            wire.every_blocks, wire.start_height = self.period, self.start or 0
            wire.end_height = self.end if self.has_end else 0
        return wire


def clock_end(counts_time: bool) -> int:
    return MAX_TIME_NS if counts_time else MAX_HEIGHT


def _nanoseconds(seconds: int | None) -> int:
    return NEVER if seconds is None else seconds * SECOND
