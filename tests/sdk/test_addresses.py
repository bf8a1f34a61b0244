from random import Random

import bech32
import pytest

from cronmod.sdk.addresses import AddressCodec
from cronmod.sdk.errors import InvalidAddressError

PREFIXES = ["neutron", "a", "x1y", "p" * 31]
CODEC = AddressCodec("neutron")


def by_library(prefix, raw):
    return bech32.bech32_encode(prefix, bech32.convertbits(raw, 8, 5))


def read_by_library(prefix, text):
    found, data = bech32.bech32_decode(text)
    raw = bech32.convertbits(data, 5, 8, pad=False) if found == prefix else None
    return bytes(raw) if raw and len(raw) in (20, 32) else None


@pytest.mark.parametrize("prefix", PREFIXES)
def test_addresses_and_their_damaged_forms_read_as_the_library_reads_them(prefix):
    rng, codec = Random(prefix), AddressCodec(prefix)
    for _ in range(300):
        size = rng.choice([20, 32])
        raw = rng.choice([rng.randbytes(size), bytes(size), b"\xff" * size])
        text = codec.text[raw]
        assert text == by_library(prefix, raw)
        assert codec.raw[text] == codec.raw[text.upper()] == raw

        at = rng.randrange(len(text))
        damaged = text[:at] + rng.choice(["", "q", "1", "b", "Q", " ", "qq", "é"]) + text[at + 1 :]
        if expected := read_by_library(prefix, damaged):
            assert codec.raw[damaged] == expected
        else:
            with pytest.raises(InvalidAddressError):
                codec.raw[damaged]


GOOD = by_library("neutron", b"\xb5" * 20)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (GOOD + "\n", "not a bech32 address"),
        (GOOD.upper().replace("K", "\N{KELVIN SIGN}"), "not a bech32 address"),
        ("N" + GOOD[1:], "mixes upper and lower case"),
        (by_library("cosmos", bytes(20)), 'has prefix "cosmos"'),
        (by_library("neutron", bytes(21)), "too long or too short"),
        (GOOD[:-6] + "qqqqqq", "wrong checksum"),
        (bech32.bech32_encode("neutron", [0] * 51 + [1]), "stray bits"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidAddressError, match=cause):
        CODEC.normalised(text)


@pytest.mark.parametrize("prefix", ["", "Neutron", "1a", "p" * 32, "a\n"])
def test_a_prefix_that_bech32_cannot_carry_is_refused(prefix):
    with pytest.raises(InvalidAddressError, match="prefix"):
        AddressCodec(prefix)
