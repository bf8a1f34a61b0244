"""Amounts of tokens, and their checked conversion from messages and text."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from cronmod.proto import base_pb
from cronmod.sdk.errors import InvalidCoinsError, quoted

DEFAULT_DENOM = "untrn"
MAX_AMOUNT = 2**256 - 1

DENOM_PATTERN = r"[a-zA-Z][a-zA-Z0-9/:._-]{2,127}"
_DENOM = re.compile(DENOM_PATTERN)
_AMOUNT = re.compile(r"[0-9]{1,78}")
_COIN = re.compile(rf"([0-9]+)\s*({DENOM_PATTERN})")


class Coin(NamedTuple):
    denom: str
    amount: int


# Sorted by denomination, each at most once, with no zero amount.
Coins = tuple[Coin, ...]


class WireCoin(Protocol):
    @property
    def denom(self) -> str: ...

    @property
    def amount(self) -> str: ...


def check_denom(denom: str) -> str:
    if not _DENOM.fullmatch(denom):
        raise InvalidCoinsError(
            f"denomination {quoted(denom)} must be a letter and then 2 to 127 letters, digits "
            "or / : . _ -"
        )
    return denom


def read_amount(text: str) -> int:
    if not _AMOUNT.fullmatch(text) or (amount := int(text)) > MAX_AMOUNT:
        raise InvalidCoinsError(f"amount {quoted(text)} must be a whole number below 2^256")
    return amount


def read_coins(coins: Iterable[WireCoin]) -> Coins:
    """Check coins from a message. They may come in any order, and zero amounts are dropped."""
    amounts: dict[str, int] = {}
    for coin in coins:
        denom = check_denom(coin.denom)
        if denom in amounts:
            raise InvalidCoinsError(f"denomination {quoted(denom)} appears twice")
        amounts[denom] = read_amount(coin.amount)
    return tuple([Coin(*pair) for pair in sorted(amounts.items()) if pair[1]])


def parse_coins(text: str) -> Coins:
    """Read coins as people type them, such as `100untrn,5uatom`."""
    coins = []
    for part in filter(None, map(str.strip, text.split(","))):
        if not (match := _COIN.fullmatch(part)):
            raise InvalidCoinsError(
                f"{quoted(part)} must be a whole amount and a denomination, such as 100untrn"
            )
        coins.append(base_pb.Coin(denom=match[2], amount=match[1]))
    return read_coins(coins)


def format_coins(coins: Iterable[Coin]) -> str:
    return ",".join([f"{amount}{denom}" for denom, amount in coins])


def to_wire(coins: Iterable[Coin]) -> list[base_pb.Coin]:
    return [base_pb.Coin(denom=denom, amount=str(amount)) for denom, amount in coins]
