"""A chain that starts from an export carries on as the exported one does."""

import os
from base64 import b64decode
from threading import Thread

import pytest

from cronmod.proto import cron_pb, cronmod_pb
from cronmod.sdk.module import Stage
from cronmod_node.genesis import Genesis
from cronmod_node.genesis.demo import demo_genesis
from cronmod_node.genesis.document import app_hash_of
from tests.genesis.support import INCREMENT, START, started
from tests.support.contracts import wasm


def through_a_file(app, folder):
    Genesis.export(app).save(folder / "export.json")
    return Genesis.load(folder / "export.json")


def test_period_100_last_run_at_90_exported_at_150_runs_next_at_190(tmp_path):
    genesis, _, counter, _ = demo_genesis(time_ns=START)
    with genesis.editing("cron") as cron:
        call = cron_pb.MsgExecuteContract(contract=counter, msg=INCREMENT)
        cron.scheduleList.add(name="slow", period=100, last_execute_height=90, msgs=[call])
    with started(genesis) as old:
        old.run(150)
        export = through_a_file(old.app, tmp_path)
        assert export.initial_height == 151
        with started(export) as new:
            assert Genesis.export(new.app).to_bytes() == export.to_bytes()
            assert new.count(counter) == 30
            runs = new.run(150)
            assert runs["slow"] == [190, 290]
            assert runs == old.run(150)
            assert new.app.database.app_hash == old.app.database.app_hash


def test_an_export_goes_into_a_pipe_without_replacing_it(chain, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    export = Genesis.export(chain.app)
    Thread(target=export.save, args=[pipe], daemon=True).start()
    assert pipe.read_bytes() == export.to_bytes()
    assert pipe.is_fifo()


def test_an_export_holds_contract_code_and_state(chain, counter):
    chain.execute(counter, {"increment": {}})
    section = Genesis.export(chain.app).app_state["wasm"]
    assert b64decode(section["codes"][0]["code_bytes"]) == wasm("counter")
    assert section["contracts"][0]["contract_state"] == [
        {"key": b"count".hex().upper(), "value": "MQ=="}
    ]


@pytest.mark.parametrize("blocks", [0, 1, 7])
def test_a_busy_chain_keeps_its_hash_and_its_future(chain, counter, tmp_path, blocks):
    chain.send(counter, "5untrn")
    for number in range(8):  # More than the limit, so that some wait.
        message = {"fail": {}} if number == 2 else {"increment": {}}
        stage = Stage.BEGIN_BLOCK if number == 5 else Stage.END_BLOCK
        chain.add_schedule(f"é <{number}>", 1 + number // 7, [(counter, message)], stage=stage)
    for name, trigger in ("blocks", {"every_blocks": 3}), ("time", {"every": {"seconds": 4}}):
        call = {"execute": {"contract": counter, "msg": INCREMENT.encode()}}
        spec = {"trigger": trigger, "msgs": [call], "gas_limit": 100_000}
        funds = {"denom": chain.denom, "amount": "10000000"}
        owner = chain.alice.address
        chain.transact(cronmod_pb.MsgCreateJob(owner=owner, name=name, spec=spec, fee_funds=funds))
    chain.propose(cron_pb.MsgRemoveSchedule(authority=chain.gov_address, name="é <0>"))
    chain.advance(blocks)
    export = through_a_file(chain.app, tmp_path)
    assert app_hash_of(export.validate()) == chain.app.database.app_hash
    with started(export) as new:
        for _ in range(10):
            block = chain.make_block()
            assert new.driver.make_block(block.time_ns).response == block.response
