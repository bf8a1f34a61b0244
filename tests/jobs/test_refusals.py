"""Messages and genesis refuse the same mistakes, and say where they are."""

from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest

from cronmod.proto import cronmod_pb as pb
from cronmod.sdk.coins import parse_coins
from cronmod.sdk.cosmos_json import from_json, to_json
from cronmod.sdk.errors import ChainError
from cronmod.sdk.events import EventLog
from cronmod.sdk.module import Stage
from cronmod_node.client import messages
from cronmod_node.client.specs import (
    all_of,
    call,
    check,
    insert,
    job_spec,
    pay,
    remove,
    replay,
    retry,
)
from cronmod_node.client.triggers import Every, EveryBlocks
from tests.jobs.support import FUND, MINUTE, create, escrow, increment, params_update, refused

PAST = "2020-01-01T00:00:00Z"


def mistakes(chain, counter):
    def calls(**changes):
        return {"msgs": [{"execute": {"contract": counter, "msg": {"a": 0}} | changes}]}

    def checks(times=1, **changes):
        valid = {"contract": counter, "query": {}, "comparison": "COMPARISON_LT", "value": "1"}
        return {"condition": {"checks": [valid | changes] * times}}

    def sends(recipient, amount):
        coins = [{"denom": "untrn", "amount": amount}]
        return {"msgs": [{"send": {"to_address": recipient, "amount": coins}}]}

    height = {"pointer": "/a", "field": "CONTEXT_FIELD_HEIGHT"}
    editor = {"address": counter, "contracts": [counter]}
    high, skips = {"priority": "JOB_PRIORITY_HIGH"}, {"policy": "MISSED_TICK_POLICY_SKIP"}
    replays = {"policy": "MISSED_TICK_POLICY_REPLAY"}
    return [
        ({"trigger": {}}, "trigger: set exactly one of"),
        ({"trigger": {"every_blocks": 1, "cron": "@daily"}}, "set exactly one of"),
        ({"trigger": {"every_blocks": str(2**64 - 1)}}, "beyond any chain's last block"),
        ({"trigger": {"every": "0s"}}, "every: it must be a whole number of milliseconds"),
        ({"trigger": {"every": "-1s"}}, "from 1 ms to 36500 days"),
        ({"trigger": {"every": "0.0015s"}}, "whole number of milliseconds"),
        ({"trigger": {"every": "4294967295s"}}, "to 36500 days"),
        ({"trigger": {"cron": "0 0 30 2 *"}}, "trigger: day of month"),
        ({"trigger": {"cron": "@daily", "end_height": 9}}, "use start_time and end_time"),
        ({"trigger": {"at_height": 99, "start_height": 9}}, "it has one tick"),
        ({"trigger": {"at_time": PAST}}, "no tick after 2030"),
        ({"trigger": {"at_time": "2600-01-01T00:00:00Z"}}, "from 1970 to 2500"),
        ({"trigger": {"every": "1s", "end_time": PAST}}, "no tick after"),
        ({"trigger": {"every_blocks": 1, "start_height": 99, "end_height": 98}}, "is before"),
        ({"msgs": []}, "1 to 100 messages"),
        ({"msgs": calls()["msgs"] * 101}, "at most 100"),
        ({"msgs": [{}]}, r"msgs\[0\]: set exactly one of execute"),
        (calls(contract=chain.bob.address), "there is no contract at"),
        (calls(contract="nonsense"), r"msgs\[0\]: contract: .* not a bech32"),
        (calls(msg="x" * 65_536), "limit is 65536"),
        ({"msgs": calls(msg="x" * 40_000)["msgs"] * 2}, "limit is 65536"),
        (calls(funds=[{"denom": f"u{n:02}", "amount": "1"} for n in range(17)]), "at most 16"),
        (calls(context=[height] * 17), "at most 16"),
        (calls(context=[height] * 2), "listed twice"),
        (calls(context=[height | {"pointer": "/b"}]), "put a placeholder there"),
        (calls(context=[height | {"pointer": ""}]), "must be a number or a string"),
        (calls(context=[height | {"pointer": "a"}]), "not a JSON pointer"),
        (calls(context=[{"pointer": "/a"}]), "field is not set"),
        (sends(escrow(chain), "1"), "not allowed to receive funds"),
        (sends(counter, "0"), "empty or zero"),
        (checks(9), "at most 8"),
        (checks(value="soon"), "can only be equal or not"),
        (checks(value="1" * 257), "more than 256 bytes"),
        (checks(pointer="/" * 257), "at most 256 bytes"),
        (checks(pointer="/~2"), "not a JSON pointer"),
        (checks(comparison="COMPARISON_UNSPECIFIED"), "comparison is not set"),
        ({"gas_limit": 2_000_001}, "from 30000 to 2000000, half of the low lane"),
        ({"gas_limit": 29_999}, "from 30000"),
        (high | {"retries": {"limit": 1}}, "takes no replay or retries"),
        (high | {"missed_ticks": replays | {"replay_limit": 1}}, "takes no replay or retries"),
        ({"missed_ticks": replays}, "replay_limit must be from 1 to 10000"),
        ({"missed_ticks": skips}, "tolerance: it must be"),
        ({"missed_ticks": skips | {"tolerance_blocks": 1}}, "set tolerance"),
        ({"missed_ticks": {"replay_limit": 1}}, "choose replay or skip"),
        ({"retries": {"limit": 17}}, "at most 16"),
        ({"retries": {"delay": "1s"}}, "needs a limit"),
        ({"retries": {"limit": 1, "delay_blocks": 1}}, "takes its delay in delay"),
        ({"max_gas_price": "0.1untrn"}, "with no denomination"),
        ({"editors": [editor] * 9}, "at most 8"),
        ({"editors": [editor] * 2}, "listed twice"),
        ({"editors": [editor | {"contracts": [counter] * 17}]}, "1 to 16"),
    ]


def import_jobs(chain, section):
    """Into a copy of the chain's state, which has the contracts."""
    jobs = chain.app.machine.jobs
    with chain.app.read() as ctx:
        params = to_json(jobs.default_genesis("untrn").params)
        jobs.import_genesis(ctx, from_json({"params": params} | section, pb.JobGenesisState))
        return jobs.export_genesis(ctx)


def test_a_bad_spec_is_refused_on_every_way_in(chain, counter):
    owner, valid = chain.alice.address, to_json(job_spec(Every(MINUTE), [increment(counter)]))
    job = create(chain, Every(MINUTE), increment(counter), name="existing")
    for change, complaint in mistakes(chain, counter):
        spec = from_json(valid | change, pb.JobSpec)
        with refused(complaint):
            chain.transact(pb.MsgCreateJob(owner=owner, name="a", spec=spec))
        with refused(complaint):
            chain.transact(pb.MsgUpdateJob(sender=owner, job={"id": job.id}, spec=spec))
        with pytest.raises(ChainError, match=rf'jobs\[0\] \("a"\): .*{complaint}'):
            import_jobs(
                chain, {"jobs": [{"id": 9, "owner": owner, "name": "a", "spec": valid | change}]}
            )


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("", "1 to 64 bytes"), ("é" * 33, "not 66"), ("a\nb", "control character")],
)
def test_a_bad_name_is_refused(chain, counter, name, complaint):
    with refused(complaint):
        create(chain, EveryBlocks(1), increment(counter), name=name)


def test_a_bad_reference_or_edit_is_refused(chain, counter):
    job, sender = create(chain, EveryBlocks(99), increment(counter)), chain.alice.address
    for ref, complaint in [
        ({}, "give either"),
        ({"id": 1, "name": "job"}, "give either"),
        ({"id": 2}, "no job with id 2"),
        ({"name": "other"}, 'has no job named "other"'),
    ]:
        with refused(complaint):
            chain.transact(pb.MsgCancelJob(sender=sender, job=ref))
    for edits, complaint in [
        ([], "1 to 100"),
        ([remove(0)], "1 to 100 messages"),
        ([remove(1)], "past the end"),
        ([insert(2, increment(counter))], "past the end"),
        ([insert(0, increment(counter))] * 100, "1 to 100 messages"),
        ([pb.JobEdit()], "action must be"),
    ]:
        with refused(complaint):
            job.edit(*edits)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"base_gas": 0}, "base_gas must be at least 1000"),
        ({"base_gas": 2_000_000}, "high_lane_gas must be from 4040000"),
        ({"low_lane_gas": 2**64 - 1}, "to 10000000000"),
        ({"job_gas_price": "1e3"}, "job_gas_price"),
        ({"deposit_per_byte": "-1"}, "deposit_per_byte"),
        ({"job_creation": 7}, "job_creation 7"),
    ],
)
def test_bad_parameters_are_refused(chain, change, complaint):
    with refused(complaint):
        chain.govern(params_update(chain, **change))


def test_genesis_needs_only_id_owner_name_and_spec(chain, counter):
    spec = to_json(job_spec(EveryBlocks(5), [increment(counter)]))
    section = import_jobs(chain, {"jobs": [{"id": 7, "owner": counter, "name": "a", "spec": spec}]})
    (job,) = section.jobs
    assert (section.next_id, job.version, job.spec.gas_limit) == (8, 1, 300_000)
    assert (job.state, job.progress.next_tick.height) == (pb.JOB_STATE_ACTIVE, chain.height + 5)


def test_genesis_refuses_a_job_that_no_chain_could_hold(chain, counter):
    create(chain, EveryBlocks(5, start=100), increment(counter))
    (job,) = chain.export_state()["job"]["jobs"]

    def progress(**changes):
        return [job | {"progress": job["progress"] | changes}]

    for jobs, complaint in [
        ([job, job | {"name": "b", "address": ""}], "id 1 is used twice"),
        ([job, job | {"id": 2}], "already has a job"),
        ([job | {"id": 0}], "id must be at least 1"),
        ([job | {"address": counter}], "give the address"),
        ([job | {"fee_balance": "1000001"}], "the escrow account .* holds"),
        ([job | {"funders": job["funders"] * 2}], "listed twice"),
        ([job | {"funders": [{"address": counter, "shares": "0"}]}], "shares must be"),
        ([job | {"state": "JOB_STATE_ENDED"}], "state must be"),
        ([job | {"cause": "JOB_CAUSE_OWNER"}], "does not go with its state"),
        (progress(next_tick={"height": 101}), "not a tick of the trigger"),
        (progress(next_tick={"time": PAST}), "counts blocks"),
        (progress(next_tick=None), "no tick or run left"),
        (progress(retry=1), "a pending retry needs"),
        (progress(runs=str(2**64 - 1)), "add up to at most"),
    ]:
        with pytest.raises(ChainError, match=complaint):
            import_jobs(chain, {"jobs": jobs})
    with pytest.raises(ChainError, match="next_id must be from 2"):
        import_jobs(chain, {"jobs": [job], "next_id": 1})


def leaves(message):
    """Each scalar field that the message or a part of it could have."""
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.message_type is None and field.label != field.LABEL_REPEATED:
            yield message, field
        elif field.message_type:
            for part in value if field.label == field.LABEL_REPEATED else [value]:
                yield from leaves(part)


def mutated(rng, message):
    copy = deepcopy(message)
    texts = ["", "0", "-1", "1" * 78, "/", "/a", "\0", "é" * 99, "* * * * *", "1e9999", "[" * 999]
    for holder, field in rng.sample(list(leaves(copy)), rng.randint(1, 2)):
        numbers = [0, 1, 2, 3, -1, 10**9, 2**31 - 1, 2**32 - 1, 2**62 - 1, 2**63 - 2, 2**64 - 1]
        value = {field.TYPE_STRING: rng.choice(texts), field.TYPE_BYTES: rng.choice(texts).encode()}
        with suppress(ValueError, OverflowError):  # Too wide for the field.
            setattr(holder, field.name, value.get(field.type, rng.choice(numbers)))
    return copy


def test_no_extreme_value_raises_anything_but_a_chain_error(chain, counter):
    rng, machine, owner = Random(1), chain.app.machine, chain.alice.address
    steps = [call(counter, {"a": 0}, funds="1untrn", context={"/a": "retry"}), pay(owner, "1untrn")]
    condition = all_of(check(counter, {"count": {}}, "/count", "<", 5))
    creations = [
        messages.create_job(owner, "a", job_spec(trigger, steps, **options), fund=FUND, spend="")
        for trigger, options in [
            (Every(MINUTE), {"condition": condition, "retries": retry(2)}),
            (EveryBlocks(1), {"missed_ticks": replay(2), "retries": retry(2)}),
        ]
    ]
    sections = []
    for creation in creations:
        with chain.app.read() as ctx:
            machine.router.deliver(ctx, creation)
            sections.append(machine.jobs.export_genesis(ctx))
    for section in sections:
        section.jobs[0].deposit = "0"
    survivors = 0
    for _ in range(1500):
        with chain.app.read() as ctx:
            try:
                if rng.random() < 0.5:
                    machine.router.deliver(ctx, mutated(rng, rng.choice(creations)))
                else:
                    raw = ctx.chain.addresses.raw
                    machine.bank.send(ctx, raw[owner], raw[escrow(chain)], parse_coins(FUND))
                    machine.jobs.import_genesis(ctx, mutated(rng, rng.choice(sections)))
            except ChainError:
                continue
            survivors += 1
            for _ in range(3):
                ctx.height, ctx.time_ns = ctx.height + 1, ctx.time_ns + 61 * 10**9
                for stage in Stage:
                    ctx.events.clear()
                    machine.jobs.run_stage(ctx, stage, EventLog(stage.mode))
                machine.router.query(ctx, "/cronmod.v1.JobQuery/JobStatuses", b"")
            to_json(machine.jobs.export_genesis(ctx))
    assert survivors > 200
