"""Reading what an in-process chain did, and starting another from its export."""

from contextlib import contextmanager

import pytest

from cronmod_node.client.keys import Key
from cronmod_node.client.results import RefusedError, read_events
from cronmod_node.testing import Chain

ALICE, BOB, CAROL = (Key.for_testing(name).address for name in ("alice", "bob", "carol"))


@contextmanager
def refused(code, words, codespace="sdk"):
    with pytest.raises(RefusedError) as caught:
        yield
    assert words in caught.value.log
    assert (caught.value.codespace, caught.value.code) == (codespace, code)


def block_events(block, *types):
    """The attributes of the events of these types that the block's stages emitted."""
    return [event.attributes for event in read_events(block.response.events) if event.type in types]


def reimported(chain):
    return Chain(chain.export_state(), initial_height=chain.height + 1, time_ns=chain.time_ns)
