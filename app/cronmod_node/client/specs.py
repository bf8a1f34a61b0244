"""The parts of a job's spec, from plain values."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from enum import IntEnum
from typing import Any, TypedDict, Unpack

from cronmod.proto import cronmod_pb
from cronmod.sdk.errors import quoted
from cronmod.sdk.json_reader import write_json
from cronmod.sdk.module import Stage
from cronmod.sdk.times import to_duration
from cronmod_node.client.messages import coins
from cronmod_node.client.triggers import Trigger, span_ns
from cronmod_node.errors import UserError

COMPARISONS = {
    "==": cronmod_pb.COMPARISON_EQ,
    "!=": cronmod_pb.COMPARISON_NE,
    "<": cronmod_pb.COMPARISON_LT,
    "<=": cronmod_pb.COMPARISON_LE,
    ">": cronmod_pb.COMPARISON_GT,
    ">=": cronmod_pb.COMPARISON_GE,
}
CONTEXT_FIELDS = {
    name.removeprefix("CONTEXT_FIELD_").lower(): number
    for name, number in cronmod_pb.ContextField.items()
    if number
}


class Priority(IntEnum):
    LOW = cronmod_pb.JOB_PRIORITY_LOW
    MEDIUM = cronmod_pb.JOB_PRIORITY_MEDIUM
    HIGH = cronmod_pb.JOB_PRIORITY_HIGH


class JobOptions(TypedDict, total=False):
    gas_limit: int
    stage: Stage
    priority: Priority
    missed_ticks: cronmod_pb.MissedTicks
    condition: cronmod_pb.Condition
    retries: cronmod_pb.Retries
    pause_after_failures: int
    max_gas_price: str
    # Each editor's address, and the contracts that it may call.
    editors: Mapping[str, Sequence[str]]


def call(
    contract: str, message: object, *, funds: str = "", context: Mapping[str, str] | None = None
) -> cronmod_pb.JobMessage:
    """`context` maps JSON pointers in the message to what each run writes there."""
    values = [context_value(pointer, field) for pointer, field in (context or {}).items()]
    return cronmod_pb.JobMessage(
        execute=cronmod_pb.JobCall(
            contract=contract, msg=write_json(message), funds=coins(funds), context=values
        )
    )


def context_value(pointer: str, field: str) -> cronmod_pb.ContextValue:
    return cronmod_pb.ContextValue(pointer=pointer, field=_choose(CONTEXT_FIELDS, field))


def pay(recipient: str, amount: str) -> cronmod_pb.JobMessage:
    return cronmod_pb.JobMessage(
        send=cronmod_pb.JobSend(to_address=recipient, amount=coins(amount))
    )


def stop(*, cancel: bool = False) -> cronmod_pb.JobMessage:
    """The job pauses or cancels itself, if the run succeeds."""
    action = cronmod_pb.JOB_STOP_CANCEL if cancel else cronmod_pb.JOB_STOP_PAUSE
    return cronmod_pb.JobMessage(stop=action)


def check(
    contract: str, query: object, pointer: str, comparison: str, value: str | int | Decimal | None
) -> cronmod_pb.ConditionCheck:
    """Such as `check(feed, {"price": {}}, "/price", ">=", "1.5")`."""
    return cronmod_pb.ConditionCheck(
        contract=contract,
        query=write_json(query),
        pointer=pointer,
        comparison=_choose(COMPARISONS, comparison),
        value=value if isinstance(value, str) else write_json(value).decode(),
    )


def all_of(*checks: cronmod_pb.ConditionCheck) -> cronmod_pb.Condition:
    return cronmod_pb.Condition(checks=checks)


def any_of(*checks: cronmod_pb.ConditionCheck) -> cronmod_pb.Condition:
    return cronmod_pb.Condition(checks=checks, any=True)


def merge() -> cronmod_pb.MissedTicks:
    return cronmod_pb.MissedTicks(policy=cronmod_pb.MISSED_TICK_POLICY_MERGE)


def replay(limit: int) -> cronmod_pb.MissedTicks:
    return cronmod_pb.MissedTicks(policy=cronmod_pb.MISSED_TICK_POLICY_REPLAY, replay_limit=limit)


def skip(tolerance: timedelta | int) -> cronmod_pb.MissedTicks:
    """A number counts blocks."""
    policy = cronmod_pb.MISSED_TICK_POLICY_SKIP
    return cronmod_pb.MissedTicks(policy=policy, **_time_or_blocks("tolerance", tolerance))


def retry(limit: int, delay: timedelta | int = 0) -> cronmod_pb.Retries:
    """A number counts blocks. The delay doubles each time, and starts at 1 s or 1 block."""
    return cronmod_pb.Retries(limit=limit, **_time_or_blocks("delay", delay))


def job_spec(
    trigger: Trigger, messages: Sequence[cronmod_pb.JobMessage], **options: Unpack[JobOptions]
) -> cronmod_pb.JobSpec:
    return changed_spec(cronmod_pb.JobSpec(), trigger.to_wire(), messages, options)


def changed_spec(
    base: cronmod_pb.JobSpec,
    trigger: cronmod_pb.Trigger | None,
    messages: Sequence[cronmod_pb.JobMessage] | None,
    options: JobOptions,
) -> cronmod_pb.JobSpec:
    """What is not given stays as in `base`."""
    fields: dict[str, Any] = {field.name: value for field, value in base.ListFields()}
    fields |= options
    if trigger is not None:
        fields["trigger"] = trigger
    if messages is not None:
        fields["msgs"] = messages
    if "stage" in options:  # Jobs and schedules number their stages differently.
        fields["stage"] = f"JOB_STAGE_{options['stage'].name}"
    if "editors" in options:
        fields["editors"] = [
            cronmod_pb.JobEditor(address=address, contracts=contracts)
            for address, contracts in options["editors"].items()
        ]
    return cronmod_pb.JobSpec(**fields)


def insert(index: int, message: cronmod_pb.JobMessage) -> cronmod_pb.JobEdit:
    return cronmod_pb.JobEdit(action=cronmod_pb.EDIT_ACTION_INSERT, index=index, msg=message)


def replace(index: int, message: cronmod_pb.JobMessage) -> cronmod_pb.JobEdit:
    return cronmod_pb.JobEdit(action=cronmod_pb.EDIT_ACTION_REPLACE, index=index, msg=message)


def remove(index: int) -> cronmod_pb.JobEdit:
    return cronmod_pb.JobEdit(action=cronmod_pb.EDIT_ACTION_REMOVE, index=index)


def _time_or_blocks(name: str, span: timedelta | int) -> dict[str, Any]:
    if isinstance(span, timedelta):
        return {name: to_duration(span_ns(span))}
    return {f"{name}_blocks": span}


def _choose(choices: Mapping[str, int], word: str) -> int:
    if word not in choices:
        raise UserError(f"{quoted(word)} is not one of {' '.join(choices)}")
    return choices[word]
