"""The `cronmod` command. Each subcommand is imported only when it runs, to start quickly."""

import gc
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

import click
from click.shell_completion import CompletionItem

from cronmod import __version__
from cronmod.sdk.errors import ChainError
from cronmod_node.cli.common import CommandError
from cronmod_node.errors import UserError

# Each command's module, which has an attribute of that name, and its line in the help.
_COMMANDS = {
    "dev": ("dev", "Run a local chain with funded accounts and control of time."),
    "tx": ("tx", "Build, sign and send transactions."),
    "query": ("query", "Read the chain's state (short: q)."),
    "explain": ("explain", "Say what a cron expression means, and when it fires."),
    "keys": ("keys", "Manage the keys that sign transactions."),
    "status": ("status", "Show the node's chain, height and time."),
    "init": ("node", "Prepare a home for a one-validator chain."),
    "start": ("node", "Run the application and CometBFT."),
    "genesis": ("genesis", "Check and edit a genesis file."),
    "testnet": ("testnet", "Prepare and run several validators on one machine."),
    "export": ("node", "Write the state as a genesis file."),
    "rollback": ("node", "Undo the last block."),
    "reset": ("node", "Delete a home's blocks and state, and keep its keys."),
    "completion": ("about", "Print a shell's completion script."),
    "version": ("about", "Print the version."),
}
_ALIASES = {"q": "query"}
# The SDK's commands take these before the subcommand too.
_GLOBAL_FLAGS = ("--home", "--node", "--chain-id", "--keyring-backend", "--output", "-o")


@cache
def _load(module: str) -> ModuleType:
    """What an import makes lives to the end, so the collector need not walk it, now or at exit."""
    gc.disable()
    try:
        return import_module(module)
    finally:
        gc.freeze()
        gc.enable()


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = _ALIASES.get(cmd_name, cmd_name)
        if name not in _COMMANDS:
            return None
        command: click.Command = getattr(_load(f"{__name__}.{_COMMANDS[name][0]}"), name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            raise click.NoSuchCommand(args[0], possibilities=_COMMANDS, ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        names = (name for name in _COMMANDS if name.startswith(incomplete))
        commands = [CompletionItem(name, help=_COMMANDS[name][1]) for name in names]
        return commands + click.Command.shell_complete(self, ctx, incomplete)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        start = 0
        while start < len(args) and args[start].partition("=")[0] in _GLOBAL_FLAGS:
            start += 1 if "=" in args[start] else 2
        return super().parse_args(ctx, args[start:] + args[:start])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects.
        except (ChainError, UserError) as error:
            raise CommandError(str(error)) from error
        except UnicodeEncodeError as error:
            raise CommandError(f"{error.object!a} is not valid UTF-8 text") from error
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise CommandError(f"{place}{error.strerror or error}") from error


@click.group(
    cls=_Root, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, message="%(version)s")
def main() -> None:
    """An on-chain scheduler for CosmWasm contracts. To try it, run `cronmod dev`."""
