"""`cronmod genesis`: check and edit a genesis file."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import click

from cronmod.sdk.coins import Coins, format_coins, parse_coins
from cronmod.sdk.cosmos_json import load_document, scalars
from cronmod.sdk.errors import located
from cronmod_node.cli.common import Parsed, home_option, note, output_option, print_json, say
from cronmod_node.cli.connection import keyring_option, open_keyring, resolve_address
from cronmod_node.cli.genesis_reports import progress_lines, show_import, show_validation
from cronmod_node.errors import UserError
from cronmod_node.genesis import Genesis
from cronmod_node.genesis.document import app_hash_of, locked
from cronmod_node.genesis.header import MAX_HEIGHT, read_validator_key
from cronmod_node.genesis.members import Members
from cronmod_node.genesis.neutron import ImportOptions, Selection, import_cron
from cronmod_node.genesis.review import Progress, denom_warnings, failing_schedules
from cronmod_node.modules.consensus import MAX_VALIDATOR_POWER
from cronmod_node.node.home import Home
from cronmod_node.node.provision import VALIDATOR_POWER
from cronmod_node.node.tuning import tune_process

F = TypeVar("F", bound=Callable[..., Any])

_FILE = click.Path(dir_okay=False, path_type=Path)


def _edit_options(command: F) -> F:
    file_option = click.option(
        "--genesis", "file", type=_FILE, help="Edit this file, and not the home's genesis."
    )
    return file_option(home_option(output_option(command)))


@click.group()
def genesis() -> None:
    """Check and edit a genesis file. An edit is saved only if the result is valid."""
    tune_process()


@genesis.command(short_help="Check a genesis file, and print its app hash.")
@click.argument("file", type=_FILE, required=False)
@click.option("--rehearse", is_flag=True, help="Also try each schedule's first run.")
@click.option("--rewrite", is_flag=True, help="Save it in the form that CometBFT itself reads.")
@home_option
@output_option
def validate(file: Path | None, rehearse: bool, rewrite: bool, home: Path, as_json: bool) -> None:
    """Import FILE, or the home's genesis, in memory, with every check that a node makes."""
    with progress_lines() as progress, _opened(file, home, progress) as (path, document):
        progress(f"checking {path}")
        with located(str(path)):
            ctx = document.validate()
        schedules = document.section("cron").scheduleList
        checks = failing_schedules(
            document.machine, ctx, schedules, rehearse=rehearse, progress=progress
        )
        failing = list(checks)
        progress("hashing the state")
        app_hash = app_hash_of(ctx)
        if rewrite:
            document.save(path)
    show_validation(path, document, app_hash, len(schedules), failing, as_json)


@genesis.command(short_help="Fund an account.")
@click.argument("account")
@click.argument("coins", type=Parsed("coins", parse_coins))
@click.option("--append", is_flag=True, help="Add to the balance that it has already.")
@keyring_option
@_edit_options
def add_account(
    account: str,
    coins: Coins,
    append: bool,
    keyring_backend: str | None,
    file: Path | None,
    home: Path,
    as_json: bool,
) -> None:
    """Give COINS, such as 1000000untrn, to ACCOUNT: an address or a key's name."""
    if not coins:
        raise UserError("COINS must hold an amount above 0, such as 1000000untrn")
    with _editing(file, home) as document:
        address = _address(document, account, home, keyring_backend)
        document.add_account(address, coins, append=append)
    for warning in denom_warnings(document, (coin.denom for coin in coins)):
        note(f"Warning: {warning}")
    given = format_coins(coins)
    _done(f"Gave {given} to {address}", {"address": address, "coins": given}, as_json)


@genesis.command(short_help="Add a validator.")
@click.argument("key", required=False)
@click.option("--power", type=click.IntRange(1, MAX_VALIDATOR_POWER), default=VALIDATOR_POWER)
@click.option("--name", default="", help="A label for people.")
@_edit_options
def add_validator(
    key: str | None, power: int, name: str, file: Path | None, home: Path, as_json: bool
) -> None:
    """Add a validator: this home's, or the one whose public KEY is given.

    KEY is base64, or the JSON that `cometbft show-validator` prints.
    """
    public_key = _validator_key(key, home)
    with _editing(file, home) as document:
        document.add_validator(public_key, power, name)
    address = document.validators[-1].address
    facts = {"address": address, "power": str(power), "name": name}
    _done(f"Added validator {address} with power {power}", facts, as_json)


@genesis.command(short_help="Let an account manage schedules.")
@click.argument("account")
@keyring_option
@_edit_options
def add_sub_authority(
    account: str, keyring_backend: str | None, file: Path | None, home: Path, as_json: bool
) -> None:
    """Let ACCOUNT add, change and remove schedules, and so call any contract as `cron`."""
    with _editing(file, home) as document:
        address = _address(document, account, home, keyring_backend)
        document.add_sub_authority(address)
    _done(f"Made {address} a sub-authority", {"address": address}, as_json)


@genesis.command(short_help="Let an account propose and vote.")
@click.argument("account")
@click.option("--weight", type=click.IntRange(1, 2**64 - 1), default=1, help="Of its vote.")
@keyring_option
@_edit_options
def add_council_member(
    account: str,
    weight: int,
    keyring_backend: str | None,
    file: Path | None,
    home: Path,
    as_json: bool,
) -> None:
    """Let ACCOUNT propose and vote."""
    with _editing(file, home) as document:
        address = _address(document, account, home, keyring_backend)
        document.add_council_member(address, weight)
    facts = {"address": address, "weight": str(weight)}
    _done(f"Added {address} to the council with weight {weight}", facts, as_json)


@genesis.command("import-cron", short_help="Add Neutron's schedules and contracts.")
@click.argument("export", metavar="FILE", type=_FILE)
@click.option(
    "--contracts",
    type=click.Choice([selection.value for selection in Selection]),
    help="Which contracts to bring: all (the default), those that the schedules lead to, or none.",
)
@click.option(
    "--contract",
    "also_contracts",
    metavar="ADDRESS",
    multiple=True,
    help="Bring the reachable contracts, and this one too. May be repeated.",
)
@click.option(
    "--source-height",
    type=click.IntRange(0, MAX_HEIGHT),
    metavar="HEIGHT",
    help="Neutron's last height, where FILE does not give it.",
)
@click.option("--keep-height", is_flag=True, help="Carry on from Neutron's height.")
@click.option("--skip-invalid", is_flag=True, help="Leave out schedules that this chain refuses.")
@click.option("--dry-run", is_flag=True, help="Report, and save nothing.")
@_edit_options
def import_cron_command(
    export: Path,
    contracts: str | None,
    also_contracts: tuple[str, ...],
    dry_run: bool,
    file: Path | None,
    home: Path,
    as_json: bool,
    **choices: Any,
) -> None:
    """Add the schedules of FILE, a Neutron export or its cron section, and their contracts."""
    if also_contracts and contracts not in (None, Selection.REACHABLE):
        raise UserError(f"--contract goes with --contracts reachable, not {contracts}")
    selection = Selection(contracts or (Selection.REACHABLE if also_contracts else Selection.ALL))
    options = ImportOptions(selection, also_contracts, **choices)
    with progress_lines() as progress, _opened(file, home, progress) as (path, document):
        report = import_cron(document, export, options, progress)
        if not dry_run:
            _save(document, path, home, progress)
    show_import(None if dry_run else path, document, report, as_json)


def _done(sentence: str, facts: Mapping[str, str], as_json: bool) -> None:
    if as_json:
        print_json(facts)
    else:
        say(sentence)


def _address(document: Genesis, account: str, home: Path, keyring_backend: str | None) -> str:
    prefix = document.identity.addresses.prefix
    return resolve_address(open_keyring(home, keyring_backend), account, prefix)


def _validator_key(given: str | None, home: Path) -> bytes:
    if given is None:
        with located(str(path := Home(home).validator_key)):
            document = load_document(path.read_bytes())
            members = Members(document, "", "address", "pub_key", "priv_key")
            return read_validator_key(members.get("pub_key"), "pub_key")
    if given.lstrip().startswith("{"):
        with located("KEY"):
            document = load_document(given.encode(errors="replace"))
        return read_validator_key(document, "KEY")
    with located("KEY"):
        return scalars.read_base64(given.strip())


@contextmanager
def _opened(file: Path | None, root: Path, progress: Progress) -> Iterator[tuple[Path, Genesis]]:
    """Another command that opens the same file waits, so that neither loses the other's edit."""
    home = Home(root)
    if file is None:
        home.require_chain()
    path = file or home.genesis
    progress(f"reading {path}")
    with locked(path), TemporaryDirectory(prefix="cronmod-") as scratch:
        # The home's node will need the same contracts compiled.
        code_cache = Path(scratch) if file else home.compiled_contracts
        with located(str(path)):
            document = Genesis.load(path, code_cache)
        yield path, document


@contextmanager
def _editing(file: Path | None, home: Path) -> Iterator[Genesis]:
    with progress_lines() as progress, _opened(file, home, progress) as (path, document):
        yield document
        progress(f"checking {path}")
        with located(str(path)):
            document.validate()
        _save(document, path, home, progress)


def _save(document: Genesis, path: Path, root: Path, progress: Progress) -> None:
    progress(f"writing {path}")
    document.save(path)
    home = Home(root)
    if path.resolve() == home.genesis.resolve() and (home.data / "state.db").exists():
        note("Warning: this chain has started, so the edit counts only after `cronmod reset`")
