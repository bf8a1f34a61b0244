"""`cronmod tx job`."""

from collections.abc import Callable
from typing import Any

import click
from google.protobuf.message import Message

from cronmod.proto import bank_pb, cronmod_pb, wasm_pb
from cronmod.sdk.cosmos_json import to_json
from cronmod_node.cli import wording
from cronmod_node.cli.arguments import COINS, POSITIVE, U64, read_message
from cronmod_node.cli.common import note
from cronmod_node.cli.display import Fields
from cronmod_node.cli.job_flags import (
    JobFlags,
    funding_options,
    job_flags,
)
from cronmod_node.cli.job_lookup import job_argument, job_ref, load_job
from cronmod_node.cli.message_flags import OrderedCommand, message_options, read_job_messages
from cronmod_node.cli.tx.sending import Sender, sending
from cronmod_node.client import messages, specs
from cronmod_node.client.jobs import raise_gas_limit
from cronmod_node.client.results import RehearsalError
from cronmod_node.errors import UserError

_INDEX = click.IntRange(0, 9999)
_version_option = click.option(
    "--version", type=POSITIVE, help="Fail unless the job has this version.  [default: its own now]"
)


@click.group()
def job() -> None:
    """Create and control jobs. JOB is an id, or the name of a job of --from."""


def _ref(sender: Sender, job: str, owner: str | None) -> cronmod_pb.JobRef:
    return job_ref(sender.connection, job, owner, sender.actor)


def _send(sender: Sender, verb: str, message: Any, details: Fields | None = None) -> None:
    preview = None
    if not sender.connection.offline:  # An id alone does not show whether it is the right job.
        found = load_job(sender.connection, message.job).job
        preview = {verb: f"job {found.id}, {found.name}, of {found.owner}", **(details or {})}
    sender.send(
        message,
        title=f"{verb} job {message.job.name or message.job.id}",
        preview=preview,
        then=lambda _: load_job(sender.connection, message.job).explanation,
    )


@job.command(cls=OrderedCommand)
@sending
@job_flags
@click.argument("name")
@funding_options
def create(sender: Sender, flags: JobFlags, name: str, fund: str, coins: str) -> None:
    """Create a job, after rehearsing one run of it.

    \b
    cronmod tx job create tick --every 5m --execute CONTRACT '{"increment":{}}' \\
        --fund 1000000untrn --from alice
    """
    connection, spec = sender.connection, flags.new_spec(sender.connection)
    message = messages.create_job(sender.actor, name, spec, fund=fund, spend=coins)
    preview, rehearsal = None, None
    if not connection.offline:
        quote = connection.client.query(cronmod_pb.QueryQuoteRequest(job=message))
        if quote.run.HasField("failure") and not spec.gas_limit:
            raise RehearsalError(quote.run, "--gas-limit")
        message.spec.gas_limit = quote.gas_limit
        preview = wording.quote_fields(connection.client.chain_info(), message, quote)
        rehearsal = {"quote": to_json(quote)}
        if quote.run.HasField("failure") and not sender.dry_run:
            note(f"Warning: its rehearsal failed: {quote.run.reason}")
    elif not spec.gas_limit:
        raise UserError("--offline allows no rehearsal, so give --gas-limit")
    sender.send(
        message,
        title=f"Create job {name}",
        preview=preview,
        rehearsal=rehearsal,
        then=lambda facts: connection.client.job(int(facts["job_id"])).explanation,
    )


@job.command(cls=OrderedCommand)
@sending
@job_flags
@job_argument
@_version_option
def update(
    sender: Sender, flags: JobFlags, job: str, owner: str | None, version: int | None
) -> None:
    """Change a job. What is not given stays; any --execute or --send replaces all messages."""
    ref = _ref(sender, job, owner)
    if sender.connection.offline and version and flags.given["file"]:
        current = cronmod_pb.Job(id=ref.id, name=ref.name)
    else:
        current = load_job(sender.connection, ref).job
    spec = flags.changed_spec(sender.connection, current.spec)
    spec.gas_limit = spec.gas_limit or current.spec.gas_limit
    keeps_gas_limit = spec.gas_limit == current.spec.gas_limit
    if spec == current.spec:
        raise UserError("that changes nothing; --help lists what can change")
    message = cronmod_pb.MsgUpdateJob(
        sender=sender.actor, job=ref, spec=spec, version=version or current.version
    )
    connection = sender.connection
    rehearses = not (connection.offline or flags.given["gas_limit"]) and keeps_gas_limit
    if rehearses and (failure := raise_gas_limit(connection.client, message, current.spec)):
        note(f"Warning: its rehearsal failed: {failure}")
    details = {**wording.spec_fields(spec), "Gas limit": message.spec.gas_limit}
    _send(sender, "Update", message, details)


@job.command(cls=OrderedCommand)
@sending
@job_argument
@click.option("--insert", type=_INDEX, metavar="INDEX", help="Put the messages before this one.")
@click.option(
    "--replace", type=_INDEX, metavar="INDEX", help="Put the messages in this one's place."
)
@click.option("--remove", type=_INDEX, metavar="INDEX", help="Take this message out.")
@message_options
@_version_option
def edit(
    sender: Sender,
    job: str,
    owner: str | None,
    insert: int | None,
    replace: int | None,
    remove: int | None,
    version: int | None,
    **given: Any,
) -> None:
    """Append, insert, replace or remove messages, as the owner or an editor. Indexes start at 0."""
    ref, added = _ref(sender, job, owner), read_job_messages(sender.connection, given)
    places = [index for index in (insert, replace, remove) if index is not None]
    if len(places) > 1 or bool(added) == (remove is not None):
        raise UserError(
            "give --remove alone, or messages with at most one of --insert and --replace"
        )
    if not (version and places):
        current = load_job(sender.connection, ref).job
        version, places = version or current.version, places or [len(current.spec.msgs)]
    edits = [specs.insert(index, one) for index, one in enumerate(added, places[0])]
    if remove is not None:
        edits = [specs.remove(remove)]
    elif replace is not None:
        edits[0] = specs.replace(replace, added[0])
    message = cronmod_pb.MsgEditJob(sender=sender.actor, job=ref, version=version, edits=edits)
    _send(sender, "Edit", message, {"Changes": list(map(wording.edit, edits))})


@job.command()
@sending
@job_argument
@click.argument("amount", type=COINS)
def fund(sender: Sender, job: str, owner: str | None, amount: str) -> None:
    """Add to a job's fee balance. What is not spent stays yours to withdraw."""
    message = messages.fund_job(sender.actor, _ref(sender, job, owner), amount)
    _send(sender, "Fund", message, {"Amount": amount})


@job.command()
@sending
@job_argument
@click.argument("amount", type=COINS, required=False)
def withdraw(sender: Sender, job: str, owner: str | None, amount: str | None) -> None:
    """Take back your share of a job's fee balance: AMOUNT, or else all of it."""
    message = messages.withdraw_from_job(sender.actor, _ref(sender, job, owner), amount)
    _send(sender, "Withdraw from", message, {"Amount": amount or "all of your share"})


def _add_verb(name: str, kind: Callable[..., Message], summary: str) -> None:
    @job.command(name, help=summary)
    @sending
    @job_argument
    def verb(sender: Sender, job: str, owner: str | None) -> None:
        _send(sender, name.title(), kind(sender=sender.actor, job=_ref(sender, job, owner)))


_add_verb("pause", cronmod_pb.MsgPauseJob, "Stop a job's runs. Ticks meanwhile are not made up.")
_add_verb("resume", cronmod_pb.MsgResumeJob, "Start a paused or suspended job again.")
_add_verb("run", cronmod_pb.MsgRunJob, "Queue one run for the next block, apart from the ticks.")
_add_verb("cancel", cronmod_pb.MsgCancelJob, "End a job, and refund its funders and owner.")


@job.command("exec", cls=OrderedCommand)
@sending
@click.argument("job")
@message_options
@click.option("--file", metavar="FILE", help='Any messages, as JSON: {"msgs": [{"@type": ...}]}.')
def exec_as_job(sender: Sender, job: str, file: str | None, **given: Any) -> None:
    """Send messages as a job's address, now. By name, it works after the job's end too."""
    connection, ref = sender.connection, _ref(sender, job, None)
    if ref.id and (found := load_job(connection, ref).job).owner != sender.actor:
        raise UserError(f"job {found.id} belongs to {found.owner}")
    name = found.name if ref.id else ref.name
    address = connection.client.job_address(name, owner=sender.actor)
    sent = [_sent_from(address, one) for one in read_job_messages(connection, given)]
    message = messages.exec_as_job(sender.actor, name, sent)
    if file:
        message.msgs.extend(read_message(file, cronmod_pb.MsgExecAsJob).msgs)
    if not message.msgs:
        raise UserError("say what to send, with --execute, --send or --file")
    sender.send(message, title=f"Send messages as job {name}")


def _sent_from(address: str, message: cronmod_pb.JobMessage) -> Message:
    call, send = message.execute, message.send
    if message.stop or call.context:
        raise UserError("--stop and --context belong to a job's runs, not to exec")
    if message.HasField("send"):
        return bank_pb.MsgSend(from_address=address, to_address=send.to_address, amount=send.amount)
    return wasm_pb.MsgExecuteContract(
        sender=address, contract=call.contract, msg=call.msg, funds=call.funds
    )


@job.command()
@sending
@click.option("--job-creation", type=click.Choice(["open", "authorities"]), help="Who may create.")
@click.option("--job-gas-price", metavar="DECIMAL", help="Before the priority's multiplier.")
@click.option("--base-gas", type=U64, help="For each entry taken from the queue.")
@click.option("--high-lane-gas", type=U64)
@click.option("--medium-lane-gas", type=U64)
@click.option("--low-lane-gas", type=U64)
@click.option("--deposit-per-byte", metavar="AMOUNT")
def update_params(sender: Sender, **given: Any) -> None:
    """Propose new parameters. What is not given stays as it is now."""
    sender.require_governance()
    if not (changes := {name: value for name, value in given.items() if value is not None}):
        raise UserError("say what changes; --help lists the parameters")
    if creation := changes.get("job_creation"):
        changes["job_creation"] = cronmod_pb.JobCreation.Value(f"JOB_CREATION_{creation.upper()}")
    params = sender.connection.client.query(cronmod_pb.QueryJobParamsRequest()).params
    for name, value in changes.items():
        setattr(params, name, value)
    message = cronmod_pb.MsgUpdateJobParams(authority=sender.actor, params=params)
    sender.send(message, title="Update the parameters of jobs")
