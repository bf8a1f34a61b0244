"""The `cronmod_chain` fixture. pytest loads this for every project, so it imports little."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from cronmod_node.testing import Chain


@pytest.fixture
def cronmod_chain() -> Iterator["Chain"]:
    """A fresh chain, in this process, on which alice, bob and carol are funded."""
    from cronmod_node.testing import Chain

    with Chain() as chain:
        yield chain
