"""`cronmod explain`."""

from time import time_ns

import click

from cronmod.sdk.times import format_time, parse_time
from cronmod_node import explain as explaining
from cronmod_node.cli.common import Parsed, output_option, print_json, say
from cronmod_node.client.triggers import to_datetime
from cronmod_node.errors import UserError

MAX_COUNT = 10_000


@click.command()
@click.argument("expression", nargs=-1, required=True, metavar="EXPRESSION")
@click.option("--after", type=Parsed("time", parse_time), help="RFC 3339.  [default: now]")
@click.option("--count", type=click.IntRange(0, MAX_COUNT), default=5, help="How many ticks.")
@output_option
def explain(expression: tuple[str, ...], after: int | None, count: int, as_json: bool) -> None:
    """Say what a cron expression means, and when it fires. It needs no node.

    Example: cronmod explain '0 9 * * MON-FRI'
    """
    if len(expression) > 1:
        raise UserError("put the expression in quotes, or the shell turns * into file names")
    answer = explaining.explain(expression[0], time_ns() if after is None else after, count)
    if as_json:
        print_json(answer.to_json())
        return
    say(f"{answer.description} (UTC).")
    if answer.note:
        say(answer.note)
    for tick in answer.next_ns:
        say(f"  {to_datetime(tick):%a} {format_time(tick)}")
