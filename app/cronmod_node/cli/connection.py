"""Finding the node and the keys that a command means, from its flags and the home."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from cronmod.sdk.addresses import DEFAULT_PREFIX, AddressCodec
from cronmod.sdk.cosmos_json import load_document
from cronmod.sdk.cosmos_json.scalars import suggestion
from cronmod.sdk.errors import InvalidAddressError, located, quoted
from cronmod_node.cli.common import Command, home_option, options, output_option
from cronmod_node.errors import UserError
from cronmod_node.files import read_toml
from cronmod_node.keyring import BACKENDS, Keyring
from cronmod_node.node.home import Home, running_dev_homes

if TYPE_CHECKING:
    from cronmod_node.client.remote import Client

# The SDK's tools also write the last two, which mean nothing here.
_SETTINGS = (
    "chain-id",
    "grpc",
    "api",
    "node",
    "keyring-backend",
    "prefix",
    "output",
    "broadcast-mode",
)
_RPC_URL = re.compile(r"(tcp|https?)://", re.IGNORECASE)
_LIKE_AN_ADDRESS = re.compile(r"[a-z][a-z0-9]*1[a-z0-9]{20,}", re.IGNORECASE)

keyring_option = click.option(
    "--keyring-backend",
    type=click.Choice(BACKENDS),
    help="Where keys are kept. `test` is plain text.  [default: client.toml's, or os]",
)
_node_options = options(
    click.option(
        "--node",
        metavar="ADDRESS",
        help="HOST:PORT of a node's gRPC, or tcp://HOST:PORT of its CometBFT RPC.  "
        "[default: client.toml's, or 127.0.0.1:9090]",
    ),
    click.option("--chain-id", metavar="ID", help="Refuse a node of any other chain."),
    last=True,
)


def read_client_settings(home: Path) -> dict[str, str]:
    path = Home(home).client_toml
    settings = read_toml(path) if path.exists() else {}
    for key, value in settings.items():
        if key not in _SETTINGS:
            raise UserError(f"{path}: unknown key {quoted(key)} ({suggestion(key, _SETTINGS)})")
        if not isinstance(value, str):
            raise UserError(f"{path}: {key} must be text in quotes")
    return settings


def ask_secret(prompt: str, *, twice: bool = False) -> str:
    """Unseen at a terminal. A script pipes one line."""
    if sys.stdin.isatty():
        return str(click.prompt(prompt, hide_input=True, confirmation_prompt=twice, err=True))
    if not (line := sys.stdin.readline()):
        raise UserError(f"nothing came on standard input for: {prompt}")
    return line.rstrip("\r\n")


def open_keyring(home: Path, backend: str | None = None) -> Keyring:
    backend = backend or read_client_settings(home).get("keyring-backend") or "os"
    return Keyring(home, backend, lambda is_new: ask_secret("The key's passphrase", twice=is_new))


def resolve_address(keyring: Keyring, text: str, prefix: str) -> str:
    """From an address, or a key's name."""
    codec, text = AddressCodec(prefix), text.strip()
    try:
        return codec.normalised(text)
    except InvalidAddressError:
        if text in keyring:
            return codec.text[keyring.address(text)]
        if _LIKE_AN_ADDRESS.fullmatch(text):
            raise
    raise UserError(
        f"{quoted(text)} is neither an address nor a key's name; see `cronmod keys list`"
    )


@dataclass
class Connection:
    """With no home or node named or set up, a running `cronmod dev` is meant."""

    home: Path
    is_home_given: bool
    as_json: bool
    keyring_backend: str | None = None
    node: str | None = None
    expected_chain_id: str | None = None
    offline: bool = False

    @cached_property
    def _node_home(self) -> Path:
        if self.is_home_given or Home(self.home).client_toml.exists():
            return self.home
        wanted = {"grpc": self.node, "chain-id": self.expected_chain_id}
        named = {(key, value) for key, value in wanted.items() if value}
        homes = [one for one in running_dev_homes() if named <= read_client_settings(one).items()]
        if len(homes) > 1 and not self.offline:
            choices = " or ".join(f"--home {home}" for home in homes)
            raise UserError(f"several dev chains are running; choose one with {choices}")
        return homes[0] if len(homes) == 1 else self.home

    @cached_property
    def settings(self) -> dict[str, str]:
        return read_client_settings(self._node_home)

    @cached_property
    def node_address(self) -> str:
        from cronmod_node.client.remote import DEFAULT_GRPC

        return self.node or self.settings.get("grpc") or self.settings.get("node") or DEFAULT_GRPC

    @cached_property
    def client(self) -> "Client":
        from cronmod_node.client.remote import Client

        if self.offline:
            raise UserError("this needs a node's answer, so it cannot be done with --offline")
        client: Client
        if _RPC_URL.match(self.node_address) and self.node_address != self.settings.get("grpc"):
            from cronmod_node.client.rpc import RpcClient

            client = RpcClient(self.node_address)
        else:
            client = Client(self.node_address)
        click.get_current_context().call_on_close(client.close)
        # Another chain's node may have taken the port that the home names.
        if self.expected_chain_id or not self.node:
            self.check_chain(client)
        return client

    def check_chain(self, client: "Client") -> None:
        expected = self.expected_chain_id or self.settings.get("chain-id")
        if expected and expected != client.chain_id:
            source = "--chain-id" if self.expected_chain_id else Home(self._node_home).client_toml
            raise UserError(
                f"the node at {self.node_address} runs chain {quoted(client.chain_id)}, but "
                f"{source} says {quoted(expected)}; give the right --node or --chain-id"
            )

    @cached_property
    def prefix(self) -> str:
        if not self.offline:
            return self.client.prefix
        return self.settings.get("prefix") or _genesis_prefix(Home(self._node_home).genesis)

    @cached_property
    def own_keyring(self) -> Keyring:
        """Where new keys go: never a dev chain's home that was not named, as it may be deleted."""
        return open_keyring(self.home, self.keyring_backend)

    @cached_property
    def keyrings(self) -> list[Keyring]:
        """Where names are looked for, in order. A backend that is named is the only one."""
        keyrings = [self.own_keyring]
        if not self.keyring_backend:
            others = (name for name in BACKENDS if name != self.own_keyring.backend)
            keyrings += (open_keyring(self.home, name) for name in others)
        if self._node_home != self.home:
            # Everyone has a dev chain's keys, so they hide the user's own on that chain alone.
            dev = open_keyring(self._node_home, self.keyring_backend)
            keyrings.insert(len(keyrings) if self.offline else 0, dev)
        return keyrings

    def keyring_with(self, name: str) -> Keyring:
        return next((keyring for keyring in self.keyrings if name in keyring), self.own_keyring)

    def address(self, text: str) -> str:
        return resolve_address(self.keyring_with(text.strip()), text, self.prefix)

    @cached_property
    def key_names(self) -> dict[str, str]:
        """By address."""
        text = AddressCodec(self.prefix).text
        names = {name for keyring in self.keyrings for name in keyring.names()}
        return {text[self.keyring_with(name).address(name)]: name for name in sorted(names)}

    def find_key(self, text: str) -> tuple[Keyring, str]:
        """From a key's name, or its address."""
        address = self.address(text)
        name = text if text in self.keyring_with(text) else self.key_names.get(address)
        if name is None:
            raise UserError(f"no key has the address {address}; see `cronmod keys list`")
        return self.keyring_with(name), name


def connected(*, offline: bool = False) -> Callable[[Command], Command]:
    """Add the shared flags to a command, which gets a Connection in their place."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(home: Path, as_json: bool, keyring_backend: str | None, **rest: Any) -> None:
            source = click.get_current_context().get_parameter_source("home")
            node, chain_id = rest.pop("node", None), rest.pop("chain_id", None)
            is_given = source is ParameterSource.COMMANDLINE
            command(
                Connection(home, is_given, as_json, keyring_backend, node, chain_id, offline),
                **rest,
            )

        shared = options(home_option, keyring_option, output_option, last=True)
        return shared(run if offline else _node_options(run))

    return decorate


def _genesis_prefix(path: Path) -> str:
    if not path.exists():
        return DEFAULT_PREFIX
    with located(str(path)):
        match load_document(path.read_bytes()):
            case {"app_state": {"chain": {"prefix": str(prefix)}}}:
                return prefix
    return DEFAULT_PREFIX
