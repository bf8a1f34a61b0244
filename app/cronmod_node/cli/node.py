"""Preparing, running and maintaining a node."""

import logging
from pathlib import Path

import click

from cronmod.sdk.addresses import DEFAULT_PREFIX
from cronmod.sdk.coins import DEFAULT_DENOM
from cronmod_node.cli.common import confirm, home_option, note, output_option, print_json, say
from cronmod_node.errors import UserError
from cronmod_node.gas_price import GasPrice
from cronmod_node.genesis import Genesis
from cronmod_node.node import maintenance, provision
from cronmod_node.node.home import Home
from cronmod_node.node.logs import configure_logs
from cronmod_node.node.settings import Settings, load_settings

logger = logging.getLogger("cronmod.node")

transport_option = click.option(
    "--transport",
    type=click.Choice(["socket", "grpc"]),
    help="How CometBFT calls the app.  [default: app.toml's, or socket]",
)


@click.command()
@click.argument("moniker")
@click.option("--chain-id", default="cronmod-1", show_default=True)
@click.option("--denom", "--default-denom", default=DEFAULT_DENOM, help="The chain's coin.")
@click.option("--prefix", default=DEFAULT_PREFIX, help="What addresses begin with.")
@click.option("--overwrite", is_flag=True, help="Replace the genesis of a chain with no data yet.")
@home_option
@output_option
def init(
    moniker: str, chain_id: str, denom: str, prefix: str, overwrite: bool, home: Path, as_json: bool
) -> None:
    """Prepare a home for a one-validator chain. Keys and settings that it has are kept."""
    files = Home(home)
    provision.check_moniker(moniker)
    if files.genesis.exists() and not overwrite:
        raise UserError(f"{files.genesis} exists; choose another --home, or pass --overwrite")
    if files.database.exists() and any(files.database.iterdir()):
        raise UserError(f"the chain in {files.root} has started; `cronmod reset` erases its data")
    genesis = Genesis.new(chain_id, prefix=prefix, denom=denom)
    genesis.add_validator(*provision.create_keys(files, moniker))
    if not files.app_toml.exists():
        provision.write_settings(files, Settings())
    if not files.comet_toml.exists():
        provision.write_comet_settings(files, {"moniker": moniker})
    provision.write_client_settings(files, chain_id, load_settings(files.app_toml), has_comet=True)
    genesis.save(files.genesis)
    node_id = provision.node_id(files)
    if as_json:
        print_json(
            {"moniker": moniker, "chain_id": chain_id, "node_id": node_id, "home": str(files.root)}
        )
        return
    say(f"Prepared chain {chain_id} in {files.root}, with node {node_id} as its validator.")
    say("Fund accounts with `cronmod genesis add-account`, then run `cronmod start`.")


@click.command()
@transport_option
@click.option("--no-comet", is_flag=True, help="Only serve ABCI, to a CometBFT that you run.")
@click.option("--halt-height", type=click.IntRange(0), help="Stop once this block is committed.")
@click.option("--minimum-gas-prices", metavar="PRICE", help="Such as 0.0025untrn.")
@click.option("--log-format", "--output", "-o", type=click.Choice(["text", "json"]))
@home_option
def start(
    transport: str | None,
    no_comet: bool,
    halt_height: int | None,
    minimum_gas_prices: str | None,
    log_format: str | None,
    home: Path,
) -> None:
    """Run the application and CometBFT. A flag overrides the same setting in app.toml."""
    from cronmod_node.node.running import Node

    files = Home(home)
    files.require_chain()
    if files.dev_chain.exists():
        raise UserError(f"{files.root} holds a development chain; run it with `cronmod dev --home`")
    settings = load_settings(files.app_toml)
    if minimum_gas_prices:
        GasPrice.parse(minimum_gas_prices)
    for section, name, value in (
        (settings.abci, "transport", transport),
        (settings, "halt_height", halt_height),
        (settings, "minimum_gas_prices", minimum_gas_prices),
        (settings.log, "format", log_format),
    ):
        if value is not None:
            setattr(section, name, value)
    configure_logs(settings.log.level, settings.log.format)
    try:
        with Node(files, settings) as node:
            node.log_blocks()
            node.follow_comet(supervise=not no_comet)
            logger.info("started", extra={"fields": node.summary(has_abci_port=no_comet)})
            logger.info("stopping: %s", node.ending.wait())
    except UserError as error:
        logger.error("stopped: %s", error)
        raise SystemExit(1) from error
    logger.info("stopped", extra={"fields": {"height": node.app.database.height}})


@click.command()
@click.option(
    "--output-document",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this file, not standard output.",
)
@home_option
@output_option
def export(output_document: Path | None, home: Path, as_json: bool) -> None:
    """Write the last block's state as a genesis file. The node may be running."""
    genesis = maintenance.export_genesis(Home(home))
    if output_document:
        genesis.save(output_document)
        note(f"Wrote the state of block {genesis.initial_height - 1} to {output_document}.")
    else:
        click.echo(genesis.to_bytes(), nl=False)


@click.command()
@click.option("--no-comet", is_flag=True, help="Leave CometBFT for you to roll back.")
@home_option
@output_option
def rollback(no_comet: bool, home: Path, as_json: bool) -> None:
    """Undo the last block in the app and in CometBFT. The next start runs it again."""
    height, app_hash = maintenance.roll_back(Home(home), with_comet=not no_comet)
    if as_json:
        print_json({"height": height, "app_hash": app_hash.hex().upper()})
    else:
        say(f"Rolled back to height {height}, with app hash {app_hash.hex().upper()}.")


@click.command()
@click.option(
    "--keep-signing-state",
    is_flag=True,
    help="Remember what the validator has signed. Use it to rejoin the same chain.",
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@home_option
@output_option
def reset(keep_signing_state: bool, yes: bool, home: Path, as_json: bool) -> None:
    """Erase all blocks and state. Keys, settings and genesis stay."""
    files = Home(home)
    files.require_chain()
    if not yes:
        signed = "" if keep_signing_state else ", and the record of what the validator has signed"
        confirm(f"Erase all blocks and state in {files.data}{signed}?")
    maintenance.erase_data(files, keep_signing_state=keep_signing_state)
    if as_json:
        print_json({"erased": str(files.data)})
    else:
        say(f"Erased {files.data}. The next start begins from {files.genesis}.")
