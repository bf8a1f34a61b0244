"""Runs, and waiting for them, for schedules and jobs alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from time import monotonic
from typing import Self

from cronmod.proto import cronmod_pb
from cronmod.sdk.times import nanoseconds
from cronmod_node.client.base import DEFAULT_TIMEOUT_SECONDS, BaseSession
from cronmod_node.client.triggers import Moment, read_moment, to_datetime
from cronmod_node.errors import UserError


class Outcome(IntEnum):
    SUCCEEDED = cronmod_pb.OUTCOME_SUCCEEDED
    FAILED = cronmod_pb.OUTCOME_FAILED
    CONDITION_FALSE = cronmod_pb.OUTCOME_CONDITION_FALSE
    SKIPPED = cronmod_pb.OUTCOME_SKIPPED


class NoRunError(UserError):
    """No run is coming. The text says why, and what would mend it."""


@dataclass(frozen=True, slots=True)
class Run:
    number: int
    outcome: Outcome
    height: int
    time: datetime
    due: Moment
    gas_used: int
    fee: int
    ticks_missed: int
    # Why it did not succeed.
    reason: str
    wire: cronmod_pb.Run = field(repr=False, compare=False)

    @classmethod
    def from_wire(cls, run: cronmod_pb.Run) -> Self:
        code = f"{run.failure.codespace} code {run.failure.code}" if run.failure.code else ""
        return cls(
            number=run.number,
            outcome=Outcome(run.outcome),
            height=run.height,
            time=to_datetime(nanoseconds(run.time)),
            due=read_moment(run.due_height, run.due_time),
            gas_used=run.gas_used,
            fee=int(run.fee or 0),
            ticks_missed=run.ticks_missed,
            reason=run.reason or code,
            wire=run,
        )


class Entry(ABC):
    """A schedule or a job. It holds no state: each look asks the chain."""

    def __init__(self, session: BaseSession, name: str) -> None:
        self._session = session
        self.name = name

    @property
    @abstractmethod
    def explanation(self) -> str:
        """Its state in one sentence, with the remedy if one is needed."""

    @abstractmethod
    def _newest_runs(self, height: int) -> Sequence[cronmod_pb.Run]: ...

    @abstractmethod
    def _will_run(self) -> bool:
        """Whether another run comes without anyone's help."""

    def _counts_time(self) -> bool:
        return False

    def runs(self, *, failed: bool = False, height: int = 0) -> list[Run]:
        """The latest runs, as many as the node keeps, oldest first."""
        runs = map(Run.from_wire, reversed(self._newest_runs(height)))
        return [run for run in runs if not failed or run.outcome is Outcome.FAILED]

    def follow(
        self, after: int | None = None, timeout_seconds: float | None = None
    ) -> Iterator[Run]:
        """Each run with a number above `after`, or else from now on, until none is coming."""
        seen = self._last_number() if after is None else after
        counts_time, waiting_since = self._counts_time(), monotonic()
        while True:
            will_run = self._will_run()  # Asked first, so that a last run is not missed.
            for run in self.runs():
                if run.number > seen:
                    yield run
                    seen, waiting_since = run.number, monotonic()
            if not will_run:
                return
            if timeout_seconds is not None and monotonic() - waiting_since > timeout_seconds:
                raise TimeoutError(f"no run in {timeout_seconds:g} s. {self.explanation}")
            self._session.let_time_pass(for_timed_tick=counts_time)

    def wait_for_run(
        self, after: int | None = None, timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS
    ) -> Run:
        """The first run that `follow` gives, whatever its outcome."""
        for run in self.follow(after, timeout_seconds):
            return run
        raise NoRunError(self.explanation)

    def _last_number(self) -> int:
        return max((run.number for run in self._newest_runs(0)), default=0)
