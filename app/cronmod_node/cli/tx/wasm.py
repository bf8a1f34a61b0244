"""`cronmod tx wasm`."""

from hashlib import sha256
from typing import Any

import click

from cronmod.proto import wasm_pb
from cronmod_node.cli.arguments import COINS, JSON, POSITIVE, read_file
from cronmod_node.cli.tx.sending import Sender, sending
from cronmod_node.client import messages
from cronmod_node.errors import UserError

_amount_option = click.option("--amount", type=COINS, default="", help="Coins to send with it.")


@click.group()
def wasm() -> None:
    """Store, start, call and migrate contracts. JSON is inline, or a file's name."""


@wasm.command()
@sending
@click.argument("file")
def store(sender: Sender, file: str) -> None:
    """Upload a compiled contract, plain or gzipped."""
    code = read_file(file)
    preview = {"Store": f"{file}, {len(code):,} bytes", "SHA-256": sha256(code).hexdigest()}
    sender.send(messages.store_code(sender.actor, code), title="Store code", preview=preview)


@wasm.command()
@sending
@click.argument("code_id", type=POSITIVE)
@click.argument("message", metavar="JSON", type=JSON)
@click.option("--label", required=True, help="A name for people.")
@click.option("--admin", metavar="ADDRESS", help="Who may migrate it.")
@click.option("--no-admin", is_flag=True, help="Nobody may ever migrate it.")
@_amount_option
def instantiate(
    sender: Sender,
    code_id: int,
    message: Any,
    label: str,
    admin: str | None,
    no_admin: bool,
    amount: str,
) -> None:
    """Start a contract from a stored code."""
    if bool(admin) == no_admin:
        raise UserError("give either --admin ADDRESS, or --no-admin to rule out migration for ever")
    admin = sender.connection.address(admin) if admin else ""
    built = messages.instantiate(
        sender.actor, code_id, message, label=label, admin=admin, funds=amount
    )
    sender.send(built, title=f"Instantiate {label}")


@wasm.command()
@sending
@click.argument("contract")
@click.argument("message", metavar="JSON", type=JSON)
@_amount_option
def execute(sender: Sender, contract: str, message: Any, amount: str) -> None:
    """Call a contract."""
    built = messages.execute(sender.actor, sender.connection.address(contract), message, amount)
    sender.send(built, title=f"Execute {contract}")


@wasm.command()
@sending
@click.argument("contract")
@click.argument("code_id", type=POSITIVE)
@click.argument("message", metavar="JSON", type=JSON)
def migrate(sender: Sender, contract: str, code_id: int, message: Any) -> None:
    """Move a contract to another code."""
    built = messages.migrate(sender.actor, sender.connection.address(contract), code_id, message)
    sender.send(built, title=f"Migrate {contract}")


@wasm.command()
@sending
@click.argument("contract")
@click.argument("admin")
def set_contract_admin(sender: Sender, contract: str, admin: str) -> None:
    """Hand on the right to migrate a contract."""
    new_admin = sender.connection.address(admin)
    message = wasm_pb.MsgUpdateAdmin(sender=sender.actor, contract=contract, new_admin=new_admin)
    sender.send(message, title=f"Change the admin of {contract}")


@wasm.command()
@sending
@click.argument("contract")
def clear_contract_admin(sender: Sender, contract: str) -> None:
    """Rule out migration for ever."""
    message = wasm_pb.MsgClearAdmin(sender=sender.actor, contract=contract)
    sender.send(message, title=f"Clear the admin of {contract}")
