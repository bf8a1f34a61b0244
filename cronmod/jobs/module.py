"""The module that an application mounts for jobs, after those of schedules."""

from collections.abc import Mapping

from cronmod.engine.due_index import NEVER
from cronmod.jobs import genesis, state
from cronmod.jobs.checks import SpecReader
from cronmod.jobs.escrow import Escrow
from cronmod.jobs.execution import Executor
from cronmod.jobs.messages import Messages
from cronmod.jobs.params import default_params
from cronmod.jobs.queries import Queries
from cronmod.jobs.runner import Runner
from cronmod.ports import Bank, Contracts
from cronmod.proto import cronmod_pb
from cronmod.sdk.context import Context
from cronmod.sdk.events import EventLog
from cronmod.sdk.module import Module, Stage
from cronmod.sdk.router import Router

# Their answers are the same on every node, and none calls a contract.
CONTRACT_QUERIES = frozenset(
    f"/cronmod.v1.JobQuery/{method}" for method in ("Job", "JobAddress", "JobParams", "RunContext")
)


class Jobs(Module[cronmod_pb.JobGenesisState]):
    name = "job"

    def __init__(
        self, bank: Bank, contracts: Contracts, router: Router, fee_destination: bytes
    ) -> None:
        escrow, executor = Escrow(bank), Executor(bank, contracts)
        self._reader = SpecReader(bank, contracts)
        self._messages = Messages(bank, escrow, self._reader, router)
        self._queries = Queries(bank, self._messages, executor)
        self._runner = Runner(executor, escrow, fee_destination)

    def services(self) -> Mapping[str, object]:
        return {"cronmod.v1.JobMsg": self._messages, "cronmod.v1.JobQuery": self._queries}

    def run_stage(self, ctx: Context, stage: Stage, log: EventLog) -> None:
        self._runner.run_stage(ctx, stage, log)

    def next_due(self, ctx: Context) -> tuple[int | None, int | None]:
        """The soonest height, and the soonest time, at which a job needs a block.

        Either may have passed, if jobs are waiting.
        """
        soonest = [queue.soonest(ctx.store) for queue in state.QUEUES]
        height, time_ns = min(soonest[::2]), min(soonest[1::2])
        return None if height == NEVER else height, None if time_ns == NEVER else time_ns

    def default_genesis(self, denom: str) -> cronmod_pb.JobGenesisState:
        return cronmod_pb.JobGenesisState(params=default_params())

    def import_genesis(self, ctx: Context, section: cronmod_pb.JobGenesisState, /) -> None:
        genesis.import_section(ctx, self._reader, section)

    def export_genesis(self, ctx: Context) -> cronmod_pb.JobGenesisState:
        return genesis.export_section(ctx)

    def rebuild_indexes(self, ctx: Context) -> None:
        state.index(ctx, state.every_job(ctx))
