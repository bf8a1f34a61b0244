import pytest

from cronmod.proto import base_pb
from cronmod.sdk.coins import MAX_AMOUNT, format_coins, parse_coins, read_coins, to_wire
from cronmod.sdk.errors import InvalidCoinsError


def test_coins_come_back_sorted_and_without_zeros():
    coins = parse_coins(f" 007 untrn, 0uosmo,{MAX_AMOUNT}ibc/AB12,")
    assert coins == (("ibc/AB12", MAX_AMOUNT), ("untrn", 7))
    assert parse_coins(format_coins(coins)) == read_coins(to_wire(coins)) == coins


@pytest.mark.parametrize(
    "amount", ["", "-1", "+1", "1.0", "1_0", "1\n", "٣", str(2**256), "9" * 5000]
)
def test_an_amount_is_plain_digits_below_2_to_the_256(amount):
    with pytest.raises(InvalidCoinsError, match="must be a whole number"):
        read_coins([base_pb.Coin(denom="untrn", amount=amount)])


@pytest.mark.parametrize("denom", ["", "ab", "1ab", "a b c", "abé", "abc\n", "a" * 129])
def test_a_denomination_follows_the_sdks_pattern(denom):
    with pytest.raises(InvalidCoinsError, match="must be a letter and then"):
        read_coins([base_pb.Coin(denom=denom, amount="1")])


@pytest.mark.parametrize("text", ["100", "untrn", "1.5untrn", "1,000untrn", "1untrn,0untrn"])
def test_typed_coins_that_could_be_misread_are_refused(text):
    with pytest.raises(InvalidCoinsError):
        parse_coins(text)
