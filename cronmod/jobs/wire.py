"""A job as queries and genesis show it."""

from cronmod.jobs.funding import Funding
from cronmod.jobs.job import TICK_COUNTS, Job, Progress
from cronmod.proto import cronmod_pb
from cronmod.sdk.context import Context
from cronmod.sdk.times import to_timestamp

PLAIN_FIELDS = (
    "runs",
    "successes",
    "retries",
    "manual_runs",
    "failures_in_a_row",
    "retry",
    "turn_height",
    "turn_position",
)
OPTIONAL_TICKS = ("retry_at", "retry_of", "manual_at")


def job_to_wire(
    ctx: Context, job: Job, funding: Funding, *, in_outline: bool = False
) -> cronmod_pb.Job:
    definition, progress, addresses = job.definition, job.progress, ctx.chain.addresses
    spec = definition.spec
    wire = cronmod_pb.Job(
        id=job.id,
        owner=addresses.text[definition.owner],
        name=definition.name,
        address=addresses.text[definition.address],
        version=definition.version,
        spec=spec.outline_to_wire() if in_outline else spec.to_wire(addresses),
        deposit=funding.deposit,
        fee_balance=progress.fee_balance,
        state=progress.state,
        cause=progress.cause,
        last_run=progress.last_run.to_wire() if progress.last_run else None,
        progress=_progress_to_wire(job),
    )
    for funder, worth in funding.worths(int(progress.fee_balance)).items():
        shares = funding.shares[funder]
        wire.funders.add(address=addresses.text[funder], shares=shares, worth=str(worth))
    return wire


def tick_counts(progress: Progress) -> cronmod_pb.TickCounts:
    return cronmod_pb.TickCounts(**{name: getattr(progress, name) for name in TICK_COUNTS})


def _progress_to_wire(job: Job) -> cronmod_pb.JobProgress:
    progress, grid = job.progress, job.definition.spec.grid
    fields = {name: getattr(progress, name) for name in PLAIN_FIELDS}
    for name in OPTIONAL_TICKS:
        if (tick := getattr(progress, name)) is not None:
            fields[name] = grid.tick_to_wire(tick)
    return cronmod_pb.JobProgress(
        ticks=tick_counts(progress),
        next_tick=grid.tick_to_wire(progress.next_tick),
        last_success_time=to_timestamp(progress.last_success_ns),
        seen_height=0 if grid.counts_time else progress.seen,
        seen_time=to_timestamp(progress.seen) if grid.counts_time else None,
        **fields,
    )
