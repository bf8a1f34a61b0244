import pytest

from cronmod_node.testing import Chain
from tests.support.contracts import wasm


@pytest.fixture
def chain():
    with Chain() as started:
        yield started


@pytest.fixture
def counter(chain):
    return chain.deploy(wasm("counter"))
