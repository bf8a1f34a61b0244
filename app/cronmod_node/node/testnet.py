"""Several validators on one machine, each with a home, an app and a CometBFT of its own."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cronmod_node.errors import UserError
from cronmod_node.genesis import Genesis
from cronmod_node.node.children import Child, Ending, describe_exit
from cronmod_node.node.comet import GRACE_SECONDS
from cronmod_node.node.dev_chain import add_demo_keys, commit_wait
from cronmod_node.node.home import Home
from cronmod_node.node.provision import (
    create_keys,
    node_id,
    write_client_settings,
    write_comet_settings,
    write_settings,
)
from cronmod_node.node.settings import Settings

PORT_STEP = 10

_ONE_MACHINE: Mapping[str, object] = {
    "p2p.pex": False,
    "p2p.allow_duplicate_ip": True,
    "p2p.addr_book_strict": False,
    # The defaults suit a real network. Here they would add 300 ms to each block.
    "p2p.flush_throttle_timeout": "10ms",
    "consensus.peer_gossip_sleep_duration": "10ms",
}


class Ports(NamedTuple):
    p2p: int = 26656
    rpc: int = 26657
    abci: int = 26658
    monitoring: int = 26661
    grpc: int = 9090
    api: int = 1317

    def address(self, name: str) -> str:
        return f"127.0.0.1:{getattr(self, name)}"


def ports_of(index: int, first_port: int | None) -> Ports:
    """The usual ports, or else a row of them from `first_port`, moved up for each node."""
    ports = range(first_port, first_port + len(Ports())) if first_port else Ports()
    return Ports(*(port + index * PORT_STEP for port in ports))


def write_testnet(genesis: Genesis, members: Mapping[Home, Ports], block_time_ns: int) -> None:
    """Make each member a validator of `genesis`, and a peer of all the others."""
    for home in members:
        if home.root.exists() and any(home.root.iterdir()):
            raise UserError(f"{home.root} exists; remove it, or choose another directory")
    for home in members:
        genesis.add_validator(*create_keys(home, home.root.name))
    for home, ports in members.items():
        peers = {other: theirs for other, theirs in members.items() if other is not home}
        write_member(home, genesis, ports, peers, commit_wait(block_time_ns))


def write_member(
    home: Home,
    genesis: Genesis,
    ports: Ports,
    peers: Mapping[Home, Ports],
    comet_settings: Mapping[str, object],
) -> None:
    """The home must have its keys."""
    settings = Settings()
    for name in "abci", "monitoring", "grpc", "api":
        getattr(settings, name).address = ports.address(name)
    write_settings(home, settings)
    dialled = (f"{node_id(peer)}@{theirs.address('p2p')}" for peer, theirs in peers.items())
    own = {
        "moniker": home.root.name,
        "proxy_app": f"tcp://{ports.address('abci')}",
        "rpc.laddr": f"tcp://{ports.address('rpc')}",
        "p2p.laddr": f"tcp://{ports.address('p2p')}",
        "p2p.persistent_peers": ",".join(dialled),
    }
    write_comet_settings(home, {**_ONE_MACHINE, **own, **comet_settings})
    write_client_settings(home, genesis.chain_id, settings, keyring="test", has_comet=True)
    add_demo_keys(home)
    genesis.save(home.genesis)


def find_members(directory: Path) -> list[Home]:
    roots = [path for path in directory.glob("node*") if path.name[4:].isdecimal()]
    return [Home(root) for root in sorted(roots, key=lambda root: int(root.name[4:]))]


def run_testnet(homes: Sequence[Home], show: Callable[[str], None]) -> None:
    """Until a signal, or until every node has ended. A node that fails stops them all."""
    ending = Ending()
    running = {home.root.name for home in homes}

    def exited(name: str, status: int) -> None:
        running.discard(name)
        if status:
            ending.fail(f"{name} {describe_exit(status)}; its last lines say why")
        elif not running:
            ending.stop("every node has stopped")

    def relay(name: str, line: str) -> None:
        show(f"{name} | {line}")

    ending.heed_signals()
    with ExitStack() as stops:
        children = []
        for home in homes:
            name = home.root.name
            child = Child(
                [sys.executable, "-m", "cronmod_node", "start", "--home", home.root],
                partial(relay, name),
                partial(exited, name),
                orphan_signal="TERM",
            )
            stops.callback(child.stop, 2 * GRACE_SECONDS)
            children.append(child)
        for child in children:
            stops.callback(child.terminate)
        ending.wait()
