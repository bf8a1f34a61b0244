"""Runs the schedules that are due in a stage."""

from cronmod.engine.runs import Run, attempt
from cronmod.engine.stage_book import StageBook, StageReport
from cronmod.ports import Contracts
from cronmod.schedules.state import (
    CALLS,
    CRON_ADDRESS,
    DUE,
    EXTRA_PARAMS,
    HISTORY,
    PARAMS,
    TIMINGS,
    Call,
    Timing,
    load_timing,
    reindex,
)
from cronmod.sdk.context import Branch, Context
from cronmod.sdk.events import MAX_SCHEDULE_EVENT_BYTES_PER_STAGE, EventLog
from cronmod.sdk.module import Stage


class Runner:
    def __init__(self, contracts: Contracts) -> None:
        self._execute = contracts.execute

    def run_stage(self, ctx: Context, stage: Stage, log: EventLog) -> None:
        limit = PARAMS.get(ctx).limit
        # One more than the limit shows whether any are left waiting.
        due = DUE[stage].first_due(ctx.store, ctx.height, limit + 1)
        if not due:
            return
        gas_limit = EXTRA_PARAMS.get(ctx).schedule_gas_limit
        report = StageReport("schedule", stage, gas_budget=limit * gas_limit)
        book = StageBook(ctx, log, report, HISTORY, MAX_SCHEDULE_EVENT_BYTES_PER_STAGE)
        # Removing or changing a schedule rewrites the index. Until a run does, what was read holds.
        index, store = DUE[stage], ctx.store
        revision = index.revision(store)
        served = {}
        for name, _ in due[:limit]:
            timing = TIMINGS.peek(ctx, name)
            if timing and timing.stage == stage and timing.due_height <= ctx.height:
                run, reason = self._run(ctx, name, timing, gas_limit)
                if index.revision(store) is not revision:
                    timing = TIMINGS.peek(ctx, name)
                served[name] = timing
                _record(ctx, book, name, timing, run, reason)
        if index.revision(store) is not revision:
            served = {name: TIMINGS.peek(ctx, name) for name in served}
        # Updating the index once writes each of its pages once.
        reindex(ctx, [(name, timing) for name, timing in served.items() if timing])
        book.close()
        # A run may have removed the ones that were waiting.
        if len(due) > limit and (oldest := index.soonest(store)) <= ctx.height:
            report.has_backlog = True
            ctx.emit(
                "schedule_backlog",
                ("limit", str(limit)),
                ("first_waiting", due[limit][0].decode()),
                ("oldest_due_height", str(oldest)),
            )

    def rehearse(self, ctx: Context, name: str) -> tuple[Run, str]:
        """What a run would do now, and why it would fail. Nothing is kept."""
        timing = load_timing(ctx, name)
        with (branch := Branch(ctx)):
            result = self._run(ctx, name.encode(), timing, EXTRA_PARAMS.get(ctx).schedule_gas_limit)
        branch.discard()
        return result

    def _run(self, ctx: Context, name: bytes, timing: Timing, gas_limit: int) -> tuple[Run, str]:
        number = timing.last_run.number + 1 if timing.last_run else 1
        run = Run(number, ctx.height, ctx.time_ns, timing.due_height)
        return run, attempt(ctx, run, CALLS.peek(ctx, name) or (), self._call, gas_limit)

    def _call(self, ctx: Context, call: Call) -> None:
        self._execute(ctx, call.contract, CRON_ADDRESS, call.message, ())


def _record(
    ctx: Context, book: StageBook, name: bytes, timing: Timing | None, run: Run, reason: str
) -> None:
    """There is no timing if the run removed its own schedule."""
    if timing:
        timing.last_execute_height = ctx.height
        timing.last_run = run
        if run.failure:
            timing.failures += 1
        TIMINGS.poke(ctx, name, timing)
    text = name.decode()
    book.record(name if timing else None, text, run, reason, [("name", text)])
