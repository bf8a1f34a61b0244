"""Clients that know nothing of Cosmos: grpcurl by reflection, and code generated from proto/."""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path

import grpc

from cronmod_node.client.messages import send
from tests.support.toolchain import ROOT, grpcurl


def curl(node, *arguments, options=()):
    command = [grpcurl(), "-plaintext", *options, node.grpc, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_grpcurl_lists_describes_and_calls(node):
    services = curl(node, "list").stdout.split()
    assert {"neutron.cron.Query", "cosmos.tx.v1beta1.Service"} <= set(services)
    assert not [name for name in services if name.endswith("Msg")]
    everything = curl(node, "describe")
    assert (everything.returncode, everything.stderr) == (0, "")
    assert "rpc Schedules" in everything.stdout

    def call(method, *options, **request):
        return curl(node, method, options=[*options, "-d", json.dumps(request)])

    schedule = json.loads(call("neutron.cron.Query/Schedule", name="demo").stdout)["schedule"]
    assert schedule["msgs"][0]["contract"] == node.demo_contract
    bob = node.accounts["bob"].address
    account = json.loads(call("cosmos.auth.v1beta1.Query/Account", address=bob).stdout)["account"]
    assert (account["@type"], account["address"]) == ("/cosmos.auth.v1beta1.BaseAccount", bob)
    assert "Code: NotFound" in call("neutron.cron.Query/Schedule", name="absent").stderr
    height = node.height()
    past = call("cronmod.v1.ChainQuery/ChainInfo", "-H", f"x-cosmos-block-height: {height}")
    assert json.loads(past.stdout)["height"] == str(height)


def test_a_betterproto_client_queries_and_sends(node, client, tmp_path, monkeypatch):
    (package := tmp_path / "generated").mkdir()
    sources = ["neutron/cron/query.proto", "cosmos/tx/v1beta1/service.proto"]
    subprocess.run(
        [
            sys.executable,
            "-m",
            "grpc_tools.protoc",
            "-I.",
            f"--python_betterproto2_out={package}",
            *sources,
        ],
        cwd=ROOT / "proto",
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"},
        check=True,
    )
    monkeypatch.syspath_prepend(tmp_path)
    cron = importlib.import_module("generated.neutron.cron")
    txs = importlib.import_module("generated.cosmos.tx.v1beta1")

    with grpc.insecure_channel(node.grpc) as channel:
        request = cron.QueryGetScheduleRequest(name="demo")
        schedule = cron.QueryStub(channel).schedule(request).schedule
        assert (schedule.period, schedule.msgs[0].contract) == (5, node.demo_contract)

        service = txs.ServiceStub(channel)
        tx = client.sign(send(client.key.address, node.accounts["bob"].address, "1untrn"))
        request = txs.BroadcastTxRequest(tx_bytes=tx, mode=txs.BroadcastMode.SYNC)
        included = client.wait_for_tx(service.broadcast_tx(request).tx_response.txhash)
        found = service.get_tx(txs.GetTxRequest(hash=included.hash))
        assert found.tx_response.height == included.height
        assert found.tx.body.messages[0].type_url == "/cosmos.bank.v1beta1.MsgSend"
