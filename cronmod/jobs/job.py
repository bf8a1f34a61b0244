"""A job's stored records, and its place in the queue, which follows from them."""

from struct import Struct as Layout

from msgspec import Struct

from cronmod.engine.due_index import NEVER
from cronmod.engine.runs import Run
from cronmod.jobs.spec import Spec
from cronmod.proto import cronmod_pb
from cronmod.sdk.addresses import derived_address, module_address
from cronmod.sdk.collections import group

ESCROW_ADDRESS = module_address("job")

ACTIVE = cronmod_pb.JOB_STATE_ACTIVE
PAUSED = cronmod_pb.JOB_STATE_PAUSED
SUSPENDED = cronmod_pb.JOB_STATE_SUSPENDED
ENDING = cronmod_pb.JOB_STATE_ENDING
ENDED = cronmod_pb.JOB_STATE_ENDED

TICK_COUNTS = ("succeeded", "failed", "condition_false", "skipped", "merged", "suspended", "paused")

# One queue for each stage, lane and clock, and then one for the jobs that await their refunds.
# The odd ones count time.
ENDING_QUEUE = 12

# The queue, the key that orders it there, and when it is due.
Entry = tuple[int, bytes, int]

_queue_key = Layout(">QIQ").pack


def queue_number(stage: int, priority: int, counts_time: bool) -> int:
    return 6 * stage + 2 * priority + counts_time


def id_in(queue_key: bytes) -> int:
    return int.from_bytes(queue_key[-8:])


def job_address(owner: bytes, name: str) -> bytes:
    return derived_address("job", group(owner) + name.encode())


class Definition(Struct, array_like=True, frozen=True, gc=False):
    """The part of a job that only an update or an edit rewrites."""

    owner: bytes
    name: str
    address: bytes
    version: int
    # The bytes that the deposit pays for.
    size: int
    spec: Spec


class Progress(Struct, array_like=True, omit_defaults=True, gc=False):
    """The one record that a run rewrites. JobProgress and TickCounts explain the fields.

    Those that most jobs leave at their defaults come last, and so are not stored.
    """

    next_tick: int
    seen: int
    turn_height: int
    last_success_ns: int
    turn_position: int = 0
    fee_balance: str = "0"
    succeeded: int = 0
    runs: int = 0
    successes: int = 0
    last_run: Run | None = None
    merged: int = 0
    condition_false: int = 0
    failed: int = 0
    failures_in_a_row: int = 0
    skipped: int = 0
    state: int = ACTIVE
    cause: int = 0
    suspended: int = 0
    paused: int = 0
    retries: int = 0
    manual_runs: int = 0
    retry: int = 0
    retry_at: int | None = None
    retry_of: int | None = None
    manual_at: int | None = None

    @property
    def is_spent(self) -> bool:
        return self.next_tick == NEVER and self.retry_at is None and self.manual_at is None

    def forget_retry(self) -> None:
        self.retry, self.retry_at, self.retry_of = 0, None, None


class Job(Struct, gc=False):
    id: int
    definition: Definition
    progress: Progress
    # Where the queue holds it, until it is saved.
    queued: Entry | None = None

    def entry(self) -> Entry:
        """Among the jobs that are due, the one whose last turn is oldest goes first."""
        progress, spec = self.progress, self.definition.spec
        key = _queue_key(progress.turn_height, progress.turn_position, self.id)
        if progress.state == ACTIVE:
            due = progress.next_tick
        elif progress.state == ENDING:
            return ENDING_QUEUE, key, 0
        else:
            # A dormant job needs a block only to end.
            due = spec.grid.last(progress.next_tick)
        if progress.retry_at is not None:
            due = min(due, progress.retry_at)
        if progress.manual_at is not None:
            due = min(due, progress.manual_at)
        if due <= progress.seen:
            due = progress.seen + 1
        return queue_number(spec.stage, spec.priority, spec.grid.counts_time), key, due
