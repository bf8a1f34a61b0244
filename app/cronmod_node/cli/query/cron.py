"""`cronmod query cron`."""

from collections.abc import Sequence
from dataclasses import replace

import click

from cronmod.proto import cron_pb, cronmod_pb
from cronmod.sdk.cosmos_json import to_json
from cronmod.sdk.module import Stage
from cronmod_node.cli import wording
from cronmod_node.cli.common import say
from cronmod_node.cli.display import print_fields, print_value
from cronmod_node.cli.query.asking import (
    Asker,
    Paging,
    asking,
    paged,
    print_list,
    run_options,
    show_runs,
)

_HEADINGS = ("name", "state", "period", "stage", "due height", "runs", "failed", "recent")


@click.group()
def cron() -> None:
    """Schedules, which governance adds."""


def _state(status: cronmod_pb.ScheduleStatus) -> str:
    return wording.word(cronmod_pb.ScheduleState.Name(status.state), "SCHEDULE_STATE_")


def _row(status: cronmod_pb.ScheduleStatus) -> Sequence[object]:
    return (
        status.name,
        _state(status),
        status.period,
        Stage(status.execution_stage).mode,
        status.due_height or "",
        status.runs,
        status.failures,
        wording.marks(status.recent_outcomes),
    )


@cron.command()
@asking
def params(asker: Asker) -> None:
    """Show the limits, and who has power over schedules."""
    neutron = to_json(asker.ask(cron_pb.QueryParamsRequest()).params)
    extra = to_json(asker.ask(cronmod_pb.QueryParamsRequest()).params)
    print_value({"params": neutron | extra}, asker.as_json)


@cron.command("list", epilog=wording.MARKS_LEGEND)
@asking
@paged
@click.option("--prefix", default="", help="Only names that start so.")
@click.option(
    "--state",
    type=click.Choice(["scheduled", "waiting", "failing", "never"]),
    help="Only those in this state. It reads every page.",
)
def list_statuses(asker: Asker, paging: Paging, prefix: str, state: str | None) -> None:
    """List the schedules, each with its state and recent runs."""
    request = cronmod_pb.QueryScheduleStatusesRequest(name_prefix=prefix)
    paging = replace(paging, everything=True) if state else paging
    answer = paging.fetch(asker, request, "statuses")
    if state:
        kept = [status for status in answer.statuses if _state(status) == state]
        answer = cronmod_pb.QueryScheduleStatusesResponse(statuses=kept)
    print_list(asker, answer, "statuses", _HEADINGS, _row)


@cron.command(epilog=wording.MARKS_LEGEND)
@asking
@paged
def list_schedule(asker: Asker, paging: Paging) -> None:
    """List the schedules. Its JSON is Neutron's."""
    if asker.as_json:
        paging.show(asker, cron_pb.QuerySchedulesRequest(), "schedules")
    else:
        paging.show(asker, cronmod_pb.QueryScheduleStatusesRequest(), "statuses", _HEADINGS, _row)


@cron.command()
@asking
@click.argument("name")
def show_schedule(asker: Asker, name: str) -> None:
    """Show a schedule and its messages. Its JSON is Neutron's."""
    if asker.as_json:
        asker.show(cron_pb.QueryGetScheduleRequest(name=name))
    else:
        _print_schedule(asker, name)


@cron.command()
@asking
@click.argument("name")
def status(asker: Asker, name: str) -> None:
    """Say when a schedule runs next, or why it did not run."""
    if asker.as_json:
        asker.show(cronmod_pb.QueryScheduleStatusRequest(name=name))
    else:
        _print_schedule(asker, name)


@cron.command()
@asking
@click.argument("name")
@run_options
def runs(asker: Asker, name: str, failed: bool, follow: bool) -> None:
    """List a schedule's latest runs."""
    show_runs(asker, asker.connection.client.schedule(name), failed=failed, follow=follow)


def _print_schedule(asker: Asker, name: str) -> None:
    schedule = asker.connection.client.schedule(name)
    status, calls = schedule.status(asker.height), schedule.definition(asker.height).msgs
    stage = Stage(status.execution_stage).mode
    say(status.explanation)
    say()
    print_fields(
        {
            "Name": status.name,
            "State": _state(status),
            "When": f"every {wording.plural(status.period, 'block')}, in {stage}",
            "Messages": [
                f"{n}: execute {call.contract} {call.msg}" for n, call in enumerate(calls)
            ],
            "Sender": status.sender,
            "Runs": f"{status.runs:,}, of which {status.failures:,} failed",
            "Last run": wording.last_run(status.last_run),
        }
    )
