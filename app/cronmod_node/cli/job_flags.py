"""A job's spec from flags, a file or both, for create, update and quote."""

import re
from dataclasses import dataclass
from functools import wraps
from time import time_ns
from typing import Any, cast

import click

from cronmod.jobs.cron_expression import parse_cron
from cronmod.proto import cronmod_pb
from cronmod.sdk.errors import quoted
from cronmod.sdk.times import nanoseconds
from cronmod_node.cli.arguments import (
    COINS,
    JSON,
    POSITIVE,
    SPAN,
    STAGE,
    U32,
    U64,
    WHEN,
    When,
    read_message,
    read_when,
)
from cronmod_node.cli.common import DURATION, Command, Parsed, options
from cronmod_node.cli.connection import Connection
from cronmod_node.cli.message_flags import message_options, read_job_messages
from cronmod_node.client import specs, triggers
from cronmod_node.errors import UserError

_TEST = re.compile(r"\s*(/.*?)??\s*(==|!=|<=|>=|<|>|=)\s*(.*?)\s*", re.DOTALL)
_PLAIN_OPTIONS = ("gas_limit", "stage", "missed_ticks", "pause_after_failures", "max_gas_price")
_BOUNDS = ("start_height", "start_time", "end_height", "end_time", "max_runs")
_NONE = "none"


def _cron(text: str) -> str:
    parse_cron(text)
    return text


def _catch_up(text: str) -> cronmod_pb.MissedTicks:
    match re.split("[=:]", text, maxsplit=1):
        case ["merge"]:
            return specs.merge()
        case ["replay", limit]:
            return specs.replay(U32(limit))
        case ["skip", tolerance]:
            return specs.skip(SPAN(tolerance))
    raise UserError(f"{quoted(text)} is not merge, replay=TICKS or skip=TOLERANCE, such as skip=5m")


def _test(text: str) -> tuple[str, str, str]:
    if not (match := _TEST.fullmatch(text)):
        raise UserError(f"{quoted(text)} is not a test such as '/price >= 1.5'")
    pointer, sign, value = match.groups("")
    is_quoted = len(value) > 1 and value[0] == value[-1] == '"'
    return pointer, "==" if sign == "=" else sign, value[1:-1] if is_quoted else value


_BOUND = Parsed("when", lambda text: _NONE if text == _NONE else read_when(text))

funding_options = options(
    click.option(
        "--fund", type=COINS, default="", help="For the fee balance, which pays for runs."
    ),
    click.option(
        "--coins", type=COINS, default="", help="For the job's address, for its messages to spend."
    ),
)
_spec_options = options(
    click.option("--cron", type=Parsed("expression", _cron), help="Five fields, in UTC."),
    click.option("--every", type=DURATION, help="Such as 90s or 1h30m."),
    click.option("--every-blocks", type=POSITIVE, help="Count blocks instead of time."),
    click.option("--at", type=WHEN, help="Once: at a height, an RFC 3339 time, or +1h from now."),
    click.option("--start", type=_BOUND, help="The first tick: as for --at, or `none`."),
    click.option("--until", type=_BOUND, help="No tick is later: as for --at, or `none`."),
    click.option("--max-runs", type=U64, help="End after this many successes. 0 is no limit."),
    message_options,
    click.option(
        "--if",
        "checks",
        type=(str, JSON, Parsed("test", _test)),
        multiple=True,
        metavar="CONTRACT QUERY TEST",
        help="Run only if the answer passes a test such as '/price >= 1.5'. Repeat for more.",
    ),
    click.option("--any", "is_any", is_flag=True, help="One true --if is enough."),
    click.option("--no-condition", is_flag=True, help="Drop the condition."),
    click.option("--gas-limit", type=POSITIVE, help="For one run.  [default: from a rehearsal]"),
    click.option("--stage", type=STAGE, help="begin or end of the block.  [default: begin]"),
    click.option("--priority", type=click.Choice(["low", "medium", "high"]), help="[default: low]"),
    click.option(
        "--catch-up",
        "missed_ticks",
        type=Parsed("policy", _catch_up),
        help="For missed ticks: merge, replay=TICKS or skip=TOLERANCE.  [default: merge]",
    ),
    click.option("--retries", type=U32, help="Try a failed run again, up to this many times."),
    click.option("--retry-delay", type=SPAN, help="A duration, or blocks. It doubles each time."),
    click.option("--pause-after-failures", type=U32, help="In a row. 0 is never."),
    click.option("--max-gas-price", metavar="DECIMAL", help="Wait while job_gas_price is higher."),
    click.option(
        "--editor",
        type=(str, str),
        multiple=True,
        metavar="ADDRESS CONTRACT",
        help="Let an address edit the job's calls to a contract. Repeat for more.",
    ),
    click.option("--no-editors", is_flag=True, help="Drop the editors."),
    click.option("--file", metavar="FILE", help="The whole spec as JSON. Flags change it."),
)


@dataclass(frozen=True)
class JobFlags:
    given: dict[str, Any]

    def new_spec(self, connection: Connection) -> cronmod_pb.JobSpec:
        spec = self.changed_spec(connection, cronmod_pb.JobSpec())
        if all(field.name in _BOUNDS for field, _ in spec.trigger.ListFields()):
            raise UserError("say when it runs, with --cron, --every, --every-blocks or --at")
        if not spec.msgs:
            raise UserError(
                "say what it does, with --execute CONTRACT JSON or --send ADDRESS COINS"
            )
        return spec

    def changed_spec(self, connection: Connection, base: cronmod_pb.JobSpec) -> cronmod_pb.JobSpec:
        if self.given["file"]:
            base = read_message(self.given["file"], cronmod_pb.JobSpec)
        return specs.changed_spec(
            base,
            self._trigger(connection, base.trigger),
            read_job_messages(connection, self.given) or None,
            self._options(connection, base),
        )

    def _trigger(self, connection: Connection, base: cronmod_pb.Trigger) -> cronmod_pb.Trigger:
        """A new rhythm keeps the old bounds, so that no change lifts a limit unasked."""
        given = self.given

        def moment(when: When | str | None) -> triggers.Moment | None:
            return when.resolve(lambda: _now_ns(connection)) if isinstance(when, When) else None

        rhythms: list[triggers.Trigger] = []
        if given["cron"] is not None:
            rhythms.append(triggers.Cron(given["cron"]))
        if given["every"] is not None:
            rhythms.append(triggers.Every(triggers.to_timedelta(given["every"])))
        if given["every_blocks"]:
            rhythms.append(triggers.EveryBlocks(given["every_blocks"]))
        if at := moment(given["at"]):
            rhythms.append(triggers.At(at))
        if len(rhythms) > 1:
            raise UserError("give only one of --cron, --every, --every-blocks and --at")
        kept = {
            field.name: value
            for field, value in base.ListFields()
            if not rhythms or (field.name in _BOUNDS and not at)
        }
        trigger = cronmod_pb.Trigger(**kept)
        for rhythm in rhythms:
            trigger.MergeFrom(rhythm.to_wire())
        for flag, name in ("start", "start"), ("until", "end"):
            if given[flag]:
                trigger.ClearField(f"{name}_height")
                trigger.ClearField(f"{name}_time")
        triggers.set_bounds(
            trigger, moment(given["start"]), moment(given["until"]), given["max_runs"]
        )
        return trigger

    def _options(self, connection: Connection, base: cronmod_pb.JobSpec) -> specs.JobOptions:
        given = self.given
        chosen = {name: given[name] for name in _PLAIN_OPTIONS if given[name] is not None}
        if given["priority"]:
            chosen["priority"] = specs.Priority[given["priority"].upper()]
        if given["checks"] or given["no_condition"]:
            checks = [
                specs.check(contract, query, *test) for contract, query, test in given["checks"]
            ]
            chosen["condition"] = (specs.any_of if given["is_any"] else specs.all_of)(*checks)
        elif given["is_any"]:
            raise UserError("--any goes with --if")
        if given["retries"] is not None or given["retry_delay"] is not None:
            chosen["retries"] = _retries(base.retries, given["retries"], given["retry_delay"])
        if given["editor"] or given["no_editors"]:
            editors = chosen["editors"] = {}
            for address, contract in given["editor"]:
                editors.setdefault(connection.address(address), []).append(contract)
        return cast(specs.JobOptions, chosen)


def _now_ns(connection: Connection) -> int:
    """An idle chain's last block is old, and a dev chain may have warped ahead."""
    last_block_ns = 0 if connection.offline else nanoseconds(connection.client.chain_info().time)
    return max(last_block_ns, time_ns())


def _retries(base: cronmod_pb.Retries, limit: int | None, delay: Any) -> cronmod_pb.Retries:
    if limit is None and not (limit := base.limit):
        raise UserError("--retry-delay goes with --retries")
    if delay is None and limit:
        delay = base.delay_blocks or triggers.to_timedelta(nanoseconds(base.delay))
    return specs.retry(limit, delay or 0)


def job_flags(command: Command) -> Command:
    """Add the flags of a spec to a command, which gets `flags` in their place."""
    names = [param.name for param in click.command()(_spec_options(lambda: None)).params]

    @wraps(command)
    def run(*given: Any, **rest: Any) -> None:
        command(*given, flags=JobFlags({str(name): rest.pop(str(name)) for name in names}), **rest)

    return _spec_options(run)
