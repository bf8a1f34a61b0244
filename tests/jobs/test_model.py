"""Random histories, followed by a model that knows only the ticks and who paid what."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import timedelta
from fractions import Fraction
from random import Random

import pytest

from cronmod.proto import cronmod_pb as pb
from cronmod.proto import gov_pb
from cronmod.sdk.module import Stage
from cronmod.sdk.times import MILLISECOND, SECOND, nanoseconds
from cronmod.sdk.wire import pack
from cronmod_node.client import messages, specs
from cronmod_node.client.results import read_events
from cronmod_node.client.specs import Priority, call, pay
from cronmod_node.client.triggers import At, Cron, Every, EveryBlocks, to_datetime
from cronmod_node.testing import Chain
from tests.jobs.invariants import check_invariants
from tests.jobs.support import escrow, imported, increment, params_update, small_lanes
from tests.support.contracts import wasm

STEPS = 250
CRON_MINUTES = {"* * * * *": 1, "*/5 * * * *": 5}


@dataclass
class Model:
    """One job. It lists its ticks one by one, and holds each funder's part as a fraction."""

    owner: object
    spec: pb.JobSpec
    since: int  # When it got this grid.
    first: int  # No tick is earlier.
    earlier_ticks: int = 0
    parts: dict[str, Fraction] = field(default_factory=dict)
    # Each withdrawal may leave the others less than one coin of rounding.
    rounding: int = 0

    @property
    def counts_time(self):
        return not (self.spec.trigger.every_blocks or self.spec.trigger.at_height)

    def ticks(self, now):
        trigger = self.spec.trigger
        end = trigger.end_height or nanoseconds(trigger.end_time) or now
        if at := trigger.at_height or nanoseconds(trigger.at_time):
            ticks = [at]
        elif trigger.cron:
            minutes = range(self.since // (60 * SECOND) + 1, now // (60 * SECOND) + 1)
            ticks = [m * 60 * SECOND for m in minutes if m % CRON_MINUTES[trigger.cron] == 0]
        else:
            period = trigger.every_blocks or nanoseconds(trigger.every)
            ticks = range(self.since + period, now + 1, period)
        return [tick for tick in ticks if self.first <= tick <= min(end, now)]

    def charge(self, fee):
        if fee:
            balance = sum(self.parts.values())
            self.parts = {who: part * (balance - fee) / balance for who, part in self.parts.items()}


class History:
    def __init__(self, seed, chain, counter):
        self.rng, self.chain, self.counter = Random(seed), chain, counter
        self.keys = [chain.alice, chain.bob, chain.carol]
        self.models: dict[int, Model] = {}
        self.twin = None
        self.accepted = set()
        self.seen = set()

    def trigger(self):
        rng, chain = self.rng, self.chain
        max_runs, has_end = rng.choice([0, 0, 0, 4]), rng.random() < 0.3
        until = to_datetime(chain.time_ns + rng.randint(300, 3000) * SECOND) if has_end else None
        return rng.choice(
            [
                EveryBlocks(rng.randint(1, 5), until=chain.height + 30 if has_end else None),
                EveryBlocks(1, max_runs=max_runs),
                Every(
                    timedelta(milliseconds=rng.randint(3000, 90_000)),
                    until=until,
                    max_runs=max_runs,
                ),
                Cron(rng.choice(list(CRON_MINUTES)), until=until),
                At(chain.height + rng.randint(2, 9)),
                At(to_datetime(chain.time_ns + rng.randint(2, 200) * SECOND)),
            ]
        )

    def message(self):
        rng = self.rng
        return rng.choices(
            [
                increment(self.counter),
                pay(self.chain.carol.address, "3untrn"),
                call(self.counter, {"fail": {}}),
                call(self.counter, {"spin": {}}),
                specs.stop(cancel=rng.random() < 0.3),
            ],
            [10, 5, 2, 2, 1],
        )[0]

    def spec(self):
        rng, trigger = self.rng, self.trigger()
        wire = trigger.to_wire()
        span = 2 if wire.every_blocks or wire.at_height else timedelta(seconds=rng.randint(1, 20))
        options = {"priority": rng.choice(list(Priority)), "stage": rng.choice(list(Stage))}
        policies = [specs.merge(), specs.skip(span)]
        if options["priority"] is not Priority.HIGH:
            policies.append(specs.replay(rng.randint(1, 4)))
            options["retries"] = specs.retry(rng.randint(1, 3), span)
        if rng.random() < 0.2:
            bound = specs.check(self.counter, {"count": {}}, "/count", "<", rng.randint(0, 300))
            options["condition"] = specs.all_of(bound)
        return specs.job_spec(
            trigger,
            [self.message() for _ in range(rng.randint(1, 2))],
            gas_limit=rng.choice([30_000, 45_000, 60_000]),
            missed_ticks=rng.choice(policies),
            pause_after_failures=rng.choice([0, 0, 3]),
            max_gas_price=rng.choice(["", "", "0.004"]),
            editors={self.chain.bob.address: [self.counter]},
            **options,
        )

    def transaction(self):
        rng, chain = self.rng, self.chain
        key, amount = rng.choice(self.keys), f"{rng.choice([1, 700, 5_000, 90_000])}untrn"
        if len(self.models) < 4 or rng.random() < 0.15:
            name = f"job-{rng.randrange(9)}"
            return key, [
                messages.create_job(key.address, name, self.spec(), fund=amount, spend="9untrn")
            ]
        if rng.random() < 0.06:
            return chain.alice, self.parameter_change()
        model = self.models[job_id := rng.choice(list(self.models))]
        job, ref = chain.job(job_id).status().job, pb.JobRef(id=job_id)
        owner = model.owner if rng.random() < 0.9 else key
        own = {"sender": owner.address, "job": ref}
        same_grid = pb.JobSpec()
        same_grid.CopyFrom(job.spec)
        same_grid.gas_limit, same_grid.stage = 40_000, rng.randrange(2)
        edit = rng.choice([specs.insert(0, self.message()), specs.remove(0)])
        drain = messages.send(job.address, owner.address, "4untrn")
        sender, message = rng.choice(
            [
                *[(key, messages.fund_job(key.address, ref, amount))] * 4,
                (key, messages.withdraw_from_job(key.address, ref, None)),
                (key, messages.withdraw_from_job(key.address, ref, "333untrn")),
                (
                    key,
                    pb.MsgEditJob(sender=key.address, job=ref, version=job.version, edits=[edit]),
                ),
                (owner, pb.MsgUpdateJob(spec=self.spec(), **own)),
                (owner, pb.MsgUpdateJob(spec=same_grid, **own)),
                (owner, pb.MsgPauseJob(**own)),
                *[(owner, pb.MsgResumeJob(**own))] * 2,
                (owner, pb.MsgRunJob(**own)),
                (owner, pb.MsgCancelJob(**own)),
                (owner, messages.exec_as_job(owner.address, job.name, [drain])),
            ]
        )
        return sender, [message]

    def parameter_change(self):
        rng, chain = self.rng, self.chain
        update = params_update(
            chain,
            job_gas_price=rng.choice(["0", "0.0025", "0.0025", "0.0051"]),
            base_gas=rng.choice([5_000, 10_000, 10_000, 15_000]),
            deposit_per_byte=rng.choice(["0", "10", "25"]),
            **{
                f"{lane}_lane_gas": rng.choice([80_000, 120_000, 120_000])
                for lane in ("high", "medium", "low")
            },
        )
        number = int(chain.export_state()["gov"]["starting_proposal_id"])
        vote = gov_pb.MsgVote(
            proposal_id=number, voter=chain.alice.address, option="VOTE_OPTION_YES"
        )
        proposal = gov_pb.MsgSubmitProposal(
            messages=[pack(update)], proposer=chain.alice.address, title="t", summary="s"
        )
        return [proposal, vote]

    def step(self, stack):
        rng, chain = self.rng, self.chain
        key, sent = self.transaction()
        txs = [chain.sign(*sent, sender=key, gas=2_000_000)]
        gap = rng.choices([1, 700, 5_000, 61_000, 900_000], [1, 6, 6, 3, 0.3])[0]
        time_ns = chain.time_ns + gap * MILLISECOND
        response = chain.make_block(txs, time_ns=time_ns).response
        self.follow(key, sent[0], response)
        if self.twin:
            copy = self.twin.make_block(txs, time_ns=time_ns).response
            assert (copy.events, copy.tx_results) == (response.events, response.tx_results)
        if rng.random() < 0.03:
            chain.restart()
        if rng.random() < 0.02:
            self.twin = stack.enter_context(imported(chain))
        check_invariants(chain.app)

    def follow(self, key, message, response):
        (result,) = response.tx_results
        events = read_events(response.events)
        for event in events:
            if event.attributes["mode"] == "BeginBlock":
                self.hear(event)
        if not result.code:
            self.accepted.add(type(message))
            self.apply(key, message, read_events(result.events))
        for event in events:
            if event.attributes["mode"] == "EndBlock":
                self.hear(event)
        ran = [
            e.attributes["job_id"]
            for e in events
            if e.type.startswith("job_") and "fee" in e.attributes
        ]
        assert len(ran) == len(set(ran)), "a job was served twice in one block"
        held = sum(self.compare(job_id, model) for job_id, model in self.models.items())
        assert self.chain.balance(escrow(self.chain)) == held

    def now(self, model):
        return self.chain.time_ns if model.counts_time else self.chain.height

    def apply(self, key, message, events):
        for event in events:
            if event.type == "job_created":
                model = Model(key, message.spec, 0, 0)
                model.since = self.now(model)
                self.models[int(event.attributes["job_id"])] = model
            self.hear(event)
        if isinstance(message, pb.MsgUpdateJob) and (model := self.models.get(message.job.id)):
            old, new = model.spec.trigger, message.spec.trigger
            kinds = ("every_blocks", "every", "cron", "at_height", "at_time")
            now, ticks = self.now(model), model.ticks(self.now(model))
            is_same = all(getattr(old, kind) == getattr(new, kind) for kind in kinds)
            was_timed, model.spec = model.counts_time, message.spec
            model.earlier_ticks += len(ticks)
            model.first = now + 1 if was_timed == model.counts_time else 0
            if not is_same:
                model.since = self.now(model)

    def hear(self, event):
        self.seen.add(event.type)
        fields = event.attributes
        if (model := self.models.get(int(fields.get("job_id", 0)))) is None:
            return
        model.charge(int(fields.get("fee", 0)))
        if event.type in ("job_funded", "job_withdrawn"):
            amount = int(fields["amount"].removesuffix("untrn"))
            part = model.parts.get(fields["funder"], Fraction())
            model.parts[fields["funder"]] = part + (
                amount if event.type == "job_funded" else -amount
            )
            model.rounding += event.type == "job_withdrawn"
            assert model.parts[fields["funder"]] >= -model.rounding
        elif event.type == "job_ended":
            del self.models[int(fields["job_id"])]

    def compare(self, job_id, model):
        status = self.chain.job(job_id).status()
        job, ticks = status.job, model.ticks(self.now(model))
        assert status.ticks.elapsed == model.earlier_ticks + len(ticks)
        assert int(job.fee_balance) == sum(model.parts.values())
        worths = {funder.address: int(funder.worth) for funder in job.funders}
        for funder in worths | model.parts:
            assert abs(worths.get(funder, 0) - model.parts[funder]) <= 1 + model.rounding
        return int(job.fee_balance) + int(job.deposit)


@pytest.mark.parametrize("seed", range(3))
def test_any_history_keeps_coins_and_ticks_and_survives_export(seed):
    with Chain({"job": {"params": small_lanes(120_000)}}) as chain, ExitStack() as stack:
        history = History(seed, chain, chain.deploy(wasm("counter")))
        for _ in range(STEPS):
            history.step(stack)
        assert history.twin.export_state() == chain.export_state()
        assert len(history.accepted) >= 10
        assert {"job_failed", "job_suspended", "job_resumed", "job_ended"} <= history.seen
