from calendar import isleap
from datetime import UTC, datetime, timedelta
from itertools import islice
from random import Random
from typing import NamedTuple

import pytest
from croniter import CroniterError, croniter
from cronsim import CronSim, CronSimError

from cronmod.jobs.cron_expression import InvalidCronError, parse_cron
from cronmod.jobs.cron_spec import FIRST_SECOND, LAST_SECOND

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MONTHS = ["", "jan", "FEB", "Mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
WEEKDAYS = ["sun", "MON", "Tue", "wed", "thu", "fri", "sat", "7"]


def seconds(text):
    return (datetime.fromisoformat(text).replace(tzinfo=UTC) - EPOCH) // timedelta(seconds=1)


def moment(time):
    return EPOCH + timedelta(seconds=time)


class Field(NamedTuple):
    """Text together with its meaning, so that the walk owes nothing to the parser."""

    text: str
    values: set


def random_field(rng, lowest, highest, *, star_odds, names=None):
    if rng.random() < star_odds:
        return Field("*", set(range(lowest, highest + 1)))
    items, values = [], set()
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        a, b = sorted(rng.randint(lowest, highest) for _ in range(2))
        spell = names.__getitem__ if names and rng.random() < 0.3 else str
        step, near_end = rng.randint(1, highest), highest - rng.randrange(4)
        text, chosen = rng.choice(
            [
                (spell(a), [a]),
                (spell(near_end), [near_end]),
                (f"{spell(a)}-{spell(b)}", range(a, b + 1)),
                (f"{a}-{b}/{step}", range(a, b + 1, step)),
                (f"*/{step}", range(lowest, highest + 1, step)),
            ]
        )
        items.append(text)
        values.update(chosen)
    return Field(",".join(items), values)


def random_cases(seed, count):
    """Yield the fields of an accepted expression, its text and a time to start from."""
    rng = Random(seed)
    while count:
        fields = [
            random_field(rng, 0, 59, star_odds=0.2),
            random_field(rng, 0, 23, star_odds=0.3),
            random_field(rng, 1, 31, star_odds=0.3),
            random_field(rng, 1, 12, star_odds=0.4, names=MONTHS),
            random_field(rng, 0, 7, star_odds=0.5, names=WEEKDAYS),
        ]
        if rng.random() < 0.02:
            fields[2:] = Field("29", {29}), Field("2", {2}), Field("*", set(range(7)))
        text = " ".join(field.text for field in fields)
        try:
            parse_cron(text)
        except InvalidCronError:
            days, months, weekdays = fields[2:]
            longest = max(29 if m == 2 else 30 if m in (4, 6, 9, 11) else 31 for m in months.values)
            assert weekdays.text == "*" and min(days.values) > longest, text
            continue
        year = rng.choice([rng.randint(2096, 2104), rng.randint(1990, 2040), rng.randint(2, 9900)])
        month_start = seconds(f"{year:04}-{rng.choice([1, 3, rng.randint(1, 12)]):02}-01")
        offset = rng.choice([0, -1, -60, rng.randint(-200_000, 0), rng.randrange(2_500_000)])
        yield fields, text, month_start + offset
        count -= 1


def day_matches(fields, date):
    days, months, weekdays = fields[2:]
    by_date = date.day in days.values
    by_weekday = bool({date.isoweekday(), date.isoweekday() % 7} & weekdays.values)
    either_is_star = "*" in (days.text, weekdays.text)
    by_day = by_date and by_weekday if either_is_star else by_date or by_weekday
    return by_day and date.month in months.values


def walk(fields, start, direction=1):
    """Try each minute of each matching day: after `start`, or backwards from it."""
    minutes, hours = fields[0].values, fields[1].values
    midnight = start - start % 86_400
    while True:
        if day_matches(fields, moment(midnight)):
            for minute in range(1440)[::direction]:
                if minute % 60 in minutes and minute // 60 in hours:
                    time = midnight + 60 * minute
                    if (time > start) == (direction == 1):
                        yield time
        midnight += direction * 86_400


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_a_minute_walk(seed):
    for fields, text, start in random_cases(seed, 1000):
        spec, previous = parse_cron(text), start
        if start > seconds("0010-01-01"):
            assert spec.last_at_or_before(start) == next(walk(fields, start, -1)), (text, start)
        for n, tick in enumerate(islice(walk(fields, start), 4), 1):
            assert spec.next_after(previous) == spec.nth_after(start, n) == tick, (text, start)
            assert spec.last_at_or_before(tick) == spec.last_at_or_before(tick + 59) == tick
            assert spec.count_between(start, tick) == n == spec.count_between(start, tick - 1) + 1
            previous = tick


def test_agrees_with_cronsim_and_croniter_wherever_they_agree():
    compared = 0
    for _, text, start in random_cases(3, 3000):
        try:
            expected = next(CronSim(text, moment(start)))
            if croniter(text, moment(start)).get_next(datetime) != expected:
                continue
        except (CronSimError, CroniterError):
            continue
        assert moment(parse_cron(text).next_after(start)) == expected, (text, start)
        compared += 1
    assert compared > 2000


def test_counts_over_years_agree_with_a_day_walk():
    for fields, text, start in random_cases(4, 40):
        spec, first_day, days = parse_cron(text), start // 86_400, 3500
        dates = (moment(86_400 * day) for day in range(first_day, first_day + days))
        ticks_a_day = len(fields[0].values) * len(fields[1].values)
        expected = ticks_a_day * sum(day_matches(fields, date) for date in dates)
        after, until = 86_400 * first_day - 1, 86_400 * (first_day + days) - 1
        assert spec.count_between(after, until) == expected, (text, start)
        assert spec.nth_after(after, expected) == spec.last_at_or_before(until)


def test_counts_and_steps_agree_across_thousands_of_years():
    rng = Random(5)
    for _, text, start in random_cases(5, 500):
        spec, until = parse_cron(text), rng.randint(start, LAST_SECOND)
        count = spec.count_between(start, until)
        assert spec.nth_after(start, count) == spec.last_at_or_before(until)
        assert spec.nth_after(start, count + 1) == spec.next_after(until)


def test_counts_over_the_whole_calendar():
    def total(text):
        return parse_cron(text).count_between(-(2**63), 2**63)

    assert total("* * * * *") == (LAST_SECOND + 1 - FIRST_SECOND) // 60
    assert total("@yearly") == 9999
    assert total("0 0 29 2 *") == sum(map(isleap, range(1, 10_000)))
    assert parse_cron("* * * * *").count_between(600, 0) == 0


def test_the_calendar_has_two_ends():
    minutely, leap_days = parse_cron("* * * * *"), parse_cron("0 0 29 2 *")
    last_minute = seconds("9999-12-31T23:59")
    assert minutely.next_after(last_minute - 1) == minutely.last_at_or_before(2**63) == last_minute
    assert minutely.next_after(last_minute) is minutely.next_after(2**63) is None
    assert minutely.nth_after(last_minute - 1, 2) is minutely.nth_after(0, 2**64) is None
    assert minutely.next_after(-(2**63)) == seconds("0001-01-01")
    assert minutely.last_at_or_before(FIRST_SECOND - 1) is None
    assert leap_days.next_after(seconds("9996-02-29")) is None
    assert leap_days.last_at_or_before(seconds("0004-02-28")) is None


@pytest.mark.parametrize(
    ("text", "after", "expected"),
    [
        ("0 0 */2 * 1", "2025-01-01", ["2025-01-03", "2025-01-05", "2025-01-06"]),
        ("0 0 */1 * 1", "2025-01-01", ["2025-01-02", "2025-01-03"]),
        ("0 0 13 * */2", "2025-01-01", ["2025-01-02", "2025-01-04", "2025-01-05"]),
        ("0 0 30 2 1", "2025-01-01", ["2025-02-03", "2025-02-10"]),
        ("0 0 * * 7", "2025-01-01", ["2025-01-05", "2025-01-12"]),
        ("0 0 31 * *", "2025-01-31", ["2025-03-31", "2025-05-31"]),
        ("0 0 29 2 *", "2096-02-29", ["2104-02-29", "2108-02-29"]),
        ("0 0 29 2 *", "1996-03-01", ["2000-02-29"]),
        ("59-59/15 * * * *", "2025-01-01", ["2025-01-01T00:59", "2025-01-01T01:59"]),
    ],
)
def test_days_on_which_crons_go_wrong_or_differ(text, after, expected):
    ticks = [parse_cron(text).nth_after(seconds(after), n + 1) for n in range(len(expected))]
    assert ticks == list(map(seconds, expected))


def test_looking_back_finds_a_leap_day():
    assert parse_cron("0 0 29 * *").last_at_or_before(seconds("2024-03-02")) == seconds(
        "2024-02-29"
    )
    assert parse_cron("0 0 29 2 *").last_at_or_before(seconds("2104-02-28")) == seconds(
        "2096-02-29"
    )
