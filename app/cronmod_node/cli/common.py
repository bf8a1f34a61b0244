"""What every command shares: the home, the output format and errors.

A command reports a failure by raising UserError, ChainError or OSError.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import click

from cronmod.sdk.errors import ChainError, printable
from cronmod_node.errors import UserError

T = TypeVar("T")
Command = Callable[..., None]

DEFAULT_HOME = "~/.cronmod"


class CommandError(click.ClickException):
    def format_message(self) -> str:
        return printable(self.message)


class Parsed(click.ParamType[T], Generic[T]):
    """A value that one of our parsers reads. Its error is shown with the flag's name."""

    def __init__(self, name: str, parse: Callable[[str], T]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> T:
        try:
            return self._parse(value)
        except ChainError as error:
            self.fail(printable(error.detail), param, ctx)
        except UserError as error:
            self.fail(printable(str(error)), param, ctx)


def options(
    *decorators: Callable[[Command], Command], last: bool = False
) -> Callable[[Command], Command]:
    """Several flags as one decorator. With `last`, the help lists them after the command's own."""

    def decorate(command: Command) -> Command:
        # click keeps the parameters here, last first.
        own = vars(command).pop("__click_params__", []) if last else []
        for decorator in reversed(decorators):
            command = decorator(command)
        vars(command)["__click_params__"] += own
        return command

    return decorate


def _duration(text: str) -> int:
    from cronmod.sdk.times import parse_duration

    return parse_duration(text)


# In nanoseconds.
DURATION = Parsed("duration", _duration)

home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_HOME,
    envvar="CRONMOD_HOME",
    callback=lambda _ctx, _param, path: path.expanduser(),
    help=f"The node's settings, data and keys.  [default: $CRONMOD_HOME or {DEFAULT_HOME}]",
)

output_option = click.option(
    "--output",
    "-o",
    "as_json",
    type=click.Choice(["text", "json"]),
    default="text",
    callback=lambda _ctx, _param, name: name == "json",
    help="Text for people, or JSON for scripts.",
)

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


def print_json(value: object, *, indent: int = 2) -> None:
    """Print what `cosmos_json.to_json` gives, or any other plain value."""
    from cronmod.sdk.cosmos_json import dump_document

    # JSON leaves these control characters raw, and some terminals obey them.
    escapes = {code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)}
    click.echo(dump_document(value, indent=indent).decode().translate(escapes).encode())


def say(line: str = "") -> None:
    """One line on stdout. Control characters in it are shown, not obeyed."""
    click.echo(printable(line))


def note(line: str) -> None:
    """One line on stderr, so that it stays out of a script's way."""
    click.echo(printable(line), err=True)


def confirm(question: str) -> None:
    """Go on only if the user agrees."""
    click.echo(f"{printable(question)} [y/N]: ", err=True, nl=False)
    if not (answer := sys.stdin.readline()):
        click.echo(err=True)
        raise UserError("nobody answered; pass --yes to go ahead without the question")
    if answer.strip().lower() not in ("y", "yes"):
        raise UserError("cancelled")
