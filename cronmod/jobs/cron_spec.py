"""When a cron expression fires, in UTC, for the years 1 to 9999.

A day is a mask of 1,440 minutes and a year a mask of its days. Years come in only 14 kinds
(leap or not, starting on any weekday) and repeat every 400, so finding and counting ticks
take a few shifts and sums however far apart they are.
"""

from bisect import bisect_right
from calendar import isleap
from dataclasses import dataclass, field, fields
from itertools import accumulate
from operator import mul

FIRST_SECOND = -62_135_596_800  # 0001-01-01T00:00:00Z
LAST_SECOND = 253_402_300_799  # 9999-12-31T23:59:59Z

_DAY_MINUTES = 1440
_CYCLE_YEARS = 400
_CYCLE_DAYS = 146_097
_EPOCH_WEEKDAY = 4  # 1 January 1970 was a Thursday.
_EVERY_SEVENTH_DAY = sum(1 << day for day in range(0, 378, 7))
_MONTH_DAYS = (
    (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31),
    (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31),
)

# One cycle of years, from 1970. Below, "year" is an index into these and "day" counts from 1970.
_LEAP = [isleap(1970 + year) for year in range(_CYCLE_YEARS)]
_YEAR_START = list(accumulate((365 + leap for leap in _LEAP), initial=0))
_YEAR_KIND = [
    7 * leap + (_YEAR_START[year] + _EPOCH_WEEKDAY) % 7 for year, leap in enumerate(_LEAP)
]
_KINDS_BEFORE_YEAR = [
    tuple(map(bytes(_YEAR_KIND[:year]).count, range(14))) for year in range(_CYCLE_YEARS + 1)
]


@dataclass(frozen=True, slots=True)
class CronSpec:
    """Bit n of a mask stands for the value n; Sunday is 0. Times are Unix seconds."""

    minute_mask: int
    hour_mask: int
    day_mask: int
    month_mask: int
    weekday_mask: int
    day_is_star: bool
    weekday_is_star: bool

    _minutes_of_day: int = field(init=False, repr=False, compare=False)
    _days_by_kind: tuple[int, ...] = field(init=False, repr=False, compare=False)
    _day_count_by_kind: tuple[int, ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        hours = (hour for hour in range(24) if self.hour_mask >> hour & 1)
        days = (*self._days_of_years(_MONTH_DAYS[0]), *self._days_of_years(_MONTH_DAYS[1]))
        object.__setattr__(self, "_minutes_of_day", sum(self.minute_mask << 60 * h for h in hours))
        object.__setattr__(self, "_days_by_kind", days)
        object.__setattr__(self, "_day_count_by_kind", tuple(map(int.bit_count, days)))

    @property
    def ever_fires(self) -> bool:
        return self._minutes_of_day != 0 and any(self._days_by_kind)

    def masks(self) -> dict[str, int]:
        """What it was made from, by name."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.init}

    def next_after(self, seconds: int) -> int | None:
        """The first tick that is strictly later."""
        if seconds < FIRST_SECOND:
            seconds = FIRST_SECOND - 1
        today, minute = divmod(seconds // 60 + 1, _DAY_MINUTES)
        minutes = self._minutes_of_day >> minute
        day = today if minutes else today + 1
        while day * 86_400 <= LAST_SECOND:  # At most nine turns: leap days can be 8 years apart.
            _, year, day_of_year = _locate(day)
            if days := self._days_by_kind[_YEAR_KIND[year]] >> day_of_year:
                day += _lowest_bit(days)
                if day != today:
                    minute, minutes = 0, self._minutes_of_day
                tick = (day * _DAY_MINUTES + minute + _lowest_bit(minutes)) * 60
                return tick if tick <= LAST_SECOND else None
            day += 365 + _LEAP[year] - day_of_year
        return None

    def last_at_or_before(self, seconds: int) -> int | None:
        today, minute = divmod(min(seconds, LAST_SECOND) // 60, _DAY_MINUTES)
        minutes = _below(self._minutes_of_day, minute + 1)
        day = today if minutes else today - 1
        while day * 86_400 >= FIRST_SECOND:
            _, year, day_of_year = _locate(day)
            days = _below(self._days_by_kind[_YEAR_KIND[year]], day_of_year + 1)
            day += days.bit_length() - 1 - day_of_year  # With none, the year before's last day.
            if days:
                if day != today:
                    minutes = self._minutes_of_day
                return (day * _DAY_MINUTES + minutes.bit_length() - 1) * 60
        return None

    def count_between(self, after: int, until: int) -> int:
        """The number of ticks later than `after` and no later than `until`."""
        return self._ticks_through(until) - self._ticks_through(after) if until > after else 0

    def nth_after(self, seconds: int, n: int) -> int | None:
        """The tick that `next_after` reaches in `n` steps; for 0, `last_at_or_before`."""
        if n == 1:
            return self.next_after(seconds)
        tick_index = self._ticks_through(seconds) + n - 1
        day_index, minute_index = divmod(tick_index, self._minutes_of_day.bit_count())
        cycle, day_index = divmod(day_index, self._days_before(_CYCLE_YEARS))
        year = bisect_right(range(_CYCLE_YEARS), day_index, key=self._days_before) - 1
        days = self._days_by_kind[_YEAR_KIND[year]]
        day_of_year = _nth_bit(days, day_index - self._days_before(year))
        day = cycle * _CYCLE_DAYS + _YEAR_START[year] + day_of_year
        tick = (day * _DAY_MINUTES + _nth_bit(self._minutes_of_day, minute_index)) * 60
        return tick if FIRST_SECOND <= tick <= LAST_SECOND else None

    def _ticks_through(self, seconds: int) -> int:
        """The number of ticks from 1970 to this time inclusive; negative before 1970."""
        seconds = min(max(seconds, FIRST_SECOND - 1), LAST_SECOND)
        day, minute = divmod(seconds // 60, _DAY_MINUTES)
        cycle, year, day_of_year = _locate(day)
        days = self._days_by_kind[_YEAR_KIND[year]]
        whole_days = self._days_before(year) + _below(days, day_of_year).bit_count()
        if cycle:
            whole_days += cycle * self._days_before(_CYCLE_YEARS)
        today = _below(self._minutes_of_day, minute + 1) if days >> day_of_year & 1 else 0
        return whole_days * self._minutes_of_day.bit_count() + today.bit_count()

    def _days_before(self, year: int) -> int:
        """The number of matching days in a cycle's earlier years."""
        count: int = sum(map(mul, self._day_count_by_kind, _KINDS_BEFORE_YEAR[year]))
        return count

    def _days_of_years(self, month_days: tuple[int, ...]) -> list[int]:
        """The matching days of a year with these months, for each weekday that it can start on."""
        in_months = by_date = start = 0
        for month, length in enumerate(month_days, 1):
            if self.month_mask >> month & 1:
                whole_month = (1 << length) - 1
                in_months |= whole_month << start
                by_date |= (self.day_mask >> 1 & whole_month) << start
            start += length
        weeks = self.weekday_mask * _EVERY_SEVENTH_DAY
        by_weekday = [weeks >> first_weekday & in_months for first_weekday in range(7)]
        if self.day_is_star or self.weekday_is_star:
            return [by_date & days for days in by_weekday]
        return [by_date | days for days in by_weekday]


def _locate(day: int) -> tuple[int, int, int]:
    """A day's cycle, its year in that cycle, and its place in that year."""
    cycle, day = divmod(day, _CYCLE_DAYS)
    year = bisect_right(_YEAR_START, day) - 1
    return cycle, year, day - _YEAR_START[year]


def _below(mask: int, bit: int) -> int:
    return mask & (1 << bit) - 1


def _lowest_bit(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def _nth_bit(mask: int, index: int) -> int:
    """The position of the set bit that has `index` others below it."""
    positions = range(mask.bit_length())
    return bisect_right(positions, index, key=lambda bit: _below(mask, bit).bit_count()) - 1
