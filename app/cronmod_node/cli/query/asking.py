"""What the query commands share: --height, paging and lists of runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

import click
from google.protobuf.message import Message

from cronmod.sdk.cosmos_json import to_json
from cronmod.sdk.cosmos_json.scalars import read_base64
from cronmod.sdk.cosmos_json.writer import write_base64
from cronmod_node.cli import wording
from cronmod_node.cli.arguments import POSITIVE, U32, U64
from cronmod_node.cli.common import Command, Parsed, note, options, print_json, say
from cronmod_node.cli.connection import Connection, connected
from cronmod_node.cli.display import print_table, print_value, progress, table_line
from cronmod_node.client.runs import Entry, Outcome, Run
from cronmod_node.errors import UserError

_DEFAULT_LIMIT = 100
_RUN_HEADINGS = ("run", "outcome", "height", "time", "due", "gas", "fee", "missed", "reason")
# Fixed, for rows that are printed as they come.
_RUN_WIDTHS = (6, 15, 9, 24, 24, 8, 8, 6, 0)


@dataclass(frozen=True)
class Asker:
    connection: Connection
    height: int

    @property
    def as_json(self) -> bool:
        return self.connection.as_json

    def ask(self, request: Message) -> Any:
        return self.connection.client.query(request, self.height)

    def show(self, request: Message) -> None:
        print_value(self.ask(request), self.as_json)


def asking(command: Command) -> Command:
    """Add the flags of a query to a command, which gets an Asker in their place."""

    @wraps(command)
    def run(connection: Connection, height: int, **rest: Any) -> None:
        command(Asker(connection, height), **rest)

    height = click.option("--height", type=U64, default=0, help="Read a recent block's state.")
    return connected()(options(height, last=True)(run))


@dataclass(frozen=True)
class Paging:
    limit: int
    offset: int
    page: int
    page_key: bytes | None
    reverse: bool
    count_total: bool
    everything: bool

    def fetch(self, asker: Asker, request: Any, field: str) -> Any:
        """One answer with all the entries asked for, from as many pages as that takes."""
        paging = request.pagination
        paging.key, paging.reverse = self.page_key or b"", self.reverse
        paging.offset = min(self.offset + (self.page - 1) * self.limit, 2**63)
        paging.limit, paging.count_total = (
            2**32 if self.everything else self.limit,
            self.count_total,
        )
        answer = asker.ask(request)
        entries = getattr(answer, field)
        if answer.pagination.next_key and len(entries) < paging.limit:
            wanted, paging.offset = paging.limit, 0
            with progress("Reading") as report:
                while answer.pagination.next_key and len(entries) < wanted:
                    paging.key, paging.limit = answer.pagination.next_key, wanted - len(entries)
                    page = asker.ask(request)
                    entries.extend(getattr(page, field))
                    answer.pagination.next_key = page.pagination.next_key
                    report(f"Read {len(entries):,}")
        return answer

    def show(
        self,
        asker: Asker,
        request: Message,
        field: str,
        headings: Sequence[str] = (),
        row: Callable[[Any], Sequence[object]] | None = None,
    ) -> None:
        print_list(asker, self.fetch(asker, request, field), field, headings, row)


def print_list(
    asker: Asker,
    answer: Any,
    field: str,
    headings: Sequence[str],
    row: Callable[[Any], Sequence[object]] | None,
) -> None:
    if asker.as_json:
        print_json(to_json(answer))
        return
    if not (entries := getattr(answer, field)):
        note("There are none.")
    elif row:
        print_table(headings, map(row, entries))
    else:
        print_value(to_json(answer)[field], as_json=False)
    if answer.pagination.total:
        note(f"{answer.pagination.total:,} in all.")
    if next_key := answer.pagination.next_key:
        note(f"There are more: add --all, or --page-key {write_base64(next_key)}")


def paged(command: Command) -> Command:
    """Add the SDK's paging flags to a command, which gets `paging` in their place."""

    @options(
        click.option("--limit", type=POSITIVE, default=_DEFAULT_LIMIT, help="[default: 100]"),
        click.option("--all", "everything", is_flag=True, help="Every page."),
        click.option("--page-key", type=Parsed("key", read_base64), help="Go on from here."),
        click.option("--page", type=POSITIVE, default=1, help="Counted from 1."),
        click.option("--offset", type=U32, default=0, help="Pass over this many."),
        click.option("--reverse", is_flag=True, help="Last first."),
        click.option("--count-total", is_flag=True, help="Also count them all."),
        last=True,
    )
    @wraps(command)
    def run(*given: Any, **rest: Any) -> None:
        paging = Paging(**{name: rest.pop(name) for name in Paging.__dataclass_fields__})
        command(*given, paging=paging, **rest)

    return run


run_options = options(
    click.option("--failed", is_flag=True, help="Only the runs that failed."),
    click.option("--follow", "-f", is_flag=True, help="Go on printing runs as they happen."),
)


def show_runs(asker: Asker, entry: Entry, *, failed: bool, follow: bool) -> None:
    if follow:
        _follow(asker, entry, failed)
        return
    runs = entry.runs(failed=failed, height=asker.height)
    if asker.as_json:
        print_json({"runs": [to_json(run.wire) for run in reversed(runs)]})
    elif runs:
        print_table(_RUN_HEADINGS, map(_run_row, runs))
    else:
        note(f"This node remembers no {'failed ' if failed else ''}run. {entry.explanation}")


def _follow(asker: Asker, entry: Entry, failed: bool) -> None:
    if asker.height:
        raise UserError("--follow reads the present, so it cannot go with --height")
    if not asker.as_json:
        say(table_line([heading.upper() for heading in _RUN_HEADINGS], _RUN_WIDTHS))
    last_number = 0
    for run in entry.follow(after=0):
        if last_number and (gap := run.number - last_number - 1):
            note(f"{wording.plural(gap, 'run')} left the node's history before being read.")
        last_number = run.number
        if failed and run.outcome is not Outcome.FAILED:
            continue
        if asker.as_json:
            print_json(to_json(run.wire), indent=0)
        else:
            say(table_line(_run_row(run), _RUN_WIDTHS))
    note(entry.explanation)


def _run_row(run: Run) -> Sequence[object]:
    wire = run.wire
    return (
        run.number,
        wording.outcome(run.outcome),
        run.height,
        wording.time(wire.time),
        wording.moment(wire.due_height, wire.due_time),
        run.gas_used,
        run.fee,
        run.ticks_missed,
        run.reason,
    )
