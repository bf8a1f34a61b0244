"""Records the runs of one stage: history, events, and a report for logs and metrics."""

from dataclasses import dataclass, field

from cronmod.engine.history import RunHistory
from cronmod.engine.runs import OUTCOME_WORDS, Run
from cronmod.sdk.context import Context
from cronmod.sdk.events import Attribute, EventLog
from cronmod.sdk.module import Stage


@dataclass(slots=True)
class StageReport:
    """What one kind of entry did in one stage. Listeners hear of it after the commit."""

    kind: str  # "schedule" or "job"
    stage: Stage
    # The entry's name, the run, and why it failed.
    runs: list[tuple[str, Run, str]] = field(default_factory=list)
    # Whether due entries were left waiting.
    has_backlog: bool = False
    # The most gas that the stage could have used.
    gas_budget: int = 0
    # What the entries paid, in the chain's denomination.
    fees: int = 0


class StageBook:
    """Once `max_event_bytes` are spent, runs go on, and one event counts those left unreported."""

    def __init__(
        self,
        ctx: Context,
        log: EventLog,
        report: StageReport,
        history: RunHistory,
        max_event_bytes: int,
    ) -> None:
        self.report = report
        self._ctx = ctx
        self._log = log
        self._history = history
        self._event_types = {
            outcome: f"{report.kind}_{word}" for outcome, word in OUTCOME_WORDS.items()
        }
        self._room = max_event_bytes
        self._omitted = 0

    def record(
        self, entry: bytes | None, name: str, run: Run, reason: str, attributes: list[Attribute]
    ) -> None:
        """Publish the run's event after its contracts' events. A removed entry has no history."""
        ctx = self._ctx
        if entry is not None:
            self._history.record(ctx.store, entry, run, reason)
        self.report.runs.append((name, run, reason))
        attributes += run.attributes(reason)
        ctx.events.append((self._event_types[run.outcome], attributes))
        self.publish()

    def publish(self) -> None:
        """Move the context's events to the block. If they do not all fit, try the last alone."""
        events = self._ctx.events
        encoded = self._log.encode(events)
        if len(encoded) > self._room:
            self._omitted += 1
            encoded = self._log.encode(events[-1:])
        if len(encoded) <= self._room:
            self._room -= len(encoded)
            self._log.chunks.append(encoded)
        events.clear()

    def publish_encoded(self, events: bytes) -> None:
        if len(events) <= self._room:
            self._room -= len(events)
            self._log.chunks.append(events)
        else:
            self._omitted += 1

    def close(self) -> None:
        self._log.reports.append(self.report)
        if self._omitted:
            self._ctx.emit(f"{self.report.kind}_events_omitted", ("runs", str(self._omitted)))
