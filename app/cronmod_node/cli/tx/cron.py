"""`cronmod tx cron`."""

from typing import Any

import click
from google.protobuf.message import Message

from cronmod.proto import cron_pb, cronmod_pb
from cronmod.sdk.errors import quoted
from cronmod.sdk.module import Stage
from cronmod_node.cli.arguments import POSITIVE, STAGE
from cronmod_node.cli.common import note
from cronmod_node.cli.message_flags import execute_option
from cronmod_node.cli.tx.sending import Sender, sending
from cronmod_node.client import messages
from cronmod_node.client.results import RefusedError
from cronmod_node.errors import UserError

_PERIOD_FLAGS = ("--period", "--every-blocks")
_stage_option = click.option(
    "--stage", type=STAGE, help="begin or end of the block.  [default: end]"
)


@click.group()
def cron() -> None:
    """Change schedules, as a sub-authority or with --as-proposal."""


def _send_schedule(sender: Sender, message: Any, calls: messages.Calls, title: str) -> None:
    """A call that fails now may work by the time it is due, so only a dry run stops at that."""
    connection, rehearsal = sender.connection, {}
    if calls and not connection.offline:
        try:
            gas_used = connection.client.simulate_schedule(calls).gas_used
        except RefusedError as error:
            if sender.dry_run:
                raise UserError(f"its calls would fail now: {error}") from error
            note(f"Warning: its calls would fail now: {error}")
        else:
            rehearsal["run_gas_used"] = str(gas_used)
            if sender.dry_run and not connection.as_json:
                note(f"Its calls succeed now, with under {gas_used:,} gas.")
    sender.send(
        message,
        title=title,
        rehearsal=rehearsal,
        then=lambda _: connection.client.schedule(message.name).explanation,
    )


@cron.command()
@sending
@click.argument("name")
@click.option(*_PERIOD_FLAGS, type=POSITIVE, required=True, help="Blocks between runs.")
@execute_option
@_stage_option
def add_schedule(
    sender: Sender, name: str, period: int, execute: messages.Calls, stage: Stage | None
) -> None:
    """Call contracts every so many blocks, from the cron account."""
    if not execute:
        raise UserError("say what it does, with --execute CONTRACT JSON")
    message = messages.add_schedule(sender.actor, name, period, execute, stage or Stage.END_BLOCK)
    _send_schedule(sender, message, execute, f"Add schedule {name}")


@cron.command()
@sending
@click.argument("name")
@click.option(*_PERIOD_FLAGS, type=POSITIVE, help="Blocks between runs.")
@execute_option
@_stage_option
def update_schedule(
    sender: Sender, name: str, period: int | None, execute: messages.Calls, stage: Stage | None
) -> None:
    """Change a schedule. What is not given stays as it is."""
    if not period and not execute and stage is None:
        raise UserError("say what changes, with --period, --execute or --stage")
    if period and execute and stage is not None:
        current = cron_pb.Schedule(name=name)
    else:
        current = sender.connection.client.schedule(name).definition()
    message = messages.update_schedule(
        sender.actor, current, period=period, calls=execute or None, stage=stage
    )
    _send_schedule(sender, message, execute, f"Update schedule {name}")


@cron.command()
@sending
@click.argument("name")
def remove_schedule(sender: Sender, name: str) -> None:
    """Remove a schedule."""
    # The chain accepts an unknown name, so a slip would leave the real schedule running unnoticed.
    if not sender.connection.offline:
        sender.connection.client.schedule(name).status()
    sender.send(messages.remove_schedule(sender.actor, name), title=f"Remove schedule {name}")


@cron.command()
@sending
@click.option("--limit", type=POSITIVE, help="Schedules that run in each stage of a block.")
@click.option("--security-address", metavar="ADDRESS", help="May remove and cancel. '' is nobody.")
@click.option("--schedule-gas-limit", type=POSITIVE, help="For one run.")
@click.option("--add-sub-authority", metavar="ADDRESS", multiple=True)
@click.option("--remove-sub-authority", metavar="ADDRESS", multiple=True)
def update_params(
    sender: Sender,
    limit: int | None,
    security_address: str | None,
    schedule_gas_limit: int | None,
    add_sub_authority: tuple[str, ...],
    remove_sub_authority: tuple[str, ...],
) -> None:
    """Propose new parameters. What is not given stays as it is now."""
    sender.require_governance()
    client, address = sender.connection.client, sender.connection.address
    changes: list[Message] = []
    if limit or security_address is not None:
        params = client.query(cron_pb.QueryParamsRequest()).params
        params.limit = limit or params.limit
        if security_address is not None:
            params.security_address = security_address and address(security_address)
        changes.append(cron_pb.MsgUpdateParams(authority=sender.actor, params=params))
    if schedule_gas_limit or add_sub_authority or remove_sub_authority:
        extra = client.query(cronmod_pb.QueryParamsRequest()).params
        extra.schedule_gas_limit = schedule_gas_limit or extra.schedule_gas_limit
        for leaving in remove_sub_authority:
            if address(leaving) not in extra.sub_authorities:
                raise UserError(f"{quoted(leaving)} is not a sub-authority")
            extra.sub_authorities.remove(address(leaving))
        extra.sub_authorities.extend(map(address, add_sub_authority))
        changes.append(cronmod_pb.MsgUpdateParams(authority=sender.actor, params=extra))
    if not changes:
        raise UserError("say what changes; --help lists the parameters")
    sender.send(*changes, title="Update the parameters of schedules")
