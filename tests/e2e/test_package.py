"""cronmod as a user installs it: into an empty environment, away from the checkout."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.nodes import DEADLINE_SECONDS, get, wait_until
from tests.support.toolchain import ROOT

UV = [ROOT / ".venv/bin/uv", "--quiet", "--system-certs"]
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=0"]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A copy of the source as it is now, committed or not."""
    copy = tmp_path_factory.mktemp("repository")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    for name in ("cronmod", "app"):
        shutil.copytree(ROOT / name, copy / name)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Source"]):
        subprocess.run([*GIT, *arguments], cwd=copy, check=True, capture_output=True)
    return copy


@pytest.fixture(scope="module")
def wheel(repository):
    """Built from the source distribution, so that both are complete."""
    subprocess.run([*UV, "build", "--python", sys.executable], cwd=repository, check=True)
    [built] = repository.glob("dist/*.whl")
    return built


def test_the_wheel_claims_only_its_own_names(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    top_level = {name.partition("/")[0] for name in names if ".dist-info/" not in name}
    assert top_level == {"cronmod", "cronmod_node"}
    assert {"cronmod/py.typed", "cronmod_node/py.typed"} <= set(names)
    assert any(name.endswith("/licenses/LICENSE") for name in names)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_dev_runs_a_schedule_and_serves_the_page(source, wheel, repository, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CRONMOD_HOME", str(tmp_path / "home"))
    # The user's own package, which is found first.
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (tmp_path / "app").mkdir()
    (tmp_path / "app/__init__.py").write_text("raise SystemExit('the user\\'s app was imported')")
    requirement = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    subprocess.run([*UV, "venv", "--python", sys.executable, "env"], check=True)
    pinned = ["--constraints", ROOT / "requirements.lock"]
    subprocess.run([*UV, "pip", "install", "--python", "env", *pinned, requirement], check=True)

    info, log = tmp_path / "info.json", tmp_path / "log"
    options = ["--grpc-port", "0", "--api-port", "0", "--block-time", "50ms", "--info-file", info]
    with log.open("w") as output:
        node = subprocess.Popen(["env/bin/cronmod", "dev", *options], stdout=output, stderr=output)
    try:
        wait_until(lambda: "demo: executed" in log.read_text() or node.poll() is not None)
        assert node.poll() is None, log.read_text()
        api = json.loads(info.read_text())["api"]
        page = get(api)
        assert "<title>cronmod" in page
        script = re.search(r'<script type="module" src="([^"]+)"', page)[1]
        assert "import " in get(f"{api}/{script.lstrip('/')}")
        assert json.loads(get(f"{api}/cronmod/v1/schedule_runs/demo"))["runs"]
    finally:
        node.terminate()
        node.wait(DEADLINE_SECONDS)
