"""A job's spec from flags, a file or both, for create, update, edit and quote."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import wraps
from typing import Any, cast

import click

from cronmod.jobs.cron_expression import parse_cron
from cronmod.proto import cronmod_pb
from cronmod.sdk.errors import quoted
from cronmod.sdk.times import nanoseconds
from cronmod_node.cli import wording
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
from cronmod_node.cli.display import Fields
from cronmod_node.client import messages, specs, triggers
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


def _context(text: str) -> cronmod_pb.ContextValue:
    pointer, _, field = text.rpartition("=")
    return specs.context_value(pointer, field)


_BOUND = Parsed("when", lambda text: _NONE if text == _NONE else read_when(text))

execute_option = click.option(
    "--execute",
    type=(str, JSON),
    multiple=True,
    metavar="CONTRACT JSON",
    help="Call a contract, with JSON or a file of it. Repeat for more.",
)
message_options = options(
    execute_option,
    click.option(
        "--amount", type=COINS, multiple=True, help="Coins to send with the --execute before it."
    ),
    click.option(
        "--context",
        type=Parsed("pointer=field", _context),
        multiple=True,
        help="Each run writes a value into the --execute before it: "
        f"{', '.join(specs.CONTEXT_FIELDS)}.",
    ),
    click.option(
        "--send",
        type=(str, COINS),
        multiple=True,
        metavar="ADDRESS COINS",
        help="Pay from the job's address. Messages run in the order given.",
    ),
    click.option(
        "--stop",
        type=click.Choice(["pause", "cancel"]),
        multiple=True,
        help="The job stops itself once a run succeeds.",
    ),
)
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


def read_job_messages(connection: Connection, given: dict[str, Any]) -> list[cronmod_pb.JobMessage]:
    """In the order in which their flags were typed."""
    names = ("execute", "amount", "context", "send", "stop")
    values: dict[str, Iterator[Any]] = {name: iter(given[name]) for name in names}
    built: list[cronmod_pb.JobMessage] = []
    for name in filter(values.__contains__, click.get_current_context().meta["flag_order"]):
        value = next(values[name])
        if name == "execute":
            built.append(specs.call(connection.address(value[0]), value[1]))
        elif name == "send":
            built.append(specs.pay(connection.address(value[0]), value[1]))
        elif name == "stop":
            built.append(specs.stop(cancel=value == "cancel"))
        elif not built or not built[-1].HasField("execute"):
            raise UserError(f"--{name} must follow the --execute that it belongs to")
        elif name == "amount":
            built[-1].execute.funds.extend(messages.coins(value))
        else:
            built[-1].execute.context.append(value)
    return built


class OrderedCommand(click.Command):
    """Remembers the order of its flags, which click does not pass on."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        order = self.make_parser(ctx).parse_args(list(args))[2]
        ctx.meta["flag_order"] = [param.name for param in order]
        return super().parse_args(ctx, args)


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
            if not isinstance(when, When):
                return None
            return when.resolve(lambda: nanoseconds(connection.client.chain_info().time))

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


def quote_fields(
    connection: Connection, job: cronmod_pb.MsgCreateJob, quote: cronmod_pb.QueryQuoteResponse
) -> Fields:
    info, run = connection.client.chain_info(), quote.run
    funds = f"{job.fee_funds.amount or 0}{info.denom}"
    runway = wording.runway(quote.runs_funded, job.spec.trigger, nanoseconds(info.time))
    failure = f"message {run.failure.message_index} failed: {run.reason}"
    return {
        "Job": job.name,
        "Address": quote.address,
        **wording.spec_fields(job.spec),
        "Next ticks": wording.ticks(quote.next_ticks),
        "Condition": quote.condition_unmet and f"false now: {quote.condition_unmet}",
        "Rehearsal": failure if run.HasField("failure") else "succeeded",
        "Each run": f"{run.fee}{info.denom} for {run.gas_used:,} gas, of {quote.gas_limit:,}",
        "Fee balance": f"{funds}, enough for {runway}"
        if quote.runs_funded
        else f"{funds}: it will not run until it has {quote.fee_reserve}{info.denom}; use --fund",
        "Coins": wording.coins(job.coins),
        "Deposit": f"{quote.deposit}{info.denom}, returned when it ends",
    }
