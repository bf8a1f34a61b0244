"""`cronmod keys`."""

import sys

import click

from cronmod.proto import secp256k1_pb
from cronmod.sdk.addresses import AddressCodec
from cronmod.sdk.cosmos_json import dump_document, to_json
from cronmod.sdk.wire import pack
from cronmod_node.cli.common import confirm, note, print_json, say, yes_option
from cronmod_node.cli.connection import Connection, ask_secret, connected
from cronmod_node.cli.display import print_fields, print_table
from cronmod_node.errors import UserError
from cronmod_node.keyring import Keyring


@click.group()
def keys() -> None:
    """Manage the keys that sign transactions."""


def _describe(connection: Connection, keyring: Keyring, name: str) -> dict[str, str]:
    public_key = to_json(pack(secp256k1_pb.PubKey(key=keyring.public_key(name))))
    return {
        "name": name,
        "type": "local",
        "address": AddressCodec(connection.prefix).text[keyring.address(name)],
        "pubkey": dump_document(public_key, indent=0).decode(),
        "keyring": str(keyring.directory),
    }


def _print_key(connection: Connection, key: dict[str, str]) -> None:
    if connection.as_json:
        print_json(key)
    else:
        print_fields({name.title(): value for name, value in key.items() if name != "type"})


@keys.command()
@connected(offline=True)
@click.argument("name")
@click.option("--recover", is_flag=True, help="Read an existing mnemonic from standard input.")
@click.option("--hd-path", metavar="PATH", help="[default: m/44'/118'/0'/0/0]")
def add(connection: Connection, name: str, recover: bool, hd_path: str | None) -> None:
    """Make a key and show its mnemonic, or recover one. It never replaces a key."""
    from cronmod_node.client.keys import DEFAULT_HD_PATH, Key, new_mnemonic

    keyring = connection.own_keyring
    keyring.check_free(name)
    mnemonic = _read_mnemonic(keyring) if recover else new_mnemonic()
    key = Key.from_mnemonic(mnemonic, connection.prefix, path=hd_path or DEFAULT_HD_PATH)
    keyring.add(name, key)
    described = _describe(connection, keyring, name)
    _print_key(connection, described if recover else described | {"mnemonic": mnemonic})
    if not recover:
        note("Write the mnemonic down now. It is not stored, and nothing else recovers the key.")
    if keyring.backend == "test":
        note("The test keyring holds this key in plain text.")


def _read_mnemonic(keyring: Keyring) -> str:
    """Piped words may span lines. Stopping at the first line could give another, valid key."""
    if sys.stdin.isatty() or keyring.backend == "file":  # Then the passphrase follows.
        return ask_secret("Mnemonic, on one line")
    return sys.stdin.read(4096)


@keys.command("list")
@connected(offline=True)
def list_keys(connection: Connection) -> None:
    """List the keys, with those of a running `cronmod dev`."""
    found = [
        _describe(connection, keyring, name)
        for keyring in connection.keyrings
        for name in keyring.names()
    ]
    if connection.as_json:
        print_json(found)
    elif found:
        headings = ("name", "address", "keyring")
        print_table(headings, ([key[heading] for heading in headings] for key in found))
    else:
        note("There are no keys yet. Make one with `cronmod keys add NAME`.")


@keys.command()
@connected(offline=True)
@click.argument("name")
@click.option("--address", "-a", "only_address", is_flag=True, help="Print the address alone.")
@click.option("--pubkey", "-p", "only_public_key", is_flag=True, help="Print the public key alone.")
def show(connection: Connection, name: str, only_address: bool, only_public_key: bool) -> None:
    """Show a key, by its name or address."""
    key = _describe(connection, *connection.find_key(name))
    if only_address or only_public_key:
        say(key["address" if only_address else "pubkey"])
    else:
        _print_key(connection, key)


@keys.command()
@connected(offline=True)
@click.argument("name")
@yes_option
def delete(connection: Connection, name: str, yes: bool) -> None:
    """Delete a key. Only its mnemonic can bring it back."""
    if len(holders := [keyring for keyring in connection.keyrings if name in keyring]) > 1:
        places = " and ".join(str(keyring.directory) for keyring in holders)
        raise UserError(f"{places} each have that name; choose with --home or --keyring-backend")
    keyring = connection.keyring_with(name)
    key = _describe(connection, keyring, name)
    if not yes:
        confirm(f"Delete {name} ({key['address']})? Only its mnemonic can bring it back.")
    keyring.delete(name)
    if connection.as_json:
        print_json(key)
    else:
        say(f"Deleted {name}.")
