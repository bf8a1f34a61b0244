"""Governance over CometBFT's parameters and validators. What CometBFT would refuse must fail."""

from random import Random

import pytest

from cronmod.proto import comet_pb, consensus_pb, cronmod_pb, google_pb, gov_pb
from cronmod.sdk.wire import pack
from cronmod_node.modules.consensus import MAX_VALIDATOR_POWER, MAX_VALIDATORS
from tests.modules.gov.council import YES, failure
from tests.support.chains import ALICE, refused


def key(number):
    return number.to_bytes(32)


def update(chain, *powers):
    validators = [
        cronmod_pb.Validator(public_key=key(who) if isinstance(who, int) else who, power=power)
        for who, power in powers
    ]
    return cronmod_pb.MsgUpdateValidators(authority=chain.gov_address, validators=validators)


def reported(chain):
    updates = chain.last_block.response.validator_updates
    return [(int.from_bytes(one.pub_key.ed25519), one.power) for one in updates]


def validators(chain):
    listed = chain.query(cronmod_pb.QueryValidatorsRequest()).validators
    return {int.from_bytes(one.public_key): one.power for one in listed}


@pytest.fixture
def seated(chain):
    chain.govern(update(chain, (1, 10), (2, 10)))
    return chain


def test_a_block_reports_the_net_change_once(seated):
    seated.govern(update(seated, (3, 1), (4, 1), (2, 5)), update(seated, (4, 0), (2, 0), (1, 10)))
    assert reported(seated) == [(2, 0), (3, 1)]
    assert validators(seated) == {1: 10, 3: 1}
    seated.advance()
    assert reported(seated) == []


@pytest.mark.parametrize(
    ("powers", "cause"),
    [
        ([(b"short", 1)], "32 bytes of an Ed25519 key"),
        ([(1, 1), (1, 2)], "entry 1: the key is listed twice"),
        ([(1, -1)], "power must be from 0"),
        ([(1, MAX_VALIDATOR_POWER + 1)], "to 2^50"),
        ([(3, 0)], "this key is not one"),
        ([(1, 0), (2, 0)], "needs 1 to 200 validators, not 0"),
        ([(1, 999), *[(n, 1) for n in range(3, MAX_VALIDATORS + 2)]], "not 201"),
        ([(3, 10)], "would hold 10 of 30 power"),
        ([(1, 0), (2, 0), (3, 1)], "would hold 1 of 1 power"),
    ],
)
def test_a_set_that_would_halt_the_chain_is_refused(seated, powers, cause):
    assert cause in failure(seated, update(seated, *powers))
    assert (reported(seated), validators(seated)) == ([], {1: 10, 2: 10})


def test_all_the_newcomers_of_a_block_count_together_and_can_take_over_later(seated):
    assert "would hold 10 of 30" in failure(seated, update(seated, (3, 5)), update(seated, (4, 5)))
    seated.govern(update(seated, (3, 9)))
    seated.govern(update(seated, (1, 0), (2, 0)))
    assert validators(seated) == {3: 9}


def test_random_proposals_only_report_updates_that_cometbft_accepts(seated):
    rng, comet_set, changes = Random(1), validators(seated), 0
    for first_id in range(2, 300, 2):
        sent = []
        for proposal_id in (first_id, first_id + 1):
            updates = [
                update(
                    seated, *[(n, rng.choice([0, 0, 1, 9, 2**50])) for n in rng.sample(range(4), 2)]
                )
                for _ in range(rng.randint(1, 2))
            ]
            sent += [
                gov_pb.MsgSubmitProposal(messages=map(pack, updates), proposer=ALICE, title="Set"),
                gov_pb.MsgVote(proposal_id=proposal_id, voter=ALICE, option=YES),
            ]
        seated.transact(*sent, gas=1_000_000)
        assert len(dict(reported(seated))) == len(reported(seated))
        for number, power in reported(seated):
            changes += 1
            if power:
                comet_set[number] = power
            else:
                del comet_set[number]
        assert comet_set == validators(seated) != {}
    assert changes > 50


def evidence(**fields):
    usual = {"max_age_num_blocks": 1, "max_age_duration": google_pb.Duration(seconds=1)}
    return {"evidence": comet_pb.EvidenceParams(**usual | fields)}


def block(**fields):
    return {"block": comet_pb.BlockParams(**{"max_bytes": -1, "max_gas": 2_000_000} | fields)}


def params_update(chain, sections):
    return consensus_pb.MsgUpdateParams(authority=chain.gov_address, **sections)


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        (block(max_bytes=0), "block.max_bytes must be"),
        (block(max_bytes=(100 << 20) + 1), "block.max_bytes must be"),
        (block(max_bytes=1 << 20), "evidence.max_bytes must be"),
        (block(max_gas=-1), "block.max_gas must be"),
        (block(max_gas=1_999_999), "block.max_gas must be"),
        (evidence(max_age_num_blocks=0), "max_age_num_blocks"),
        (evidence(max_age_duration=google_pb.Duration()), "max_age_duration"),
        (evidence(max_age_duration=google_pb.Duration(seconds=2**40)), "max_age_duration"),
        (evidence(max_age_duration=google_pb.Duration(seconds=2, nanos=-1)), "nanos"),
        (evidence(max_bytes=-1), "evidence.max_bytes must be"),
        ({"validator": comet_pb.ValidatorParams(pub_key_types=["secp256k1"])}, "pub_key_types"),
        ({"abci": comet_pb.ABCIParams(vote_extensions_enable_height=1)}, "vote extensions"),
    ],
)
def test_params_that_would_halt_the_chain_are_refused(chain, sections, cause):
    assert cause in failure(chain, params_update(chain, sections))
    assert not chain.last_block.response.HasField("consensus_param_updates")


def test_new_params_reach_cometbft_and_the_least_gas_can_still_undo_them(chain):
    chain.govern(params_update(chain, block()))
    params = chain.query(consensus_pb.QueryParamsRequest()).params
    assert chain.last_block.response.consensus_param_updates == params
    assert (params.block.max_gas, params.evidence.max_bytes) == (2_000_000, 1 << 20)
    vote = gov_pb.MsgVote(proposal_id=1, voter=ALICE, option=YES)
    with refused(41, "exceeds block max gas 2000000"):
        chain.transact(vote, gas=2_000_001)
    chain.govern(params_update(chain, block(max_gas=30_000_000)))
    assert chain.last_block.response.consensus_param_updates.block.max_gas == 30_000_000
