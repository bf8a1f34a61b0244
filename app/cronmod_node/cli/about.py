"""`cronmod version` and `cronmod completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from cronmod import __version__
from cronmod_node.cli.common import output_option, print_json, say

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command()
@output_option
def version(as_json: bool) -> None:
    """Print the version."""
    if as_json:
        print_json({"name": "cronmod", "version": __version__})
    else:
        say(__version__)


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print a shell's completion script. In bash: source <(cronmod completion bash)"""
    root = ctx.find_root().command
    click.echo(_SHELLS[shell](root, {}, "cronmod", "_CRONMOD_COMPLETE").source())
