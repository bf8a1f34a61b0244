"""The bank as a module, with its genesis section."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby

from cronmod.proto import bank_pb
from cronmod.sdk.coins import MAX_AMOUNT, Coin, check_denom, format_coins, read_coins, to_wire
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidCoinsError, InvalidRequestError, clip, located
from cronmod.sdk.module import Module
from cronmod_node.modules.bank.ledger import BALANCES, METADATA, PARAMS, SUPPLY, Bank
from cronmod_node.modules.bank.messages import Messages, set_params
from cronmod_node.modules.bank.queries import Queries


class BankModule(Module[bank_pb.GenesisState]):
    name = "bank"

    def __init__(self, bank: Bank) -> None:
        self._bank = bank

    def services(self) -> Mapping[str, object]:
        return {
            "cosmos.bank.v1beta1.Msg": Messages(self._bank),
            "cosmos.bank.v1beta1.Query": Queries(self._bank),
        }

    def default_genesis(self, denom: str) -> bank_pb.GenesisState:
        return bank_pb.GenesisState(params=bank_pb.Params(default_send_enabled=True))

    def import_genesis(self, ctx: Context, section: bank_pb.GenesisState, /) -> None:
        # The SDK's files hold this list in either place.
        section.params.send_enabled.extend(section.send_enabled)
        set_params(ctx, section.params)
        supply = tuple(Coin(*pair) for pair in sorted(self._import_balances(ctx, section).items()))
        with located("supply"):
            if section.supply and read_coins(section.supply) != supply:
                raise InvalidCoinsError(
                    f"the balances add up to {clip(format_coins(supply), 200)}; correct the "
                    "supply or leave it empty"
                )
            for denom, amount in supply:
                if amount > MAX_AMOUNT:
                    raise InvalidCoinsError(f"the balances of {denom} add up to 2^256 or more")
                SUPPLY.set(ctx, denom, amount)
        for index, metadata in enumerate(section.denom_metadata):
            with located(f"denom_metadata[{index}].base"):
                if METADATA.has(ctx, check_denom(metadata.base)):
                    raise InvalidRequestError(f"{metadata.base} is listed twice")
            METADATA.set(ctx, metadata.base, metadata)

    def export_genesis(self, ctx: Context) -> bank_pb.GenesisState:
        section = bank_pb.GenesisState(
            params=PARAMS.get(ctx),
            supply=to_wire(Coin(denom, amount) for denom, amount in SUPPLY.items(ctx)),
            denom_metadata=[metadata for _, metadata in METADATA.items(ctx)],
        )
        for address, held in groupby(BALANCES.items(ctx), key=lambda entry: entry[0][0]):
            coins = to_wire(Coin(denom, amount) for (_, denom), amount in held)
            section.balances.add(address=ctx.chain.addresses.text[address], coins=coins)
        return section

    def _import_balances(self, ctx: Context, section: bank_pb.GenesisState) -> Counter[str]:
        supply: Counter[str] = Counter()
        holders = set()
        for index, balance in enumerate(section.balances):
            with located(f"balances[{index}]"):
                if (address := ctx.chain.addresses.raw[balance.address]) in holders:
                    raise InvalidRequestError(f"{balance.address} is listed twice")
                coins = read_coins(balance.coins)
            holders.add(address)
            self._bank.ensure_account(ctx, address)
            for denom, amount in coins:
                BALANCES.set(ctx, (address, denom), amount)
                supply[denom] += amount
        return supply
