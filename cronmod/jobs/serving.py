"""What happens to a job that is taken from the queue: book the next tick, run, and settle."""

from cronmod.engine.due_index import NEVER
from cronmod.engine.runs import CONDITION_FALSE, FAILED, SKIPPED, SUCCEEDED, Run
from cronmod.engine.stage_book import StageBook
from cronmod.jobs import lifecycle, state
from cronmod.jobs.execution import Executor
from cronmod.jobs.job import ACTIVE, ENDING, PAUSED, Entry, Job
from cronmod.jobs.params import Params
from cronmod.jobs.run_context import Running
from cronmod.jobs.spec import HIGH, REPLAY, SKIP, Spec, Stop
from cronmod.proto import cronmod_pb
from cronmod.sdk.context import Context
from cronmod.sdk.events import EventLog

_NO_ROOM = "the high lane had no room on its tick"
_TOO_LATE = "the tick is later than its tolerance"


class Server:
    """Serves the jobs of one stage. `close` then brings the queues up to date, all at once."""

    def __init__(
        self, ctx: Context, log: EventLog, book: StageBook, executor: Executor, params: Params
    ) -> None:
        self.fees = 0
        # Jobs that a run's messages may have changed.
        self.touched: set[int] = set()
        self._ctx = ctx
        self._log = log
        self._book = book
        self._executor = executor
        self._params = params
        self._vacated: list[Entry] = []
        self._served: list[Job] = []

    def serve(self, job: Job, entry: Entry) -> int:
        """Return the gas that it took."""
        ctx, params, progress, spec = self._ctx, self._params, job.progress, job.definition.spec
        self._vacated.append(entry)
        now = progress.seen = ctx.time_ns if spec.grid.counts_time else ctx.height
        number = progress.last_run.number + 1 if progress.last_run else 1
        run = Run(number, ctx.height, ctx.time_ns, 0, SUCCEEDED, params.base_gas)
        if running := self._book_next(job, run, now):
            self._take_turn(job)
            job = self._run(running, now)
        else:
            # A high-priority job that found no room keeps its place, so that ties take turns.
            if spec.priority != HIGH:
                self._take_turn(job)
            self._pass_over(job, run)
        state.PROGRESS.poke(ctx, job.id, job.progress)
        self._served.append(job)
        return run.gas_used

    def close(self) -> None:
        ctx, touched = self._ctx, self.touched
        jobs = [state.peek(ctx, job.id) if job.id in touched else job for job in self._served]
        state.requeue(ctx, self._vacated, [job.entry() for job in jobs if job])

    def _take_turn(self, job: Job) -> None:
        job.progress.turn_height = self._ctx.height
        job.progress.turn_position = len(self._served)

    def _book_next(self, job: Job, run: Run, now: int) -> Running | None:
        """Move past what is due, and say what to run for it. No failure later undoes this."""
        ctx, progress, spec = self._ctx, job.progress, job.definition.spec
        is_asked = progress.manual_at is not None and progress.manual_at <= now
        obstacle = self._params.obstacle(spec, int(progress.fee_balance))
        if obstacle or progress.state != ACTIVE:
            lifecycle.catch_up(ctx, job)
            if progress.state == ACTIVE:
                lifecycle.suspend(ctx, job, obstacle, self._params)
                lifecycle.pass_ticks(job, now)
            if obstacle or not is_asked:
                progress.manual_at = None
                return None
        running = Running(job, run, self.touched, self._params)
        if progress.next_tick <= now and self._take_tick(job, run, now):
            if progress.retry_at is not None:
                progress.forget_retry()
        elif progress.retry_of is not None and (progress.retry_at or 0) <= now:
            _set_due(run, spec, progress.retry_of)
            running.retry = progress.retry
            progress.forget_retry()
            progress.retries += 1
        elif is_asked:
            _set_due(run, spec, now)
            running.is_manual = True
            progress.manual_runs += 1
        else:
            run.outcome = SKIPPED
            return None
        if is_asked:
            progress.manual_at = None
        return running

    def _take_tick(self, job: Job, run: Run, now: int) -> bool:
        """Apply the missed-tick policy. False if it leaves no tick to run."""
        progress, spec = job.progress, job.definition.spec
        grid, skipped_before, oldest = spec.grid, progress.skipped, progress.next_tick
        if spec.priority == HIGH:
            lifecycle.catch_up(self._ctx, job)
        if spec.policy == SKIP:
            lifecycle.pass_ticks(job, now - spec.allowance - 1)
        tick = progress.next_tick
        if tick > now:
            run.ticks_missed = progress.skipped - skipped_before
            _set_due(run, spec, grid.advance(oldest, run.ticks_missed - 1))
            progress.forget_retry()
            return False
        following = grid.advance(tick, 1)
        if following <= now:
            kept = spec.allowance if spec.policy == REPLAY else 1
            if (surplus := grid.count(tick, now) - kept) > 0:
                tick = grid.advance(tick, surplus)
                following = grid.advance(tick, 1)
                if spec.policy == REPLAY:
                    progress.skipped += surplus
                else:
                    progress.merged += surplus
                    run.ticks_missed = surplus
        run.ticks_missed += progress.skipped - skipped_before
        progress.next_tick = following
        _set_due(run, spec, tick)
        return True

    def _pass_over(self, job: Job, run: Run) -> None:
        ctx, spec = self._ctx, job.definition.spec
        fee = self._charge(job, spec, run.gas_used)
        lifecycle.end_if_spent(ctx, job)
        if run.outcome == SKIPPED:
            run.fee = fee
            due = run.due_height if run.due_time_ns is None else run.due_time_ns
            is_late = spec.policy == SKIP and job.progress.seen - due > spec.allowance
            self._record(job, run, _TOO_LATE if is_late else _NO_ROOM, b"")
        else:
            lifecycle.announce(ctx, "job_charged", job, ("fee", fee))
            self._book.publish()

    def _run(self, running: Running, now: int) -> Job:
        ctx, job, run = self._ctx, running.job, running.run
        spec = job.definition.spec
        reason, events = self._executor.execute(ctx, self._log, running)
        # The run may have funded, changed or cancelled its own job.
        if job.id in self.touched and (changed := state.peek(ctx, job.id)):
            changed.progress = running.latest(changed.progress)
            job = changed
            self._vacated.append(job.entry())
        run.fee = self._charge(job, spec, run.gas_used)
        _count(job, running)
        if run.outcome == SUCCEEDED:
            self._after_success(job, spec)
        elif run.outcome == FAILED:
            self._after_failure(job, running, now)
        if job.progress.next_tick == NEVER:
            lifecycle.end_if_spent(ctx, job)
        self._record(job, run, reason, events)
        return job

    def _after_success(self, job: Job, ran: Spec) -> None:
        ctx, progress = self._ctx, job.progress
        if progress.state == ENDING:
            return
        if 0 < job.definition.spec.max_runs <= progress.runs:
            lifecycle.end(ctx, job, cronmod_pb.JOB_CAUSE_MAX_RUNS)
        for step in ran.steps:
            if not isinstance(step, Stop) or progress.state == ENDING:
                continue
            if step.action == cronmod_pb.JOB_STOP_CANCEL:
                lifecycle.end(ctx, job, cronmod_pb.JOB_CAUSE_ITSELF)
            elif progress.state != PAUSED:
                lifecycle.pause(ctx, job, cronmod_pb.JOB_CAUSE_ITSELF)

    def _after_failure(self, job: Job, running: Running, now: int) -> None:
        progress, spec, run = job.progress, job.definition.spec, running.run
        if progress.state != ACTIVE:
            return
        if 0 < spec.pause_after_failures <= progress.failures_in_a_row:
            lifecycle.pause(self._ctx, job, cronmod_pb.JOB_CAUSE_FAILURES)
        elif running.retry < spec.retry_limit and not running.is_manual:
            retry_at = now + (spec.retry_delay << running.retry)
            if retry_at < progress.next_tick and retry_at <= spec.grid.clock_end:
                progress.retry, progress.retry_at = running.retry + 1, retry_at
                progress.retry_of = run.due_height if run.due_time_ns is None else run.due_time_ns

    def _charge(self, job: Job, spec: Spec, gas: int) -> str:
        balance, fee = int(job.progress.fee_balance), self._params.fee(spec, gas)
        if fee > balance:
            fee = balance
        job.progress.fee_balance = str(balance - fee)
        self.fees += fee
        return str(fee)

    def _record(self, job: Job, run: Run, reason: str, events: bytes) -> None:
        progress = job.progress
        progress.last_run = run
        attributes = lifecycle.naming(self._ctx, job)
        attributes.append(("fee", run.fee))
        if run.ticks_missed:
            attributes.append(("ticks_missed", str(run.ticks_missed)))
        if progress.next_tick != NEVER:
            counts_time = job.definition.spec.grid.counts_time
            attributes.append(lifecycle.booking(counts_time, progress.next_tick))
        book, ctx = self._book, self._ctx
        # The changes of state that follow from the run are announced after it.
        changes, ctx.events = ctx.events, []
        book.publish_encoded(events)
        book.record(state.history_key(job.id), attributes[0][1], run, reason, attributes)
        ctx.events = changes
        if changes:
            book.publish()


def _set_due(run: Run, spec: Spec, tick: int) -> None:
    if spec.grid.counts_time:
        run.due_time_ns = tick
    else:
        run.due_height = tick


def _count(job: Job, running: Running) -> None:
    progress, run = job.progress, running.run
    is_tick = not (running.retry or running.is_manual)
    if run.outcome == SUCCEEDED:
        progress.succeeded += is_tick
        progress.runs += not running.is_manual
        progress.successes += 1
        progress.failures_in_a_row = 0
        progress.last_success_ns = max(run.time_ns, progress.last_success_ns)
    elif run.outcome == CONDITION_FALSE:
        progress.condition_false += is_tick
    else:
        progress.failed += is_tick
        progress.failures_in_a_row += 1
