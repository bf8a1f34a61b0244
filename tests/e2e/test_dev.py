"""The first minute: `cronmod dev`, the commands that it prints, and control of time."""

import json
import os
import shlex
import signal
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest

from cronmod.sdk.times import SECOND, parse_time
from tests.support.nodes import COMMAND, DEADLINE_SECONDS, dev_node, get, wait_until
from tests.support.toolchain import cometbft

DAY = 86_400 * SECOND


@pytest.fixture
def cronmod(tmp_path, monkeypatch):
    monkeypatch.setenv("CRONMOD_HOME", str(tmp_path / "default-home"))
    monkeypatch.setenv("PATH", f"{cometbft().parent}{os.pathsep}{os.environ['PATH']}")
    return lambda *arguments: subprocess.run([*COMMAND, *arguments], capture_output=True, text=True)


@contextmanager
def plain_dev(tmp_path, *arguments):
    """With no home, as a new user starts it."""
    info_file, output = tmp_path / "info.json", tmp_path / "output"
    ports = ["--grpc-port", "0", "--api-port", "0"]
    with output.open("w") as log:
        command = [*COMMAND, "dev", *ports, "--info-file", info_file, *arguments]
        process = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        wait_until(lambda: info_file.exists() or process.poll() is not None)
        assert process.poll() is None, output.read_text()
        info = json.loads(info_file.read_text())
        yield info, output
    finally:
        process.send_signal(signal.SIGINT)
        status = process.wait(DEADLINE_SECONDS)
    assert status == 0
    assert not Path(info["home"]).exists()


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with dev_node(tmp_path_factory.mktemp("dev"), block_time="0") as running:
        yield running


def post(node, path, body, **headers):
    connection = HTTPConnection("127.0.0.1", node.ports.api)
    connection.request("POST", path, body if isinstance(body, bytes) else json.dumps(body), headers)
    response = connection.getresponse()
    return response.status, json.load(response)


def test_the_printed_commands_work_as_pasted(tmp_path, cronmod):
    with plain_dev(tmp_path, "--block-time", "100ms") as (info, output):
        assert info.keys() >= {"chain_id", "prefix", "denom", "gas_price", "demo_code_id"}
        assert [set(account) for account in info["accounts"]] == [
            {"name", "address", "mnemonic"}
        ] * 3
        welcome = output.read_text()
        assert all(info[name] in welcome for name in ("grpc", "api", "demo_contract"))
        pasted = welcome.split("try:\n\n")[1].split("\n\n")[0].splitlines()
        assert len(pasted) == 3
        for line in pasted:
            assert subprocess.run(shlex.split(line)).returncode == 0
        for run in "schedule demo: executed", "job 1 (tick): executed":
            wait_until(lambda run=run: run in output.read_text())
    assert "no dev node is running" in cronmod("dev", "mine").stderr


def test_the_same_chain_runs_behind_cometbft(tmp_path, cronmod):
    arguments = "--comet", "--rpc-port", "0", "--block-time", "50ms"
    with plain_dev(tmp_path, *arguments) as (info, output):
        status = json.loads(get(f"{info['rpc']}/status"))["result"]
        assert status["node_info"]["network"] == info["chain_id"]
        wait_until(lambda: "schedule demo: executed" in output.read_text())
        assert "CometBFT keeps its own time" in cronmod("dev", "warp", "1d").stderr
        assert "demo_contract" not in get(f"{info['api']}/dev")


def test_mining_and_warping_move_height_and_time_and_a_restart_keeps_them(node):
    before = json.loads(get(f"{node.api}/dev"))
    mined = json.loads(node.run("dev", "mine", 100, "-o", "json").stdout)
    assert mined["height"] == before["height"] + 100
    assert parse_time(mined["time"]) == parse_time(before["time"]) + 100 * SECOND
    count = node.client().query_contract(node.demo_contract, {"count": {}})["count"]
    assert count == mined["height"] // 5

    _, warped = post(node, "/dev/warp", {"duration": "1d"})
    assert warped["height"] == mined["height"] + 1
    assert DAY <= parse_time(warped["time"]) - parse_time(mined["time"]) < 2 * DAY

    node.kill()
    node.files.genesis.write_text("A chain with a block never reads this.")
    node.start()
    resumed = node.health()
    assert resumed["height"] == warped["height"] + 1
    assert parse_time(resumed["block_time"]) > parse_time(warped["time"])


def test_without_a_block_time_a_transaction_gets_a_block(node):
    height = node.height()
    assert node.client().send(node.accounts["bob"].address, "1untrn").height == height + 1


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
    ],
)
def test_another_sites_page_cannot_control_time(node, headers):
    height = node.height()
    assert post(node, "/dev/mine", {}, **headers)[0] == 403
    assert post(node, "/dev/warp", {"duration": "1d"}, **headers)[0] == 403
    assert post(node, "/dev/mine", {}, Origin=node.api)[1]["height"] == height + 1


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("mine", {"blocks": 0}, "from 1 to 100000"),
        ("mine", {"blocks": 10**12}, "from 1 to 100000"),
        ("mine", {"block": 1}, "unknown field `block`"),
        ("mine", b"\xff", "not what this takes"),
        ("mine", b"[" * 5000, "over 1024 bytes"),
        ("warp", {"duration": "-1d"}, "is not a duration"),
        ("warp", {"duration": "26000w"}, "time ends at 2500"),
    ],
)
def test_a_bad_request_is_explained_and_moves_nothing(node, path, body, message):
    height = node.height()
    status, answer = post(node, f"/dev/{path}", body)
    assert (status, node.height()) == (400, height)
    assert message in answer["message"]


def test_a_home_has_one_node_and_a_dev_chain_is_not_for_start(node):
    assert "stop it first" in node.run("dev", check=False).stderr
    assert "holds a development chain" in node.run("start", check=False).stderr
