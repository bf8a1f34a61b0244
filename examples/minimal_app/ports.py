"""The two things that the scheduler needs from an application: a bank, and something to call."""

from collections.abc import Callable
from typing import Any

from cronmod.sdk.addresses import derived_address, module_address
from cronmod.sdk.coins import Coin, Coins
from cronmod.sdk.collections import AMOUNT, BYTES, U64, Schema
from cronmod.sdk.context import Context
from cronmod.sdk.errors import (
    InsufficientFundsError,
    InvalidRequestError,
    NotFoundError,
    UnauthorizedError,
)
from cronmod.sdk.json_reader import read_json, write_json

_SCHEMA = Schema("minimal")
BALANCES = _SCHEMA.map(1, BYTES, AMOUNT)
NONCES = _SCHEMA.map(2, BYTES, U64)
TOTALS = _SCHEMA.map(3, BYTES, AMOUNT)

CALL_GAS = 1_000
TALLY = derived_address("minimal", b"tally")


def tally(ctx: Context, sender: bytes, message: Any) -> None:
    """Takes `{"add": N}`, and keeps one total."""
    match message:
        case {"add": int(amount)} if amount > 0:
            TOTALS.set(ctx, TALLY, (TOTALS.find(ctx, TALLY) or 0) + amount)
            ctx.emit("tally", ("sender", ctx.chain.addresses.text[sender]))
        case _:
            # Only a ChainError fails one run. Any other exception stops the node.
            raise InvalidRequestError('the tally takes {"add": N}, with N above 0')


HANDLERS: dict[bytes, Callable[[Context, bytes, Any], None]] = {TALLY: tally}


class Bank:
    """`cronmod.ports.Bank`, for one denomination."""

    def balance(self, ctx: Context, address: bytes, denom: str) -> int:
        return (BALANCES.find(ctx, address) or 0) if denom == ctx.chain.denom else 0

    def balances(self, ctx: Context, address: bytes, limit: int | None = None) -> Coins:
        held = self.balance(ctx, address, ctx.chain.denom)
        return (Coin(ctx.chain.denom, held),)[:limit] if held else ()

    def require_sendable(self, ctx: Context, coins: Coins) -> None:
        """Transfers are never switched off here."""

    def require_receivable(self, ctx: Context, address: bytes) -> None:
        if address in (module_address("cron"), module_address("job")):
            raise UnauthorizedError("nobody could spend coins sent to the scheduler's accounts")

    def send(self, ctx: Context, sender: bytes, recipient: bytes, coins: Coins) -> None:
        for denom, amount in coins:
            if (held := self.balance(ctx, sender, denom)) < amount:
                raise InsufficientFundsError(f"{held}{denom} is less than {amount}{denom}")
            BALANCES.set(ctx, sender, held - amount)
            BALANCES.set(ctx, recipient, self.balance(ctx, recipient, denom) + amount)


class Handlers:
    """`cronmod.ports.Contracts`, over `HANDLERS`."""

    def __init__(self, bank: Bank) -> None:
        self._bank = bank

    def exists(self, ctx: Context, contract: bytes) -> bool:
        return contract in HANDLERS

    def execute(
        self, ctx: Context, contract: bytes, sender: bytes, message: bytes, funds: Coins
    ) -> bytes:
        ctx.gas.consume(CALL_GAS + len(message), "call")
        if contract not in HANDLERS:
            raise NotFoundError(f"no handler has the address {ctx.chain.addresses.text[contract]}")
        self._bank.send(ctx, sender, contract, funds)
        HANDLERS[contract](ctx, sender, read_json(message))
        return b""

    def query(self, ctx: Context, contract: bytes, message: bytes) -> bytes:
        """What a job's condition reads."""
        return write_json({"total": TOTALS.find(ctx, contract) or 0})
