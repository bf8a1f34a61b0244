"""Chains with a council of several members, and their votes."""

from cronmod.proto import gov_pb
from cronmod.sdk.times import SECOND, nanoseconds
from cronmod_node.testing import Chain
from tests.support.chains import ALICE, BOB, CAROL

YES, NO = gov_pb.VOTE_OPTION_YES, gov_pb.VOTE_OPTION_NO
ABSTAIN, VETO = gov_pb.VOTE_OPTION_ABSTAIN, gov_pb.VOTE_OPTION_NO_WITH_VETO
VOTING, PASSED = gov_pb.PROPOSAL_STATUS_VOTING_PERIOD, gov_pb.PROPOSAL_STATUS_PASSED
REJECTED, FAILED = gov_pb.PROPOSAL_STATUS_REJECTED, gov_pb.PROPOSAL_STATUS_FAILED
DAY = 86_400 * SECOND


def council_chain(*weights):
    """The weights of alice, bob and carol, in that order."""
    members = [
        {"address": address, "weight": str(weight)}
        for address, weight in zip((ALICE, BOB, CAROL), weights, strict=False)
    ]
    return Chain({"council": {"members": members}})


def cast(chain, proposal_id, *options):
    """The votes of alice, bob and carol. None stays away."""
    for key, option in zip((chain.alice, chain.bob, chain.carol), options, strict=False):
        if option is not None:
            vote = gov_pb.MsgVote(proposal_id=proposal_id, voter=key.address, option=option)
            chain.transact(vote, sender=key)


def decide(chain, proposal_id):
    """Wait for the end of the vote, if it is still open."""
    if (proposal := chain.proposal(proposal_id)).status == VOTING:
        end = nanoseconds(proposal.voting_end_time)
        chain.make_block(time_ns=max(end, chain.time_ns + 1))
    return chain.proposal(proposal_id)


def failure(chain, *messages):
    """Why a proposal fails that alice, as the whole council, has passed."""
    chain.vote(proposal_id := chain.propose(*messages))
    proposal = chain.proposal(proposal_id)
    assert proposal.status == FAILED
    return proposal.failed_reason
