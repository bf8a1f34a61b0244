"""`cronmod tx bank`."""

import click

from cronmod_node.cli.arguments import COINS
from cronmod_node.cli.tx.sending import Sender, sending
from cronmod_node.client import messages
from cronmod_node.errors import UserError


@click.group()
def bank() -> None:
    """Send coins."""


@bank.command()
@sending
@click.argument("parties", nargs=-1, required=True, metavar="[FROM] TO")
@click.argument("amount", type=COINS)
def send(sender: Sender, parties: tuple[str, ...], amount: str) -> None:
    """Send coins, such as 100untrn. FROM, or else --from, pays."""
    *payers, recipient = parties
    address = sender.connection.address
    if len(payers) > 1:
        raise click.UsageError("Give one recipient.")
    if payers and sender.signer and address(payers[0]) != address(sender.signer):
        raise UserError("FROM and --from differ; give one of them")
    sender.signer = payers[0] if payers else sender.signer
    message = messages.send(sender.actor, address(recipient), amount)
    sender.send(message, title=f"Send {amount}", preview={"Send": amount, "To": message.to_address})
