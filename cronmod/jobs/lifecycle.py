"""A job's changes of state, and their events. Each keeps every tick accounted for."""

from functools import lru_cache

from cronmod.engine.due_index import NEVER
from cronmod.jobs.job import ACTIVE, ENDING, PAUSED, SUSPENDED, Job, Progress
from cronmod.jobs.params import Params
from cronmod.jobs.spec import HIGH, Spec
from cronmod.jobs.state import OVERFLOWS
from cronmod.proto import cronmod_pb
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidRequestError
from cronmod.sdk.events import Attribute
from cronmod.sdk.times import format_time

CAUSE_WORDS = {
    number: name.removeprefix("JOB_CAUSE_").lower() for name, number in cronmod_pb.JobCause.items()
}


def naming(ctx: Context, job: Job) -> list[Attribute]:
    definition = job.definition
    owner = ctx.chain.addresses.text[definition.owner]
    return [("job_id", str(job.id)), ("name", definition.name), ("owner", owner)]


def announce(ctx: Context, kind: str, job: Job, *attributes: Attribute) -> None:
    ctx.emit(kind, *naming(ctx, job), *attributes)


@lru_cache(maxsize=4096)
def booking(counts_time: bool, tick: int) -> Attribute:
    return ("next_time", format_time(tick)) if counts_time else ("next_height", str(tick))


def first_tick(ctx: Context, spec: Spec) -> int:
    now = spec.grid.now(ctx)
    if (tick := spec.grid.first(now)) == NEVER:
        raise InvalidRequestError(f"trigger: it has no tick after {spec.grid.describe(now)}")
    return tick


def new_progress(ctx: Context, spec: Spec) -> Progress:
    return Progress(first_tick(ctx, spec), spec.grid.now(ctx), ctx.height, ctx.time_ns)


def pass_ticks(job: Job, until: int) -> int:
    """Count the ticks up to `until` as not run, for the reason that the job's state gives."""
    progress, grid = job.progress, job.definition.spec.grid
    count = grid.count(progress.next_tick, until)
    progress.next_tick = grid.advance(progress.next_tick, count)
    if progress.state == PAUSED:
        progress.paused += count
    elif progress.state == SUSPENDED:
        progress.suspended += count
    else:
        progress.skipped += count
    return count


def catch_up(ctx: Context, job: Job) -> None:
    """Count the ticks whose fate was settled without the job being taken from the queue."""
    spec = job.definition.spec
    if job.progress.state != ACTIVE:
        pass_ticks(job, spec.grid.now(ctx))
    elif spec.priority == HIGH and (overflow := OVERFLOWS.peek(ctx, spec.stage)):
        pass_ticks(job, min(overflow[spec.grid.counts_time], spec.grid.now(ctx)))


def pause(ctx: Context, job: Job, cause: int) -> None:
    _halt(ctx, job, PAUSED, cause, "job_paused")


def suspend(ctx: Context, job: Job, cause: int, params: Params) -> None:
    if cause == cronmod_pb.JOB_CAUSE_UNFUNDED:
        spec, denom = job.definition.spec, ctx.chain.denom
        balance = ("fee_balance", f"{job.progress.fee_balance}{denom}")
        needed = ("fee_reserve", f"{params.fee(spec, spec.gas_limit)}{denom}")
        announce(ctx, "job_unfunded", job, balance, needed)
    _halt(ctx, job, SUSPENDED, cause, "job_suspended")


def activate(ctx: Context, job: Job, params: Params) -> None:
    """Make it active, or else suspended for whatever now stands in its way."""
    progress = job.progress
    catch_up(ctx, job)
    if cause := params.obstacle(job.definition.spec, int(progress.fee_balance)):
        if (progress.state, progress.cause) != (SUSPENDED, cause):
            suspend(ctx, job, cause, params)
    elif progress.state != ACTIVE and not progress.is_spent:
        progress.state, progress.cause, progress.failures_in_a_row = ACTIVE, 0, 0
        announce(ctx, "job_resumed", job)
        announce_booking(ctx, job)
    end_if_spent(ctx, job)


def describe_obstacle(ctx: Context, job: Job, cause: int, params: Params) -> str:
    spec, denom = job.definition.spec, ctx.chain.denom
    if cause == cronmod_pb.JOB_CAUSE_UNFUNDED:
        return (
            f"its fee balance of {job.progress.fee_balance}{denom} is below the "
            f"{params.fee(spec, spec.gas_limit)}{denom} that a run reserves; fund it"
        )
    if cause == cronmod_pb.JOB_CAUSE_PRICE_CAP:
        return (
            f"job_gas_price is {params.wire.job_gas_price}, above its cap of "
            f"{spec.max_gas_price}; update max_gas_price"
        )
    return (
        f"its gas limit of {spec.gas_limit} is outside its lane's {params.min_gas_limit} to "
        f"{params.max_gas_limit(spec.priority)}; update gas_limit"
    )


def announce_booking(ctx: Context, job: Job) -> None:
    if job.progress.state == ACTIVE and (tick := job.progress.next_tick) != NEVER:
        announce(ctx, "job_booked", job, booking(job.definition.spec.grid.counts_time, tick))


def end_if_spent(ctx: Context, job: Job) -> None:
    progress = job.progress
    if progress.is_spent and progress.state != ENDING:
        is_suspended = progress.state == SUSPENDED
        end(ctx, job, progress.cause if is_suspended else cronmod_pb.JOB_CAUSE_NO_TICK_LEFT)


def end(ctx: Context, job: Job, cause: int) -> None:
    """It runs no more. Its refunds follow."""
    pass_ticks(job, job.definition.spec.grid.now(ctx))
    job.progress.next_tick = NEVER
    _halt(ctx, job, ENDING, cause, None)


def _halt(ctx: Context, job: Job, state: int, cause: int, event: str | None) -> None:
    progress = job.progress
    progress.state, progress.cause, progress.manual_at = state, cause, None
    progress.forget_retry()
    if event:
        announce(ctx, event, job, ("cause", CAUSE_WORDS[cause]))
