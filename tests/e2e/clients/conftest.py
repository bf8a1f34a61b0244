from concurrent.futures import ThreadPoolExecutor

import pytest

from cronmod_node.client import Key
from tests.support.cosmjs import run_cosmjs
from tests.support.nodes import comet_node, dev_node


@pytest.fixture(scope="package")
def node(tmp_path_factory):
    with comet_node(tmp_path_factory.mktemp("comet"), block_time="100ms") as started:
        yield started


@pytest.fixture(scope="package")
def dev(tmp_path_factory):
    with dev_node(tmp_path_factory.mktemp("dev")) as started:
        yield started


@pytest.fixture
def client(node):
    with node.client() as connected:
        yield connected


@pytest.fixture
def dev_client(dev):
    with dev.client() as connected:
        yield connected


@pytest.fixture(scope="package", autouse=True)
def minutely_payment(node):
    """Started first, so that its real minutes pass while the other tests run. carol is its own."""
    payee = Key.for_testing("paid every minute").address
    with ThreadPoolExecutor(1) as background:
        yield payee, background.submit(run_cosmjs, "payment_job.mjs", node, "carol", payee=payee)
