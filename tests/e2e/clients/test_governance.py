"""How a DAO manages schedules, behind CometBFT."""

import pytest

from tests.modules.gov import flows


@pytest.fixture
def setting(node, client):
    return client, client.deploy(node.demo_code_id), node.wait_for_blocks


def test_proposals_add_and_remove_a_schedule(setting):
    flows.proposals_add_and_remove_a_schedule(*setting)


def test_a_rejected_proposal_changes_nothing(setting):
    flows.a_rejected_proposal_changes_nothing(*setting)


def test_a_multisig_manages_schedules_but_not_params(node, setting):
    flows.a_multisig_manages_schedules_but_not_params(*setting, node.key("bob"))
