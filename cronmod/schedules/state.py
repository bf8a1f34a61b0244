"""How schedules are stored, with the one write path that keeps the due index in step."""

from collections.abc import Iterable

from msgspec import Struct

from cronmod.engine.due_index import NEVER, DueIndex
from cronmod.engine.history import RunHistory
from cronmod.engine.runs import Run
from cronmod.proto import cron_pb, cronmod_pb
from cronmod.sdk.addresses import module_address
from cronmod.sdk.collections import BYTES, Schema, message, record
from cronmod.sdk.context import Context
from cronmod.sdk.errors import NotFoundError, quoted
from cronmod.sdk.module import Stage

CRON_ADDRESS = module_address("cron")


class Call(Struct, array_like=True, frozen=True, gc=False):
    contract: bytes
    message: bytes


class Timing(Struct, array_like=True, gc=False):
    """The part of a schedule that a run rewrites. Its calls, which can be large, lie apart."""

    period: int
    stage: int
    last_execute_height: int
    failures: int = 0
    last_run: Run | None = None

    @property
    def due_height(self) -> int:
        due = self.last_execute_height + self.period
        return due if due < NEVER else NEVER


_SCHEMA = Schema("cron")
PARAMS = _SCHEMA.item(1, message(cron_pb.Params).cached())
EXTRA_PARAMS = _SCHEMA.item(2, message(cronmod_pb.Params).cached())
COUNT = _SCHEMA.counter(3)
# By name in UTF-8, whose byte order is the order of runs.
TIMINGS = _SCHEMA.map(4, BYTES, record(Timing))
CALLS = _SCHEMA.map(5, BYTES, record(tuple[Call, ...]))
DUE = {
    Stage.END_BLOCK: DueIndex(_SCHEMA.index_prefix(6)),
    Stage.BEGIN_BLOCK: DueIndex(_SCHEMA.index_prefix(7)),
}
HISTORY = RunHistory(_SCHEMA.history_prefix(8))


def load_timing(ctx: Context, name: str) -> Timing:
    if (timing := TIMINGS.find(ctx, name.encode())) is None:
        raise NotFoundError(f"there is no schedule named {quoted(name)}")
    return timing


def reindex(ctx: Context, timings: Iterable[tuple[bytes, Timing]]) -> None:
    """Enter schedules in their stage's index. They must not be in the other stage's."""
    changes: dict[int, dict[bytes, int]] = {stage: {} for stage in Stage}
    for name, timing in timings:
        changes[timing.stage][name] = timing.due_height
    for stage, index in DUE.items():
        index.update(ctx.store, changes[stage])


def insert(ctx: Context, schedules: dict[bytes, tuple[Timing, tuple[Call, ...]]]) -> None:
    for name, (timing, calls) in schedules.items():
        TIMINGS.set(ctx, name, timing)
        CALLS.set(ctx, name, calls)
    COUNT.add(ctx, len(schedules))
    reindex(ctx, ((name, timing) for name, (timing, _) in schedules.items()))


def remove(ctx: Context, name: bytes, timing: Timing) -> None:
    TIMINGS.remove(ctx, name)
    CALLS.remove(ctx, name)
    COUNT.add(ctx, -1)
    DUE[Stage(timing.stage)].update(ctx.store, {name: None})


def to_wire(ctx: Context, name: bytes, calls: tuple[Call, ...]) -> cron_pb.Schedule:
    timing = load_timing(ctx, name.decode())
    address = ctx.chain.addresses.text
    return cron_pb.Schedule(
        name=name.decode(),
        period=timing.period,
        msgs=[
            cron_pb.MsgExecuteContract(contract=address[call.contract], msg=call.message.decode())
            for call in calls
        ],
        last_execute_height=timing.last_execute_height,
        execution_stage=timing.stage,
    )
