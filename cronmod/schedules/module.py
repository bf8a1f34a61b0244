"""The two modules that an application mounts for schedules, in this order.

They are two because Neutron's genesis section has no room for what we add.
"""

from collections.abc import Mapping

from cronmod.engine.runs import Run
from cronmod.ports import Contracts
from cronmod.proto import cron_pb, cronmod_pb
from cronmod.schedules import checks, state
from cronmod.schedules.messages import ExtraMessages, NeutronMessages
from cronmod.schedules.queries import ExtraQueries, NeutronQueries
from cronmod.schedules.runner import Runner
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidRequestError, located, quoted
from cronmod.sdk.events import EventLog
from cronmod.sdk.module import Module, Stage

DEFAULT_LIMIT = 5
DEFAULT_GAS_LIMIT = 10_000_000


class Schedules(Module[cron_pb.GenesisState]):
    name = "cron"

    def __init__(self, contracts: Contracts) -> None:
        self.runner = Runner(contracts)

    def services(self) -> Mapping[str, object]:
        return {"neutron.cron.Msg": NeutronMessages(), "neutron.cron.Query": NeutronQueries()}

    def run_stage(self, ctx: Context, stage: Stage, log: EventLog) -> None:
        self.runner.run_stage(ctx, stage, log)

    def default_genesis(self, denom: str) -> cron_pb.GenesisState:
        return cron_pb.GenesisState(params=cron_pb.Params(limit=DEFAULT_LIMIT))

    def import_genesis(self, ctx: Context, section: cron_pb.GenesisState, /) -> None:
        with located("params"):
            state.PARAMS.set(ctx, checks.read_params(ctx, section.params))
        schedules = {}
        for index, schedule in enumerate(section.scheduleList):
            with located(f"scheduleList[{index}] ({quoted(schedule.name)})"):
                if (name := schedule.name.encode()) in schedules:
                    raise checks.ScheduleExistsError(schedule.name)
                schedules[name] = checks.read_schedule(ctx, schedule, schedule.last_execute_height)
        state.COUNT.set(ctx, 0)
        state.insert(ctx, schedules)

    def export_genesis(self, ctx: Context) -> cron_pb.GenesisState:
        section = cron_pb.GenesisState(params=state.PARAMS.get(ctx))
        section.scheduleList.extend(
            state.to_wire(ctx, name, calls) for name, calls in state.CALLS.items(ctx)
        )
        return section

    def rebuild_indexes(self, ctx: Context) -> None:
        state.reindex(ctx, state.TIMINGS.items(ctx))


class ScheduleExtras(Module[cronmod_pb.GenesisState]):
    name = "cronmod"

    def services(self) -> Mapping[str, object]:
        return {"cronmod.v1.Msg": ExtraMessages(), "cronmod.v1.Query": ExtraQueries()}

    def default_genesis(self, denom: str) -> cronmod_pb.GenesisState:
        params = cronmod_pb.Params(schedule_gas_limit=DEFAULT_GAS_LIMIT)
        return cronmod_pb.GenesisState(params=params)

    def import_genesis(self, ctx: Context, section: cronmod_pb.GenesisState, /) -> None:
        with located("params"):
            state.EXTRA_PARAMS.set(ctx, checks.read_extra_params(ctx, section.params))
        for index, stats in enumerate(section.schedule_stats):
            with located(f"schedule_stats[{index}]"):
                timing = state.load_timing(ctx, stats.name)
                if timing.last_run:
                    raise InvalidRequestError(f"{quoted(stats.name)} is listed twice")
                if stats.failures > stats.last_run.number:
                    raise InvalidRequestError("it has more failures than runs")
                timing.failures, timing.last_run = stats.failures, Run.from_wire(stats.last_run)
                state.TIMINGS.set(ctx, stats.name.encode(), timing)

    def export_genesis(self, ctx: Context) -> cronmod_pb.GenesisState:
        section = cronmod_pb.GenesisState(params=state.EXTRA_PARAMS.get(ctx))
        for name, timing in state.TIMINGS.items(ctx):
            if timing.last_run:
                section.schedule_stats.add(
                    name=name.decode(), failures=timing.failures, last_run=timing.last_run.to_wire()
                )
        return section
