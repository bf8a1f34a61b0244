import pytest

from tests.support.contracts import wasm


@pytest.fixture
def probe(chain):
    return chain.deploy(wasm("probe"))
