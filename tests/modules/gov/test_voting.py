"""Who proposes and votes, when a vote ends, and how it is counted."""

import pytest

from cronmod.proto import bank_pb, cron_pb, cronmod_pb, google_pb, gov_pb, page_pb
from cronmod.sdk.errors import ChainError
from cronmod.sdk.times import nanoseconds
from cronmod.sdk.wire import pack
from cronmod_node.modules.gov.closing import MAX_CLOSED_PER_BLOCK
from cronmod_node.testing import Chain
from tests.modules.gov.council import (
    ABSTAIN,
    DAY,
    NO,
    PASSED,
    REJECTED,
    VETO,
    VOTING,
    YES,
    cast,
    council_chain,
    decide,
)
from tests.support.chains import ALICE, BOB, CAROL, block_events, refused, reimported


@pytest.fixture
def trio():
    with council_chain(1, 1, 1) as chain:
        yield chain


def submission(**fields):
    return gov_pb.MsgSubmitProposal(**{"proposer": ALICE, "title": "Title", **fields})


def split_vote(*parts):
    options = [gov_pb.WeightedVoteOption(option=option, weight=weight) for option, weight in parts]
    return gov_pb.MsgVoteWeighted(proposal_id=1, voter=ALICE, options=options)


def tally(chain, proposal_id=1):
    result = chain.query(gov_pb.QueryTallyResultRequest(proposal_id=proposal_id)).tally
    counts = (result.yes_count, result.no_count, result.abstain_count, result.no_with_veto_count)
    return tuple(map(int, counts))


@pytest.mark.parametrize(
    ("weights", "votes", "shortfall"),
    [
        ((334, 666), (YES,), ""),
        ((333, 667), (YES,), "quorum"),
        ((1, 333, 666), (YES, ABSTAIN), ""),
        ((1, 1), (), "quorum"),
        ((501, 500), (YES, NO), ""),
        ((500, 500), (YES, NO), "too few voted yes"),
        ((2**64 - 1, 2**64 - 2), (YES, NO), ""),
        ((2, 1, 997), (YES, NO, ABSTAIN), ""),
        ((1, 1), (ABSTAIN, ABSTAIN), "too few voted yes"),
        ((666, 334), (YES, VETO), ""),
        ((665, 335), (YES, VETO), "vetoed"),
        ((400, 334, 266), (YES, VETO, ABSTAIN), ""),
        ((400, 200, 200), (YES, VETO, NO), "too few voted yes"),
    ],
)
def test_quorum_threshold_and_veto_at_their_boundaries(weights, votes, shortfall):
    with council_chain(*weights) as chain:
        cast(chain, chain.propose(), *votes)
        proposal = decide(chain, 1)
        assert proposal.status == (REJECTED if shortfall else PASSED)
        assert shortfall in proposal.failed_reason
        assert sum(tally(chain)) == sum(weights[: len(votes)])


def test_a_vote_ends_in_the_first_block_at_or_after_its_end(trio):
    trio.propose()
    end = trio.time_ns + 2 * DAY
    cast(trio, 1, YES, YES)
    trio.make_block(time_ns=end - 1)
    assert trio.proposal(1).status == VOTING
    trio.restart()
    block = trio.make_block(time_ns=end)
    assert block_events(block, "active_proposal") == [
        {"proposal_id": "1", "proposal_result": "proposal_passed", "mode": "EndBlock"}
    ]
    with refused(3, "voting on proposal 1 has ended", "gov"):
        cast(trio, 1, NO)


def test_a_vote_ends_early_once_every_member_has_voted_and_until_then_votes_can_change(trio):
    cast(trio, trio.propose(), YES, YES)
    assert (tally(trio), trio.proposal(1).status) == ((2, 0, 0, 0), VOTING)
    cast(trio, 1, None, NO, NO)
    proposal = trio.proposal(1)
    assert (tally(trio), proposal.status) == ((1, 2, 0, 0), REJECTED)
    assert nanoseconds(proposal.voting_end_time) == trio.time_ns


def test_a_last_vote_in_the_closing_block_counts_and_does_not_move_the_end(chain):
    end = chain.proposal(chain.propose()).voting_end_time
    chain.block_time_ns = 3 * DAY
    chain.vote(1)
    assert (chain.proposal(1).status, chain.proposal(1).voting_end_time) == (PASSED, end)


def test_a_block_closes_a_few_proposals_in_order_and_leaves_the_rest_to_the_next(trio):
    trio.transact(*[submission()] * (MAX_CLOSED_PER_BLOCK + 2))
    blocks = [trio.make_block(time_ns=trio.time_ns + 2 * DAY), trio.make_block()]
    closed = [[e["proposal_id"] for e in block_events(b, "active_proposal")] for b in blocks]
    assert closed == [["1", "2", "3", "4"], ["5", "6"]]


def test_a_member_can_split_a_vote():
    with council_chain(1000) as chain:
        chain.transact(submission(), split_vote((YES, "0.501"), (NO, "0.499")))
        assert (tally(chain), chain.proposal(1).status) == ((501, 499, 0, 0), PASSED)


@pytest.mark.parametrize(
    ("vote", "code", "cause"),
    [
        (split_vote(), 7, "add up to 1"),
        (split_vote((YES, "0.5"), (NO, "0.499999999999999999")), 7, "add up to 1"),
        (split_vote((YES, "0.5"), (YES, "0.5")), 7, "each once"),
        (split_vote((YES, "1.5"), (NO, "-0.5")), 18, "a decimal from 0 to 1"),
        (gov_pb.MsgVote(proposal_id=1, voter=ALICE), 7, "choose among"),
        (gov_pb.MsgVote(proposal_id=2, voter=ALICE, option=YES), 22, "proposal 2 doesn't exist"),
    ],
)
def test_a_bad_vote_is_refused(chain, vote, code, cause):
    chain.propose()
    with refused(code, cause, "gov" if code == 7 else "sdk"):
        chain.transact(vote)


@pytest.mark.parametrize(
    ("fields", "code", "cause"),
    [
        ({"title": ""}, 18, "needs a title"),
        ({"title": "x" * 256}, 18, "title has 256 bytes"),
        ({"summary": "x" * 10_201}, 18, "summary has 10201 bytes"),
        ({"messages": [google_pb.Any(type_url="/x.Msg")]}, 2, "messages[0]: this chain has no"),
        ({"messages": [pack(bank_pb.MsgSend(from_address=BOB))]}, 4, f"send a message as {BOB}"),
        ({"messages": [google_pb.Any()] * 101}, 18, "at most 100 messages"),
    ],
)
def test_a_bad_proposal_is_refused(chain, fields, code, cause):
    with refused(code, cause):
        chain.transact(submission(**fields))


def test_only_members_propose_and_vote(chain):
    with refused(4, f"{BOB} is not on the council"):
        chain.propose(sender=chain.bob)
    with refused(4, f"{BOB} is not on the council"):
        chain.vote(chain.propose(), sender=chain.bob)


@pytest.mark.parametrize(("weights", "days"), [((668, 332, 1), 1), ((667, 333, 1), 2)])
def test_an_expedited_proposal_that_misses_its_threshold_goes_on_as_an_ordinary_one(weights, days):
    with council_chain(*weights) as chain:
        chain.transact(submission(expedited=True))
        start = chain.time_ns
        cast(chain, 1, YES, NO)
        decide(chain, 1)
        assert (decide(chain, 1).status, chain.time_ns) == (PASSED, start + days * DAY)


def test_only_its_proposer_cancels_a_proposal_and_only_while_the_vote_lasts(trio):
    def cancel(proposal_id, by=ALICE):
        return gov_pb.MsgCancelProposal(proposal_id=proposal_id, proposer=by)

    cast(trio, trio.propose(), YES, YES)
    with refused(4, "only its proposer"):
        trio.transact(cancel(1, BOB), sender=trio.bob)
    trio.transact(cancel(1))
    assert trio.export_state()["gov"]["votes"] == trio.export_state()["gov"]["proposals"] == []

    cast(trio, trio.propose(), None, YES, YES)
    trio.block_time_ns = 2 * DAY
    with refused(20, "proposal 2 is about to be decided", "gov"):
        trio.transact(cancel(2))
    assert [e["proposal_id"] for e in block_events(trio.last_block, "active_proposal")] == ["2"]


def test_votes_count_by_the_council_at_the_end(trio):
    cast(trio, trio.propose(), YES, YES)
    members = [cronmod_pb.CouncilMember(address=one, weight=5) for one in (BOB, CAROL)]
    replacement = cronmod_pb.MsgUpdateCouncil(authority=trio.gov_address, members=members)
    cast(trio, trio.propose(replacement), YES, YES, YES)
    assert tally(trio) == (5, 0, 0, 0)
    assert tally(trio, 2) == (3, 0, 0, 0)
    with refused(4, "not on the council"):
        trio.propose()


def test_proposals_and_votes_are_listed_and_filtered(trio):
    trio.transact(*[submission()] * 3)
    cast(trio, 1, YES, YES, NO)
    cast(trio, 3, None, ABSTAIN)

    def ids(**request):
        return [one.id for one in trio.query(gov_pb.QueryProposalsRequest(**request)).proposals]

    assert ids() == [1, 2, 3]
    assert ids(proposal_status=VOTING, pagination=page_pb.PageRequest(reverse=True)) == [3, 2]
    assert (ids(voter=BOB), ids(voter=CAROL), ids(depositor=ALICE)) == ([1, 3], [1], [])
    votes = trio.query(gov_pb.QueryVotesRequest(proposal_id=1)).votes
    assert {v.voter: v.options[0].option for v in votes} == {ALICE: YES, BOB: YES, CAROL: NO}
    assert trio.query(gov_pb.QueryVoteRequest(proposal_id=1, voter=BOB)).vote in votes
    with refused(22, "has not voted"):
        trio.query(gov_pb.QueryVoteRequest(proposal_id=2, voter=BOB))


def test_the_largest_proposals_can_be_listed_within_a_querys_gas(chain):
    large = bank_pb.MsgSend(from_address=chain.gov_address, to_address="x" * 490_000)
    for _ in range(3):
        chain.transact(submission(messages=[pack(large)]), gas=20_000_000)
    pages = chain.pages(gov_pb.QueryProposalsRequest())
    assert [one.id for page in pages for one in page.proposals] == [1, 2, 3]


def test_a_vote_carries_on_across_export_and_import(trio):
    limit = cron_pb.MsgUpdateParams(authority=trio.gov_address, params=cron_pb.Params(limit=9))
    cast(trio, trio.propose(), NO, NO, NO)
    cast(trio, trio.propose(limit), YES)
    with reimported(trio) as copy:
        assert copy.export_state() == trio.export_state()
        for chain in (trio, copy):
            cast(chain, 2, None, YES)
            assert decide(chain, 2).status == PASSED
            assert chain.query(cron_pb.QueryParamsRequest()).params.limit == 9
            assert chain.propose() == 3
        assert copy.last_block.response.app_hash == trio.last_block.response.app_hash


def test_state_sync_rebuilds_the_list_of_open_votes(trio):
    cast(trio, trio.propose(), NO, NO, NO)
    trio.propose()
    with trio.app.read() as ctx:
        kept = list(ctx.store.iterate(b"~gov/", b"~gov0", False))
        for key, _ in kept:
            ctx.store.set(key, None)
        rebuilt = trio.app.machine.rebuild_indexes(ctx.store)
    assert kept
    assert [pair for pair in rebuilt.items() if pair[0].startswith(b"~gov/")] == kept


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda gov: gov.update(starting_proposal_id="1"), r"proposals\[0\]: id must be"),
        (lambda gov: gov["proposals"].append(gov["proposals"][0]), "id must be unique"),
        (lambda gov: gov["proposals"][0].update(status=1), "status must be"),
        (lambda gov: gov["votes"].append(gov["votes"][0]), "votes twice"),
        (lambda gov: gov["proposals"].clear(), r"votes\[0\]: proposal 1 doesn't exist"),
        (lambda gov: gov.update(tally_params={"quorum": "0.5"}), "use params alone"),
        (lambda gov: gov["params"].update(threshold="1"), "params: threshold must be below 1"),
    ],
)
def test_genesis_refuses_an_inconsistent_section(trio, spoil, cause):
    cast(trio, trio.propose(), YES)
    section = trio.export_state()["gov"]
    spoil(section)
    with pytest.raises(ChainError, match=cause):
        Chain({"gov": section})
