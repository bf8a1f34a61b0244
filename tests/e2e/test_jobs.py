"""The scenarios that run in process, behind real CometBFT."""

import pytest

from tests.jobs import scenarios
from tests.support.nodes import comet_node


@pytest.fixture(scope="module")
def parties(tmp_path_factory):
    with comet_node(tmp_path_factory.mktemp("jobs")) as node, node.client() as client:
        yield client, *map(node.key, ("alice", "bob", "carol"))


def test_a_limit_order_acts_in_the_block_in_which_the_price_crosses(parties):
    scenarios.limit_order(*parties)


def test_a_game_runs_its_own_loop(parties):
    scenarios.game_loop(*parties, interval_ms=300)
