"""Turns the reports of committed blocks into log lines and Prometheus metrics."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from prometheus_client.metrics_core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from cronmod.engine.runs import FAILED, OUTCOME_WORDS, SUCCEEDED
from cronmod.engine.stage_book import StageReport
from cronmod.sdk.errors import printable

MAX_FAILURES_LOGGED_PER_STAGE = 20
MAX_SCHEDULE_LABELS = 1_000
OTHER_SCHEDULES = "(other)"

logger = logging.getLogger("cronmod.runs")


def log_failures(reports: Iterable[StageReport]) -> None:
    for report in reports:
        failed = (entry for entry in report.runs if entry[1].outcome == FAILED)
        for name, run, reason in islice(failed, MAX_FAILURES_LOGGED_PER_STAGE):
            fields = {report.kind: name, "height": run.height, **dict(run.attributes(reason))}
            logger.warning("%s %s failed", report.kind, printable(name), extra={"fields": fields})
        if unlogged := sum(1 for _ in failed):
            logger.warning("%d more %ss failed; see their run history", unlogged, report.kind)


class RunMetrics(Collector):
    """Counts in plain dictionaries: a labelled Prometheus counter would cost more for each run."""

    def __init__(self) -> None:
        self._labelled_schedules: set[str] = set()
        self._schedule_runs: Counter[tuple[bool, str]] = Counter()
        self._runs: Counter[tuple[str, int]] = Counter()
        self._gas: Counter[str] = Counter()
        self._job_fees = 0
        self._backlogs: dict[tuple[str, str], bool] = {}

    def observe(self, reports: Iterable[StageReport]) -> None:
        """Take in all the reports of one block. A stage with nothing due makes none."""
        backlogs = dict.fromkeys(self._backlogs, False)
        for report in reports:
            kind = report.kind
            backlogs[kind, report.stage.mode] = report.has_backlog
            self._runs.update([(kind, run.outcome) for _, run, _ in report.runs])
            self._gas[kind] += sum([run.gas_used for _, run, _ in report.runs])
            self._job_fees += report.fees
            # Job names are anyone's text, so they are never labels.
            if kind == "schedule":
                self._schedule_runs.update(
                    [(run.outcome == SUCCEEDED, self._label(name)) for name, run, _ in report.runs]
                )
        self._backlogs = backlogs

    def collect(self) -> Iterator[Metric]:
        # Neutron's name has no "_total", which CounterMetricFamily would add to the samples.
        executions = Metric("schedule_executions_count", "Runs of each schedule.", "counter")
        for (success, name), count in list(self._schedule_runs.items()):
            labels = {"success": str(success).lower(), "schedule_name": name}
            executions.add_sample(executions.name, labels, count)
        runs = CounterMetricFamily("cronmod_runs", "Runs.", labels=["kind", "outcome"])
        for (kind, outcome), count in list(self._runs.items()):
            runs.add_metric([kind, OUTCOME_WORDS[outcome]], count)
        gas = CounterMetricFamily("cronmod_run_gas", "Gas that runs used.", labels=["kind"])
        for kind, used in list(self._gas.items()):
            gas.add_metric([kind], used)
        backlog = GaugeMetricFamily(
            "cronmod_backlog",
            "1 if the last block left due work waiting.",
            labels=["kind", "stage"],
        )
        for stage_labels, has_backlog in self._backlogs.items():
            backlog.add_metric(stage_labels, has_backlog)
        fees = CounterMetricFamily("cronmod_job_fees", "Fees that jobs paid.", self._job_fees)
        yield from (executions, runs, gas, backlog, fees)

    def _label(self, name: str) -> str:
        if name not in self._labelled_schedules:
            if len(self._labelled_schedules) == MAX_SCHEDULE_LABELS:
                return OTHER_SCHEDULES
            self._labelled_schedules.add(name)
        return name
