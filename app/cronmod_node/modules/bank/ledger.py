"""Balances and supply, and the only code that moves coins."""

from itertools import islice

from cronmod.proto import bank_pb
from cronmod.sdk.addresses import GOV_ADDRESS
from cronmod.sdk.coins import Coin, Coins, format_coins
from cronmod.sdk.collections import AMOUNT, BYTES, TEXT, Schema, group, message, pair
from cronmod.sdk.context import Context
from cronmod.sdk.errors import ChainError, InsufficientFundsError, UnauthorizedError
from cronmod_node.modules.auth import MODULE_ACCOUNTS, ensure_account

_SCHEMA = Schema("bank")
PARAMS = _SCHEMA.item(1, message(bank_pb.Params).cached())
BALANCES = _SCHEMA.map(2, pair(BYTES, TEXT), AMOUNT)
SUPPLY = _SCHEMA.map(3, TEXT, AMOUNT)
METADATA = _SCHEMA.map(4, TEXT, message(bank_pb.Metadata))


class SendDisabledError(ChainError):
    codespace, code, summary = "bank", 5, "send transactions are disabled"


class Bank:
    ensure_account = staticmethod(ensure_account)

    def balance(self, ctx: Context, address: bytes, denom: str) -> int:
        return BALANCES.find(ctx, (address, denom)) or 0

    def balances(self, ctx: Context, address: bytes, limit: int | None = None) -> Coins:
        held = islice(BALANCES.items(ctx, group(address)), limit)
        return tuple(Coin(denom, amount) for (_, denom), amount in held)

    def supply(self, ctx: Context, denom: str) -> int:
        return SUPPLY.find(ctx, denom) or 0

    def require_receivable(self, ctx: Context, address: bytes) -> None:
        """Nobody could ever spend coins sent to `cron` or to the jobs' escrow."""
        if address in MODULE_ACCOUNTS and address != GOV_ADDRESS:
            raise UnauthorizedError(
                f"{ctx.chain.addresses.text[address]} is the {MODULE_ACCOUNTS[address]} module's "
                "account, and is not allowed to receive funds"
            )

    def require_sendable(self, ctx: Context, coins: Coins) -> None:
        params = PARAMS.get(ctx)
        if params.default_send_enabled and not params.send_enabled:
            return
        exceptions = {entry.denom: entry.enabled for entry in params.send_enabled}
        for denom, _ in coins:
            if not exceptions.get(denom, params.default_send_enabled):
                raise SendDisabledError(f"{denom} transfers are currently disabled")

    def send(self, ctx: Context, sender: bytes, recipient: bytes, coins: Coins) -> None:
        if not coins:
            return
        self._debit(ctx, sender, coins)
        for denom, amount in coins:
            key = (recipient, denom)
            held = BALANCES.find(ctx, key)
            BALANCES.set(ctx, key, (held or 0) + amount)
            if held is None:
                ensure_account(ctx, recipient)
        text = ctx.chain.addresses.text
        source, target, moved = text[sender], text[recipient], ("amount", format_coins(coins))
        ctx.events += (
            ("coin_spent", (("spender", source), moved)),
            ("coin_received", (("receiver", target), moved)),
            ("transfer", (("recipient", target), ("sender", source), moved)),
        )

    def burn(self, ctx: Context, address: bytes, coins: Coins) -> None:
        self._debit(ctx, address, coins)
        for denom, amount in coins:
            if left := self.supply(ctx, denom) - amount:
                SUPPLY.set(ctx, denom, left)
            else:
                SUPPLY.remove(ctx, denom)
        burner, burnt = ctx.chain.addresses.text[address], ("amount", format_coins(coins))
        ctx.emit("coin_spent", ("spender", burner), burnt)
        ctx.emit("burn", ("burner", burner), burnt)

    def _debit(self, ctx: Context, address: bytes, coins: Coins) -> None:
        for denom, amount in coins:
            key = (address, denom)
            held = BALANCES.find(ctx, key) or 0
            if held > amount:
                BALANCES.set(ctx, key, held - amount)
            elif held == amount:
                BALANCES.remove(ctx, key)
            else:
                raise InsufficientFundsError(
                    f"spendable balance {held}{denom} of {ctx.chain.addresses.text[address]} "
                    f"is smaller than {amount}{denom}"
                )
