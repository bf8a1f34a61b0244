"""Says where a job stands, counted up to now, and what to do about it."""

from typing import Any

from cronmod.engine.history import OUTCOMES_LISTED
from cronmod.engine.runs import CONDITION_FALSE, MAX_COUNT, SKIPPED
from cronmod.jobs import lifecycle, state
from cronmod.jobs.cron_expression import CRON_SPECS
from cronmod.jobs.job import ACTIVE, ENDED, ENDING, PAUSED, SUSPENDED, TICK_COUNTS, Job
from cronmod.jobs.params import Params
from cronmod.jobs.spec import PRIORITY_WORDS, Stop
from cronmod.jobs.wire import job_to_wire, tick_counts
from cronmod.ports import Bank
from cronmod.proto import cronmod_pb
from cronmod.sdk.coins import Coin, Coins, to_wire
from cronmod.sdk.context import Context
from cronmod.sdk.errors import OutOfGasError, printable

TICKS_LISTED = 5
DENOMS_LISTED = 16

_CAUSES = {
    cronmod_pb.JOB_CAUSE_OWNER: "by its owner",
    cronmod_pb.JOB_CAUSE_ITSELF: "by its own message",
    cronmod_pb.JOB_CAUSE_AUTHORITY: "by governance or the security address",
    cronmod_pb.JOB_CAUSE_MAX_RUNS: "after its last run",
    cronmod_pb.JOB_CAUSE_NO_TICK_LEFT: "with no tick left",
    cronmod_pb.JOB_CAUSE_UNFUNDED: "unfunded, with no tick left",
    cronmod_pb.JOB_CAUSE_PRICE_CAP: "over its price cap, with no tick left",
    cronmod_pb.JOB_CAUSE_GAS_LIMIT: "outside its lane's gas limits, with no tick left",
}


def job_status(ctx: Context, bank: Bank, job: Job, *, in_outline: bool) -> cronmod_pb.JobStatus:
    """It advances `job`, which the caller must not save."""
    progress, spec, params = job.progress, job.definition.spec, state.PARAMS.get(ctx)
    grid, now = spec.grid, spec.grid.now(ctx)
    wire = job_to_wire(ctx, job, state.load_funding(ctx, job.id), in_outline=in_outline)
    recent = state.HISTORY.recent(
        ctx.store, state.history_key(job.id), progress.last_run, OUTCOMES_LISTED
    )
    if reason := recent[0][1] if recent else "":
        wire.last_run.reason = reason
    lifecycle.catch_up(ctx, job)
    ticks = tick_counts(progress)
    ticks.waiting = grid.count(progress.next_tick, now)
    ticks.elapsed = ticks.waiting + sum(getattr(ticks, name) for name in TICK_COUNTS)
    is_due = ticks.waiting > 0 or job.entry()[2] <= now
    is_waiting = is_due and progress.state in (ACTIVE, PAUSED)
    runs_left = max(spec.max_runs - progress.runs, 0)
    upcoming = grid.upcoming(
        grid.advance(progress.next_tick, ticks.waiting),
        min(runs_left or TICKS_LISTED, TICKS_LISTED),
    )
    reserve, last_run = params.fee(spec, spec.gas_limit), progress.last_run
    masks: dict[str, Any] = CRON_SPECS[grid.masks].masks() if grid.cron else {}
    coins, has_more_coins = _coins(ctx, bank, job, in_outline)
    return cronmod_pb.JobStatus(
        job=wire,
        explanation=_explain(ctx, job, params, is_waiting, reason),
        is_waiting=is_waiting,
        next_ticks=filter(None, map(grid.tick_to_wire, upcoming)),
        cron_masks=cronmod_pb.CronMasks(**masks) if masks else None,
        ticks=ticks,
        runs_left=runs_left,
        runs_funded=runs_funded(
            int(progress.fee_balance),
            reserve,
            params.fee(spec, last_run.gas_used) if last_run else reserve,
        ),
        fee_reserve=str(reserve),
        coins=to_wire(coins),
        has_more_coins=has_more_coins,
        recent_outcomes=[run.outcome for run, _ in recent],
    )


def runs_funded(balance: int, reserve: int, fee: int) -> int:
    if balance < reserve:
        return 0
    return min((balance - reserve) // fee + 1, MAX_COUNT) if fee else MAX_COUNT


def _coins(ctx: Context, bank: Bank, job: Job, in_outline: bool) -> tuple[Coins, bool]:
    address = job.definition.address
    coins = bank.balances(ctx, address, DENOMS_LISTED + 1)
    if len(coins) <= DENOMS_LISTED or in_outline:
        return coins[:DENOMS_LISTED], len(coins) > DENOMS_LISTED
    steps = job.definition.spec.steps
    used = {denom for step in steps if not isinstance(step, Stop) for denom, _ in step.coins}
    held = [Coin(denom, bank.balance(ctx, address, denom)) for denom in sorted(used)]
    return tuple(coin for coin in held if coin.amount), True


def _explain(ctx: Context, job: Job, params: Params, is_waiting: bool, reason: str) -> str:
    progress, spec = job.progress, job.definition.spec
    if progress.state in (ENDING, ENDED):
        refunds = "have been made" if progress.state == ENDED else "are on their way"
        return f"It ended {_CAUSES[progress.cause]}, and its refunds {refunds}."
    if progress.state == PAUSED:
        if progress.cause != cronmod_pb.JOB_CAUSE_FAILURES:
            return f"It was paused {_CAUSES[progress.cause]}; resume it to run again."
        return (
            f"It was paused after {progress.failures_in_a_row} failures in a row"
            f"{_aside(reason)}; mend the cause, then resume it."
        )
    if cause := params.obstacle(spec, int(progress.fee_balance)):
        verb = "is" if progress.state == SUSPENDED else "will be"
        return f"It {verb} suspended, as {lifecycle.describe_obstacle(ctx, job, cause, params)}."
    if progress.state == SUSPENDED:
        return "It is suspended, but the parameters admit it again; resume it."
    if is_waiting:
        return f"It is due, and waits for its turn in the {PRIORITY_WORDS[spec.priority]} lane."
    if progress.is_spent:
        return "Its last tick was skipped, as the high lane had no room, so it is about to end."
    return _explain_active(job, reason)


def _explain_active(job: Job, reason: str) -> str:
    progress, run = job.progress, job.progress.last_run
    due = job.definition.spec.grid.describe(job.entry()[2])
    if progress.manual_at is not None:
        return "A manual run is queued for the next block."
    if run and (failure := run.failure):
        cause = reason or f"{failure.codespace} code {failure.code}"
        is_out_of_gas = (failure.codespace, failure.code) == ("sdk", OutOfGasError.code)
        remedy = "raise its gas limit" if is_out_of_gas else "mend the cause or update the job"
        return (
            f"Its run at height {run.height} failed{_aside(cause)}; {remedy} before it "
            f"{'is retried' if progress.retry else 'runs again'} at {due}."
        )
    if run and run.outcome == CONDITION_FALSE:
        return f"Its condition was false{_aside(reason)}, and is next checked at {due}."
    if run and run.outcome == SKIPPED:
        return f"Its last tick was skipped{_aside(reason)}, and it is next due at {due}."
    return f"It is next due at {due}."


def _aside(reason: str) -> str:
    return reason and f" ({printable(reason)})"
