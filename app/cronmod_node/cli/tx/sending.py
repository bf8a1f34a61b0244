"""The way from messages to a block: gas, fee, the question, the signature and the receipt."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from functools import wraps
from typing import Any

import click
from google.protobuf.message import Message

from cronmod.proto import tx_pb
from cronmod.sdk.addresses import GOV_ADDRESS, AddressCodec
from cronmod.sdk.coins import Coins, format_coins, parse_coins, to_wire
from cronmod.sdk.cosmos_json import to_json
from cronmod.sdk.errors import WrongSequenceError, quoted
from cronmod.sdk.wire import pack
from cronmod_node.cli import receipts
from cronmod_node.cli.arguments import POSITIVE, U64
from cronmod_node.cli.common import (
    Command,
    Parsed,
    confirm,
    note,
    options,
    print_json,
    say,
    yes_option,
)
from cronmod_node.cli.connection import Connection, connected
from cronmod_node.cli.display import Fields, field_lines, progress, tree_lines
from cronmod_node.cli.tx.signer import Signer, signer_options
from cronmod_node.client import messages as build
from cronmod_node.client.base import GAS_ADJUSTMENT
from cronmod_node.client.results import RefusedError, Simulation
from cronmod_node.client.transactions import unsigned_tx
from cronmod_node.errors import UserError
from cronmod_node.gas_price import GasPrice


def _adjustment(text: str) -> Decimal:
    if not re.fullmatch(r"[1-9][0-9]?(\.[0-9]{1,9})?", text):
        raise UserError(f"{quoted(text)} is not a factor of at least 1, such as 1.5")
    return Decimal(text)


_tx_options = options(
    signer_options,
    yes_option,
    click.option("--dry-run", is_flag=True, help="Rehearse it, and send nothing."),
    click.option("--generate-only", is_flag=True, help="Print it unsigned, for `tx sign`."),
    click.option(
        "--gas",
        type=Parsed("auto|number", lambda text: None if text == "auto" else POSITIVE(text)),
        help="The transaction's gas limit.  [default: auto]",
    ),
    click.option(
        "--gas-adjustment",
        type=Parsed("factor", _adjustment),
        default=str(GAS_ADJUSTMENT),
        help=f"The margin of --gas auto.  [default: {GAS_ADJUSTMENT}]",
    ),
    click.option("--fees", type=Parsed("coins", parse_coins), help="Such as 5000untrn."),
    click.option(
        "--gas-prices", type=Parsed("price", GasPrice.parse), help="[default: the node's minimum]"
    ),
    click.option("--note", "--memo", "memo", default="", help="Text to send along."),
    click.option("--timeout-height", type=U64, default=0, help="The last block that may take it."),
    receipts.wait_options,
    click.option("--as-proposal", is_flag=True, help="Propose that governance send it."),
    click.option("--title", help="Of the proposal."),
    click.option("--summary", help="Of the proposal."),
    click.option("--skip-rehearsal", is_flag=True, help="Propose it even if it would fail now."),
    last=True,
)


@dataclass
class Sender(Signer):
    yes: bool
    dry_run: bool
    generate_only: bool
    gas: int | None
    gas_adjustment: Decimal
    fees: Coins | None
    gas_prices: GasPrice | None
    memo: str
    timeout_height: int
    no_wait: bool
    timeout_ns: int
    as_proposal: bool
    title: str | None
    summary: str | None
    skip_rehearsal: bool

    def __post_init__(self) -> None:
        if self.fees is not None and self.gas_prices:
            raise UserError("give --fees or --gas-prices, not both")
        if self.connection.offline and not self.generate_only:
            raise UserError("--offline goes with --generate-only; then sign with `cronmod tx sign`")
        if self.connection.offline and not (
            self.gas and (self.fees is not None or self.gas_prices)
        ):
            raise UserError("--offline needs a number for --gas, and --fees or --gas-prices")

    @property
    def gov_address(self) -> str:
        return AddressCodec(self.connection.prefix).text[GOV_ADDRESS]

    @property
    def actor(self) -> str:
        """Whom the messages name as their sender."""
        return self.gov_address if self.as_proposal else self.address

    def require_governance(self) -> None:
        self.as_proposal = self.address != self.gov_address

    def send(
        self,
        *messages: Message,
        title: str,
        preview: Fields | None = None,
        rehearsal: dict[str, Any] | None = None,
        then: Callable[[dict[str, str]], str] | None = None,
    ) -> None:
        """`preview` stands for the messages before people's eyes, and `rehearsal` joins a dry
        run's JSON. `then` says how things stand once they are in a block.
        """
        shown = [*field_lines(preview)] if preview else [*_message_lines(messages)]
        if self.as_proposal:
            self.rehearse_proposal(messages)
            proposal = build.proposal(
                self.address, messages, self.title or title, self.summary or ""
            )
            shown.insert(0, f"A proposal, {quoted(proposal.title)}, that governance send this:")
            messages, then = (proposal,), advise_voting
        elif self.title or self.summary:
            raise UserError("--title and --summary go with --as-proposal")
        tx = unsigned_tx(messages, memo=self.memo, timeout_height=self.timeout_height)
        try:
            self._finish(tx, shown, rehearsal or {}, then)
        except RefusedError as error:
            if error.is_a(WrongSequenceError) and self.sequence is None:
                raise UserError(
                    f"an earlier transaction of {self.address} is still waiting for a block; "
                    f"wait for it, or send this as well with --sequence ({error})"
                ) from error
            raise

    def rehearse_proposal(self, messages: Sequence[Message]) -> None:
        """A mistake would otherwise show only after the vote."""
        if self.skip_rehearsal or self.connection.offline or not messages:
            return
        try:
            self.connection.client.simulate(*messages, sender=self.gov_address)
        except RefusedError as error:
            raise UserError(
                f"the proposal would fail if it passed now ({error}); "
                "mend it, or add --skip-rehearsal"
            ) from error

    def _finish(
        self,
        tx: tx_pb.Tx,
        shown: list[str],
        rehearsal: dict[str, Any],
        then: Callable[[dict[str, str]], str] | None,
    ) -> None:
        simulation = self._simulate(tx) if self.dry_run or not self.gas else None
        gas_limit = self.gas or (simulation.gas_limit if simulation else 0)
        fee = self._fee(gas_limit)
        tx.auth_info.fee.CopyFrom(tx_pb.Fee(amount=to_wire(fee), gas_limit=gas_limit))
        cost = f"{format_coins(fee) or 'nothing'} for a gas limit of {gas_limit:,}"
        if self.dry_run and simulation:
            self._report_dry_run(tx, simulation, [*shown, f"Sending it costs {cost}."], rehearsal)
        elif self.generate_only:
            print_json(to_json(tx, exact=True))
        else:
            if not self.yes:
                for line in shown:
                    note(line)
                confirm(f"Send it from {self.signer} on {self.chain_id}, paying {cost}?")
            timeout_ns = None if self.no_wait else self.timeout_ns
            facts = receipts.broadcast(self.connection, self.sign(tx), timeout_ns)
            if then and facts is not None and not self.connection.as_json:
                _say_if_known(lambda: then(facts))

    def _simulate(self, tx: tx_pb.Tx) -> Simulation:
        # Both of these must work for an address whose key is elsewhere.
        public_key = b"" if self.dry_run or self.generate_only else self.public_key()
        client, sequence = self.connection.client, self.numbers[1]
        if self.generate_only:  # --sequence may be one that is yet to come.
            sequence = client.account(self.address).sequence
        with progress("Rehearsing"):
            return client.simulate_tx(tx, public_key, sequence, self.gas_adjustment)

    def _fee(self, gas_limit: int) -> Coins:
        if self.fees is not None:
            return self.fees
        return (self.gas_prices or self.connection.client.gas_price).fees(gas_limit)

    def _report_dry_run(
        self, tx: tx_pb.Tx, simulation: Simulation, shown: list[str], rehearsal: dict[str, Any]
    ) -> None:
        if simulation.gas_used > tx.auth_info.fee.gas_limit:
            raise UserError(f"it needs {simulation.gas_used} gas, which is more than --gas")
        if self.connection.as_json:
            events = [event._asdict() for event in simulation.events]
            outcome = {"gas_used": str(simulation.gas_used), "events": events}
            print_json(outcome | {"fee": to_json(tx.auth_info.fee)} | rehearsal)
        else:
            for line in shown:
                say(line)
            say(f"The dry run used {simulation.gas_used:,} gas. Nothing was sent.")


def advise_voting(facts: dict[str, str]) -> str:
    return f"The council votes with: cronmod tx gov vote {facts['proposal_id']} yes --from KEY"


def _say_if_known(sentence: Callable[[], str]) -> None:
    """The transaction has succeeded, so a failing exit now would invite sending it twice."""
    try:
        say(sentence())
    except (RefusedError, ConnectionError) as error:
        note(f"Its effect could not be read back: {error}")


def _message_lines(messages: Sequence[Message]) -> list[str]:
    return list(tree_lines([to_json(pack(message)) for message in messages]))


def sending(command: Command) -> Command:
    """Add the flags of a transaction to a command, which gets a Sender in their place."""

    @wraps(command)
    def run(connection: Connection, offline: bool, **rest: Any) -> None:
        connection.offline = offline
        flags = {field.name: rest.pop(field.name) for field in fields(Sender)[1:]}
        command(Sender(connection, **flags), **rest)

    return connected()(_tx_options(run))
