"""Fees, deposits, shares and refunds."""

import pytest

from cronmod.jobs.funding import MAX_FUNDERS, Funding
from cronmod.proto import bank_pb
from cronmod.proto import cronmod_pb as pb
from cronmod_node.client.jobs import JobState, Reason
from cronmod_node.client.keys import Key
from cronmod_node.client.specs import Priority, call, job_spec, pay
from cronmod_node.client.triggers import At, EveryBlocks
from cronmod_node.testing import Chain
from tests.jobs.invariants import check_invariants
from tests.jobs.support import (
    create,
    escrow,
    events,
    imported,
    increment,
    refused,
    set_params,
    state_with_jobs,
    tally,
)


def worths(job):
    return {funder.address: int(funder.worth) for funder in job.status().job.funders}


@pytest.mark.parametrize(
    ("priority", "fee"), [(Priority.LOW, 501), (Priority.MEDIUM, 1251), (Priority.HIGH, 2501)]
)
def test_a_fee_is_gas_by_price_by_priority_and_goes_to_governance(chain, counter, priority, fee):
    job = create(
        chain, EveryBlocks(1), call(counter, {"spin": {}}), gas_limit=100_001, priority=priority
    )
    before, held = chain.balance(chain.gov_address), chain.balance(escrow(chain))
    assert job.wait_for_run().fee == fee
    assert chain.balance(chain.gov_address) - before == held - chain.balance(escrow(chain)) == fee
    assert job.balance == 1_000_000 - fee


def test_no_funder_gains_from_a_top_up(chain, counter):
    set_params(chain, job_gas_price="0.0015")
    job = create(
        chain, EveryBlocks(100), call(counter, {"spin": {}}), fund="100untrn", gas_limit=33_000
    )
    assert job.wait_for_run().fee == 99
    job.fund("100untrn", sender=chain.bob)
    with refused("worth 1untrn"):
        job.withdraw("2untrn")
    assert (job.withdraw(), job.withdraw(sender=chain.bob)) == (1, 100)


def test_shares_stay_small_and_start_again_when_the_balance_is_gone():
    funding = Funding("0", {})
    for round_number in range(200):
        funding.shift(1, bytes([round_number % 3]), 10**30)
        assert max(map(len, funding.shares.values())) <= 49
    funding.shift(0, b"new", 7)
    assert funding.worths(7) == {b"new": 7}


def test_a_job_that_cannot_pay_is_suspended_and_resumes_when_funded(chain, counter):
    job = create(chain, EveryBlocks(1), increment(counter), fund="1100untrn")
    chain.advance(2)
    assert len(events(chain, "job_unfunded", "job_suspended")) == 2
    assert (job.state, job.reason) == (JobState.SUSPENDED, Reason.UNFUNDED)
    assert "below the 1000untrn that a run reserves; fund it" in job.explanation
    balance = job.balance
    chain.advance(3)
    job.fund("1untrn")
    assert (job.state, job.balance) == (JobState.SUSPENDED, balance + 1)
    with refused("fund it"):
        job.resume()
    job.fund("5000untrn", sender=chain.bob)
    chain.advance()
    assert tally(job) == {"succeeded": 2, "suspended": 6, "elapsed": 8}


def test_an_unfunded_job_with_no_tick_left_ends_and_returns_its_deposit(chain, counter):
    job = create(chain, At(chain.height + 3), increment(counter), fund="")
    assert job.state is JobState.SUSPENDED
    chain.advance(2)
    assert (job.state, job.reason) == (JobState.ENDED, Reason.UNFUNDED)
    assert chain.balance(escrow(chain)) == 0


def test_a_price_above_the_cap_suspends_and_is_never_charged(chain, counter):
    job = create(chain, EveryBlocks(10), increment(counter), max_gas_price="0.003")
    set_params(chain, job_gas_price="1")
    chain.advance(10)
    assert (job.state, job.reason, job.balance) == (JobState.SUSPENDED, Reason.PRICE_CAP, 999_940)
    job.update(max_gas_price="")
    assert job.state is JobState.ACTIVE


def test_a_job_that_its_lane_no_longer_admits_is_suspended_and_holds_up_nobody(chain, counter):
    heavy = create(chain, EveryBlocks(10), increment(counter), gas_limit=2_000_000)
    light = create(chain, EveryBlocks(9), increment(counter), gas_limit=30_000, name="light")
    set_params(chain, high_lane_gas=60_000, medium_lane_gas=60_000, low_lane_gas=60_000)
    assert light.wait_for_run().due == chain.height
    assert (heavy.state, heavy.reason) == (JobState.SUSPENDED, Reason.GAS_LIMIT)
    set_params(chain, low_lane_gas=4_000_000)
    assert "resume it" in heavy.explanation
    heavy.resume()
    assert heavy.state is JobState.ACTIVE


def test_cancelling_pays_each_funder_and_the_owner_whoever_cancels(chain, counter):
    job = create(chain, EveryBlocks(50), increment(counter), coins="77untrn", sender=chain.bob)
    job.fund("3000000untrn", sender=chain.carol)
    fee = job.wait_for_run().fee
    deposit = int(job.status().job.deposit)
    bob, carol = chain.balance(chain.bob.address), chain.balance(chain.carol.address)
    chain.govern(cancel(chain.gov_address, job))
    share = (4_000_000 - fee) * 3 // 4
    assert chain.balance(chain.carol.address) - carol == share
    assert chain.balance(chain.bob.address) - bob == 4_000_000 - fee - share + deposit + 77
    assert (job.reason, chain.balance(escrow(chain))) == (Reason.AUTHORITY, 0)


def cancel(sender, job):
    return pb.MsgCancelJob(sender=sender, job={"id": job.id})


def test_refunds_go_through_while_transfers_are_disabled(chain):
    job = create(chain, At(chain.height + 9), pay(chain.bob.address, "1untrn"), coins="5untrn")
    chain.govern(bank_pb.MsgUpdateParams(authority=chain.gov_address, params={}))
    assert "disabled" in job.wait_for_run().reason
    assert chain.balance(job.address) == chain.balance(escrow(chain)) == 0


def test_dust_keeps_neither_the_owner_nor_a_larger_funder_out(chain, counter):
    job = create(chain, EveryBlocks(1000), increment(counter), fund="")
    keys = [Key.for_testing(f"funder-{number}") for number in range(MAX_FUNDERS)]
    for number, key in enumerate(keys):
        chain.send(key.address, "100000untrn")
        job.fund(f"{5 + number}untrn", sender=key)
    with refused("pay more than 5untrn"):
        job.fund("5untrn", sender=chain.bob)
    job.fund("1untrn")
    before = chain.balance(keys[0].address)
    job.fund("6untrn", sender=chain.bob)
    assert chain.balance(keys[0].address) == before + 5
    assert len(worths(job)) == MAX_FUNDERS + 1
    assert worths(job)[chain.bob.address] == 6


def test_the_deposit_follows_the_size(chain, counter):
    job = create(chain, EveryBlocks(1000), increment(counter))
    small = int(job.status().job.deposit)
    job.update(messages=[call(counter, {"increment": {}, "pad": "x" * 200})])
    assert int(job.status().job.deposit) == small + 10 * len(',"pad":""' + "x" * 200)
    job.update(messages=[increment(counter)])
    assert chain.balance(escrow(chain)) == small + 1_000_000


def test_coins_at_the_address_do_not_stop_a_job_from_being_created(chain):
    chain.send(chain.job_address("job"), "3untrn", sender=chain.bob)
    job = create(chain, EveryBlocks(1), pay(chain.carol.address, "3untrn"))
    assert job.wait_for_run().reason == ""


def test_any_number_of_denominations_goes_back_to_the_owner_in_turns(chain, counter):
    state = state_with_jobs(chain, [job_spec(At(chain.height + 2), [increment(counter)])])
    address, denoms = chain.job_address("job-1"), [f"u{n:03}".ljust(128, "x") for n in range(40)]
    coins = [{"denom": denom, "amount": str(2**250)} for denom in denoms]
    state["bank"]["balances"].append({"address": address, "coins": coins})
    with imported(chain, state) as busy:
        assert busy.job(1).status().has_more_coins
        busy.advance(2)
        assert (busy.job(1).state, busy.balance(escrow(busy))) == (JobState.ENDING, 0)
        check_invariants(busy.app)
        busy.advance()
        assert busy.job(1).state is JobState.ENDED
        assert all(busy.balance(busy.alice.address, denom) == 2**250 for denom in denoms)


def test_fees_are_in_the_chains_own_denomination_and_may_pass_64_bits():
    alice = Key.for_testing("alice").address
    balances = [{"address": alice, "coins": [{"denom": "awei", "amount": str(10**40)}]}]
    params = {"job_gas_price": str(10**18)}
    genesis = {
        "chain": {"denom": "awei"},
        "bank": {"balances": balances},
        "job": {"params": params},
    }
    with Chain(genesis) as chain:
        job = create(
            chain, EveryBlocks(1), pay(alice, "1awei"), fund=f"{10**30}awei", coins="1awei"
        )
        run = job.wait_for_run()
        assert job.balance == 10**30 - run.gas_used * 2 * 10**18
        with refused('fees are paid in awei, not "untrn"'):
            job.fund("5untrn")
