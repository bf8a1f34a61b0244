"""`cronmod query job`."""

from collections.abc import Sequence
from dataclasses import replace

import click

from cronmod.proto import cronmod_pb
from cronmod.sdk.times import nanoseconds
from cronmod_node.cli import wording
from cronmod_node.cli.common import say
from cronmod_node.cli.display import print_fields, print_value
from cronmod_node.cli.job_flags import (
    JobFlags,
    funding_options,
    job_flags,
)
from cronmod_node.cli.job_lookup import find_job, job_argument
from cronmod_node.cli.message_flags import OrderedCommand
from cronmod_node.cli.query.asking import (
    Asker,
    Paging,
    asking,
    paged,
    print_list,
    run_options,
    show_runs,
)
from cronmod_node.client import messages
from cronmod_node.client.jobs import Job, JobState

_HEADINGS = ("id", "name", "state", "when", "next", "recent", "balance", "runs funded", "owner")


@click.group()
def job() -> None:
    """Jobs, which anyone creates and funds. JOB is an id or a name."""


def _state(status: cronmod_pb.JobStatus) -> str:
    return JobState(status.job.state).name.lower()


@job.command()
@asking
def params(asker: Asker) -> None:
    """Show the prices and budgets of jobs."""
    asker.show(cronmod_pb.QueryJobParamsRequest())


@job.command("list", epilog=wording.MARKS_LEGEND)
@asking
@paged
@click.option("--owner", metavar="ADDRESS", help="Only this owner's.")
@click.option("--prefix", default="", help="Only names that start so.")
@click.option(
    "--state",
    type=click.Choice(["active", "paused", "suspended"]),
    help="Only those in this state. It reads every page.",
)
def list_jobs(
    asker: Asker, paging: Paging, owner: str | None, prefix: str, state: str | None
) -> None:
    """List the live jobs, each with its state, recent runs and funds."""
    connection = asker.connection
    owner = connection.address(owner) if owner else ""
    request = cronmod_pb.QueryJobStatusesRequest(owner=owner, name_prefix=prefix)
    paging = replace(paging, everything=True) if state else paging
    answer = paging.fetch(asker, request, "statuses")
    if state:
        kept = [status for status in answer.statuses if _state(status) == state]
        answer = cronmod_pb.QueryJobStatusesResponse(statuses=kept)

    def row(status: cronmod_pb.JobStatus) -> Sequence[object]:
        job = status.job
        is_active = job.state == JobState.ACTIVE
        return (
            job.id,
            job.name,
            _state(status),
            wording.rhythm(job.spec.trigger),
            "".join(wording.ticks(status.next_ticks[:1])) if is_active else "",
            wording.marks(status.recent_outcomes),
            job.fee_balance,
            status.runs_funded,
            connection.key_names.get(job.owner, job.owner),
        )

    print_list(asker, answer, "statuses", _HEADINGS, row)


@job.command()
@asking
@job_argument
def show(asker: Asker, job: str, owner: str | None) -> None:
    """Show a job: when it runs next or why it did not run, its funds and its counts."""
    status = find_job(asker.connection, job, owner, asker.height)
    if asker.as_json:
        print_value(cronmod_pb.QueryJobStatusResponse(status=status), as_json=True)
        return
    found, info = status.job, asker.ask(cronmod_pb.QueryChainInfoRequest())
    denom = info.denom
    runway = wording.runway(status.runs_funded, found.spec.trigger, nanoseconds(info.time))
    counts = [
        f"{count:,} {field.name.replace('_', ' ')}" for field, count in status.ticks.ListFields()
    ]
    say(status.explanation)
    say()
    print_fields(
        {
            "Job": f"{found.id}, {found.name}, version {found.version}",
            "State": _state(status),
            "Owner": found.owner,
            "Address": found.address,
            **wording.spec_fields(found.spec),
            "Next ticks": wording.ticks(status.next_ticks),
            "Last run": wording.last_run(found.last_run),
            "Ticks": ", ".join(counts),
            "Gas limit": found.spec.gas_limit,
            "Fee balance": f"{found.fee_balance or 0}{denom}, enough for {runway}",
            "Funders": [f"{one.worth}{denom} of {one.address}" for one in found.funders],
            "Coins": wording.coins(status.coins) + (" and more" if status.has_more_coins else ""),
            "Deposit": f"{found.deposit or 0}{denom}",
        }
    )


job.add_command(show, "status")


@job.command()
@asking
@job_argument
@run_options
def runs(asker: Asker, job: str, owner: str | None, failed: bool, follow: bool) -> None:
    """List a job's latest runs."""
    found = find_job(asker.connection, job, owner, asker.height).job
    show_runs(asker, Job(asker.connection.client, found), failed=failed, follow=follow)


@job.command()
@asking
@click.argument("name")
@click.option("--owner", "--from", metavar="ADDRESS", required=True)
def address(asker: Asker, name: str, owner: str) -> None:
    """Print the sender that a job's contracts see. It is known before the job exists."""
    request = cronmod_pb.QueryJobAddressRequest(owner=asker.connection.address(owner), name=name)
    if asker.as_json:
        asker.show(request)
    else:
        say(asker.ask(request).address)


@job.command(cls=OrderedCommand)
@asking
@job_flags
@click.argument("name")
@click.option("--owner", "--from", metavar="ADDRESS", required=True)
@funding_options
def quote(asker: Asker, flags: JobFlags, name: str, owner: str, fund: str, coins: str) -> None:
    """Rehearse a job before it exists: its gas and cost, or the error it would hit."""
    connection = asker.connection
    spec = flags.new_spec(connection)
    message = messages.create_job(connection.address(owner), name, spec, fund=fund, spend=coins)
    answer = asker.ask(cronmod_pb.QueryQuoteRequest(job=message))
    if asker.as_json:
        print_value(answer, as_json=True)
    else:
        print_fields(wording.quote_fields(connection.client.chain_info(), message, answer))
