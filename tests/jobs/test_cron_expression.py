from dataclasses import FrozenInstanceError
from random import Random

import pytest

from cronmod.jobs.cron_expression import MAX_CRON_CHARS, CronSpec, InvalidCronError, parse_cron


def test_masks_and_star_flags():
    assert parse_cron("0 9,17 * * 1-5") == CronSpec(
        minute_mask=0x1,
        hour_mask=0x20200,
        day_mask=0xFFFFFFFE,
        month_mask=0x1FFE,
        weekday_mask=0x3E,
        day_is_star=True,
        weekday_is_star=False,
    )


@pytest.mark.parametrize("field", ["*/1", "*,5", "*,*", "1-7"])
def test_only_a_lone_star_sets_a_flag(field):
    spec = parse_cron(f"0 0 {field} * {field}")
    assert (spec.day_is_star, spec.weekday_is_star, spec.weekday_mask) == (False, False, 0x7F)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("@hourly", "0 * * * *"),
        ("@daily", "0 0 * * *"),
        (" @Midnight\n", "0 0 * * *"),
        ("@weekly", "0 0 * * 0"),
        ("@monthly", "0 0 1 * *"),
        ("@yearly", "0 0 1 1 *"),
        ("@annually", "0 0 1 1 *"),
        ("\t0  09 *\t* * \r\n", "0 9 * * *"),
        ("0 0 * JAN,jul-September Mon-FRIDAY/2", "0 0 * 1,7,8,9 1,3,5"),
        ("0 0 * * wed", "0 0 * * 3"),
        ("0 0 * * 7", "0 0 * * 0"),
        ("0 0 * * fri-7", "0 0 * * 0,5,6"),
        ("0 0 * * */2", "0 0 * * 0,2,4,6"),
        ("*,5 * * * *", "* * * * *"),
        ("5-5 * * * *", "5 * * * *"),
        ("59-59/15 * * * *", "59 * * * *"),
        ("*/90 * */10 */5 *", "0 * 1,11,21,31 1,6,11 *"),
        ("10-30/7 * * * *", "10,17,24 * * * *"),
        (f"*/{'9' * 500} * * * *", "0 * * * *"),
    ],
)
def test_spellings_of_the_same_schedule(text, plain):
    assert parse_cron(text) == parse_cron(plain)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("60 * * * *", 'minute: "60" is not allowed; use 0 to 59'),
        ("* 24 * * *", 'hour: "24" is not allowed; use 0 to 23'),
        ("* * 0 * *", 'day of month: "0" is not allowed; use 1 to 31'),
        ("* * * MON *", 'month: "MON" is not allowed; use 1 to 12 or JAN to DEC'),
        ("* * * * 1-8", 'weekday: "8" is not allowed; use 0 to 7 or SUN to SAT'),
        ("1_0 * * * *", 'minute: "1_0" is not allowed'),
        ("30-10,5 * * * *", 'minute: the range "30-10" is reversed; write 10-30, or 30-59,0-10'),
        ("* * * * FRI-MON", 'weekday: the range "FRI-MON" is reversed; write 1-5, or 5-7,0-1'),
        ("*/0 * * * *", 'minute: "*/0" has a step of 0; use 1 or more'),
        ("15/0 * * * *", 'minute: "15/0" has a step of 0'),
        ("5/10 * * * *", 'minute: crons disagree on "5/10"; write 5-59/10 to repeat, or 5 alone'),
        ("59/15 * * * *", "write 59-59/15 to repeat, or 59 alone"),
        ("0 0 30 2 *", 'day of month: "30" never falls in month "2"; choose an earlier day'),
        ("0 0 31 2,4,6,9,11 *", "never falls"),
        ("0 0 L/2 * *", 'day of month: "L/2" uses L, W or #'),
        ("0 0 15W * *", "uses L, W or #"),
        ("0 0 * * FRI#2", 'weekday: "FRI#2" uses L, W or #'),
        ("0 0 ? * 1", 'day of month: "?" is not supported; write *'),
        ("1,,2 * * * *", "minute: the list has an empty item; remove the extra comma"),
        ("-1 * * * *", 'minute: cannot read "-1"; write *'),
        ("*/2/3 * * * *", "minute: cannot read"),
        ("", "got 0; write * for"),
        ("* * * *", "expected 5 fields (minute, hour, day of month, month, weekday), got 4"),
        ("0 0 0 * * *", "got 6; remove any seconds, year"),
        ("0 0 0 * * * 2030", "got 7; remove any seconds, year"),
        ("TZ=0", "give the time in UTC"),
        ("CRON_TZ=Asia/Tokyo 0 0 * * *", "give the time in UTC"),
        ("@reboot", '"@reboot" is unknown; use one of @hourly'),
        ("\u00b9 * * * *", "character 1 is U+00B9; retype it in plain ASCII"),
        ("0\u00a00 * * *", "character 2 is U+00A0"),
        ("0\x1f0 * * *", "character 2 is U+001F"),
        ("\ud800 * * * *", "character 1 is U+D800"),
        ("* * * * *".ljust(MAX_CRON_CHARS + 1), "513 characters are over the limit of 512"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_refusal_names_the_field_and_the_remedy(text, message):
    with pytest.raises(InvalidCronError) as refusal:
        parse_cron(text)
    assert message in str(refusal.value)
    assert (refusal.value.codespace, refusal.value.code) == ("job", 2)


def test_the_limit_has_room_to_list_every_value():
    bounds = [(0, 60), (0, 24), (1, 32), (1, 13), (0, 8)]
    text = " ".join(",".join(f"{value:02}" for value in range(*bound)) for bound in bounds)
    assert parse_cron(text.ljust(MAX_CRON_CHARS)).count_between(0, 86_400) == 1440


def test_any_text_is_refused_or_has_a_next_tick():
    rng, accepted = Random(0), 0
    pieces = [*"*,-/ 0129L#?@_+", "31", "feb", "SUN", "\u0663", "\0", "*", "*", "*", "*", "1"]
    for _ in range(20_000):
        fields = ("".join(rng.choices(pieces, k=rng.choice([1, 1, 1, 3]))) for _ in range(5))
        try:
            spec = parse_cron(" ".join(fields))
        except InvalidCronError:
            continue
        accepted += 1
        assert spec.next_after(0) > 0
    assert accepted > 20


def test_a_spec_is_shared_and_cannot_be_changed():
    spec = parse_cron("1 2 3 4 5")
    assert parse_cron("1 2 3 4 5") is spec
    with pytest.raises(FrozenInstanceError):
        spec.minute_mask = 1
