"""Running an entry's messages, all or none, and what is known of the run afterwards."""

from collections.abc import Callable, Iterable
from typing import Self, TypeVar

from msgspec import Struct

from cronmod.proto import cronmod_pb
from cronmod.sdk.coins import read_amount
from cronmod.sdk.context import Branch, Context
from cronmod.sdk.errors import ChainError, InvalidRequestError, clip
from cronmod.sdk.events import Attribute
from cronmod.sdk.times import read_timestamp, to_timestamp

T = TypeVar("T")

MAX_REASON_BYTES = 512
# Far above any real count, and far enough below 2^64 that counting on cannot pass it.
MAX_COUNT = 2**62

SUCCEEDED = cronmod_pb.OUTCOME_SUCCEEDED
FAILED = cronmod_pb.OUTCOME_FAILED
CONDITION_FALSE = cronmod_pb.OUTCOME_CONDITION_FALSE
SKIPPED = cronmod_pb.OUTCOME_SKIPPED

OUTCOME_WORDS = {
    SUCCEEDED: "executed",
    FAILED: "failed",
    CONDITION_FALSE: "condition_false",
    SKIPPED: "skipped",
}


class Failure(Struct, array_like=True, frozen=True, gc=False):
    message_index: int
    codespace: str
    code: int


class Run(Struct, array_like=True, omit_defaults=True, gc=False):
    """All of it is the same on every node, so it may go into state. The reason may not."""

    number: int
    height: int
    time_ns: int
    due_height: int = 0
    outcome: int = SUCCEEDED
    gas_used: int = 0
    failure: Failure | None = None
    due_time_ns: int | None = None
    fee: str = ""
    ticks_missed: int = 0

    def to_wire(self, reason: str = "") -> cronmod_pb.Run:
        wire = cronmod_pb.Run(
            number=self.number,
            outcome=self.outcome,
            height=self.height,
            time=to_timestamp(self.time_ns),
            gas_used=self.gas_used,
            reason=reason,
            due_height=self.due_height,
            due_time=None if self.due_time_ns is None else to_timestamp(self.due_time_ns),
            fee=self.fee,
            ticks_missed=self.ticks_missed,
        )
        if failure := self.failure:
            wire.failure.message_index = failure.message_index
            wire.failure.codespace = failure.codespace
            wire.failure.code = failure.code
        return wire

    @classmethod
    def from_wire(cls, wire: cronmod_pb.Run) -> Self:
        if wire.outcome not in OUTCOME_WORDS:
            raise InvalidRequestError(f"outcome {wire.outcome} is not one that a run can have")
        if not 0 < wire.number <= MAX_COUNT:
            raise InvalidRequestError(f"a run's number must be from 1 to 2^62, not {wire.number}")
        failure = Failure(wire.failure.message_index, wire.failure.codespace, wire.failure.code)
        return cls(
            number=wire.number,
            height=wire.height,
            time_ns=read_timestamp(wire.time),
            due_height=wire.due_height,
            outcome=wire.outcome,
            gas_used=wire.gas_used,
            failure=failure if wire.HasField("failure") else None,
            due_time_ns=read_timestamp(wire.due_time) if wire.HasField("due_time") else None,
            fee=wire.fee and str(read_amount(wire.fee)),
            ticks_missed=wire.ticks_missed,
        )

    def attributes(self, reason: str) -> list[Attribute]:
        """What the run's event says, after the attributes that name the entry."""
        attributes = [("gas_used", str(self.gas_used))]
        if failure := self.failure:
            attributes += (
                ("message_index", str(failure.message_index)),
                ("codespace", failure.codespace),
                ("code", str(failure.code)),
            )
        if reason:
            attributes.append(("reason", reason))
        return attributes


def attempt(
    ctx: Context,
    run: Run,
    steps: Iterable[T],
    perform: Callable[[Context, T], object],
    gas_limit: int,
) -> str:
    """Perform every step or none, and note the outcome in `run`. Return why it failed, if it did.

    Only a ChainError is a failed run. Anything else may be this node's alone, and stops it.
    """
    branch = Branch(ctx, gas_limit)
    completed = 0
    try:
        with branch:
            for step in steps:
                perform(ctx, step)
                completed += 1
    except ChainError as error:
        run.outcome = FAILED
        run.failure = Failure(completed, error.codespace, error.code)
        return clip(str(error), MAX_REASON_BYTES)
    finally:
        run.gas_used += branch.gas.used
    return ""
