"""Random job specs, with every kind of trigger, policy, priority and message."""

from datetime import timedelta

from cronmod.proto import cronmod_pb
from cronmod.sdk.times import MILLISECOND, SECOND, nanoseconds, to_duration, to_timestamp
from cronmod_node.client import specs
from tests.simulation.cast import COUNT, USERS, response

CRON_EXPRESSIONS = ("* * * * *", "*/7 1-20 * * *", "@hourly", "0 9 * * MON-FRI", "0 0 1,15 * 3")


def random_spec(rng, chain, cast, random_call):
    trigger = _trigger(rng, chain.chain_info())
    counts_blocks = trigger.every_blocks or trigger.at_height
    span = rng.randint(1, 3) if counts_blocks else timedelta(seconds=rng.randint(1, 3))
    priority = rng.choice(list(specs.Priority))
    is_high = priority == specs.Priority.HIGH
    policies = [specs.merge(), specs.skip(span)] + [specs.replay(3)] * (not is_high)
    return cronmod_pb.JobSpec(
        trigger=trigger,
        msgs=[random_step(rng, cast, random_call) for _ in range(rng.choice((1, 1, 2)))],
        gas_limit=rng.choice((40_000, 100_000, 150_000, 150_000)),
        stage=rng.randrange(2),
        priority=priority,
        missed_ticks=rng.choice(policies),
        condition=_condition(rng, chain, cast) if rng.random() < 0.25 else None,
        retries=specs.retry(2, span) if not is_high and rng.random() < 0.3 else None,
        pause_after_failures=rng.choice((0, 2, 5)),
        max_gas_price=rng.choice(("", "", "0.003")),
        editors=[cronmod_pb.JobEditor(address=rng.choice(USERS), contracts=[cast.counter])],
    )


def random_step(rng, cast, random_call):
    match rng.choices(("call", "context", "pay", "stop"), (12, 4, 4, 1))[0]:
        case "call":
            return specs.call(*random_call(), funds=rng.choice(("", "", "", "1ugold")))
        case "context":
            field = rng.choice(list(specs.CONTEXT_FIELDS))
            return specs.call(cast.relay, response(), context={"/ok/attributes/0/value": field})
        case "pay":
            return specs.pay(rng.choice(USERS), "3ugold")
        case "stop":
            return specs.stop(cancel=rng.random() < 0.5)


def _trigger(rng, head):
    def height(after=0):
        return head.height + after + rng.randint(2, 12)

    def time(after=0):
        return to_timestamp(nanoseconds(head.time) + (after + rng.randint(2, 12)) * SECOND)

    every = to_duration(rng.choice((250, 1000, 2500, 60_000)) * MILLISECOND)
    max_runs = rng.choice((0, 0, 3, 20))
    return cronmod_pb.Trigger(
        **rng.choice(
            [
                {"every_blocks": rng.randint(1, 5), "max_runs": max_runs},
                {"every_blocks": 1, "start_height": height(), "end_height": height(20)},
                {"every": every, "max_runs": max_runs},
                {"every": every, "start_time": time(), "end_time": time(20)},
                {"cron": rng.choice(CRON_EXPRESSIONS), "max_runs": max_runs},
                rng.choice([{"at_height": height()}, {"at_time": time()}]),
            ]
        )
    )


def _condition(rng, chain, cast):
    """About a count that the counter is soon to reach."""
    soon = chain.query_contract(cast.counter, COUNT)["count"] + rng.randrange(30)
    checks = [
        specs.check(cast.counter, COUNT, "/count", comparison, soon)
        for comparison in rng.sample(list(specs.COMPARISONS), rng.randint(1, 2))
    ]
    return rng.choice((specs.all_of, specs.any_of))(*checks)
