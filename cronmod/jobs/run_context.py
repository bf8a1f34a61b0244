"""What a contract can learn of the run that calls it, by a query or in its message."""

from copy import copy
from decimal import Decimal

from msgspec import Struct

from cronmod.engine.runs import Run
from cronmod.jobs.conditions import JSON_GAS_PER_BYTE
from cronmod.jobs.job import Job, Progress
from cronmod.jobs.params import Params
from cronmod.jobs.pointers import locate
from cronmod.jobs.spec import Call
from cronmod.proto import cronmod_pb
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidRequestError, quoted
from cronmod.sdk.json_reader import read_json, write_json
from cronmod.sdk.times import MILLISECOND, SECOND

CONTEXT_VALUE_GAS = 500

FIELD_NAMES = {
    number: name.removeprefix("CONTEXT_FIELD_").lower()
    for name, number in cronmod_pb.ContextField.items()
    if number
}


class Running(Struct, gc=False):
    """`ctx.run`, while a job's condition and messages run."""

    job: Job
    run: Run
    # The jobs that messages have written in this stage, which the runner must read again.
    touched: set[int]
    params: Params
    retry: int = 0
    is_manual: bool = False

    @property
    def reserve(self) -> int:
        """The fee for the whole gas limit, which no funder can withdraw meanwhile."""
        spec = self.job.definition.spec
        return self.params.fee(spec, spec.gas_limit)

    def latest(self, stored: Progress) -> Progress:
        """The job's progress for a message to see and change.

        Booking the next tick writes nothing. So unless a message of this run has written the
        record, the store still holds it as it was before this turn.
        """
        booked = self.job.progress
        return stored if stored.turn_height == booked.turn_height else copy(booked)

    def values(self) -> dict[str, int]:
        run, progress = self.run, self.job.progress
        now = run.time_ns
        due = now if run.due_time_ns is None else run.due_time_ns
        # The first block after an import has the genesis time, which may be long past.
        since = min(progress.last_success_ns, now)
        return {
            "height": run.height,
            "time_nanos": now,
            "time_seconds": now // SECOND,
            "due_height": run.due_height or run.height,
            "due_time_nanos": due,
            "due_time_seconds": due // SECOND,
            "elapsed_millis": now // MILLISECOND - since // MILLISECOND,
            "elapsed_seconds": now // SECOND - since // SECOND,
            "ticks_missed": run.ticks_missed,
            "run_number": progress.successes + 1,
            "retry": self.retry,
        }

    def to_wire(self, ctx: Context) -> cronmod_pb.RunContext:
        return cronmod_pb.RunContext(
            job_id=self.job.id,
            job_address=ctx.chain.addresses.text[self.job.definition.address],
            is_manual=self.is_manual,
            **self.values(),
        )

    def fill(self, ctx: Context, call: Call) -> bytes:
        gas = JSON_GAS_PER_BYTE * len(call.message) + CONTEXT_VALUE_GAS * len(call.context)
        ctx.gas.consume(gas, "run context")
        return filled(call, self.values())


def filled(call: Call, values: dict[str, int]) -> bytes:
    """The call's message with a value in place of each placeholder."""
    box = [read_json(call.message)]
    for pointer, field in call.context:
        if (place := locate(box, pointer)) is None:
            raise InvalidRequestError(
                f'msg has nothing at {quoted(pointer)}; put a placeholder there, 0 or "0"'
            )
        holder, key = place
        if (kind := type(holder[key])) not in (str, int, Decimal):
            raise InvalidRequestError(
                f"the placeholder at {quoted(pointer)} must be a number or a string"
            )
        value = values[FIELD_NAMES[field]]
        holder[key] = str(value) if kind is str else value
    return write_json(box[0])


def running_job(ctx: Context, job_id: int) -> Running | None:
    running = ctx.run
    return running if isinstance(running, Running) and running.job.id == job_id else None
