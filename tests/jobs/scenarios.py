"""Whole uses of jobs, in the verbs that an in-process chain and a live node share."""

from itertools import pairwise

from cronmod.proto import bank_pb
from cronmod.sdk.module import Stage
from cronmod.sdk.times import MILLISECOND, nanoseconds
from cronmod_node.client.jobs import JobState, Reason
from cronmod_node.client.runs import Outcome
from cronmod_node.client.specs import all_of, check, pay
from cronmod_node.client.triggers import EveryBlocks
from tests.jobs.support import refused
from tests.support.contracts import wasm


def limit_order(session, owner, seller, oracle):
    feed = session.deploy(wasm("price_feed"), {"price": "1.25"}, sender=oracle)
    order = session.create_job(
        "buy-the-dip",
        EveryBlocks(1, max_runs=1),
        [pay(seller.address, "700untrn")],
        stage=Stage.END_BLOCK,
        condition=all_of(check(feed, {"price": {}}, "/price", "<=", "1.10")),
        fund="5000000untrn",
        coins="1000untrn",
        sender=owner,
    )
    session.execute(feed, {"set": {"price": "1.100000000000000001"}}, sender=oracle)
    assert order.wait_for_run().outcome is Outcome.CONDITION_FALSE

    crossing = session.execute(feed, {"set": {"price": "1.1"}}, sender=oracle).height

    def gain(key):
        request = bank_pb.QueryBalanceRequest(address=key.address, denom=session.denom)
        before, after = (session.query(request, h).balance.amount for h in (crossing - 1, crossing))
        return int(after) - int(before)

    *checks, purchase = order.runs()
    assert (purchase.outcome, purchase.height) == (Outcome.SUCCEEDED, crossing)
    assert {run.outcome for run in checks} == {Outcome.CONDITION_FALSE}
    assert max(run.gas_used for run in checks) < purchase.gas_used
    assert (order.state, order.reason) == (JobState.ENDED, Reason.MAX_RUNS)
    before = order.status(crossing - 1).job
    assert gain(seller) == 700
    assert gain(owner) == int(before.fee_balance) - purchase.fee + int(before.deposit) + 300
    assert session.balance(order.address) == 0


def game_loop(session, host, player, sponsor, interval_ms):
    settings = {"interval_ms": interval_ms, "fee_funds": {"denom": "untrn", "amount": "3000000"}}
    game = session.deploy(wasm("game_loop"), settings, funds="3100000untrn", sender=host)
    job = session.job("loop", owner=game)
    assert job.wait_for_run().outcome is Outcome.SUCCEEDED

    def state(height=0):
        return session.query_contract(game, {"game": {}}, height)

    def millis(run):
        return nanoseconds(run.wire.time) // MILLISECOND

    session.execute(game, {"join": {}}, sender=host)
    session.execute(game, {"join": {}}, sender=player)
    assert len(job.status().job.spec.msgs) == 3
    runs = [job.wait_for_run()]
    runs.append(job.wait_for_run(after=runs[-1].number))
    for earlier, later in pairwise(runs):
        before, after, elapsed = (
            state(earlier.height),
            state(later.height),
            millis(later) - millis(earlier),
        )
        assert after["ticks"] == before["ticks"] + 1
        assert after["clock_ms"] == before["clock_ms"] + elapsed > before["clock_ms"]
        assert after["players"] == [[who, score + elapsed] for who, score in before["players"]]

    session.execute(game, {"leave": {}}, sender=host)
    (_, scoring) = job.status().job.spec.msgs
    assert player.address.encode() in scoring.execute.msg
    with refused("only the game's job moves time on"):
        session.execute(game, {"tick": {"elapsed_ms": 1}}, sender=player)

    funded = job.fund("1000000untrn", sender=sponsor).height
    pool = int(job.status(funded).job.fee_balance)
    job.wait_for_run()
    returned = job.withdraw(sender=sponsor)
    status = job.status()
    assert [funder.address for funder in status.job.funders] == [game]
    assert 1_000_000 * (int(status.job.fee_balance) + returned) // pool <= returned + 1
    assert returned < 1_000_000
    assert job.wait_for_run().outcome is Outcome.SUCCEEDED
    assert (job.state, job.ticks.failed) == (JobState.ACTIVE, 0)
