"""`python -m tests.soak simulation` is the long form."""

import os
import subprocess
import sys
from contextlib import closing

import pytest

from cronmod.schedules.module import Schedules
from tests.simulation.coverage import FEATURES
from tests.simulation.simulator import BLOCKS_PER_SEED, DISTURBANCES, Simulator, simulate
from tests.support.toolchain import ROOT


def test_replicas_agree_through_every_feature_and_every_disturbance(tmp_path):
    with closing(Simulator(tmp_path, seed=1)) as simulator:
        list(simulator.steps_until_covered((*FEATURES, *DISTURBANCES), BLOCKS_PER_SEED))
        assert simulator.troubled.app.database.app_hash == simulator.steady.app.database.app_hash
        assert simulator.counts["transactions failed"] < simulator.counts["transactions"] / 3


def test_a_seed_gives_the_same_history_in_another_process():
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.simulation", "2", "--blocks", "60"],
        cwd=ROOT,
        env=os.environ | {"PYTHONHASHSEED": "5"},
        text=True,
    )
    counts = (line.split(maxsplit=1) for line in printed.splitlines())
    assert {label: int(count.replace(",", "")) for count, label in counts} == simulate(2, 60)


def test_a_planted_fault_is_found_and_its_replay_named(tmp_path, monkeypatch):
    monkeypatch.setattr(Schedules, "rebuild_indexes", lambda *_: None)
    with closing(Simulator(tmp_path, seed=3)) as simulator:
        simulator.step()
        simulator.troubled.sync_from(simulator.steady)
        with pytest.raises(AssertionError, match=r"python -m tests\.simulation 3 --blocks 2"):
            simulator.step()
