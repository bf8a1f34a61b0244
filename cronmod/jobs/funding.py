"""Whose money a job holds: the owner's deposit, and the funders' shares of the fee balance."""

from msgspec import Struct

MAX_FUNDERS = 16  # Beside the owner, who always has a place.

# Shares are this much finer than coins, so that restating them moves no whole coin.
SHARES_PER_COIN = 10**18


class Funding(Struct, array_like=True, gc=False):
    """Amounts are text, as MessagePack's integers end at 64 bits."""

    deposit: str
    # In order of arrival. Runs lower the balance and leave these alone, so all pay in proportion.
    shares: dict[bytes, str]

    def worths(self, balance: int) -> dict[bytes, int]:
        """Rounded down, so they never add up to more than the balance."""
        total = sum(map(int, self.shares.values()))
        return {address: balance * int(held) // total for address, held in self.shares.items()}

    def shift(self, balance: int, funder: bytes, amount: int) -> None:
        """Pay in, or take out with a negative amount, at the balance before it."""
        # Restating keeps the numbers small, however often the job is drained and filled.
        shares = self.worths(balance * SHARES_PER_COIN)
        shares[funder] = shares.get(funder, 0) + amount * SHARES_PER_COIN
        if shares[funder] < SHARES_PER_COIN:
            del shares[funder]
        self.shares = {address: str(held) for address, held in shares.items() if held}
