"""What is valid in a genesis, but will not do what its author hopes."""

from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from cronmod.proto import cron_pb
from cronmod.schedules.state import load_timing
from cronmod.sdk.context import Context
from cronmod.sdk.errors import OutOfGasError
from cronmod_node.demo_accounts import DEMO_ACCOUNTS
from cronmod_node.genesis.document import Genesis
from cronmod_node.genesis.header import MAX_HEIGHT
from cronmod_node.machine import StateMachine

_LOOKALIKE_RATIO = 0.8

# Is told, in words, what long work has reached.
Progress = Callable[[str], None]


def no_progress(step: str) -> None:
    pass


class Finding(NamedTuple):
    name: str
    reason: str


def setup_warnings(genesis: Genesis) -> Iterator[str]:
    if not genesis.validators:
        yield "there is no validator, so CometBFT cannot start; see `cronmod genesis add-validator`"
    if not (members := genesis.section("council").members):
        yield (
            "the council is empty, so no parameter or validator can ever change; "
            "see `cronmod genesis add-council-member`"
        )
    powerful = [member.address for member in members]
    powerful += genesis.section("cronmod").params.sub_authorities
    for account in DEMO_ACCOUNTS:
        if account.address in map(str.lower, powerful):
            yield f"the demo account {account.name} holds authority, and everyone has its key"
    denoms = {coin.denom for held in genesis.section("bank").balances for coin in held.coins}
    yield from denom_warnings(genesis, denoms)


def denom_warnings(genesis: Genesis, denoms: Iterable[str]) -> Iterator[str]:
    """A slip in a denomination makes another, valid one, which pays no fee."""
    own = genesis.identity.denom
    lower_case = {denom.lower(): denom for denom in sorted(denoms) if denom != own}
    for near in get_close_matches(own.lower(), lower_case, cutoff=_LOOKALIKE_RATIO):
        yield f"{lower_case[near]} is a different coin from {own}, which pays this chain's fees"


def failing_schedules(
    machine: StateMachine,
    ctx: Context,
    schedules: Iterable[cron_pb.Schedule],
    *,
    rehearse: bool,
    progress: Progress = no_progress,
) -> Iterator[Finding]:
    """Each rehearsal sees the state of genesis, at the height of that schedule's first run."""
    first_height = ctx.height + 1
    for number, schedule in enumerate(schedules, 1):
        progress(f"checking schedule {number}")
        due_height = load_timing(ctx, schedule.name).due_height
        reason = _missing_contract(machine, ctx, schedule)
        if not reason and due_height > MAX_HEIGHT:
            reason = f"with period {schedule.period} it never comes due"
        if not reason and rehearse:
            future = Context(ctx.store, ctx.chain, max(first_height, due_height), ctx.time_ns)
            reason = _rehearse(machine, future, schedule.name)
        if reason:
            yield Finding(schedule.name, reason)


def _missing_contract(machine: StateMachine, ctx: Context, schedule: cron_pb.Schedule) -> str:
    for index, message in enumerate(schedule.msgs):
        if not machine.wasm.contracts.exists(ctx, ctx.chain.addresses.raw[message.contract]):
            return f"msgs[{index}]: contract {message.contract.lower()} is missing"
    return ""


def _rehearse(machine: StateMachine, ctx: Context, name: str) -> str:
    run, reason = machine.schedules.runner.rehearse(ctx, name)
    if not (failure := run.failure):
        return ""
    if (failure.codespace, failure.code) == (OutOfGasError.codespace, OutOfGasError.code):
        reason += " (the limit is app_state.cronmod.params.schedule_gas_limit)"
    return f"its rehearsal fails at msgs[{failure.message_index}]: {reason}"
