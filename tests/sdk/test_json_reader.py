import json
from contextlib import suppress
from decimal import Decimal
from random import Random

import pytest

from cronmod.sdk.errors import InvalidJsonError
from cronmod.sdk.json_reader import MAX_JSON_BYTES, check_depth_and_digits, read_json, write_json
from tests.support.random_messages import garble

TRICKY_TEXTS = ["", "[[[[", "]}", '"', "\\", '\\"[', "9" * 101, "é😀"]


def random_value(rng, levels):
    """A value, how deep it is, and its longest number."""
    if not levels or rng.random() < 0.3:
        digits = rng.choice([0, 0, 0, 0, 1, 100, 101])
        return int("7" * digits) if digits else rng.choice(TRICKY_TEXTS), 0, digits
    parts = [random_value(rng, levels - 1) for _ in range(rng.randrange(4))]
    values = [value for value, _, _ in parts]
    keyed = dict(zip(rng.sample(TRICKY_TEXTS, len(values)), values, strict=True))
    depth, digits = (max((part[n] for part in parts), default=0) for n in (1, 2))
    return rng.choice([values, keyed]), depth + 1, digits


def test_the_limits_count_structure_and_never_the_inside_of_strings():
    rng = Random(1)
    for _ in range(3_000):
        value, depth, digits = random_value(rng, 5)
        data = json.dumps(value, ensure_ascii=rng.random() < 0.5).encode()
        if digits > 100 or depth > 3:
            with pytest.raises(InvalidJsonError, match="digits" if digits > 100 else "3 deep"):
                check_depth_and_digits(data, 3)
        else:
            check_depth_and_digits(data, 3)
            assert read_json(data) == value


def test_damaged_text_is_refused_or_read_as_the_standard_library_reads_it():
    rng, accepted = Random(2), 0
    for _ in range(3_000):
        data = garble(json.dumps(random_value(rng, 3)[0]).encode(), rng)
        with suppress(InvalidJsonError):
            assert read_json(data) == json.loads(data, parse_float=Decimal)
            accepted += 1
    assert accepted > 100


@pytest.mark.parametrize(
    ("most", "over", "cause"),
    [
        (b"[" * 128 + b"]" * 128, b"[" * 129 + b"]" * 129, "nested more than 128"),
        (b"-" + b"9" * 100, b"-" + b"9" * 101, "more than 100 digits"),
        (b"0." + b"1" * 100, b"0." + b"1" * 101, "more than 100 digits"),
        (b"1E+9999", b"1E+10000", "exponent"),
        (b'"%b"' % (b"x" * (MAX_JSON_BYTES - 2)), b" " * (MAX_JSON_BYTES + 1), "over the limit"),
    ],
    ids=["depth", "digits", "decimals", "exponent", "size"],
)
def test_each_limit_at_its_boundary(most, over, cause):
    assert write_json(read_json(most)) == most
    with pytest.raises(InvalidJsonError, match=cause):
        read_json(over)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" ", "is empty"),
        (b"NaN", "malformed"),
        (b'"\xff"', "UTF-8"),
        (b'"\xed\xa0\x80"', "UTF-8"),
        (rb'"\ud800"', "surrogate"),
        (rb'"\uDC00 and more"', "surrogate"),
    ],
)
def test_what_is_not_json_is_refused_with_its_cause(data, cause):
    with pytest.raises(InvalidJsonError, match=cause):
        read_json(data)
