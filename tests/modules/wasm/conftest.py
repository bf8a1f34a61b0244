import pytest

from tests.modules.wasm.driver import Driver


@pytest.fixture
def w():
    with Driver() as driver:
        yield driver


@pytest.fixture
def probe(w):
    return w.instantiate(w.store("probe"))
