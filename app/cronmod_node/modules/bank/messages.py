"""Sending coins, and the parameters that can stop it."""

from collections import Counter
from collections.abc import Iterable

from cronmod.proto import bank_pb, base_pb
from cronmod.sdk.coins import Coins, check_denom, read_coins
from cronmod.sdk.context import Context
from cronmod.sdk.errors import ChainError, InvalidCoinsError, InvalidRequestError, located
from cronmod.sdk.module import require_gov
from cronmod_node.modules.bank.ledger import PARAMS, Bank

MAX_SEND_ENABLED_ENTRIES = 100


class UnbalancedError(ChainError):
    codespace, code, summary = "bank", 4, "sum inputs != sum outputs"


class Messages:
    def __init__(self, bank: Bank) -> None:
        self._bank = bank

    def send(self, ctx: Context, message: bank_pb.MsgSend) -> bank_pb.MsgSendResponse:
        self._pay(ctx, message.from_address, message.to_address, message.amount)
        return bank_pb.MsgSendResponse()

    def multi_send(
        self, ctx: Context, message: bank_pb.MsgMultiSend
    ) -> bank_pb.MsgMultiSendResponse:
        source = message.inputs[0]  # The router admits exactly one.
        paid: Counter[str] = Counter()
        for index, output in enumerate(message.outputs):
            with located(f"outputs[{index}]"):
                paid.update(dict(self._pay(ctx, source.address, output.address, output.coins)))
        if not paid or paid != dict(read_coins(source.coins)):
            raise UnbalancedError("the outputs must add up to the input")
        return bank_pb.MsgMultiSendResponse()

    def update_params(
        self, ctx: Context, message: bank_pb.MsgUpdateParams
    ) -> bank_pb.MsgUpdateParamsResponse:
        require_gov(ctx, message.authority)
        set_params(ctx, message.params)
        return bank_pb.MsgUpdateParamsResponse()

    def _pay(
        self, ctx: Context, sender: str, recipient: str, amount: Iterable[base_pb.Coin]
    ) -> Coins:
        raw = ctx.chain.addresses.raw
        target = raw[recipient]
        if not (coins := read_coins(amount)):
            raise InvalidCoinsError("the amount to send is empty or zero")
        self._bank.require_sendable(ctx, coins)
        self._bank.require_receivable(ctx, target)
        self._bank.send(ctx, raw[sender], target, coins)
        return coins


def set_params(ctx: Context, params: bank_pb.Params) -> None:
    with located("params.send_enabled"):
        denoms = [check_denom(entry.denom) for entry in params.send_enabled]
        if len(denoms) > MAX_SEND_ENABLED_ENTRIES or len(set(denoms)) < len(denoms):
            raise InvalidRequestError(
                f"list at most {MAX_SEND_ENABLED_ENTRIES} denominations, each once"
            )
    PARAMS.set(ctx, params)
