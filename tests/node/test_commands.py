"""The node's commands, as far as they need no running node."""

import json
import stat
import subprocess

import pytest
from click.testing import CliRunner

from cronmod_node.cli import main
from cronmod_node.genesis import Genesis
from cronmod_node.node.home import Home
from tests.support.toolchain import cometbft


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def run(home):
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [*arguments, "--home", str(home.root)])
        assert result.exit_code == status, result.output
        assert isinstance(result.exception, SystemExit | None)
        return result.output

    return run


def test_cometbft_reads_the_keys_that_init_writes(home, run):
    summary = json.loads(run("init", "one", "--chain-id", "test-7", "-o", "json"))

    def show(what):
        return subprocess.check_output([cometbft(), what, "--home", home.root], text=True).strip()

    assert show("show-node-id") == summary["node_id"]
    [validator] = json.loads(home.genesis.read_text())["validators"]
    assert json.loads(show("show-validator")) == validator["pub_key"]
    for secret in home.node_key, home.validator_key:
        assert stat.S_IMODE(secret.stat().st_mode) == 0o600
    assert 'keyring-backend = "os"' in home.client_toml.read_text()


def test_init_replaces_genesis_only_when_told_and_keys_never(home, run):
    run("init", "one")
    key = home.validator_key.read_bytes()
    assert "--overwrite" in run("init", "two", status=1)
    run("init", "two", "--overwrite", "--chain-id", "second", "--prefix", "cron")
    assert home.validator_key.read_bytes() == key
    assert Genesis.load(home.genesis).identity.addresses.prefix == "cron"
    assert 'chain-id = "second"' in home.client_toml.read_text()


@pytest.mark.parametrize("arguments", [["nœud"], [" "], ["a", "--chain-id", "c" * 51]])
def test_a_refused_init_writes_nothing(home, run, arguments):
    run("init", *arguments, status=1)
    assert not home.root.exists()


@pytest.mark.parametrize("command", ["start", "export", "rollback", "reset"])
def test_an_empty_home_is_named(home, run, command):
    assert "holds no chain; prepare one with `cronmod init" in run(command, status=1)
    assert not home.root.exists()


def test_dev_leaves_a_real_chain_alone(home, run):
    run("init", "one")
    genesis = home.genesis.read_bytes()
    assert "that `cronmod dev` did not make" in run("dev", status=1)
    assert home.genesis.read_bytes() == genesis
    assert not (home.root / "keyring-test").exists()


def test_reset_asks_first_and_can_keep_the_signing_state(home, run):
    run("init", "one")
    home.database.mkdir()
    home.signing_state.write_text("signed")
    assert "pass --yes" in run("reset", status=1)
    with home.locked():
        assert "stop it first" in run("reset", "-y", status=1)
    assert home.database.exists()
    run("reset", "-y", "--keep-signing-state")
    assert (home.database.exists(), home.signing_state.read_text()) == (False, "signed")
    run("reset", "-y")
    assert json.loads(home.signing_state.read_text())["height"] == "0"


def test_a_testnet_has_one_genesis_and_no_port_twice(home, run):
    nodes = json.loads(run("testnet", "init-files", "-v", "3", "-o", "json"))["nodes"]
    assert len({node[name] for node in nodes for name in ("grpc", "api", "rpc")}) == 9
    [genesis] = {path.read_text() for path in home.root.glob("node*/config/genesis.json")}
    assert len(json.loads(genesis)["validators"]) == 3
    assert "node0 exists" in run("testnet", "init-files", status=1)
    assert "have no effect" in run("testnet", "start", "-v", "5", status=1)
