"""What the scheduler needs from the application that mounts it."""

from typing import Protocol

from cronmod.sdk.coins import Coins
from cronmod.sdk.context import Context


class Contracts(Protocol):
    """Every method charges `ctx.gas`, fails only with ChainError, and leaves branching to us."""

    def exists(self, ctx: Context, contract: bytes) -> bool: ...

    def execute(
        self, ctx: Context, contract: bytes, sender: bytes, message: bytes, funds: Coins
    ) -> bytes:
        """Move the funds and call the contract with a JSON message that is known to be valid."""

    def query(self, ctx: Context, contract: bytes, message: bytes) -> bytes:
        """Return the contract's JSON answer, changing nothing."""


class Bank(Protocol):
    def balance(self, ctx: Context, address: bytes, denom: str) -> int: ...

    def balances(self, ctx: Context, address: bytes, limit: int | None = None) -> Coins:
        """The first `limit` denominations that the address holds, or all."""

    def require_sendable(self, ctx: Context, coins: Coins) -> None:
        """Refuse coins that users may not transfer now. Refunds do not ask."""

    def require_receivable(self, ctx: Context, address: bytes) -> None:
        """Refuse an address that users may not pay, such as the jobs' escrow."""

    def send(self, ctx: Context, sender: bytes, recipient: bytes, coins: Coins) -> None:
        """Move coins. Apart from gas, it fails only if the sender has too few."""
