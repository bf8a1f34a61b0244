"""A handle on one job."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Unpack

from google.protobuf.message import Message

from cronmod.proto import cronmod_pb
from cronmod_node.client import messages
from cronmod_node.client.base import BaseSession
from cronmod_node.client.results import TxResult
from cronmod_node.client.runs import Entry
from cronmod_node.client.specs import JobOptions, changed_spec
from cronmod_node.client.triggers import Moment, Trigger, read_moment

if TYPE_CHECKING:
    from cronmod_node.client.keys import Key


class JobState(IntEnum):
    ACTIVE = cronmod_pb.JOB_STATE_ACTIVE
    PAUSED = cronmod_pb.JOB_STATE_PAUSED
    SUSPENDED = cronmod_pb.JOB_STATE_SUSPENDED
    ENDING = cronmod_pb.JOB_STATE_ENDING
    ENDED = cronmod_pb.JOB_STATE_ENDED


class Reason(IntEnum):
    """Why a job is not active."""

    OWNER = cronmod_pb.JOB_CAUSE_OWNER
    ITSELF = cronmod_pb.JOB_CAUSE_ITSELF
    AUTHORITY = cronmod_pb.JOB_CAUSE_AUTHORITY
    FAILURES = cronmod_pb.JOB_CAUSE_FAILURES
    UNFUNDED = cronmod_pb.JOB_CAUSE_UNFUNDED
    PRICE_CAP = cronmod_pb.JOB_CAUSE_PRICE_CAP
    GAS_LIMIT = cronmod_pb.JOB_CAUSE_GAS_LIMIT
    MAX_RUNS = cronmod_pb.JOB_CAUSE_MAX_RUNS
    NO_TICK_LEFT = cronmod_pb.JOB_CAUSE_NO_TICK_LEFT


def raise_gas_limit(
    session: BaseSession, update: cronmod_pb.MsgUpdateJob, old: cronmod_pb.JobSpec
) -> str:
    """Make room for new messages or a new condition. Return why they failed, if they did."""
    spec, kept = update.spec, update.spec.gas_limit
    if spec.msgs == old.msgs and spec.condition == old.condition:
        return ""
    spec.gas_limit = 0
    quote = session.query(cronmod_pb.QueryQuoteRequest(update=update))
    spec.gas_limit = max(kept, quote.gas_limit)
    return str(quote.run.reason)


class Job(Entry):
    """Its verbs are signed by `sender`, or else by the key that created it, or the session's."""

    def __init__(self, session: BaseSession, job: cronmod_pb.Job, key: "Key | None" = None) -> None:
        super().__init__(session, job.name)
        self.id = job.id
        self.owner = job.owner
        # The sender that its contracts see. It holds the coins that its messages spend.
        self.address = job.address
        self._key = key
        self._ref = cronmod_pb.JobRef(id=job.id)

    def __repr__(self) -> str:
        return f"Job({self.id}, {self.name!r})"

    def status(self, height: int = 0) -> cronmod_pb.JobStatus:
        request = cronmod_pb.QueryJobStatusRequest(id=self.id)
        status: cronmod_pb.JobStatus = self._session.query(request, height).status
        return status

    @property
    def explanation(self) -> str:
        return self.status().explanation

    @property
    def state(self) -> JobState:
        return JobState(self.status().job.state)

    @property
    def reason(self) -> Reason | None:
        return Reason(cause) if (cause := self.status().job.cause) else None

    @property
    def balance(self) -> int:
        """What is left to pay for runs."""
        return int(self.status().job.fee_balance or 0)

    @property
    def runs_left(self) -> int:
        """As many as the balance buys at the last run's cost, and max_runs allows."""
        status = self.status()
        is_limited = status.job.spec.trigger.max_runs
        return min(status.runs_funded, status.runs_left) if is_limited else status.runs_funded

    @property
    def ticks(self) -> cronmod_pb.TickCounts:
        """What became of every tick so far."""
        return self.status().ticks

    @property
    def next_ticks(self) -> list[Moment]:
        return [read_moment(tick.height, tick.time) for tick in self.status().next_ticks]

    def pause(self, *, sender: "Key | None" = None) -> TxResult:
        return self._send(cronmod_pb.MsgPauseJob, sender)

    def resume(self, *, sender: "Key | None" = None) -> TxResult:
        return self._send(cronmod_pb.MsgResumeJob, sender)

    def run_now(self, *, sender: "Key | None" = None) -> TxResult:
        """Queue one run for the next block, apart from the ticks."""
        return self._send(cronmod_pb.MsgRunJob, sender)

    def cancel(self, *, sender: "Key | None" = None) -> TxResult:
        return self._send(cronmod_pb.MsgCancelJob, sender)

    def fund(self, amount: str, *, sender: "Key | None" = None) -> TxResult:
        key = self._signer(sender)
        return self._session.transact(messages.fund_job(key.address, self._ref, amount), sender=key)

    def withdraw(self, amount: str | None = None, *, sender: "Key | None" = None) -> int:
        """Redeem the sender's shares, all of them by default. Return what they fetched."""
        key = self._signer(sender)
        message = messages.withdraw_from_job(key.address, self._ref, amount)
        result = self._session.transact(message, sender=key)
        return int(result.response(cronmod_pb.MsgWithdrawFromJobResponse).amount.amount or 0)

    def update(
        self,
        trigger: Trigger | None = None,
        messages: Sequence[cronmod_pb.JobMessage] | None = None,
        *,
        sender: "Key | None" = None,
        **options: Unpack[JobOptions],
    ) -> TxResult:
        """What is not given stays as it is, but the gas limit rises if new messages need it."""
        job, key = self.status().job, self._signer(sender)
        spec = changed_spec(job.spec, trigger.to_wire() if trigger else None, messages, options)
        message = cronmod_pb.MsgUpdateJob(
            sender=key.address, job=self._ref, spec=spec, version=job.version
        )
        if "gas_limit" not in options:
            raise_gas_limit(self._session, message, job.spec)
        return self._session.transact(message, sender=key)

    def edit(
        self, *edits: cronmod_pb.JobEdit, version: int | None = None, sender: "Key | None" = None
    ) -> TxResult:
        """It fails unless the job has `version`, which is the present one by default."""
        version = self.status().job.version if version is None else version
        return self._send(cronmod_pb.MsgEditJob, sender, edits=edits, version=version)

    def exec(self, *sent: Message, sender: "Key | None" = None) -> TxResult:
        """Send messages as the job's address, now. It works after the job's end too."""
        key = self._signer(sender)
        return self._session.transact(
            messages.exec_as_job(key.address, self.name, sent), sender=key
        )

    def _signer(self, sender: "Key | None") -> "Key":
        return self._session.signer(sender or self._key)

    def _send(self, kind: Callable[..., Message], sender: "Key | None", **fields: Any) -> TxResult:
        key = self._signer(sender)
        return self._session.transact(kind(sender=key.address, job=self._ref, **fields), sender=key)

    def _newest_runs(self, height: int) -> Sequence[cronmod_pb.Run]:
        return list(self._session.query(cronmod_pb.QueryJobRunsRequest(id=self.id), height).runs)

    def _counts_time(self) -> bool:
        trigger = self.status().job.spec.trigger
        return not (trigger.every_blocks or trigger.at_height)

    def _will_run(self) -> bool:
        job = self.status().job
        return job.state == JobState.ACTIVE or job.progress.HasField("manual_at")
