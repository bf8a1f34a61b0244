"""Reading schedules, their status and their runs."""

from cronmod.engine.history import OUTCOMES_LISTED
from cronmod.engine.runs import Run
from cronmod.proto import cron_pb, cronmod_pb
from cronmod.schedules import state
from cronmod.sdk.context import Context
from cronmod.sdk.errors import OutOfGasError, printable
from cronmod.sdk.module import Stage
from cronmod.sdk.pagination import paginate

_MAX_HEIGHT = 2**63 - 1
# Looking ahead costs no gas, so a very high limit is not followed to its end.
_MAX_LOOKAHEAD = 10_000


class NeutronQueries:
    def params(self, ctx: Context, _: cron_pb.QueryParamsRequest) -> cron_pb.QueryParamsResponse:
        return cron_pb.QueryParamsResponse(params=state.PARAMS.get(ctx))

    def schedule(
        self, ctx: Context, request: cron_pb.QueryGetScheduleRequest
    ) -> cron_pb.QueryGetScheduleResponse:
        name = request.name.encode()
        schedule = state.to_wire(ctx, name, state.CALLS.find(ctx, name) or ())
        return cron_pb.QueryGetScheduleResponse(schedule=schedule)

    def schedules(
        self, ctx: Context, request: cron_pb.QuerySchedulesRequest
    ) -> cron_pb.QuerySchedulesResponse:
        page, paging = paginate(ctx, state.CALLS, request.pagination, total=state.COUNT.get(ctx))
        schedules = [state.to_wire(ctx, name, calls) for name, calls in page]
        return cron_pb.QuerySchedulesResponse(schedules=schedules, pagination=paging)


class ExtraQueries:
    """All but `params` read this node's history, so contracts must not reach them."""

    def params(
        self, ctx: Context, _: cronmod_pb.QueryParamsRequest
    ) -> cronmod_pb.QueryParamsResponse:
        return cronmod_pb.QueryParamsResponse(params=state.EXTRA_PARAMS.get(ctx))

    def schedule_status(
        self, ctx: Context, request: cronmod_pb.QueryScheduleStatusRequest
    ) -> cronmod_pb.QueryScheduleStatusResponse:
        timing = state.load_timing(ctx, request.name)
        [status] = _statuses(ctx, [(request.name.encode(), timing)])
        return cronmod_pb.QueryScheduleStatusResponse(status=status)

    def schedule_statuses(
        self, ctx: Context, request: cronmod_pb.QueryScheduleStatusesRequest
    ) -> cronmod_pb.QueryScheduleStatusesResponse:
        prefix = request.name_prefix.encode()
        total = None if prefix else state.COUNT.get(ctx)
        page, paging = paginate(ctx, state.TIMINGS, request.pagination, prefix, total=total)
        statuses = _statuses(ctx, page)
        return cronmod_pb.QueryScheduleStatusesResponse(statuses=statuses, pagination=paging)

    def schedule_runs(
        self, ctx: Context, request: cronmod_pb.QueryScheduleRunsRequest
    ) -> cronmod_pb.QueryScheduleRunsResponse:
        last_run = state.load_timing(ctx, request.name).last_run
        runs = state.HISTORY.recent_on_wire(ctx.store, request.name.encode(), last_run)
        return cronmod_pb.QueryScheduleRunsResponse(runs=runs)


def _statuses(
    ctx: Context, timings: list[tuple[bytes, state.Timing]]
) -> list[cronmod_pb.ScheduleStatus]:
    limit = min(state.PARAMS.get(ctx).limit, _MAX_LOOKAHEAD)
    next_up = {
        name
        for stage in {
            Stage(timing.stage) for _, timing in timings if timing.due_height <= ctx.height
        }
        for name, _ in state.DUE[stage].first_due(ctx.store, ctx.height + 1, limit)
    }
    return [_status(ctx, name, timing, name in next_up) for name, timing in timings]


def _status(
    ctx: Context, name: bytes, timing: state.Timing, is_next: bool
) -> cronmod_pb.ScheduleStatus:
    recent = state.HISTORY.recent(ctx.store, name, timing.last_run, OUTCOMES_LISTED)
    last_run, reason = recent[0] if recent else (None, "")
    condition, explanation = _explain(ctx, timing, last_run, reason, is_next)
    return cronmod_pb.ScheduleStatus(
        name=name.decode(),
        state=condition,
        explanation=explanation,
        due_height=timing.due_height if timing.due_height <= _MAX_HEIGHT else 0,
        period=timing.period,
        execution_stage=timing.stage,
        runs=last_run.number if last_run else 0,
        failures=timing.failures,
        last_run=last_run.to_wire(reason) if last_run else None,
        sender=ctx.chain.addresses.text[state.CRON_ADDRESS],
        recent_outcomes=[run.outcome for run, _ in recent],
    )


def _explain(
    ctx: Context, timing: state.Timing, last_run: Run | None, reason: str, is_next: bool
) -> tuple[int, str]:
    due = timing.due_height
    if due > _MAX_HEIGHT:
        return (
            cronmod_pb.SCHEDULE_STATE_NEVER,
            "It never runs, as no chain reaches the end of its period; give it a shorter one.",
        )
    if due <= ctx.height and is_next:
        return (
            cronmod_pb.SCHEDULE_STATE_WAITING,
            f"It has been due since height {due}, and has a place in the next block.",
        )
    if due <= ctx.height:
        return (
            cronmod_pb.SCHEDULE_STATE_WAITING,
            f"It has been due since height {due}, but each {Stage(timing.stage).mode} runs only "
            f"the first {state.PARAMS.get(ctx).limit} due schedules by name; raise the limit, "
            "lengthen the periods of earlier names, or move it to the other stage.",
        )
    if last_run and (failure := last_run.failure):
        cause = printable(reason) or f"{failure.codespace} code {failure.code}"
        is_out_of_gas = (failure.codespace, failure.code) == ("sdk", OutOfGasError.code)
        remedy = "raise schedule_gas_limit" if is_out_of_gas else "update the schedule"
        return (
            cronmod_pb.SCHEDULE_STATE_FAILING,
            f"Message {failure.message_index} failed at height {last_run.height} ({cause}); mend "
            f"the contract or {remedy} before it runs again at height {due}.",
        )
    return cronmod_pb.SCHEDULE_STATE_SCHEDULED, f"It is next due at height {due}."
