from tests.modules.gov import flows


def test_proposals_add_and_remove_a_schedule(chain, counter):
    flows.proposals_add_and_remove_a_schedule(chain, counter, chain.advance)


def test_a_rejected_proposal_changes_nothing(chain, counter):
    flows.a_rejected_proposal_changes_nothing(chain, counter, chain.advance)


def test_a_multisig_manages_schedules_but_not_params(chain, counter):
    flows.a_multisig_manages_schedules_but_not_params(chain, counter, chain.advance, chain.bob)
