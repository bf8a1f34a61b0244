import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cronmod_node.cli import main
from cronmod_node.client.keys import Key
from cronmod_node.genesis import Genesis
from cronmod_node.keyring import Keyring
from cronmod_node.node.home import Home
from cronmod_node.node.provision import create_keys
from tests.genesis.support import (
    ALICE,
    address,
    base64,
    neutron_export,
    new_genesis,
    saved,
    schedule,
)

KEY = bytes(range(32))
TREASURY = Key.for_testing("treasury")


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "home")
    home.config.mkdir(parents=True)
    new_genesis().save(home.genesis)
    Keyring(home.root, "test").add("treasury", TREASURY)
    return home


@pytest.fixture
def run(home):
    def invoke(*words, status=0):
        arguments = ["genesis", *map(str, words), "--home", str(home.root)]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


def test_a_chain_is_built_from_names_and_addresses(run, home):
    own = create_keys(home, "")
    for words in (["add-account", "treasury", "5untrn,1uatom"], ["add-sub-authority", "treasury"]):
        run(*words, "--keyring-backend", "test")
    run("add-account", TREASURY.address.upper(), "2untrn", "--append")
    run("add-council-member", TREASURY.address, "--weight", 3)
    run("add-validator")
    run("add-validator", base64(KEY), "--power", 7, "--name", "two")
    shown = json.dumps({"type": "tendermint/PubKeyEd25519", "value": base64(bytes(32))})
    assert json.loads(run("add-validator", shown, "-o", "json").stdout)["power"] == "10"

    genesis = Genesis.load(home.genesis)
    assert genesis.validators == [own, (KEY, 7, "two"), (bytes(32), 10, "")]
    coins = [{"denom": "uatom", "amount": "1"}, {"denom": "untrn", "amount": "7"}]
    assert genesis.app_state["bank"]["balances"] == [{"address": TREASURY.address, "coins": coins}]
    assert genesis.section("cronmod").params.sub_authorities == [TREASURY.address]
    assert genesis.section("council").members[0].weight == 3
    verdict = json.loads(run("validate", "-o", "json").stdout)
    assert (verdict["valid"], verdict["validators"], verdict["warnings"]) == (True, 3, [])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["add-account", ALICE, "1untrn"], "--append"),
        (["add-account", ALICE, f"{2**256 - 1}untrn", "--append"], "2^256"),
        (["add-account", address(1), "0untrn"], "above 0"),
        (["add-account", ALICE[:-1] + "q", "1untrn"], "checksum"),
        (["add-account", "nobody", "1untrn", "--keyring-backend", "test"], "nobody"),
        (["add-sub-authority", ALICE.upper()], "already"),
        (["add-validator", base64(b"short")], "32 bytes"),
        (["add-validator", "!"], "base64"),
        (["add-validator"], "priv_validator_key.json"),
        (["import-cron", "absent.json"], "absent.json"),
    ],
)
def test_a_failed_edit_leaves_the_file_as_it_was(run, home, words, cause):
    run("add-account", ALICE, "1untrn")
    run("add-sub-authority", ALICE)
    before = home.genesis.read_bytes()
    assert cause in run(*words, status=1).stderr
    assert home.genesis.read_bytes() == before
    assert list(home.config.iterdir()) == [home.genesis]


def test_edits_made_at_the_same_time_are_all_kept(home):
    command = [sys.executable, "-m", "cronmod_node", "genesis", "add-account", "--home", home.root]
    edits = [subprocess.Popen([*command, address(number), "1untrn"]) for number in range(4)]
    assert [edit.wait() for edit in edits] == [0] * 4
    assert len(Genesis.load(home.genesis).section("bank").balances) == 4


def test_validate_warns_and_rewrites_only_when_asked(run, tmp_path):
    genesis = new_genesis()
    genesis.add_sub_authority(ALICE)
    genesis.app_state["cron"]["scheduleList"] = [schedule("lost\x1b[2J")]
    path = saved(tmp_path, typed := genesis.to_bytes().decode().encode("utf-16"))
    path.chmod(0o600)
    warnings = run("validate", path).stderr
    for words in ("no validator", "council is empty", "demo account alice", r'"lost\x1b[2J"'):
        assert words in warnings
    assert path.read_bytes() == typed
    run("validate", path, "--rewrite")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (genesis.to_bytes(), 0o600)


@pytest.mark.parametrize("denom", ["UNTRN", "ntrn", "untrn."])
def test_a_slip_in_the_denomination_is_pointed_out(run, denom):
    warning = f"{denom} is a different coin from untrn"
    assert warning in run("add-account", ALICE, f"5{denom}").stderr
    assert warning in run("validate").stderr


def test_an_invalid_file_is_named_with_the_path_of_its_fault(run, home):
    home.genesis.write_text(home.genesis.read_text().replace('"limit"', '"limt"'))
    assert f"{home.genesis}: app_state.cron.params.limt" in run("validate", status=1).stderr


def test_import_cron_reports_and_saves(run, home, tmp_path):
    export = saved(tmp_path, neutron_export(schedule("good"), schedule("bad", msg='{"fail":{}}')))
    before = home.genesis.read_bytes()
    trial = json.loads(run("import-cron", export, "--dry-run", "-o", "json").stdout)
    assert (trial["saved"], trial["first_runs"]) == (False, {"good": "100", "bad": "100"})
    assert home.genesis.read_bytes() == before

    result = run("import-cron", export)
    assert "initial_height is raised from 1 to 61" in result.stdout
    assert 'schedule "bad": its rehearsal fails' in result.stderr
    verdict = json.loads(run("validate", "--rehearse", "-o", "json").stdout)
    assert verdict["failing"] == trial["failing"]
