"""Who signs: the key, the account's numbers and the chain."""

from dataclasses import dataclass
from functools import cached_property

import click

from cronmod.proto import tx_pb
from cronmod_node.cli.arguments import U64
from cronmod_node.cli.common import (
    options,
)
from cronmod_node.cli.connection import Connection
from cronmod_node.errors import UserError

signer_options = options(
    click.option("--from", "signer", metavar="KEY", help="The signer's key name, or its address."),
    click.option("--offline", is_flag=True, help="Ask no node."),
    click.option("--account-number", "-a", type=U64, help="[default: the node's answer]"),
    click.option("--sequence", "-s", type=U64, help="[default: the node's answer]"),
)


@dataclass
class Signer:
    connection: Connection
    signer: str | None
    account_number: int | None
    sequence: int | None

    @cached_property
    def address(self) -> str:
        return self.connection.address(self._name)

    @property
    def _name(self) -> str:
        if not self.signer:
            raise click.UsageError("Missing option '--from'.", click.get_current_context())
        return self.signer

    @cached_property
    def numbers(self) -> tuple[int, int]:
        """The account's number and sequence."""
        if self.account_number is not None and self.sequence is not None:
            return self.account_number, self.sequence
        if self.connection.offline:
            raise UserError(
                "--offline needs --account-number and --sequence; "
                f"`cronmod query auth account {self.address}` shows them"
            )
        account = self.connection.client.account(self.address)
        return (
            account.account_number if self.account_number is None else self.account_number,
            account.sequence if self.sequence is None else self.sequence,
        )

    @cached_property
    def chain_id(self) -> str:
        connection = self.connection
        if not connection.offline:
            connection.check_chain(connection.client)
            return connection.client.chain_id
        if chain_id := connection.expected_chain_id or connection.settings.get("chain-id"):
            return chain_id
        raise UserError("--offline needs --chain-id")

    def public_key(self) -> bytes:
        keyring, name = self.connection.find_key(self._name)
        return keyring.public_key(name)

    def sign(self, tx: tx_pb.Tx) -> bytes:
        chain_id, numbers = self.chain_id, self.numbers
        keyring, name = self.connection.find_key(self._name)
        return keyring.key(name, self.connection.prefix).sign_prepared(tx, chain_id, *numbers)
