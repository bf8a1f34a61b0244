"""Triggers, messages and runs in a few words each."""

from collections.abc import Iterable

from cronmod.proto import base_pb, cronmod_pb, google_pb
from cronmod.sdk.times import MILLISECOND, format_duration, format_time, nanoseconds
from cronmod_node.client.specs import COMPARISONS

_DAY_NS = 86_400_000 * MILLISECOND
_SIGNS = {number: sign for sign, number in COMPARISONS.items()}
_MARKS = {
    cronmod_pb.OUTCOME_SUCCEEDED: "+",
    cronmod_pb.OUTCOME_FAILED: "x",
    cronmod_pb.OUTCOME_CONDITION_FALSE: ".",
    cronmod_pb.OUTCOME_SKIPPED: "-",
}
MARKS_LEGEND = "Recent runs, oldest first: + succeeded, x failed, . condition false, - skipped"


def word(name: str, prefix: str) -> str:
    """An enum's value without its prefix."""
    return name.removeprefix(prefix).lower().replace("_", " ")


def outcome(number: int) -> str:
    return word(cronmod_pb.Outcome.Name(number), "OUTCOME_")


def marks(newest_first: Iterable[int]) -> str:
    return "".join(_MARKS[number] for number in newest_first)[::-1]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def coins(given: Iterable[base_pb.Coin]) -> str:
    return ",".join(f"{coin.amount}{coin.denom}" for coin in given)


def time(timestamp: google_pb.Timestamp) -> str:
    time_ns = nanoseconds(timestamp)
    return format_time(time_ns - time_ns % MILLISECOND)


def moment(height: int, timestamp: google_pb.Timestamp) -> str:
    return f"height {height}" if height else time(timestamp) if timestamp.seconds else ""


def ticks(given: Iterable[cronmod_pb.Tick]) -> list[str]:
    return [moment(tick.height, tick.time) for tick in given]


def span(duration: google_pb.Duration, blocks: int) -> str:
    time_ns = nanoseconds(duration)
    return format_duration(time_ns) if time_ns else plural(blocks, "block")


def rhythm(trigger: cronmod_pb.Trigger) -> str:
    if once := moment(trigger.at_height, trigger.at_time):
        return f"once, at {once}"
    return trigger.cron or f"every {span(trigger.every, trigger.every_blocks)}"


def trigger(given: cronmod_pb.Trigger) -> str:
    parts = [rhythm(given)]
    if given.cron:
        from cronmod.jobs.cron_expression import parse_cron
        from cronmod_node.explain import describe

        parts[0] += f" ({describe(parse_cron(given.cron))}, UTC)"
    if start := moment(given.start_height, given.start_time):
        parts.append(f"from {start}")
    if end := moment(given.end_height, given.end_time):
        parts.append(f"until {end}")
    if given.max_runs:
        parts.append(f"at most {plural(given.max_runs, 'run')}")
    return ", ".join(parts)


def runway(runs: int, given: cronmod_pb.Trigger, now_ns: int) -> str:
    """How long that many runs last, where the trigger counts time."""
    lasts_ns = runs * nanoseconds(given.every)
    if given.cron and runs:
        from cronmod.jobs.cron_expression import parse_cron

        last = parse_cron(given.cron).nth_after(now_ns // 10**9, runs)
        lasts_ns = last * 10**9 - now_ns if last else 0
    if lasts_ns >= 2 * _DAY_NS:
        return f"{plural(runs, 'run')}, or {lasts_ns // _DAY_NS:,} days"
    lasts = format_duration(lasts_ns - lasts_ns % 10**9)
    return plural(runs, "run") + (f", or {lasts}" if lasts_ns >= 10**9 else "")


def job_message(message: cronmod_pb.JobMessage) -> str:
    if message.HasField("send"):
        return f"send {coins(message.send.amount)} to {message.send.to_address}"
    if message.stop:
        return f"{word(cronmod_pb.JobStop.Name(message.stop), 'JOB_STOP_')} this job"
    call = message.execute
    text = f"execute {call.contract} {call.msg.decode(errors='replace')}"
    text += f" with {coins(call.funds)}" if call.funds else ""
    for value in call.context:
        field = cronmod_pb.ContextField.Name(value.field).removeprefix("CONTEXT_FIELD_").lower()
        text += f", {value.pointer}={field}"
    return text


def edit(given: cronmod_pb.JobEdit) -> str:
    action = f"{word(cronmod_pb.EditAction.Name(given.action), 'EDIT_ACTION_')} {given.index}"
    return f"{action}: {job_message(given.msg)}" if given.HasField("msg") else action


def condition(given: cronmod_pb.Condition) -> list[str]:
    joint = "or " if given.any else "and "
    return [
        f"{joint if index else ''}{check.contract} {check.query.decode(errors='replace')} "
        f"gives {check.pointer} {_SIGNS.get(check.comparison)} {check.value}"
        for index, check in enumerate(given.checks)
    ]


def policies(spec: cronmod_pb.JobSpec) -> list[str]:
    missed, retries = spec.missed_ticks, spec.retries
    stage = word(cronmod_pb.JobStage.Name(spec.stage), "JOB_STAGE_")
    priority = word(cronmod_pb.JobPriority.Name(spec.priority), "JOB_PRIORITY_")
    tolerance = span(missed.tolerance, missed.tolerance_blocks)
    lines = [
        f"{priority} priority, in {stage}",
        {
            cronmod_pb.MISSED_TICK_POLICY_MERGE: "missed ticks merge into one run",
            cronmod_pb.MISSED_TICK_POLICY_REPLAY: f"replays {missed.replay_limit} missed ticks",
            cronmod_pb.MISSED_TICK_POLICY_SKIP: f"skips ticks more than {tolerance} late",
        }[missed.policy],
    ]
    if retries.limit:
        lines.append(f"retries a failed run {plural(retries.limit, 'time')}")
    if spec.pause_after_failures:
        lines.append(f"pauses after {plural(spec.pause_after_failures, 'failure')} in a row")
    if spec.max_gas_price:
        lines.append(f"waits while job_gas_price is above {spec.max_gas_price}")
    return lines


def last_run(run: cronmod_pb.Run) -> str:
    if not run.number:
        return "none yet"
    text = f"{outcome(run.outcome)} at height {run.height}, {time(run.time)}"
    return f"{text}: {run.reason}" if run.reason else text


def spec_fields(spec: cronmod_pb.JobSpec) -> dict[str, str | list[str]]:
    return {
        "When": trigger(spec.trigger),
        "Only if": condition(spec.condition),
        "Messages": [f"{n}: {job_message(message)}" for n, message in enumerate(spec.msgs)],
        "Policy": policies(spec),
        "Editors": [f"{one.address} for {', '.join(one.contracts)}" for one in spec.editors],
    }


def quote_fields(
    info: cronmod_pb.QueryChainInfoResponse,
    job: cronmod_pb.MsgCreateJob,
    quote: cronmod_pb.QueryQuoteResponse,
) -> dict[str, str | list[str]]:
    run = quote.run
    funds = f"{job.fee_funds.amount or 0}{info.denom}"
    lasts = runway(quote.runs_funded, job.spec.trigger, nanoseconds(info.time))
    failure = f"message {run.failure.message_index} failed: {run.reason}"
    return {
        "Job": job.name,
        "Address": quote.address,
        **spec_fields(job.spec),
        "Next ticks": ticks(quote.next_ticks),
        "Condition": quote.condition_unmet and f"false now: {quote.condition_unmet}",
        "Rehearsal": failure if run.HasField("failure") else "succeeded",
        "Each run": f"{run.fee}{info.denom} for {run.gas_used:,} gas, of {quote.gas_limit:,}",
        "Fee balance": f"{funds}, enough for {lasts}"
        if quote.runs_funded
        else f"{funds}: it will not run until it has {quote.fee_reserve}{info.denom}; use --fund",
        "Coins": coins(job.coins),
        "Deposit": f"{quote.deposit}{info.denom}, returned when it ends",
    }
