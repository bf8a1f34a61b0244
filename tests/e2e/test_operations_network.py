"""Several validators, each a stock CometBFT with an app of its own."""

import json
import re
import socket
import subprocess
from contextlib import suppress

from cronmod_node.genesis import Genesis
from cronmod_node.node.testnet import PORT_STEP, Ports
from tests.support.nodes import (
    COMMAND,
    DEADLINE_SECONDS,
    Network,
    edit_toml,
    free_port,
    get,
    is_running,
    wait_until,
)
from tests.support.toolchain import cometbft


def test_a_node_whose_state_differs_stops_and_says_so(tmp_path):
    with Network(tmp_path, 2) as network:
        sound, faulty = network.nodes
        genesis = Genesis.load(sound.files.genesis)
        genesis.validators[1] = genesis.validators[1]._replace(power=1)
        genesis.save(sound.files.genesis)
        genesis.add_account(sound.accounts["bob"].address, "1untrn", append=True)
        genesis.save(faulty.files.genesis)
        faulty.launch()
        sound.start()
        # It finds out while it follows consensus, and then while it catches up from afar.
        for is_catching_up in False, True:
            if is_catching_up:
                faulty.run("reset", "--yes", "--keep-signing-state")
                sound.wait_for_height(10)
                faulty.launch()
            assert faulty.wait_for_exit() == 1
            assert "state differs from the chain's" in faulty.log().splitlines()[-1]
            assert not is_running(faulty.comet_pid())


def test_testnet_start_runs_every_node_and_leaves_none_behind(tmp_path):
    first_port = free_row_of_ports(PORT_STEP + len(Ports()))
    testnet = [*COMMAND, "testnet"]
    options = ["-v", "2", "--block-time", "50ms", "--first-port", str(first_port), "-o", "json"]
    written = subprocess.check_output([*testnet, "init-files", *options], cwd=tmp_path)
    for settings in tmp_path.glob(".testnet/node*/config/app.toml"):
        edit_toml(settings, {"abci.cometbft": str(cometbft())})
    with (log := tmp_path / "log").open("w") as output:
        process = subprocess.Popen([*testnet, "start"], cwd=tmp_path, stdout=output, stderr=output)
    try:
        for node in json.loads(written)["nodes"]:

            def has_blocks(api=node["api"]):
                assert process.poll() is None, log.read_text()
                with suppress(OSError):
                    return json.loads(get(f"{api}/health"))["height"] > 2

            wait_until(has_blocks)
    finally:
        process.terminate()
    assert process.wait(DEADLINE_SECONDS) == 0
    pids = re.findall(r"node\d \| .* started pid=(\d+)", log.read_text())
    assert len(pids) == 2
    assert not any(map(is_running, pids))


def free_row_of_ports(count):
    """Above those that `free_port` gives."""
    while True:
        first = 27_000 + free_port() % 5_000
        with suppress(OSError):
            for port in range(first, first + count):
                socket.create_server(("127.0.0.1", port)).close()
            return first
