"""However many runs a stage makes, its events, log lines and metric labels stay bounded."""

from cronmod.engine.history import RunHistory
from cronmod.engine.monitoring import (
    MAX_FAILURES_LOGGED_PER_STAGE,
    MAX_SCHEDULE_LABELS,
    OTHER_SCHEDULES,
    RunMetrics,
    log_failures,
)
from cronmod.engine.runs import FAILED, Failure, Run
from cronmod.engine.stage_book import StageBook, StageReport
from cronmod.proto import abci_pb
from cronmod.sdk.context import Context
from cronmod.sdk.events import EventLog
from cronmod.sdk.module import Stage
from cronmod.sdk.store import EmptyReader, Store

FAILED_RUN = Run(1, 1, 0, outcome=FAILED, failure=Failure(0, "wasm", 5))


def failures(kind, count):
    return StageReport(kind, Stage.END_BLOCK, [(str(n), FAILED_RUN, "why") for n in range(count)])


def test_a_stage_keeps_to_its_event_bytes_and_still_records_every_run():
    ctx, log = Context(Store(EmptyReader()), None, 1, 0), EventLog("EndBlock")
    report, history = failures("schedule", 0), RunHistory(b"!test")
    book = StageBook(ctx, log, report, history, 2_000)
    for number in range(30):
        ctx.emit("wasm", ("key", "x" * 600))
        book.record(b"%d" % number, str(number), FAILED_RUN, "why", [("name", str(number))])
    book.close()

    encoded = b"".join(log.chunks)
    types = [event.type for event in abci_pb.ResponseFinalizeBlock.FromString(encoded).events]
    assert len(encoded) <= 2_000
    assert types[:5] == ["wasm", "schedule_failed"] * 2 + ["schedule_failed"]
    assert ctx.events == [("schedule_events_omitted", (("runs", "28"),))]
    assert (log.reports, len(report.runs)) == ([report], 30)
    assert history.recent(ctx.store, b"29", FAILED_RUN) == [(FAILED_RUN, "why")]


def test_the_log_counts_the_failures_that_it_leaves_out(caplog):
    log_failures([failures("job", MAX_FAILURES_LOGGED_PER_STAGE + 3)])
    assert len(caplog.messages) == MAX_FAILURES_LOGGED_PER_STAGE + 1
    assert caplog.messages[-1].startswith("3 more jobs failed")


def test_only_so_many_schedules_and_no_job_become_labels():
    metrics = RunMetrics()
    metrics.observe([failures("schedule", MAX_SCHEDULE_LABELS + 3), failures("job", 5_000)])
    samples = [sample for metric in metrics.collect() for sample in metric.samples]
    by_name = {s.labels["schedule_name"]: s.value for s in samples if "schedule_name" in s.labels}
    assert (len(by_name), by_name[OTHER_SCHEDULES]) == (MAX_SCHEDULE_LABELS + 1, 3)
    assert len(samples) < MAX_SCHEDULE_LABELS + 20
