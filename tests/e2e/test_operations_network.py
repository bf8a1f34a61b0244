"""Several validators, each a stock CometBFT with an app of its own."""

import json
import re
import socket
import subprocess
from contextlib import suppress

from cronmod_node.client import EveryBlocks, call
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

INCREMENT = {"increment": {}}


def test_unlike_validators_agree_through_a_crash_and_a_state_sync(tmp_path):
    with Network(tmp_path, 4) as network:
        zones = "UTC", "Asia/Kathmandu", "America/St_Johns", "Pacific/Kiritimati"
        for index, (node, zone) in enumerate(zip(network.nodes, zones, strict=True)):
            locale = "C" if index % 2 else "C.UTF-8"
            node.environment |= {"PYTHONHASHSEED": str(index), "TZ": zone, "LC_ALL": locale}
            node.configure(
                {
                    "abci.transport": "grpc" if index % 2 else "socket",
                    "storage.cache-mib": index * 8,
                    "storage.cached-contracts": index + 1,
                    "state-sync.snapshot-interval": 10,
                    "state-sync.snapshot-keep-recent": 1_000,
                }
            )
        network.start()
        first, victim = network.nodes[0], network.nodes[3]
        client = first.client()
        counter = client.deploy(first.demo_code_id)
        client.add_schedule("fails", 2, [(counter, {"fail": {}})])
        client.create_job("job", EveryBlocks(3), [call(counter, INCREMENT)], fund="9000000untrn")
        first.wait_for_height(first.height() // 10 * 10 + 13)

        joiner = network.add_node(state_sync_from=first)
        joiner.configure({"abci.transport": "grpc"})
        joiner.launch()
        victim.kill()
        client.execute(counter, INCREMENT)
        victim.start()
        joiner.wait_until_ready()
        assert "restored a snapshot" in joiner.log()
        joined_at = min(joiner.app_hashes())
        assert joined_at % 10 == 1
        assert joined_at > 10

        last = max(first.height(), joined_at + 6)
        for node in network.nodes:
            node.wait_for_height(last + 1)
        agreed = first.app_hashes()
        for node in network.nodes:
            hashes, start = node.app_hashes(), joined_at if node is joiner else 1
            heights = range(start, last + 1)
            # A kill between a commit and its log line leaves one height unlogged.
            assert sum(height not in hashes for height in heights) <= (node is victim)
            assert all(hashes[height] == agreed[height] for height in heights if height in hashes)
        metrics = joiner.metrics()
        assert 'cronmod_runs_total{kind="job",outcome="executed"}' in metrics
        assert 'schedule_executions_count{schedule_name="fails",success="false"}' in metrics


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
