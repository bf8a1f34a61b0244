"""Who may do what to a job."""

import pytest

from cronmod.proto import cron_pb
from cronmod.proto import cronmod_pb as pb
from cronmod.sdk.addresses import module_address
from cronmod.sdk.errors import ChainError
from cronmod.sdk.module import Stage
from cronmod_node.client import messages
from cronmod_node.client.jobs import JobState, Reason
from cronmod_node.client.runs import Outcome
from cronmod_node.client.specs import call, insert, job_spec, pay, remove, replace, stop
from cronmod_node.client.triggers import At, Every, EveryBlocks
from tests.jobs.invariants import check_invariants
from tests.jobs.support import (
    FUND,
    MINUTE,
    count,
    create,
    escrow,
    heights,
    increment,
    params_update,
    refused,
    set_params,
    tally,
)
from tests.modules.wasm.scripts import packed, run, send

PARTIES = ("owner", "editor", "funder", "sub_authority", "security", "gov")
RIGHTS = {
    "update": {"owner"},
    "edit": {"owner", "editor"},
    "fund": set(PARTIES),
    "withdraw": {"owner", "funder"},
    "pause": {"owner"},
    "resume": {"owner"},
    "run": {"owner"},
    "cancel": {"owner", "security", "gov"},
    "exec": {"owner"},
    "params": {"gov"},
}


@pytest.mark.parametrize("verb", RIGHTS)
def test_each_party_has_its_rights_and_no_others(chain, counter, feed, probe, verb):
    addresses = [chain.bob.address, probe, chain.carol.address, chain.alice.address, feed]
    parties = dict(zip(PARTIES, [*addresses, chain.gov_address], strict=True))
    params = cron_pb.Params(security_address=feed, limit=5)
    chain.govern(cron_pb.MsgUpdateParams(authority=chain.gov_address, params=params))
    job = create(
        chain,
        EveryBlocks(99),
        increment(counter),
        coins="5untrn",
        editors={probe: [counter]},
        sender=chain.bob,
    )
    job.fund("10untrn", sender=chain.carol)
    for address in probe, feed, chain.gov_address:
        chain.send(address, "1000untrn")
    if verb == "resume":
        job.pause()

    def message(sender):
        own = {"sender": sender, "job": {"id": job.id}}
        update = params_update(chain)
        update.authority = sender
        return {
            "update": pb.MsgUpdateJob(spec=job.status().job.spec, **own),
            "edit": pb.MsgEditJob(version=1, edits=[insert(0, increment(counter))], **own),
            "fund": pb.MsgFundJob(amount=messages.one_coin("1untrn"), **own),
            "withdraw": pb.MsgWithdrawFromJob(**own),
            "pause": pb.MsgPauseJob(**own),
            "resume": pb.MsgResumeJob(**own),
            "run": pb.MsgRunJob(**own),
            "cancel": pb.MsgCancelJob(**own),
            "exec": messages.exec_as_job(
                sender, "job", [messages.send(job.address, sender, "1untrn")]
            ),
            "params": update,
        }[verb]

    for party, address in parties.items():
        sent = message(address)
        with chain.app.read() as ctx:
            if party in RIGHTS[verb]:
                chain.app.machine.router.deliver(ctx, sent)
            else:
                with pytest.raises(ChainError, match=r"unauthorized|are worth 0untrn"):
                    chain.app.machine.router.deliver(ctx, sent)


def test_an_editor_touches_only_unfunded_calls_to_its_contracts(chain, counter, feed):
    fixed = [
        pay(chain.carol.address, "1untrn"),
        call(feed, {}),
        call(counter, {}, funds="1untrn"),
        stop(),
    ]
    job = create(
        chain, EveryBlocks(99), *fixed, increment(counter), editors={chain.bob.address: [counter]}
    )
    ticks = job.next_ticks
    for index, message in enumerate(fixed):
        for edit in (
            insert(5, message),
            replace(4, message),
            replace(index, increment(counter)),
            remove(index),
        ):
            with refused("an editor may touch only"):
                job.edit(edit, sender=chain.bob)
    job.edit(insert(5, call(counter, {"fail": {}})), remove(4), sender=chain.bob)
    status = job.status().job
    assert list(status.spec.msgs) == [*fixed, call(counter, {"fail": {}})]
    assert (status.version, job.next_ticks) == (2, ticks)
    for stale in 0, 1:
        with refused(f"has version 2, not {stale}"):
            job.edit(remove(4), version=stale, sender=chain.bob)


def test_an_editor_pays_for_growth_and_cannot_take_the_deposit(chain, counter):
    job = create(
        chain,
        EveryBlocks(99),
        increment(counter),
        increment(counter),
        editors={chain.bob.address: [counter]},
    )
    deposit, owners = int(job.status().job.deposit), chain.balance(chain.alice.address)
    job.edit(remove(0), sender=chain.bob)
    job.edit(insert(0, increment(counter)), sender=chain.bob)
    assert int(job.status().job.deposit) == deposit
    job.edit(insert(0, increment(counter)), sender=chain.bob)
    assert int(job.status().job.deposit) > deposit
    assert (chain.balance(chain.alice.address), job.balance) == (owners, 1_000_000)


def test_a_job_sends_as_its_own_address_alone(chain, counter):
    mine = create(chain, EveryBlocks(99), increment(counter), coins="5untrn")
    theirs = create(chain, EveryBlocks(99), increment(counter), coins="5untrn", sender=chain.bob)
    cron = chain.app.head.chain.addresses.text[module_address("cron")]
    for other in chain.alice.address, theirs.address, escrow(chain), cron, chain.gov_address:
        with refused("cannot send a message as"):
            mine.exec(messages.send(other, chain.carol.address, "1untrn"))
    with refused("already has a job"):
        create(chain, EveryBlocks(1), increment(counter))


def test_the_owner_can_act_as_the_address_after_the_end(chain, counter):
    job = create(chain, At(chain.height + 2), increment(counter))
    chain.send(job.address, "5untrn")
    assert chain.job("job").state is JobState.ENDED
    job.exec(messages.send(job.address, chain.bob.address, "5untrn"))
    assert chain.balance(job.address) == 0


def test_creation_can_be_closed_to_all_but_the_authorities(chain, counter):
    set_params(chain, job_creation="JOB_CREATION_AUTHORITIES")
    with refused("only governance and the sub-authorities"):
        create(chain, EveryBlocks(1), increment(counter), sender=chain.bob)
    assert create(chain, EveryBlocks(1), increment(counter)).state is JobState.ACTIVE


def test_an_update_keeps_the_grid_unless_it_changes_it_and_leaves_one_entry(chain, counter):
    job = create(chain, Every(MINUTE), increment(counter))
    start = chain.time
    job.update(Every(MINUTE, until=start + 2 * MINUTE), stage=Stage.END_BLOCK)
    assert job.next_ticks == [start + MINUTE, start + 2 * MINUTE]
    job.update(EveryBlocks(3))
    moved = chain.height
    chain.advance(4)
    chain.warp(minutes=5)
    assert heights(job) == [moved + 3]


def test_an_update_does_not_run_the_present_tick_again(chain, counter):
    job = create(chain, EveryBlocks(1), increment(counter))
    job.update(EveryBlocks(5, start=chain.height + 1))
    chain.advance(5)
    assert [each.due for each in job.runs()] == [chain.height - 5, chain.height]


def probes_job(chain, probe, name, trigger, *sent, variant="any"):
    """A job that the probe owns. Each run has the probe send these messages."""
    steps = run(*(send(packed(message, variant)) for message in sent))
    spec = job_spec(trigger, [call(probe, steps)], gas_limit=1_000_000)
    creation = messages.create_job(probe, name, spec, fund=FUND, spend="")
    chain.execute(probe, run(send(packed(creation, variant))), funds="1100000untrn")
    return chain.job(name, owner=probe)


@pytest.mark.parametrize("variant", ["any", "stargate"])
def test_a_job_cancelled_in_its_own_run_pays_for_it_first(chain, probe, variant):
    cancel = pb.MsgCancelJob(sender=probe, job={"name": "a"})
    job = probes_job(chain, probe, "a", EveryBlocks(1), cancel, variant=variant)
    fee = job.wait_for_run().fee
    assert (job.state, job.reason) == (JobState.ENDED, Reason.OWNER)
    assert (chain.balance(probe), chain.balance(escrow(chain))) == (1_100_000 - fee, 0)


def test_a_job_that_an_earlier_run_cancelled_or_paused_does_not_run(chain, probe):
    when = EveryBlocks(5, start=chain.height + 5)
    orders = [
        pb.MsgCancelJob(sender=probe, job={"name": "b"}),
        pb.MsgPauseJob(sender=probe, job={"name": "c"}),
    ]
    a, b, c = (
        probes_job(chain, probe, name, when, *(orders if name == "a" else [])) for name in "abc"
    )
    assert a.wait_for_run().outcome is Outcome.SUCCEEDED
    assert (b.state, b.runs(), c.state, c.runs()) == (JobState.ENDED, [], JobState.PAUSED, [])


def test_a_job_that_a_later_run_changes_keeps_one_entry(chain, probe):
    when = EveryBlocks(5, start=chain.height + 5)
    orders = [
        pb.MsgCancelJob(sender=probe, job={"name": "a"}),
        pb.MsgRunJob(sender=probe, job={"name": "b"}),
    ]
    a, b, _ = (
        probes_job(chain, probe, name, when, *(orders if name == "c" else [])) for name in "abc"
    )
    chain.advance(4)
    assert (a.state, len(a.runs())) == (JobState.ENDED, 1)
    assert heights(b) == [when.start, when.start + 1]


def test_a_run_can_top_up_its_job_but_not_take_what_it_has_reserved(chain, probe):
    own = {"sender": probe, "job": {"name": "a"}}
    fund = pb.MsgFundJob(amount=messages.one_coin("500untrn"), **own)
    job = probes_job(chain, probe, "a", At(chain.height + 2), fund, pb.MsgWithdrawFromJob(**own))
    assert "has reserved 5000untrn" in job.wait_for_run().reason
    job = probes_job(chain, probe, "a", EveryBlocks(1), fund)
    fee = job.wait_for_run().fee
    assert job.balance == 1_000_500 - fee


def test_a_run_can_book_its_job_again(chain, counter, probe):
    later = chain.height + 9
    again = pb.MsgUpdateJob(
        sender=probe, job={"name": "a"}, spec=job_spec(At(later), [increment(counter)])
    )
    job = probes_job(chain, probe, "a", At(chain.height + 2), again)
    chain.advance(12)
    assert (heights(job)[1:], count(chain, counter)) == ([later], 1)
    assert tally(job) == {"succeeded": 2, "elapsed": 2}


@pytest.mark.parametrize("is_undone", [False, True])
def test_a_run_that_changes_its_job_uses_up_its_tick_once(chain, probe, is_undone):
    own = {"sender": probe, "job": {"name": "a"}}
    sent = [pb.MsgFundJob(amount=messages.one_coin("500untrn"), **own)] * 2
    sent += [pb.MsgResumeJob(**own)] * is_undone  # It fails, as the job is active.
    first = chain.height + 3
    job = probes_job(chain, probe, "a", EveryBlocks(2, start=first), *sent)
    chain.advance(first + 5 - chain.height)
    assert heights(job) == [first, first + 2, first + 4]
    assert tally(job) == {"failed" if is_undone else "succeeded": 3, "elapsed": 3}
    fees = sum(each.fee for each in job.runs())
    assert job.balance == (1_000_000 if is_undone else 1_003_000) - fees
    check_invariants(chain.app)
