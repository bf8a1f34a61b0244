import pytest

from cronmod_node.testing import Chain
from tests.jobs.invariants import check_invariants
from tests.support.contracts import wasm


@pytest.fixture(scope="session")
def prepared():
    """One chain with the contracts deployed, as compiling them is most of a test's time."""
    with Chain() as chain:
        contracts = {name: chain.deploy(wasm(name)) for name in ("counter", "probe")}
        contracts["feed"] = chain.deploy(wasm("price_feed"), {"price": "1"})
        chain.make_block(time_ns=chain.time_ns + (-chain.time_ns) % (3600 * 10**9))
        yield chain, chain.snapshot(), contracts


@pytest.fixture
def chain(prepared):
    """It starts on the hour, and the invariants must hold when the test is over."""
    chain, snapshot, _ = prepared
    chain.revert(snapshot)
    yield chain
    check_invariants(chain.app)


@pytest.fixture
def counter(prepared):
    return prepared[2]["counter"]


@pytest.fixture
def probe(prepared):
    return prepared[2]["probe"]


@pytest.fixture
def feed(prepared):
    return prepared[2]["feed"]
