"""How jobs are stored, with the write path that keeps the queues and name indexes in step."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Protocol

from cronmod.engine.due_index import DueIndex
from cronmod.engine.history import RunHistory
from cronmod.jobs.funding import Funding
from cronmod.jobs.job import ENDING_QUEUE, Definition, Entry, Job, Progress
from cronmod.jobs.params import Params
from cronmod.jobs.run_context import Running, running_job
from cronmod.proto import cronmod_pb
from cronmod.sdk.collections import BYTES, TEXT, U64, Codec, Map, Schema, pair, record
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidRequestError, NotFoundError, quoted

# For moving a job's entry, which rewrites a few pages of its queue.
QUEUE_GAS = 20_000
ENDED_JOBS_KEPT = 10_000

_PARAMS_CODEC: Codec[Params] = Codec(
    lambda params: params.wire.SerializeToString(),
    lambda raw: Params(cronmod_pb.JobParams.FromString(raw)),
)

_SCHEMA = Schema("job")
PARAMS = _SCHEMA.item(1, _PARAMS_CODEC.cached())
NEXT_ID = _SCHEMA.counter(2)
COUNT = _SCHEMA.counter(3)
DEFINITIONS = _SCHEMA.map(4, U64, record(Definition).cached(64 << 20))
PROGRESS = _SCHEMA.map(5, U64, record(Progress))
FUNDING = _SCHEMA.map(6, U64, record(Funding))
# By stage: the height and time of the last block whose high lane had no room for a job.
OVERFLOWS = _SCHEMA.map(7, U64, record(tuple[int, int]))

IDS_BY_OWNER = Map(_SCHEMA.index_prefix(8), pair(BYTES, TEXT), U64)
IDS_BY_NAME = Map(_SCHEMA.index_prefix(9), BYTES, U64)
QUEUES = [DueIndex(_SCHEMA.index_prefix(32 + number)) for number in range(ENDING_QUEUE + 1)]

HISTORY = RunHistory(_SCHEMA.history_prefix(10))
history_key = U64.encode
# Fixed numbers of slots, by id and by the first bytes of the job's address.
_ENDED = Map(_SCHEMA.history_prefix(11), U64, record(Job))
_ENDED_IDS = Map(_SCHEMA.history_prefix(12), BYTES, U64)


class Reference(Protocol):
    @property
    def id(self) -> int: ...

    @property
    def owner(self) -> str: ...

    @property
    def name(self) -> str: ...


def peek(ctx: Context, job_id: int) -> Job | None:
    progress, definition = PROGRESS.peek(ctx, job_id), DEFINITIONS.peek(ctx, job_id)
    return None if progress is None or definition is None else Job(job_id, definition, progress)


def find(ctx: Context, reference: Reference, default_owner: str = "") -> Job | None:
    owner = reference.owner or default_owner
    if (reference.owner or reference.name) if reference.id else not (owner and reference.name):
        raise InvalidRequestError("give either the job's id, or its owner and name")
    job_id = reference.id or IDS_BY_OWNER.find(
        ctx, (ctx.chain.addresses.raw[owner], reference.name)
    )
    if not job_id or (definition := DEFINITIONS.find(ctx, job_id)) is None:
        return None
    progress = PROGRESS.find(ctx, job_id)
    assert progress is not None
    if running := running_job(ctx, job_id):
        progress = running.latest(progress)
    job = Job(job_id, definition, progress)
    job.queued = job.entry()
    return job


def load(ctx: Context, reference: Reference, default_owner: str = "") -> Job:
    if (job := find(ctx, reference, default_owner)) is None:
        raise not_found(reference, default_owner)
    return job


def not_found(reference: Reference, default_owner: str = "") -> NotFoundError:
    if reference.id:
        return NotFoundError(f"there is no job with id {reference.id}")
    owner = reference.owner or default_owner
    return NotFoundError(f"{owner} has no job named {quoted(reference.name)}")


def load_funding(ctx: Context, job_id: int) -> Funding:
    return FUNDING.find(ctx, job_id) or Funding("0", {})


def every_job(ctx: Context) -> Iterator[Job]:
    for (job_id, definition), (_, progress) in zip(
        DEFINITIONS.items(ctx), PROGRESS.items(ctx), strict=True
    ):
        yield Job(job_id, definition, progress)


def requeue(ctx: Context, removed: Iterable[Entry], added: Iterable[Entry]) -> None:
    changes: defaultdict[int, dict[bytes, int | None]] = defaultdict(dict)
    for queue, key, _ in removed:
        changes[queue][key] = None
    for queue, key, due in added:
        changes[queue][key] = due
    for queue, entries in changes.items():
        QUEUES[queue].update(ctx.store, entries)


def index(ctx: Context, jobs: Iterable[Job]) -> None:
    entries = []
    for job in jobs:
        _index_names(ctx, job, job.id)
        entries.append(job.entry())
    requeue(ctx, (), entries)


def insert(ctx: Context, job: Job) -> None:
    DEFINITIONS.set(ctx, job.id, job.definition)
    COUNT.add(ctx)
    _index_names(ctx, job, job.id)
    save(ctx, job)


def save(ctx: Context, job: Job) -> None:
    """Write its progress, and move its entry to match."""
    PROGRESS.set(ctx, job.id, job.progress)
    if (entry := job.entry()) != job.queued:
        ctx.gas.consume(QUEUE_GAS, "queue")
        requeue(ctx, [job.queued] if job.queued else (), [entry])
        job.queued = entry
    _note_change(ctx, job)


def remove(ctx: Context, job: Job) -> None:
    """Drop it from state, and let the node remember it in place of a job that ended long ago."""
    for records in (DEFINITIONS, PROGRESS, FUNDING):
        records.remove(ctx, job.id)
    COUNT.add(ctx, -1)
    _index_names(ctx, job, None)
    if job.queued:
        ctx.gas.consume(QUEUE_GAS, "queue")
        requeue(ctx, [job.queued], ())
    _note_change(ctx, job)
    slot = job.id % ENDED_JOBS_KEPT
    if (older := _ENDED.peek(ctx, slot)) and older.id != job.id:
        HISTORY.forget(ctx.store, history_key(older.id), older.progress.last_run)
    _ENDED.poke(ctx, slot, job)
    _ENDED_IDS.poke(ctx, job.definition.address[:3], job.id)
    if older and _ENDED_IDS.peek(ctx, older.definition.address[:3]) == older.id != job.id:
        _ENDED_IDS.poke(ctx, older.definition.address[:3], None)


def recall(ctx: Context, job_id: int, address: bytes) -> Job | None:
    """A job that has ended, by its id or else its address. This node alone may know of it."""
    wanted = job_id or _ENDED_IDS.peek(ctx, address[:3]) or 0
    job = _ENDED.peek(ctx, wanted % ENDED_JOBS_KEPT)
    return (
        job if job and job.id == wanted and (job_id or job.definition.address == address) else None
    )


def _index_names(ctx: Context, job: Job, job_id: int | None) -> None:
    owner, name = job.definition.owner, job.definition.name
    IDS_BY_OWNER.poke(ctx, (owner, name), job_id)
    IDS_BY_NAME.poke(ctx, b"%b\0%b" % (name.encode(), job.id.to_bytes(8)), job_id)


def _note_change(ctx: Context, job: Job) -> None:
    if isinstance(ctx.run, Running):
        ctx.run.touched.add(job.id)
