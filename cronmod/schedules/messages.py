"""Adding, changing and removing schedules, and changing their parameters."""

from cronmod.proto import cron_pb, cronmod_pb
from cronmod.schedules import checks, state
from cronmod.schedules.authority import is_authority, is_security_address
from cronmod.sdk.context import Context
from cronmod.sdk.errors import UnauthorizedError, located
from cronmod.sdk.module import Stage, require_gov


class NeutronMessages:
    def add_schedule(
        self, ctx: Context, message: cron_pb.MsgAddSchedule
    ) -> cron_pb.MsgAddScheduleResponse:
        _require_authority(ctx, message.authority, "add")
        timing, calls = checks.read_schedule(ctx, message, ctx.height)
        name = message.name.encode()
        if state.TIMINGS.has(ctx, name):
            raise checks.ScheduleExistsError(message.name)
        state.insert(ctx, {name: (timing, calls)})
        _announce(ctx, "schedule_added", message, timing)
        return cron_pb.MsgAddScheduleResponse()

    def remove_schedule(
        self, ctx: Context, message: cron_pb.MsgRemoveSchedule
    ) -> cron_pb.MsgRemoveScheduleResponse:
        if not is_security_address(ctx, ctx.chain.addresses.raw[message.authority]):
            _require_authority(ctx, message.authority, "remove")
        checks.check_name(message.name)
        name = message.name.encode()
        if timing := state.TIMINGS.find(ctx, name):
            state.remove(ctx, name, timing)
            state.HISTORY.forget(ctx.store, name, timing.last_run)
            authority = message.authority.lower()
            ctx.emit("schedule_removed", ("name", message.name), ("authority", authority))
        return cron_pb.MsgRemoveScheduleResponse()

    def update_params(
        self, ctx: Context, message: cron_pb.MsgUpdateParams
    ) -> cron_pb.MsgUpdateParamsResponse:
        require_gov(ctx, message.authority)
        with located("params"):
            state.PARAMS.set(ctx, checks.read_params(ctx, message.params))
        return cron_pb.MsgUpdateParamsResponse()


class ExtraMessages:
    def update_schedule(
        self, ctx: Context, message: cronmod_pb.MsgUpdateSchedule
    ) -> cronmod_pb.MsgUpdateScheduleResponse:
        _require_authority(ctx, message.authority, "change")
        stored = state.load_timing(ctx, message.name)
        timing, calls = checks.read_schedule(ctx, message, stored.last_execute_height)
        timing.failures, timing.last_run = stored.failures, stored.last_run
        name = message.name.encode()
        state.remove(ctx, name, stored)
        state.insert(ctx, {name: (timing, calls)})
        _announce(ctx, "schedule_updated", message, timing)
        return cronmod_pb.MsgUpdateScheduleResponse()

    def update_params(
        self, ctx: Context, message: cronmod_pb.MsgUpdateParams
    ) -> cronmod_pb.MsgUpdateParamsResponse:
        require_gov(ctx, message.authority)
        with located("params"):
            state.EXTRA_PARAMS.set(ctx, checks.read_extra_params(ctx, message.params))
        return cronmod_pb.MsgUpdateParamsResponse()


def _require_authority(ctx: Context, address: str, verb: str) -> None:
    if not is_authority(ctx, ctx.chain.addresses.raw[address]):
        raise UnauthorizedError(
            f"{address} may not {verb} schedules: it is neither governance nor a sub-authority"
        )


def _announce(
    ctx: Context,
    kind: str,
    message: cron_pb.MsgAddSchedule | cronmod_pb.MsgUpdateSchedule,
    timing: state.Timing,
) -> None:
    ctx.emit(
        kind,
        ("name", message.name),
        ("authority", message.authority.lower()),
        ("period", str(timing.period)),
        ("stage", Stage(timing.stage).mode),
        ("due_height", str(timing.due_height)),
    )
