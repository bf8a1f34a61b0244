"""A price for gas, such as `0.0025untrn`."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from cronmod.sdk.coins import DENOM_PATTERN, Coin, Coins
from cronmod.sdk.errors import InvalidCoinsError, quoted

DEFAULT_GAS_PRICE = Decimal("0.0025")

_GAS_PRICE = re.compile(rf"([0-9]{{1,30}}(?:\.[0-9]{{1,18}})?|\.[0-9]{{1,18}})\s*({DENOM_PATTERN})")


@dataclass(frozen=True, slots=True)
class GasPrice:
    amount: Decimal
    denom: str

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := _GAS_PRICE.fullmatch(text.strip())):
            raise InvalidCoinsError(f"{quoted(text)} is not a gas price such as 0.0025untrn")
        return cls(Decimal(match[1]), match[2])

    def __str__(self) -> str:
        return f"{self.amount:f}{self.denom}"

    def fees(self, gas: int) -> Coins:
        """As a transaction carries it, with no zero amount."""
        coin = self.fee(gas)
        return (coin,) if coin.amount else ()

    def fee(self, gas: int) -> Coin:
        """Rounded up."""
        numerator, denominator = self.amount.as_integer_ratio()
        return Coin(self.denom, -(-gas * numerator // denominator))
