"""What users and operators learn of schedules: lists, status, history, events, logs, metrics."""

import logging

import pytest

from cronmod.engine.history import RUNS_KEPT
from cronmod.engine.monitoring import RunMetrics, log_failures
from cronmod.engine.runs import MAX_REASON_BYTES
from cronmod.proto import cron_pb, cronmod_pb, page_pb
from cronmod.schedules.checks import MAX_MESSAGE_BYTES
from cronmod.sdk.events import MAX_SCHEDULE_EVENT_BYTES_PER_STAGE
from tests.modules.wasm.scripts import packed, run, send
from tests.schedules.steps import (
    BEGIN,
    FAIL,
    INCREMENT,
    SPIN,
    add,
    remove,
    set_params,
    update,
)
from tests.support.chains import ALICE, block_events, refused, reimported


def pages(chain, **paging):
    key = b""
    while True:
        request = cron_pb.QuerySchedulesRequest(pagination=page_pb.PageRequest(key=key, **paging))
        answer = chain.query(request)
        yield [schedule.name for schedule in answer.schedules]
        if not (key := answer.pagination.next_key):
            return


def test_schedules_are_listed_in_byte_order_a_page_at_a_time(chain):
    names = [f"s{number}" for number in range(250)]
    chain.transact(*[add(name, 99, (ALICE, {})) for name in names])
    names.sort()
    assert list(pages(chain)) == [names[:100], names[100:200], names[200:]]
    assert list(pages(chain, limit=125, reverse=True)) == [names[:124:-1], names[124::-1]]
    assert chain.query(cron_pb.QuerySchedulesRequest()).pagination.total == 250
    found = chain.query(cronmod_pb.QueryScheduleStatusesRequest(name_prefix="s24"))
    assert [status.name for status in found.statuses] == ["s24"] + [f"s24{n}" for n in range(10)]
    assert found.pagination.total == 11


def test_the_largest_schedules_can_be_listed_within_a_querys_gas(chain):
    for name in "abcd":
        chain.transact(add(name, 99, (ALICE, "x" * (MAX_MESSAGE_BYTES - 100))))
    assert [name for page in pages(chain) for name in page] == list("abcd")


def test_status_says_why_a_schedule_does_or_does_not_run(chain, counter):
    set_params(chain, limit=3)
    scripts = {"a": INCREMENT, "b": FAIL, "c": SPIN, "d": INCREMENT}
    chain.transact(*[add(name, 1, (counter, script)) for name, script in scripts.items()])
    chain.advance()
    height = chain.height
    a, b, c, d = chain.query(cronmod_pb.QueryScheduleStatusesRequest()).statuses
    assert (a.state, a.due_height) == (cronmod_pb.SCHEDULE_STATE_SCHEDULED, height + 1)
    assert (b.state, b.runs, b.failures) == (cronmod_pb.SCHEDULE_STATE_FAILING, 1, 1)
    assert "the counter was asked to fail" in b.explanation
    assert "raise schedule_gas_limit" in c.explanation
    assert (d.state, d.due_height, d.runs) == (cronmod_pb.SCHEDULE_STATE_WAITING, height, 0)
    assert "only the first 3 due schedules by name" in d.explanation


def test_status_does_not_blame_the_limit_for_one_that_is_about_to_run(chain, counter):
    chain.transact(add("s", 99, (counter, INCREMENT), stage=BEGIN))
    chain.transact(update("s", 1, (counter, INCREMENT), stage=BEGIN))
    assert "has a place in the next block" in chain.schedule_status("s").explanation
    chain.advance()
    assert chain.schedule_status("s").runs == 1


@pytest.mark.parametrize(
    "request_type",
    [
        cron_pb.QueryGetScheduleRequest,
        cronmod_pb.QueryScheduleStatusRequest,
        cronmod_pb.QueryScheduleRunsRequest,
    ],
)
def test_an_unknown_name_is_not_found(chain, request_type):
    with refused(22, r'no schedule named "a\x0ab"'):
        chain.query(request_type(name="a\nb"))


def test_history_keeps_the_last_runs_and_an_import_only_the_very_last(chain, probe):
    chain.transact(add("s", 1, (probe, run({"fail": ["é", 5_000]}))))
    chain.advance(RUNS_KEPT + 3)
    chain.restart()
    runs = chain.schedule_runs("s")
    assert [one.number for one in runs] == list(range(4, RUNS_KEPT + 4))
    assert MAX_REASON_BYTES - 2 <= len(runs[-1].reason.encode()) <= MAX_REASON_BYTES
    assert list(chain.schedule_status("s").recent_outcomes) == [cronmod_pb.OUTCOME_FAILED] * 10
    runs[-1].reason = ""
    with reimported(chain) as copy:
        assert copy.schedule_runs("s") == runs[-1:]
        assert "wasm code 5" in copy.schedule_status("s").explanation


def test_a_backlog_has_one_event_a_stage_and_only_while_something_waits(chain, probe):
    set_params(chain, limit=1, security_address=probe)
    due = chain.transact(*[add(name, 1, (probe, {})) for name in "abc"]).height + 1
    chain.advance(3)
    assert block_events(chain.last_block, "schedule_backlog") == [
        {"limit": "1", "first_waiting": "b", "oldest_due_height": str(due), "mode": "EndBlock"}
    ]
    removals = [send(packed(remove(name, by=probe))) for name in "bc"]
    chain.transact(update("a", 1, (probe, run(*removals))))
    assert block_events(chain.last_block, "schedule_backlog") == []


def test_runs_go_on_when_their_events_no_longer_fit(chain, probe):
    loud = run({"attribute": {"key": "k", "value": ["x", 200_000]}})
    chain.transact(*[add(name, 1, (probe, loud)) for name in "abcde"])
    block = chain.make_block()
    assert len(block_events(block, "schedule_executed")) == 5
    assert len(block_events(block, "wasm")) == 3
    assert block_events(block, "schedule_events_omitted")[0]["runs"] == "2"
    assert block.response.ByteSize() < MAX_SCHEDULE_EVENT_BYTES_PER_STAGE


def test_committed_runs_reach_the_metrics_and_failures_the_log(chain, counter, caplog):
    set_params(chain, limit=2)
    scripts = {"a": INCREMENT, "b\n": FAIL, "c": INCREMENT}
    chain.transact(*[add(name, 1, (counter, script)) for name, script in scripts.items()])
    metrics = RunMetrics()
    chain.app.listeners += [
        lambda block: metrics.observe(block.reports),
        lambda block: log_failures(block.reports),
    ]

    def samples(name):
        found = [one for metric in metrics.collect() for one in metric.samples if one.name == name]
        return {tuple(sorted(one.labels.values())): one.value for one in found}

    with caplog.at_level(logging.WARNING, "cronmod.runs"):
        chain.advance(2)
    assert samples("schedule_executions_count") == {("a", "true"): 2, ("b\n", "false"): 2}
    gas = sum(one.gas_used for name in scripts for one in chain.schedule_runs(name))
    assert samples("cronmod_run_gas_total") == {("schedule",): gas}
    assert samples("cronmod_backlog") == {("EndBlock", "schedule"): 1}
    assert caplog.messages == [r"schedule b\x0a failed"] * 2
    assert caplog.records[0].fields["message_index"] == "0"
    assert "asked to fail" in caplog.records[0].fields["reason"]

    chain.transact(*map(remove, scripts))
    assert samples("cronmod_backlog") == {("EndBlock", "schedule"): 0}
