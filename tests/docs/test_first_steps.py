"""The README's and the tutorial's commands, typed into a real shell."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.nodes import DEADLINE_SECONDS, wait_until
from tests.support.toolchain import ROOT

START = "make run\n"


def blocks(page):
    return re.findall(r"```(sh|text)\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@contextmanager
def first_terminal(tmp_path, command):
    ready, log = tmp_path / "ready.json", tmp_path / "log"
    options = f"--grpc-port 0 --api-port 0 --block-time 200ms --info-file {ready}"
    if command == "make node":
        options += " --rpc-port 0"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command.split(), f"ARGS={options}"],
            cwd=ROOT,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        wait_until(lambda: ready.exists() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield log
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
        process.wait(DEADLINE_SECONDS)


def second_terminal(tmp_path, script):
    """In a stand-in for the checkout, so that the commands write nothing into it."""
    for name in (".venv", "app"):
        (tmp_path / name).symlink_to(ROOT / name)
    result = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("CRONMOD_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("MAKEFLAGS", raising=False)


@pytest.mark.parametrize("command", ["make run", "make node"])
def test_a_schedule_visibly_runs(tmp_path, command):
    assert command in (ROOT / "README.md").read_text()
    with first_terminal(tmp_path, command) as log:
        wait_until(lambda: "schedule demo: executed" in log.read_text(), log.read_text)


def test_the_readme_pays_bob(tmp_path):
    (_, start), (_, script) = blocks("README.md")
    with first_terminal(tmp_path, start):
        printed = second_terminal(tmp_path, script + "cronmod query bank balances bob")
    assert re.search(r"^1 +succeeded", printed, re.MULTILINE)
    assert "1000000000000100" in printed


def test_the_tutorial_prints_what_it_shows(tmp_path):
    page = blocks("docs/tutorial.md")
    script = "".join(text if kind == "sh" else "printf '\\f'\n" for kind, text in page)
    with first_terminal(tmp_path, START):
        outputs = second_terminal(tmp_path, script).split("\f")
    shown = [text for kind, text in page if kind == "text"]
    assert len(shown) == len(outputs) - 1 > 0
    for text, output in zip(shown, outputs, strict=False):
        assert text in output
