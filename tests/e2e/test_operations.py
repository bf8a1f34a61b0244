"""What befalls a lone validator, and what its operator then does."""

import json
import resource
import socket
from base64 import b64decode
from itertools import product

import pytest

from cronmod import __version__
from cronmod.proto import wasm_pb
from cronmod.sdk.module import Stage
from cronmod_node.client import EveryBlocks, Priority, RefusedError, call, messages
from cronmod_node.client.specs import job_spec
from cronmod_node.genesis import Genesis
from cronmod_node.modules.consensus import DEFAULT_BLOCK_GAS
from cronmod_node.node.first_block import MAX_INLINE_STATE_BYTES
from cronmod_node.store import Database
from tests.support.contracts import wasm
from tests.support.nodes import comet_node, is_running


def check_every_run_happened_once(node, period=5):
    height = node.height()
    count = node.client().query_contract(node.demo_contract, {"count": {}}, height)["count"]
    assert count == height // period


def fails_with(node, *arguments):
    node.launch(*arguments)
    assert node.wait_for_exit() == 1
    return node.log(since_start=True).splitlines()[-1]


def test_halt_export_roll_back_and_go_on_with_few_blocks_kept(tmp_path):
    settings = {"min-retain-blocks": 1, "state-sync.snapshot-interval": 0}
    with comet_node(tmp_path, settings=settings, start=False) as node:
        node.launch("--halt-height", "10")
        assert node.wait_for_exit() == 0
        assert not is_running(node.comet_pid())
        hashes = node.app_hashes()
        assert max(hashes) == 10
        assert "raise it, or set it to 0" in fails_with(node, "--halt-height", "10")
        assert json.loads(node.run("export").stdout)["initial_height"] == "11"

        rolled_back = json.loads(node.run("rollback", "-o", "json").stdout)
        assert rolled_back == {"height": 9, "app_hash": hashes[9]}
        assert "only the last block can be undone" in node.run("rollback", check=False).stderr

        node.start()
        node.wait_for_height(12)
        assert f"app_hash={hashes[10]}" in node.log(since_start=True)
        check_every_run_happened_once(node)
        assert int(node.comet("status")["sync_info"]["earliest_block_height"]) >= 10

        node.run("export", "--output-document", exported := tmp_path / "exported.json")
        genesis = Genesis.load(exported)
        database = Database(tmp_path / "imported", sync=False)
        app_hash = database.stage(genesis.validate().store.changes()).app_hash
        database.close()
        node.wait_for_height(genesis.initial_height)
        assert app_hash.hex().upper() == node.app_hashes()[genesis.initial_height - 1]
        assert "stop it first" in node.run("rollback", check=False).stderr


def test_a_failed_write_commits_nothing_and_the_node_resumes(tmp_path):
    with comet_node(tmp_path, "grpc") as node:
        node.wait_for_height(3)
        # The app alone can write no further into its files, as on a full disk.
        room = max(path.stat().st_size for path in node.files.database.glob("*.log")) + 2_000
        resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE, (room, room))
        assert node.wait_for_exit() == 1
        assert not is_running(node.comet_pid())
        height = max(node.app_hashes())
        cause = node.log().splitlines()[-1]
        assert f"commit failed, and nothing after block {height} is committed: IO error" in cause
        assert "File too large" in cause

        node.start()
        assert f"started version={__version__} height={height} " in node.log(since_start=True)
        node.wait_for_height(height + 5)
        check_every_run_happened_once(node)

        assert node.kill_comet() == 1
        assert "CometBFT was killed by signal 9" in node.log().splitlines()[-1]


def test_a_crash_in_the_first_block_after_an_import_is_explained(tmp_path):
    def continue_an_old_chain(genesis):
        genesis.initial_height = 500

    with comet_node(tmp_path, edit_genesis=continue_an_old_chain, start=False) as node:
        node.environment["FAIL_TEST_INDEX"] = "4"
        assert "CometBFT exited with status 1" in fails_with(node)
        del node.environment["FAIL_TEST_INDEX"]
        advice = fails_with(node)
        assert "first block after an import" in advice
        assert "run `cronmod reset`" in advice
        node.run("reset", "--yes")
        node.start()
        node.wait_for_height(502)


def test_cometbft_never_holds_a_large_or_untidy_genesis(tmp_path):
    def add_state(genesis):
        with genesis.editing("wasm") as section:
            for index in range(MAX_INLINE_STATE_BYTES >> 16):
                section.contracts[0].contract_state.add(key=b"%d" % index, value=bytes(1 << 16))

    with comet_node(tmp_path, edit_genesis=add_state, start=False) as node:
        text = node.files.genesis.read_text().replace(
            '"initial_height": "1"', '"initial_height": 1'
        )
        node.files.genesis.write_text(text, encoding="utf-8-sig", newline="\r\n")
        with socket.create_server(("127.0.0.1", node.ports.rpc)):
            assert "address already in use" in fails_with(node)

        node.files.genesis.write_text(text.replace(node.chain_id, "another"))
        assert "has changed since the first start" in fails_with(node)

        node.files.genesis.write_text(text, encoding="utf-8-sig", newline="\r\n")
        node.start("--log-format", "json")
        assert len(json.dumps(node.comet("genesis"))) < 2_000
        request = wasm_pb.QueryRawContractStateRequest(address=node.demo_contract, query_data=b"7")
        assert node.client().query(request).data == bytes(1 << 16)
        assert node.stop() == 0
        lines = [json.loads(line) for line in node.log(since_start=True).splitlines()]
        assert any(line["message"] == "committed" and line["height"] == 1 for line in lines)


def test_the_largest_results_that_users_can_cause_pass_the_grpc_transport(tmp_path):
    def shout(size):
        return {"run": [{"event": {"type": "shout", "key": "text", "value": ["x", size]}}]}

    def text_bytes(height):
        results = node.comet("block_results", height=height)
        txs = results["txs_results"]
        events = results["finalize_block_events"] + [event for tx in txs for event in tx["events"]]
        attributes = (attribute for event in events for attribute in event["attributes"])
        data_bytes = sum(len(b64decode(tx["data"] or "")) for tx in txs)
        return data_bytes + sum(len(attribute["value"]) for attribute in attributes)

    with comet_node(tmp_path, "grpc") as node:
        client, alice = node.client(), node.key().address
        probe = client.deploy(wasm("probe"))
        # Schedules ask for more than their share of the reply, and jobs fill their lanes.
        entries = []
        for index, (stage, priority, _) in enumerate(product(Stage, Priority, range(2))):
            name, calls = f"loud-{index}", [call(probe, shout(38_000))]
            options = {"stage": stage, "priority": priority, "gas_limit": 1_500_000}
            spec = job_spec(EveryBlocks(1), calls, **options)
            entries.append(messages.create_job(alice, name, spec, fund="100000000untrn"))
            entries.append(messages.add_schedule(alice, name, 1, [(probe, shout(255_000))], stage))
        client.transact(*entries)

        scripts = [shout(250_000)] * 4 + [{"run": [{"data": ["y", 180_000]}]}] * 2
        loud = [messages.execute(alice, probe, script) for script in scripts]
        height = client.transact(*loud, gas=DEFAULT_BLOCK_GAS).height
        assert text_bytes(height) > 3.1 * 2**20
        with pytest.raises(RefusedError, match=r"out of gas|too large"):
            client.transact(*loud * 4, gas=DEFAULT_BLOCK_GAS)
        node.wait_for_blocks(2)
