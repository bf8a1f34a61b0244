import pytest

from tests.cli.runner import Cli
from tests.support.nodes import dev_node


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
