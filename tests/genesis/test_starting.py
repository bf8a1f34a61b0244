"""The ready-made documents, and what the commands write, start behind a real CometBFT."""

import json
import shutil
from pathlib import Path

import pytest

from cronmod_node.genesis import Genesis
from tests.genesis.support import COUNTER, neutron_export, saved, schedule, started
from tests.support.nodes import comet_node

FOLDER = Path(__file__).parents[2] / "genesis"


def test_the_defaults_are_written_out_as_they_are():
    minimal = Genesis.load(FOLDER / "minimal.json")
    defaults = Genesis.new(minimal.chain_id, time_ns=minimal.time_ns)
    assert (FOLDER / "defaults.json").read_text() == defaults.to_bytes().decode()
    assert minimal.validate().store.changes() == defaults.validate().store.changes()


def test_the_counter_document_runs_a_schedule_in_each_stage():
    with started(Genesis.load(FOLDER / "counter.json")) as chain:
        assert chain.run(10) == {"every-block": list(range(1, 11)), "every-ten-blocks": [10]}


@pytest.mark.parametrize("document", sorted(FOLDER.glob("*.json")), ids=lambda path: path.name)
def test_each_ready_made_document_starts(tmp_path, document):
    with comet_node(tmp_path, start=False) as node:
        shutil.copy(document, node.files.genesis)
        node.run("genesis", "add-validator")
        node.start()
        node.wait_for_height(2)
        assert node.comet("status")["node_info"]["network"] == "cronmod-1"


def test_imported_schedules_run_from_a_file_saved_on_windows(tmp_path):
    with comet_node(tmp_path, start=False) as node:
        export = neutron_export(schedule("moved", period=63))
        node.run("genesis", "import-cron", saved(tmp_path, export))
        verdict = json.loads(node.run("genesis", "validate", "-o", "json").stdout)
        text = node.files.genesis.read_text().replace('"61"', "61").replace("\n", "\r\n")
        node.files.genesis.write_text(text, encoding="utf-8-sig")
        node.start()
        node.wait_for_height(64)
        client = node.client()
        assert client.schedule_runs("moved")[0].height == 63
        assert client.query_contract(COUNTER, {"count": {}})["count"] > 41
        first_block = node.comet("block", height=61)["block"]["header"]
        assert first_block["app_hash"] == verdict["app_hash"]
