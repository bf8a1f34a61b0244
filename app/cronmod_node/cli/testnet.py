"""Several validators on one machine."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from cronmod.sdk.times import SECOND
from cronmod_node.address import Address
from cronmod_node.cli.common import DURATION, output_option, print_json, say
from cronmod_node.errors import UserError
from cronmod_node.genesis.demo import demo_genesis
from cronmod_node.node.home import Home
from cronmod_node.node.provision import rpc_address, url
from cronmod_node.node.settings import load_settings
from cronmod_node.node.testnet import PORT_STEP, find_members, ports_of, run_testnet, write_testnet

MAX_VALIDATORS = 50

_OPTIONS = (
    click.option(
        "--output-dir",
        "--home",
        "directory",
        type=click.Path(file_okay=False, path_type=Path),
        default=".testnet",
        show_default=True,
        help="Holds the homes node0, node1 and so on.",
    ),
    click.option(
        "--validators",
        "--validator-count",
        "--v",
        "-v",
        "count",
        type=click.IntRange(1, MAX_VALIDATORS),
        help="[default: 4]",
    ),
    click.option("--chain-id", help="[default: cronmod-testnet]"),
    click.option("--block-time", type=DURATION, help="The wait after each block.  [default: 1s]"),
    click.option(
        "--first-port",
        type=click.IntRange(1024, 0xFFFF - MAX_VALIDATORS * PORT_STEP),
        help=f"Use {PORT_STEP} ports a node from here on, in place of the usual ones.",
    ),
    output_option,
)


def _with_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.group()
def testnet() -> None:
    """Prepare and run several validators on one machine, with the demo chain's public keys."""


@testnet.command("init-files")
@_with_options
def init_files(directory: Path, as_json: bool, **choices: Any) -> None:
    """Write a home for each validator."""
    _write(directory, **choices)
    _list(find_members(directory), as_json)


@testnet.command()
@_with_options
def start(directory: Path, as_json: bool, **choices: Any) -> None:
    """Run every validator, after writing their homes if there are none."""
    if not find_members(directory):
        _write(directory, **choices)
    elif any(choice is not None for choice in choices.values()):
        raise UserError(f"{directory} holds a testnet, so options for a new one have no effect")
    _list(homes := find_members(directory), as_json)
    run_testnet(homes, lambda line: click.echo(line, err=True))


def _write(
    directory: Path,
    count: int | None,
    chain_id: str | None,
    block_time: int | None,
    first_port: int | None,
) -> None:
    members = {
        Home(directory / f"node{index}"): ports_of(index, first_port) for index in range(count or 4)
    }
    genesis = demo_genesis(chain_id or "cronmod-testnet").genesis
    write_testnet(genesis, members, SECOND if block_time is None else block_time)


def _list(homes: list[Home], as_json: bool) -> None:
    nodes = []
    for home in homes:
        settings = load_settings(home.app_toml)
        grpc, api = Address.parse(settings.grpc.address).local, url(settings.api.address)
        rpc = url(rpc_address(home))
        nodes.append({"home": str(home.root), "grpc": grpc, "api": api, "rpc": rpc})
    if as_json:
        print_json({"nodes": nodes})
        return
    for node in nodes:
        say("{home}  gRPC {grpc}  REST {api}  RPC {rpc}".format_map(node))
