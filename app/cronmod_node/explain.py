"""A cron expression in English, with its next ticks. For the command line and the web page."""

from dataclasses import dataclass
from itertools import groupby

from cronmod.jobs.cron_expression import CronSpec, parse_cron
from cronmod.sdk.times import SECOND, format_time

# The calendar repeats after this many days, so an average over them is exact.
_CYCLE_DAYS = 146_097
_EITHER_DAY = "Neither day of month nor weekday is exactly *, so a day counts if either matches."


@dataclass(frozen=True, slots=True)
class Explanation:
    expression: str
    description: str
    # What is easy to misread in this expression. Often empty.
    note: str
    next_ns: list[int]
    runs_per_day: float

    def to_json(self) -> dict[str, object]:
        return {
            "expression": self.expression,
            "description": self.description,
            "note": self.note,
            "next": [format_time(tick) for tick in self.next_ns],
            "runs_per_day": self.runs_per_day,
        }


def explain(expression: str, after_ns: int, count: int = 5) -> Explanation:
    """Raises InvalidCronError, which says how to mend the expression."""
    spec = parse_cron(expression)
    ticks: list[int] = []
    tick = spec.next_after(after_ns // SECOND)
    while tick is not None and len(ticks) < count:
        ticks.append(tick * SECOND)
        tick = spec.next_after(tick)
    return Explanation(
        expression=" ".join(expression.split()),
        description=describe(spec),
        note="" if spec.day_is_star or spec.weekday_is_star else _EITHER_DAY,
        next_ns=ticks,
        runs_per_day=spec.count_between(0, _CYCLE_DAYS * 86_400) / _CYCLE_DAYS,
    )


def describe(spec: CronSpec) -> str:
    """One sentence without its full stop. Times are UTC."""
    # It takes a tenth of a second to import, which a starting node can do without.
    from cron_descriptor import ExpressionDescriptor

    description: str = ExpressionDescriptor(
        _plain_expression(spec), locale_code="en_US", use_24hour_time_format=True
    ).get_description()
    return description


def _plain_expression(spec: CronSpec) -> str:
    """The same ticks, in forms on which every cron agrees.

    cron-descriptor has a dialect of its own. It joins `*/2` days and a weekday with AND, and
    calls `*/25` "every 25 minutes" though the steps start afresh each hour.
    """
    minutes, hours = _values(spec.minute_mask), _values(spec.hour_mask)
    minute = _even_step(minutes, 60) or _ranges(minutes, 60)
    if len(minutes) == 1:
        hour = _even_step(hours, 24) or _ranges(hours, 24)
    else:
        # A lone 9 would read "at 09:00", where the whole hour is meant.
        hour = _ranges(hours, 24, shortest=1)
    day, weekday = _ranges(_values(spec.day_mask), 31), _ranges(_values(spec.weekday_mask), 7)
    if not (spec.day_is_star or spec.weekday_is_star) and "*" in (day, weekday):
        day = weekday = "*"
    return f"{minute} {hour} {day} {_ranges(_values(spec.month_mask), 12)} {weekday}"


def _values(mask: int) -> list[int]:
    return [value for value in range(mask.bit_length()) if mask >> value & 1]


def _even_step(values: list[int], size: int) -> str | None:
    step, rest = divmod(size, len(values))
    is_even = not rest and 1 < step < size and values == list(range(0, size, step))
    return f"*/{step}" if is_even else None


def _ranges(values: list[int], size: int, shortest: int = 3) -> str:
    if len(values) == size:
        return "*"
    items = []
    for _, pairs in groupby(enumerate(values), lambda pair: pair[1] - pair[0]):
        run = [str(value) for _, value in pairs]
        items += [f"{run[0]}-{run[-1]}"] if len(run) >= shortest else run
    return ",".join(items)
