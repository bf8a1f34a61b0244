"""`cronmod query auth` and `cronmod query bank`."""

import click

from cronmod.proto import auth_pb, bank_pb, base_pb
from cronmod_node.cli.query.asking import Asker, Paging, asking, paged

_COIN_HEADINGS = ("amount", "denom")


def _coin_row(coin: base_pb.Coin) -> tuple[str, str]:
    return coin.amount, coin.denom


@click.group()
def auth() -> None:
    """Accounts, with their numbers and sequences."""


@auth.command()
@asking
@click.argument("address")
def account(asker: Asker, address: str) -> None:
    """Show an account, by address or key name."""
    asker.show(auth_pb.QueryAccountRequest(address=asker.connection.address(address)))


@auth.command()
@asking
@paged
def accounts(asker: Asker, paging: Paging) -> None:
    """List the accounts."""
    paging.show(asker, auth_pb.QueryAccountsRequest(), "accounts")


@auth.command()
@asking
@click.argument("name")
def module_account(asker: Asker, name: str) -> None:
    """Show the account of gov, cron or job."""
    asker.show(auth_pb.QueryModuleAccountByNameRequest(name=name))


@auth.command("params")
@asking
def auth_params(asker: Asker) -> None:
    """Show the limits and prices of transactions."""
    asker.show(auth_pb.QueryParamsRequest())


@click.group()
def bank() -> None:
    """Balances and supply."""


@bank.command()
@asking
@paged
@click.argument("address")
def balances(asker: Asker, paging: Paging, address: str) -> None:
    """List the coins of an address or key name."""
    request = bank_pb.QueryAllBalancesRequest(address=asker.connection.address(address))
    paging.show(asker, request, "balances", _COIN_HEADINGS, _coin_row)


@bank.command()
@asking
@click.argument("address")
@click.argument("denom", required=False)
def balance(asker: Asker, address: str, denom: str | None) -> None:
    """Show one balance, by default of the chain's own coin."""
    connection = asker.connection
    denom = denom or connection.client.denom
    asker.show(bank_pb.QueryBalanceRequest(address=connection.address(address), denom=denom))


@bank.command()
@asking
@paged
def total(asker: Asker, paging: Paging) -> None:
    """List the supply of each coin."""
    paging.show(asker, bank_pb.QueryTotalSupplyRequest(), "supply", _COIN_HEADINGS, _coin_row)


bank.add_command(total, "total-supply")
