"""Real nodes for tests: the `cronmod` command in a subprocess, on free ports, with fast blocks.

Each starts from the demo genesis: alice, bob and carol are funded, alice is a sub-authority and
the council, and the schedule "demo" increments the demo contract. `edit_genesis` may change it.
`settings` changes app.toml and `comet` config.toml, by keys such as "state-sync.snapshot-interval".
"""

import fcntl
import json
import os
import random
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import tomlkit

from cronmod.sdk.times import parse_duration
from cronmod_node.client.keys import Key
from cronmod_node.genesis.demo import demo_genesis
from cronmod_node.node.dev_chain import commit_wait, create_dev_home
from cronmod_node.node.home import Home
from cronmod_node.node.provision import create_keys
from cronmod_node.node.testnet import Ports, write_member, write_testnet
from tests.support.toolchain import cometbft

COMMAND = [sys.executable, "-m", "cronmod_node"]
DEADLINE_SECONDS = 120

_http = build_opener(ProxyHandler({}))
_port_claims = []


def free_port():
    """Below the range of outgoing connections, and no other test process gets the same one."""
    claims = Path(tempfile.gettempdir(), f"cronmod-test-ports-{os.getuid()}")
    claims.mkdir(exist_ok=True)
    while True:
        port = random.SystemRandom().randrange(10_000, 26_000)
        claim = (claims / str(port)).open("w")
        try:
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            claim.close()
        else:
            _port_claims.append(claim)
            return port


def wait_until(condition, what="the condition", seconds=DEADLINE_SECONDS):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what() if callable(what) else what}")
        time.sleep(0.03)
    return value


def get(url):
    """The body, whatever the status."""
    try:
        with _http.open(url, timeout=DEADLINE_SECONDS) as response:
            return response.read().decode()
    except HTTPError as error:
        with error:
            return error.read().decode()


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def edit_toml(path, changes):
    document = tomlkit.parse(path.read_text())
    for name, value in changes.items():
        table, _, key = name.rpartition(".")
        (document.setdefault(table, {}) if table else document)[key] = value
    path.write_text(tomlkit.dumps(document))


class Node:
    """`arguments` and `environment` may be changed between starts."""

    def __init__(self, home, arguments, ports, demo, *, has_comet=True):
        self.home = home
        self.files = Home(home)
        self.arguments = arguments
        # The default home, where running dev nodes are listed, is the test's own.
        self.environment = {"CRONMOD_HOME": str(home.parent / "default-home")}
        self.ports = ports
        self.grpc = ports.address("grpc")
        self.api = f"http://{ports.address('api')}"
        self.rpc = f"http://{ports.address('rpc')}" if has_comet else None
        self.monitoring = f"http://{ports.address('monitoring')}" if has_comet else self.api
        self.chain_id = demo.genesis.chain_id
        self.accounts = {account.name: account for account in demo.accounts}
        self.demo_contract, self.demo_code_id = demo.contract, demo.code_id
        self.process = None
        self._log = home.with_name(f"{home.name}.log")
        self._log_start = 0

    def key(self, name="alice"):
        return Key.from_mnemonic(self.accounts[name].mnemonic)

    def client(self, name="alice"):
        from cronmod_node.client import Client

        return Client(grpc=self.grpc, key=self.key(name))

    def configure(self, settings=None, comet=None):
        if settings:
            edit_toml(self.files.app_toml, settings)
        if comet:
            edit_toml(self.files.comet_toml, comet)

    def launch(self, *extra_arguments):
        """Start it without waiting."""
        with self._log.open("ab") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                [*COMMAND, *self.arguments, "--home", self.home, *extra_arguments],
                env=os.environ | self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def start(self, *extra_arguments):
        self.launch(*extra_arguments)
        self.wait_until_ready()

    def wait_until_ready(self):
        """Until it has committed a block since it started, and every port answers."""

        def is_ready():
            with suppress(OSError):
                if self.rpc is None:
                    return "is running" in self.log(since_start=True)
                return self.health()["status"] == "ok" and self.comet("status")

        self.wait_until(is_ready, "the node to be ready")

    def restart(self, *extra_arguments):
        self.stop()
        self.start(*extra_arguments)

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        if self.process is None:
            return None
        self.process.terminate()
        try:
            return self.wait_for_exit()
        finally:
            self.process.kill()

    def kill(self):
        """SIGKILL the app, and wait for its CometBFT to end too."""
        self.process.kill()
        self.process.wait()
        if pid := self.comet_pid():
            wait_until(lambda: not is_running(pid), "CometBFT to end with its app")

    def kill_comet(self):
        """SIGKILL CometBFT, and return the status with which the app then exits."""
        os.kill(self.comet_pid(), signal.SIGKILL)
        return self.wait_for_exit()

    def wait_for_exit(self):
        return self.process.wait(DEADLINE_SECONDS)

    def comet_pid(self):
        match = re.search(r"cometbft\W+(?:message\W+)?started\W+pid\W+(\d+)", self.log(True))
        return match and int(match[1])

    def log(self, since_start=False):
        return self._log.read_bytes()[self._log_start if since_start else 0 :].decode()

    def health(self):
        return json.loads(get(f"{self.monitoring}/health"))

    def metrics(self):
        return get(f"{self.monitoring}/metrics")

    def height(self):
        """The app's last committed block."""
        return self.health()["height"]

    def wait_for_height(self, height):
        def is_reached():
            with suppress(OSError):
                return self.height() >= height

        self.wait_until(is_reached, f"height {height}")

    def wait_for_blocks(self, count):
        self.wait_for_height(self.height() + count)

    def wait_until(self, condition, what="the condition"):
        """Fail at once, with the log, if the node exits meanwhile."""

        def check():
            status = self.process.poll()
            if not (value := condition()) and status is not None:
                raise AssertionError(f"the node exited with {status}:\n{self.log()[-4000:]}")
            return value

        return wait_until(check, lambda: f"{what}:\n{self.log()[-4000:]}")

    def comet(self, method, **parameters):
        """The result of a call to CometBFT's RPC."""
        answer = json.loads(get(f"{self.rpc}/{method}?{urlencode(parameters)}"))
        assert "result" in answer, answer
        return answer["result"]

    def app_hashes(self):
        """By height, as this node's app logged them. A block that ran twice must agree."""
        hashes = {}
        for height, app_hash in re.findall(r"height=(\d+) .* app_hash=(\w+)", self.log()):
            assert hashes.setdefault(int(height), app_hash) == app_hash, f"height {height}"
        return hashes

    def run(self, *arguments, check=True):
        """Run another `cronmod` command on this home."""
        result = subprocess.run(
            [*COMMAND, *map(str, arguments), "--home", self.home],
            env=os.environ | self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert not (check and result.returncode), result.stderr
        return result


class Network:
    """Validators that are prepared but not started: configure `nodes`, then call `start`."""

    def __init__(self, directory, validators=4, *, block_time="50ms", edit_genesis=None):
        self._directory = directory
        self._demo = _demo(edit_genesis)
        self._block_time_ns = parse_duration(block_time)
        members = {Home(directory / f"node{index}"): _ports() for index in range(validators)}
        write_testnet(self._demo.genesis, members, self._block_time_ns)
        self.nodes = []
        for home, ports in members.items():
            self._add(home, ports)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with ExitStack() as stops:
            for node in self.nodes:
                stops.callback(node.stop)
                if node.process:
                    node.process.terminate()

    def start(self):
        for node in self.nodes:
            node.launch()
        for node in self.nodes:
            node.wait_until_ready()

    def add_node(self, *, state_sync_from=None):
        """Prepare one more node, which is no validator. Start it yourself."""
        home, ports = Home(self._directory / f"node{len(self.nodes)}"), _ports()
        create_keys(home, home.root.name)
        peers = {node.files: node.ports for node in self.nodes}
        write_member(home, self._demo.genesis, ports, peers, commit_wait(self._block_time_ns))
        node = self._add(home, ports)
        if source := state_sync_from:
            trusted = source.comet("block")
            node.configure(
                comet={
                    "statesync.enable": True,
                    "statesync.rpc_servers": f"{source.rpc},{source.rpc}",
                    "statesync.trust_height": int(trusted["block"]["header"]["height"]),
                    "statesync.trust_hash": trusted["block_id"]["hash"],
                    "statesync.discovery_time": "5s",
                }
            )
        return node

    def _add(self, home, ports):
        node = Node(home.root, ["start"], ports, self._demo)
        # At these block times, the usual 100 heights would be gone in seconds.
        node.configure({"abci.cometbft": str(cometbft()), "storage.recent-heights": 2_000})
        # A validator that is down costs this wait on each of its turns.
        node.configure(comet={"consensus.timeout_propose": "1s"})
        self.nodes.append(node)
        return node


@contextmanager
def dev_node(tmp_path, *, block_time="50ms", edit_genesis=None, settings=None):
    """`cronmod dev`. With a block time of "0", blocks are made only on demand."""
    demo, ports, home = _demo(edit_genesis), _ports(), tmp_path / "dev"
    create_dev_home(Home(home), demo, with_comet=False)
    arguments = ["dev", "--block-time", block_time]
    arguments += ["--grpc-port", str(ports.grpc), "--api-port", str(ports.api)]
    node = Node(home, arguments, ports, demo, has_comet=False)
    node.configure(settings)
    try:
        node.start()
        yield node
    finally:
        node.stop()


@contextmanager
def comet_node(
    tmp_path,
    transport="socket",
    *,
    block_time="50ms",
    edit_genesis=None,
    settings=None,
    comet=None,
    start=True,
):
    """`cronmod start`, as a lone validator."""
    with Network(tmp_path, 1, block_time=block_time, edit_genesis=edit_genesis) as network:
        [node] = network.nodes
        node.configure({"abci.transport": transport, **(settings or {})}, comet)
        if start:
            network.start()
        yield node


def _demo(edit_genesis):
    demo = demo_genesis()
    if edit_genesis:
        edit_genesis(demo.genesis)
    return demo


def _ports():
    return Ports(*(free_port() for _ in Ports._fields))
