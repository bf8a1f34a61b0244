"""The English must say what our dialect does, though cron-descriptor has a dialect of its own."""

import re
from calendar import day_name, month_name
from random import Random

import pytest

from cronmod.jobs.cron_expression import InvalidCronError, parse_cron
from cronmod.sdk.times import parse_time
from cronmod_node.explain import explain

NEW_YEAR = parse_time("2030-01-01T00:00:00Z")
FIELD_LIMITS = [(0, 59), (0, 23), (1, 31), (1, 12), (0, 7)]
NAMES = {name: (n + 1) % 7 for n, name in enumerate(day_name)}
NAMES |= {name: n for n, name in enumerate(month_name) if name}
CLAUSE = r"(?:(?:{0})(?:,? and |, | through )?)+"


@pytest.mark.parametrize(
    ("expression", "english"),
    [
        ("*/5 * * * *", "Every 5 minutes"),
        ("@DAILY", "At 00:00"),
        ("0 9,17 * * mon-friday", "At 09:00 and 17:00, Monday through Friday"),
        ("*/25 * * * *", "At 0, 25, and 50 minutes past the hour"),
        ("*/90 * * * *", "Every hour"),
        ("0 */9 * * *", "At 00:00, 09:00 and 18:00"),
        ("0-10/5 11 * * *", "At 0, 5, and 10 minutes past the hour, between 11:00 and 11:59"),
        ("0 0 13 * FRI", "At 00:00, on day 13 of the month, or on Friday"),
        ("0 0 */15 * 1", "At 00:00, on day 1, 16, and 31 of the month, or on Monday"),
        ("0 0 1 * */6", "At 00:00, on day 1 of the month, or on Sunday and Saturday"),
        ("0 0 1-31 * MON", "At 00:00"),
        ("0 0 5 * 1-7", "At 00:00"),
        ("0 0 * * 7", "At 00:00, only on Sunday"),
    ],
)
def test_the_english(expression, english):
    assert explain(expression, NEW_YEAR).description == english


def test_the_next_ticks_are_strictly_later_and_the_rate_is_the_long_run_average():
    answer = explain(" 0  0 * * TUE ", NEW_YEAR, count=2).to_json()
    assert answer["expression"] == "0 0 * * TUE"
    assert answer["next"] == ["2030-01-08T00:00:00Z", "2030-01-15T00:00:00Z"]
    assert answer["runs_per_day"] == pytest.approx(1 / 7)
    assert not answer["note"]
    assert "either" in explain("0 0 1-31 * MON", NEW_YEAR).note


def test_ticks_end_with_the_calendar():
    assert explain("@yearly", parse_time("9998-06-01T00:00:00Z")).to_json()["next"] == [
        "9999-01-01T00:00:00Z"
    ]


def test_reading_the_english_back_gives_the_same_ticks():
    rng = Random(1)
    for _ in range(2000):
        expression = " ".join(random_field(rng, *limits) for limits in FIELD_LIMITS)
        try:
            meant = parse_cron(expression)
        except InvalidCronError:
            continue
        english = explain(expression, NEW_YEAR, count=0).description
        read = parse_cron(read_back(english))
        times = [rng.randrange(10**9) for _ in range(20)]
        assert (read.minute_mask, read.hour_mask) == (meant.minute_mask, meant.hour_mask), english
        assert read.count_between(0, 10**9) == meant.count_between(0, 10**9), english
        assert [*map(read.next_after, times)] == [*map(meant.next_after, times)], english


def random_field(rng, lowest, highest):
    def item():
        first, last = sorted(rng.randint(lowest, highest) for _ in range(2))
        step = rng.randint(1, highest // 2)
        return rng.choice([f"{first}", f"{first}-{last}", f"{first}-{last}/{step}", f"*/{step}"])

    return "*" if rng.random() < 0.3 else ",".join(item() for _ in range(rng.choice([1, 1, 2, 3])))


def read_back(english):
    """The expression that a reader would take the sentence for. Every word must be used up."""
    rest = re.sub(r"between (day )?(\S+) and ", r"at \1\2 through ", english)

    def take(pattern):
        nonlocal rest
        found = re.search(pattern, rest)
        if found:
            rest = rest.replace(found[0], " ", 1)
        return found and found[1]

    def field(words):
        words = re.sub(r"[A-Z]\w+", lambda name: str(NAMES[name[0]]), words or "*")
        return ",".join(re.findall(r"[\d*-]+", words.replace(" through ", "-")))

    numbers = CLAUSE.format(r"\d+")
    month = take(rf"(?:only in )?({CLAUSE.format('|'.join(month_name[1:]))})")
    day = take(rf"(?:on|at) day ({numbers}) of the month")
    weekday = take(rf"{'or on ' if day else '(?:only on )?'}({CLAUSE.format('|'.join(day_name))})")
    minute_step, hour_step = take(r"Every (\d+) minutes"), take(r"[Ee]very (\d+) hours")
    minutes = take(rf"(?:At|Minutes) ({numbers}) (?:minutes? )?past the hour")
    every_minute, _ = take(r"(Every minute)"), take(r"(Every hour)")
    clock = take(rf"[Aa]t ({CLAUSE.format('[0-9]{2}:[0-9]{2}')})") or ""
    assert not rest.strip(" ,"), english

    on_the_clock = re.search(r":(\d\d)", clock)
    minute = field(minutes or (on_the_clock[1] if on_the_clock else "0"))
    if minute_step or every_minute:
        minute = f"*/{minute_step or 1}"
    hour = f"*/{hour_step}" if hour_step else field(re.sub(r":\d\d", "", clock))
    return f"{minute} {hour} {field(day)} {field(month)} {field(weekday)}"
