"""When a job runs. Times must know their zone, as a chain counts in UTC."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from datetime import UTC, datetime, timedelta
from typing import Generic, TypeVar

from cronmod.proto import cronmod_pb, google_pb
from cronmod.sdk.times import nanoseconds, to_duration, to_timestamp
from cronmod_node.errors import UserError

# A time, or a block height.
Moment = datetime | int
MomentT = TypeVar("MomentT", datetime, int)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def span_ns(span: timedelta) -> int:
    return span // _MICROSECOND * 1000


def time_ns(moment: datetime) -> int:
    if moment.utcoffset() is None:
        raise UserError(f"{moment.isoformat()} has no time zone; give it one, such as tzinfo=UTC")
    return span_ns(moment - _EPOCH)


def to_timedelta(ns: int) -> timedelta:
    return ns // 1000 * _MICROSECOND


def to_datetime(ns: int) -> datetime:
    return _EPOCH + to_timedelta(ns)


def read_moment(height: int, time: google_pb.Timestamp) -> Moment:
    return height or to_datetime(nanoseconds(time))


def set_bounds(
    trigger: cronmod_pb.Trigger, start: Moment | None, until: Moment | None, max_runs: int | None
) -> None:
    """Change those that are given."""
    for name, moment in ("start", start), ("end", until):
        if moment is not None:
            _set_moment(trigger, name, moment)
    if max_runs is not None:
        trigger.max_runs = max_runs


def _set_moment(trigger: cronmod_pb.Trigger, name: str, moment: Moment) -> None:
    if isinstance(moment, datetime):
        getattr(trigger, f"{name}_time").CopyFrom(to_timestamp(time_ns(moment)))
    else:
        setattr(trigger, f"{name}_height", moment)


class Trigger(ABC):
    @abstractmethod
    def to_wire(self) -> cronmod_pb.Trigger: ...

    def upcoming(self, count: int = 5, *, after: Moment | None = None) -> list[Moment]:
        """The first ticks of a job created at `after`: by default now, or at height 0."""
        from cronmod.jobs.timing_checks import read_grid

        grid = read_grid(wire := self.to_wire())
        if after is None:
            after = datetime.now(UTC) if grid.counts_time else 0
        if isinstance(after, datetime) != grid.counts_time:
            raise UserError(f"`after` must be a {'time' if grid.counts_time else 'height'} here")
        first = grid.first(time_ns(after) if isinstance(after, datetime) else after)
        ticks = grid.upcoming(first, min(count, wire.max_runs or count))
        return [to_datetime(tick) if grid.counts_time else tick for tick in ticks]


@dataclass(frozen=True)
class _Repeating(Trigger, Generic[MomentT]):
    _: KW_ONLY
    start: MomentT | None = None
    until: MomentT | None = None
    max_runs: int | None = None

    def _bounded(self, trigger: cronmod_pb.Trigger) -> cronmod_pb.Trigger:
        set_bounds(trigger, self.start, self.until, self.max_runs)
        return trigger


@dataclass(frozen=True)
class Every(_Repeating[datetime]):
    interval: timedelta

    def to_wire(self) -> cronmod_pb.Trigger:
        return self._bounded(cronmod_pb.Trigger(every=to_duration(span_ns(self.interval))))


@dataclass(frozen=True)
class EveryBlocks(_Repeating[int]):
    blocks: int

    def to_wire(self) -> cronmod_pb.Trigger:
        return self._bounded(cronmod_pb.Trigger(every_blocks=self.blocks))


@dataclass(frozen=True)
class Cron(_Repeating[datetime]):
    expression: str

    def to_wire(self) -> cronmod_pb.Trigger:
        return self._bounded(cronmod_pb.Trigger(cron=self.expression))


@dataclass(frozen=True)
class At(Trigger):
    """Once, at a time or a height."""

    when: Moment

    def to_wire(self) -> cronmod_pb.Trigger:
        _set_moment(trigger := cronmod_pb.Trigger(), "at", self.when)
        return trigger
