from datetime import timedelta

from cronmod.sdk.times import SECOND
from cronmod_node.client.keys import Key
from cronmod_node.client.runs import Outcome
from cronmod_node.client.specs import pay
from cronmod_node.client.triggers import Cron
from tests.jobs import scenarios
from tests.jobs.support import FUND, MINUTE, refused, tally
from tests.support.contracts import wasm


def test_a_recurring_payment_pays_once_a_minute_and_never_twice(chain):
    start, bob = chain.time, chain.bob.address
    before = chain.balance(bob)
    job = chain.create_job(
        "rent", Cron("* * * * *"), [pay(bob, "5untrn")], fund=FUND, coins="50untrn"
    )
    while chain.time < start + 5 * MINUTE:
        chain.make_block(time_ns=chain.time_ns + 7 * SECOND)
        assert chain.balance(bob) - before == 5 * ((chain.time - start) // MINUTE)
    assert [run.due for run in job.runs()] == [start + n * MINUTE for n in range(1, 6)]
    assert all(run.time - run.due < timedelta(seconds=7) for run in job.runs())
    assert chain.balance(job.address) == 25
    assert tally(job) == {"succeeded": 5, "elapsed": 5}


def test_a_limit_order_acts_in_the_block_in_which_the_price_crosses(chain):
    scenarios.limit_order(chain, chain.alice, chain.bob, chain.carol)


def test_a_game_runs_its_own_loop(chain):
    scenarios.game_loop(chain, chain.alice, chain.bob, chain.carol, interval_ms=1500)


def test_a_full_game_fits_its_gas_limit(chain):
    settings = {"interval_ms": 60_000, "fee_funds": {"denom": "untrn", "amount": "100000"}}
    game = chain.deploy(wasm("game_loop"), settings, funds="200000untrn")
    for number in range(16):
        chain.send((player := Key.for_testing(f"player-{number}")).address, "100000untrn")
        chain.execute(game, {"join": {}}, sender=player)
    with refused("the game is full"):
        chain.execute(game, {"join": {}})
    assert chain.job("loop", owner=game).wait_for_run().outcome is Outcome.SUCCEEDED
