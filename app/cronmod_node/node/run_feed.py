"""Shows a development chain's runs as they happen, no faster than one can read."""

import json
import time
from collections import Counter
from collections.abc import Callable
from threading import Event, Lock, Thread

from cronmod.engine.runs import OUTCOME_WORDS, Run
from cronmod.jobs import state as jobs
from cronmod.sdk.times import SECOND, format_time
from cronmod_node.app import App, CommittedBlock
from cronmod_node.modules import chain
from cronmod_node.node.logs import one_line
from cronmod_node.node.monitor import stage_reports

MAX_LINES_PER_SECOND = 20
_PERIOD_SECONDS = 0.05


class RunFeed:
    """It prints from a thread of its own, so a terminal that is not reading stops no block."""

    def __init__(self, app: App, show: Callable[[str], None], *, as_json: bool) -> None:
        self._app = app
        self._show = show
        self._as_json = as_json
        self._lock = Lock()
        self._lines: list[str] = []
        self._room = MAX_LINES_PER_SECOND
        self._unshown: Counter[str] = Counter()
        self._stopping = Event()
        app.listeners.append(self._observe)

    def _observe(self, block: CommittedBlock) -> None:
        with self._lock:
            for report in stage_reports(block):
                shown = report.runs[: self._room]
                self._lines += [self._line(report.kind, *entry) for entry in shown]
                self._unshown.update(
                    OUTCOME_WORDS[run.outcome] for _, run, _ in report.runs[self._room :]
                )
                self._room -= len(shown)

    def start(self) -> None:
        Thread(target=self._print, name="run-feed", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _print(self) -> None:
        refill = time.monotonic() + 1
        while not self._stopping.wait(_PERIOD_SECONDS):
            with self._lock:
                lines, self._lines = self._lines, []
                if time.monotonic() >= refill:
                    refill, self._room = time.monotonic() + 1, MAX_LINES_PER_SECOND
                    lines += [self._summary()] if self._unshown else []
                    self._unshown.clear()
            try:
                for line in lines:
                    self._show(line)
            except OSError:  # Whoever read the output has gone.
                return

    def _line(self, kind: str, name: str, run: Run, reason: str) -> str:
        outcome, when = OUTCOME_WORDS[run.outcome], format_time(run.time_ns // SECOND * SECOND)
        if self._as_json:
            entry = {"height": run.height, "time": when, kind: name, "outcome": outcome}
            return json.dumps(entry | {"gas_used": run.gas_used, "reason": reason})
        if kind == "job":
            name += self._job_name(int(name), run.height)
        line = f"block {run.height:<5} {when}  {kind} {name}: {outcome.replace('_', ' ')}"
        return one_line(f"{line}, {run.gas_used:,} gas{reason and ': '}{reason}")

    def _job_name(self, job_id: int, height: int) -> str:
        """A job that ended with this run has none any more."""
        job = jobs.peek(chain.open_context(self._app.database.at(height)), job_id)
        return f" ({job.definition.name})" if job else ""

    def _summary(self) -> str:
        if self._as_json:
            return json.dumps({"not_shown": self._unshown})
        counts = (f"{count:,} {word.replace('_', ' ')}" for word, count in self._unshown.items())
        return f"... and more runs: {', '.join(counts)}"
