"""The home of a development chain, whose keys everyone has."""

import msgspec

from cronmod.sdk.times import MILLISECOND
from cronmod_node.client.keys import Key
from cronmod_node.demo_accounts import DEMO_ACCOUNTS
from cronmod_node.errors import UserError
from cronmod_node.files import write_atomically
from cronmod_node.genesis.demo import Demo, demo_genesis
from cronmod_node.keyring import Keyring
from cronmod_node.node.home import Home
from cronmod_node.node.provision import create_keys, write_settings
from cronmod_node.node.settings import Settings


class DevChain(msgspec.Struct):
    """What a later start needs to know, so that it need not read genesis."""

    has_comet: bool
    demo_contract: str
    demo_code_id: int


def open_dev_home(home: Home, *, with_comet: bool) -> DevChain:
    """Create it unless it exists. A home of any other chain is refused, and left as it is."""
    if not home.dev_chain.exists():
        if any(path.exists() for path in (home.genesis, home.database, home.validator_key)):
            raise UserError(
                f"{home.root} holds a chain that `cronmod dev` did not make; run that one with "
                "`cronmod start`, or give dev another --home"
            )
        create_dev_home(home, demo_genesis(), with_comet=with_comet)
    try:
        chain = msgspec.json.decode(home.dev_chain.read_bytes(), type=DevChain)
    except msgspec.DecodeError as error:
        raise UserError(f"{home.dev_chain} is damaged: {error}") from None
    if chain.has_comet != with_comet:
        raise UserError(
            f"the chain in {home.root} was made {'with' if chain.has_comet else 'without'} "
            "--comet; start it the same way, or give another --home"
        )
    return chain


def create_dev_home(home: Home, demo: Demo, *, with_comet: bool) -> None:
    home.config.mkdir(parents=True, exist_ok=True)
    if with_comet:
        demo.genesis.add_validator(*create_keys(home, "dev"))
    if not home.app_toml.exists():
        write_settings(home, Settings())
    add_demo_keys(home)
    demo.genesis.save(home.genesis)
    chain = DevChain(with_comet, demo.contract, demo.code_id)
    write_atomically(home.dev_chain, msgspec.json.encode(chain))


def add_demo_keys(home: Home) -> None:
    keyring = Keyring(home.root, "test")
    for account in DEMO_ACCOUNTS:
        if account.name not in keyring:
            keyring.add(account.name, Key.from_mnemonic(account.mnemonic))


def commit_wait(block_time_ns: int) -> dict[str, object]:
    return {"consensus.timeout_commit": f"{block_time_ns // MILLISECOND}ms"}
