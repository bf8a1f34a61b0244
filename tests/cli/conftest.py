import json
import shlex

import pytest
from click.testing import CliRunner

from cronmod_node.cli import main
from tests.support.nodes import dev_node


class Cli:
    """Runs a command line in this process, as `cronmod` would."""

    def __init__(self, default_home):
        self.home = default_home
        self._runner = CliRunner(env={"CRONMOD_HOME": str(default_home)}, catch_exceptions=False)

    def run(self, line, *more, stdin=None):
        arguments = [*shlex.split(line), *map(str, more)]
        return self._runner.invoke(main, arguments, input=stdin, prog_name="cronmod")

    def __call__(self, line, *more, stdin=None):
        result = self.run(line, *more, stdin=stdin)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, line, *more, stdin=None):
        return json.loads(self(line, *more, "-o", "json", stdin=stdin))

    def error(self, line, *more, stdin=None):
        result = self.run(line, *more, stdin=stdin)
        assert result.exit_code in (1, 2), result.output
        assert result.stdout == ""
        return result.stderr


@pytest.fixture(scope="session")
def node(tmp_path_factory):
    """It makes a block for each transaction, and no others unless told."""
    with dev_node(tmp_path_factory.mktemp("cli"), block_time="0") as started:
        yield started


@pytest.fixture
def cli(node):
    """With no --home, as when the lines that `cronmod dev` prints are pasted."""
    return Cli(node.environment["CRONMOD_HOME"])


@pytest.fixture
def offline(tmp_path):
    return Cli(tmp_path / "home")


@pytest.fixture
def client(node):
    with node.client() as connected:
        yield connected


@pytest.fixture
def counter(node, client):
    return client.deploy(node.demo_code_id)


@pytest.fixture
def tick(counter):
    return f"""--execute {counter} '{{"increment":{{}}}}'"""


@pytest.fixture
def name(request):
    """For a job or schedule on the shared chain."""
    return "".join(filter(str.isalnum, request.node.name))[-40:]
