"""Shares a stage's gas among the lanes, and then makes the refunds of jobs that have ended."""

from collections.abc import Iterator
from heapq import merge

from cronmod.engine.stage_book import StageBook, StageReport
from cronmod.jobs import state
from cronmod.jobs.escrow import Escrow
from cronmod.jobs.execution import GAS_PER_EVENT_BYTE, Executor
from cronmod.jobs.job import ENDING_QUEUE, Entry, id_in, queue_number
from cronmod.jobs.params import Params
from cronmod.jobs.serving import Server
from cronmod.jobs.spec import HIGH, PRIORITY_WORDS
from cronmod.proto import cronmod_pb
from cronmod.sdk.context import Context
from cronmod.sdk.events import (
    MAX_JOB_EVENT_BYTES_PER_STAGE,
    MAX_SCHEDULE_EVENT_BYTES_PER_STAGE,
    EventLog,
)
from cronmod.sdk.module import Stage

# Refunds have this much of each stage beside what the lanes leave, and start only while the
# dearest one would fit.
REFUND_GAS_PER_STAGE = 4_000_000
MAX_REFUND_GAS = 1_500_000

_ENTRIES_PER_SEARCH = 256
_JOB_STAGES = {
    Stage.BEGIN_BLOCK: cronmod_pb.JOB_STAGE_BEGIN_BLOCK,
    Stage.END_BLOCK: cronmod_pb.JOB_STAGE_END_BLOCK,
}
_STAGE_QUEUES = {
    stage: [
        (state.QUEUES[queue_number(number, priority, counts_time)], counts_time)
        for priority in PRIORITY_WORDS
        for counts_time in (False, True)
    ]
    + [(state.QUEUES[ENDING_QUEUE], False)]
    for stage, number in _JOB_STAGES.items()
}


class Runner:
    def __init__(self, executor: Executor, escrow: Escrow, fee_destination: bytes) -> None:
        self._executor = executor
        self._escrow = escrow
        self._fee_destination = fee_destination

    def run_stage(self, ctx: Context, stage: Stage, log: EventLog) -> None:
        for queue, counts_time in _STAGE_QUEUES[stage]:
            if queue.soonest(ctx.store) <= (ctx.time_ns if counts_time else ctx.height):
                self._serve_stage(ctx, stage, log)
                return

    def _serve_stage(self, ctx: Context, stage: Stage, log: EventLog) -> None:
        params = state.PARAMS.get(ctx)
        report = StageReport("job", stage, gas_budget=sum(params.floors.values()))
        # Schedules have had their turn, so jobs may fill the bytes that they left.
        unused = max(MAX_SCHEDULE_EVENT_BYTES_PER_STAGE - sum(map(len, log.chunks)), 0)
        book = StageBook(ctx, log, report, state.HISTORY, MAX_JOB_EVENT_BYTES_PER_STAGE + unused)
        server = Server(ctx, log, book, self._executor, params)
        lanes = [_Lane(ctx, server, params, _JOB_STAGES[stage], p) for p in PRIORITY_WORDS]
        spare = sum([lane.serve(params.floors[lane.priority]) for lane in lanes])
        for lane in lanes:
            spare = lane.serve(spare)
        server.close()
        self._refund(ctx, log, book, REFUND_GAS_PER_STAGE + spare)
        self._escrow.collect_fees(ctx, server.fees, self._fee_destination)
        report.fees = server.fees
        book.close()
        for lane in lanes:
            if lane.head:
                report.has_backlog = True
                waiting = ("first_waiting", str(id_in(lane.head[1])))
                ctx.emit("job_no_room", ("priority", PRIORITY_WORDS[lane.priority]), waiting)
                if lane.priority == HIGH:
                    state.OVERFLOWS.poke(ctx, _JOB_STAGES[stage], (ctx.height, ctx.time_ns))

    def _refund(self, ctx: Context, log: EventLog, book: StageBook, room: int) -> None:
        for entry in _due_entries(ctx, ENDING_QUEUE, 0):
            if room < MAX_REFUND_GAS:
                return
            job = state.peek(ctx, id_in(entry[1]))
            assert job is not None
            job.queued, gas_before = entry, ctx.gas.used
            self._escrow.close(ctx, job)
            event_gas = GAS_PER_EVENT_BYTE * len(log.encode(ctx.events))
            room -= max(ctx.gas.used - gas_before, event_gas)
            book.publish()


class _Lane:
    """Serves strictly in turn: a job that does not fit holds up those behind it."""

    def __init__(
        self, ctx: Context, server: Server, params: Params, stage: int, priority: int
    ) -> None:
        self.priority = priority
        self._ctx = ctx
        self._server = server
        self._base_gas = params.base_gas
        self._max_gas_limit = params.max_gas_limit(priority)
        self._entries = merge(
            _due_entries(ctx, queue_number(stage, priority, False), ctx.height),
            _due_entries(ctx, queue_number(stage, priority, True), ctx.time_ns),
            key=lambda entry: entry[1],
        )
        # The job that did not fit.
        self.head: Entry | None = None

    def serve(self, room: int) -> int:
        """Return the gas that is left."""
        ctx, server = self._ctx, self._server
        entry = self.head or next(self._entries, None)
        while entry:
            job = state.peek(ctx, job_id := id_in(entry[1]))
            # An earlier run may have changed or cancelled it.
            if job and (job_id not in server.touched or job.entry() == entry):
                needed = job.definition.spec.gas_limit
                if not self._base_gas <= needed <= self._max_gas_limit:
                    needed = self._base_gas  # It will only be suspended.
                if needed > room:
                    break
                room -= server.serve(job, entry)
            entry = next(self._entries, None)
        self.head = entry
        return room


def _due_entries(ctx: Context, queue: int, now: int) -> Iterator[Entry]:
    after = b""
    while True:
        found = state.QUEUES[queue].first_due(ctx.store, now, _ENTRIES_PER_SEARCH, after)
        for after, due in found:
            yield queue, after, due
        if len(found) < _ENTRIES_PER_SEARCH:
            return
