"""A job's messages from flags, whose order matters."""

from collections.abc import Iterator
from typing import Any

import click

from cronmod.proto import cronmod_pb
from cronmod_node.cli.arguments import (
    COINS,
    JSON,
)
from cronmod_node.cli.common import Parsed, options
from cronmod_node.cli.connection import Connection
from cronmod_node.client import messages, specs
from cronmod_node.errors import UserError


def _context(text: str) -> cronmod_pb.ContextValue:
    pointer, _, field = text.rpartition("=")
    return specs.context_value(pointer, field)


execute_option = click.option(
    "--execute",
    type=(str, JSON),
    multiple=True,
    metavar="CONTRACT JSON",
    help="Call a contract, with JSON or a file of it. Repeat for more.",
)
message_options = options(
    execute_option,
    click.option(
        "--amount", type=COINS, multiple=True, help="Coins to send with the --execute before it."
    ),
    click.option(
        "--context",
        type=Parsed("pointer=field", _context),
        multiple=True,
        help="Each run writes a value into the --execute before it: "
        f"{', '.join(specs.CONTEXT_FIELDS)}.",
    ),
    click.option(
        "--send",
        type=(str, COINS),
        multiple=True,
        metavar="ADDRESS COINS",
        help="Pay from the job's address. Messages run in the order given.",
    ),
    click.option(
        "--stop",
        type=click.Choice(["pause", "cancel"]),
        multiple=True,
        help="The job stops itself once a run succeeds.",
    ),
)


def read_job_messages(connection: Connection, given: dict[str, Any]) -> list[cronmod_pb.JobMessage]:
    """In the order in which their flags were typed."""
    names = ("execute", "amount", "context", "send", "stop")
    values: dict[str, Iterator[Any]] = {name: iter(given[name]) for name in names}
    built: list[cronmod_pb.JobMessage] = []
    for name in filter(values.__contains__, click.get_current_context().meta["flag_order"]):
        value = next(values[name])
        if name == "execute":
            built.append(specs.call(connection.address(value[0]), value[1]))
        elif name == "send":
            built.append(specs.pay(connection.address(value[0]), value[1]))
        elif name == "stop":
            built.append(specs.stop(cancel=value == "cancel"))
        elif not built or not built[-1].HasField("execute"):
            raise UserError(f"--{name} must follow the --execute that it belongs to")
        elif name == "amount":
            built[-1].execute.funds.extend(messages.coins(value))
        else:
            built[-1].execute.context.append(value)
    return built


class OrderedCommand(click.Command):
    """Remembers the order of its flags, which click does not pass on."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        order = self.make_parser(ctx).parse_args(list(args))[2]
        ctx.meta["flag_order"] = [param.name for param in order]
        return super().parse_args(ctx, args)
