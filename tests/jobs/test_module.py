"""How jobs sit in the node: indexes, writes, signing, metrics and what it remembers."""

import json

from prometheus_client import CollectorRegistry

from cronmod.engine.monitoring import RunMetrics
from cronmod.jobs import state
from cronmod.proto import cronmod_pb as pb
from cronmod.sdk.context import Context
from cronmod.sdk.events import EventLog
from cronmod.sdk.module import Stage
from cronmod.sdk.store import INDEX_PREFIX, EmptyReader, Store
from cronmod_node.client import messages
from cronmod_node.client.jobs import JobState
from cronmod_node.client.specs import Priority, all_of, call, check, insert, job_spec, retry
from cronmod_node.client.triggers import At, Cron, Every, EveryBlocks
from cronmod_node.tx.amino import amino_sign_docs
from tests.jobs.invariants import check_state
from tests.jobs.support import (
    FUND,
    MINUTE,
    create,
    imported,
    increment,
    job_reports,
    refused,
    small_lanes,
    state_with_jobs,
)
from tests.tx.drafts import AMINO, Draft


def varied_specs(counter, number):
    triggers = [EveryBlocks(3), Every(MINUTE), Cron("*/2 * * * *"), At(10**6)]
    options = [{"priority": priority, "stage": stage} for priority in Priority for stage in Stage]
    return [
        job_spec(triggers[n // 6 % 4], [increment(counter)], **options[n % 6])
        for n in range(number)
    ]


def run_stages(machine, ctx):
    logs = [EventLog(stage.mode) for stage in Stage]
    for stage, log in zip(Stage, logs, strict=True):
        machine.jobs.run_stage(ctx, stage, log)
        ctx.events.clear()
    return [log.chunks for log in logs]


def test_indexes_rebuilt_from_hashed_state_give_the_same_runs(chain, counter):
    specs = varied_specs(counter, 900)
    with imported(chain, state_with_jobs(chain, specs, **small_lanes(600_000))) as busy:
        busy.warp(minutes=3)
        busy.job(5).pause()
        machine = busy.app.machine
        with busy.app.read() as ctx:
            hashed = Store(EmptyReader())
            for key, value in ctx.store.iterate(b"a", INDEX_PREFIX, False):
                hashed.set(key, value)
            synced = Context(Store(hashed), ctx.chain, ctx.height, ctx.time_ns)
            machine.jobs.rebuild_indexes(synced)
            check_state(machine, synced)
            for _ in range(3):
                for each in ctx, synced:
                    each.height, each.time_ns = each.height + 1, each.time_ns + 10**9
                assert run_stages(machine, synced) == run_stages(machine, ctx) != [[], []]


def test_a_run_writes_one_hashed_record_of_the_module(chain, counter):
    create(chain, EveryBlocks(1), increment(counter))
    with chain.app.read() as ctx:
        ctx.height += 1
        run_stages(chain.app.machine, ctx)
        assert sum(key.startswith(b"job/") for key in ctx.store.changes()) == 1


def test_an_idle_block_reads_one_key_a_queue_however_many_jobs_there_are(chain, counter):
    class Counting(Store):
        reads = 0

        def get(self, key):
            self.reads += 1
            return super().get(key)

    with imported(chain, state_with_jobs(chain, varied_specs(counter, 2_000))) as busy:
        with busy.app.read() as ctx:
            ctx.store = Counting(ctx.store)
            run_stages(busy.app.machine, ctx)
        assert (ctx.store.reads, ctx.store.changes()) == (14, {})


def test_job_messages_can_be_signed_as_amino_json(chain, counter):
    owner, own = chain.alice.address, {"sender": chain.alice.address, "job": {"name": "a"}}
    condition = all_of(check(counter, {"count": {}}, "/count", "<", 5))
    spec = job_spec(Every(MINUTE), [increment(counter)], condition=condition, retries=retry(1))
    payment = messages.send(chain.job_address("a"), owner, "1untrn")
    sent = [
        messages.create_job(owner, "a", spec, fund=FUND, spend="1untrn"),
        pb.MsgUpdateJob(spec=job_spec(At(chain.time + MINUTE), [increment(counter)]), **own),
        pb.MsgEditJob(version=2, edits=[insert(0, increment(counter))], **own),
        pb.MsgFundJob(amount=messages.one_coin("5untrn"), **own),
        pb.MsgWithdrawFromJob(amount=messages.one_coin("5untrn"), **own),
        pb.MsgPauseJob(**own),
        pb.MsgResumeJob(**own),
        pb.MsgRunJob(**own),
        messages.exec_as_job(owner, "a", [payment]),
        pb.MsgCancelJob(**own),
    ]
    draft = Draft(chain, *sent, mode=AMINO, gas=2_000_000)
    documents = amino_sign_docs(draft.body, draft.fee, chain_id="c", account_number=0, sequence=0)
    shown = json.loads(next(documents))["msgs"][0]
    assert shown["type"] == "cronmod/MsgCreateJob"
    assert shown["value"]["spec"]["msgs"][0]["execute"]["msg"] == {"increment": {}}
    chain.broadcast(draft.signed())
    assert chain.job("a").state is JobState.ENDED


def test_metrics_count_runs_and_fees_under_fixed_labels(chain, counter):
    with imported(chain) as fresh:
        good = create(fresh, At(fresh.height + 3), increment(counter))
        bad = create(fresh, At(fresh.height + 2), call(counter, {"fail": {}}), name="bad")
        reports, metrics, registry = job_reports(fresh), RunMetrics(), CollectorRegistry()
        fresh.advance()
        metrics.observe(reports)
        registry.register(metrics)
        sample = registry.get_sample_value
        for outcome in "executed", "failed":
            assert sample("cronmod_runs_total", {"kind": "job", "outcome": outcome}) == 1
        assert sample("cronmod_job_fees_total") == good.runs()[0].fee + bad.runs()[0].fee


def test_a_node_forgets_old_ended_jobs_and_their_runs(chain, counter, monkeypatch):
    monkeypatch.setattr(state, "ENDED_JOBS_KEPT", 2)
    for name in "abcde":
        create(chain, At(chain.height + 2), increment(counter), name=name).wait_for_run()
    assert [len(chain.job(name).runs()) for name in "de"] == [1, 1]
    for reference in "c", 3:
        with refused("no job"):
            chain.job(reference)
    with chain.app.read() as ctx:
        # For each of the two: the job, its id by address, and its run.
        assert len(list(ctx.store.iterate(b"!job/", b"!job0", False))) == 6
