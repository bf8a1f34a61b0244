import pytest

from tests.api.served import Served


@pytest.fixture(scope="module")
def served():
    with Served() as started:
        yield started
