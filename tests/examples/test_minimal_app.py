"""The scheduler runs in an application that shares nothing else with this chain."""

import json
import subprocess
import sys
from base64 import b64decode
from contextlib import ExitStack, suppress

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from cronmod.proto import abci_pb, cronmod_pb
from cronmod.sdk.times import SECOND, to_timestamp
from cronmod.sdk.wire import pack
from cronmod_node.client import messages, specs
from cronmod_node.client.results import read_events
from examples.minimal_app.app import ADDRESSES, App, key_address
from examples.minimal_app.ports import TALLY
from tests.support.nodes import edit_toml, free_port, get, wait_until
from tests.support.toolchain import ROOT, cometbft

KEY, STRANGERS_KEY = (Ed25519PrivateKey.from_private_bytes(bytes([n]) * 32) for n in (1, 2))
OWNER = ADDRESSES.text[key_address(KEY.public_key().public_bytes_raw())]
HANDLER = ADDRESSES.text[TALLY]
CHAIN_ID = "minimal"
APP_STATE = {"balances": {OWNER: "1000000000"}, "cronmod": {"params": {"sub_authorities": [OWNER]}}}
RUNS = "/cronmod.v1.Query/ScheduleRuns"


def signed(message, nonce, key=KEY):
    payload = nonce.to_bytes(8) + pack(message).SerializeToString()
    signature = key.sign(f"{CHAIN_ID}\0".encode() + payload)
    return key.public_key().public_bytes_raw() + signature + payload


def schedule(name, *amounts):
    return messages.add_schedule(OWNER, name, 2, [(HANDLER, {"add": n}) for n in amounts])


@pytest.fixture
def make_block():
    app, heights = App(), iter(range(1, 100))
    state = json.dumps(APP_STATE).encode()
    app.init_chain(
        abci_pb.RequestInitChain(chain_id=CHAIN_ID, initial_height=1, app_state_bytes=state)
    )

    def make(*txs):
        height = next(heights)
        request = abci_pb.RequestFinalizeBlock(
            txs=txs, height=height, time=to_timestamp(height * SECOND)
        )
        response = app.finalize_block(request)
        app.commit(abci_pb.RequestCommit())
        return response

    return make


def test_schedules_run_all_or_nothing_and_a_job_waits_for_their_effect(make_block):
    reached = cronmod_pb.ConditionCheck(
        contract=HANDLER,
        query=b"{}",
        pointer="/total",
        comparison=cronmod_pb.COMPARISON_GE,
        value="10",
    )
    spec = cronmod_pb.JobSpec(
        trigger=cronmod_pb.Trigger(every_blocks=1, max_runs=1),
        msgs=[specs.call(HANDLER, {"add": 1})],
        condition=cronmod_pb.Condition(checks=[reached]),
    )
    sent = [
        schedule("bad", 100, 0),
        schedule("good", 5),
        messages.create_job(OWNER, "job", spec, fund="100000umini"),
    ]
    results = make_block(*[signed(message, nonce) for nonce, message in enumerate(sent)]).tx_results
    assert [result.log for result in results] == [""] * 3

    shown = {"tally", "schedule_executed", "schedule_failed", "job_executed"}
    blocks = [
        [e.type for e in read_events(make_block().events) if e.type in shown] for _ in range(5)
    ]
    schedules = ["schedule_failed", "tally", "schedule_executed"]
    assert blocks == [[], schedules, [], schedules, ["tally", "job_executed"]]


def test_garbage_forgeries_and_replays_are_refused(make_block):
    tx = signed(schedule("s", 1), 0)
    forged = signed(schedule("t", 1), 0, STRANGERS_KEY)
    results = make_block(b"", tx[:-1], forged, tx, tx).tx_results
    assert [result.code for result in results] == [4, 4, 4, 0, 32]


def test_it_imports_nothing_of_the_node():
    script = "import sys, examples.minimal_app.__main__; sys.exit('cronmod_node' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=False).returncode == 0


@pytest.fixture
def rpc(tmp_path):
    abci, rpc_address, p2p = (f"127.0.0.1:{free_port()}" for _ in range(3))
    comet = [cometbft(), "--home", tmp_path]
    subprocess.run([*comet, "init"], check=True)
    genesis = tmp_path / "config/genesis.json"
    document = json.loads(genesis.read_text()) | {"chain_id": CHAIN_ID, "app_state": APP_STATE}
    genesis.write_text(json.dumps(document))
    settings = {
        "rpc.laddr": f"tcp://{rpc_address}",
        "p2p.laddr": f"tcp://{p2p}",
        "p2p.pex": False,
        "consensus.timeout_commit": "50ms",
    }
    edit_toml(tmp_path / "config/config.toml", settings)

    def call(path):
        with suppress(OSError):
            return json.loads(get(f"http://{rpc_address}/{path}"))["result"]

    with ExitStack() as processes:
        for command in (
            [sys.executable, "-m", "examples.minimal_app", abci],
            [*comet, "start", "--abci", "grpc", "--proxy_app", abci],
        ):
            processes.callback(processes.enter_context(subprocess.Popen(command, cwd=ROOT)).kill)
        wait_until(lambda: call("status"), "CometBFT")
        yield call


def test_a_schedule_runs_behind_cometbft(rpc):
    assert rpc(f"broadcast_tx_sync?tx=0x{signed(schedule('s', 1), 0).hex()}")["code"] == 0
    request = cronmod_pb.QueryScheduleRunsRequest(name="s").SerializeToString()

    def two_runs():
        value = rpc(f"abci_query?path=%22{RUNS}%22&data=0x{request.hex()}")["response"]["value"]
        runs = cronmod_pb.QueryScheduleRunsResponse.FromString(b64decode(value or "")).runs
        return len(runs) >= 2 and runs[:2]

    later, earlier = wait_until(two_runs, "two runs")
    assert (later.height - earlier.height, later.outcome) == (2, cronmod_pb.OUTCOME_SUCCEEDED)
