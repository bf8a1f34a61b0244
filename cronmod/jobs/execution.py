"""One attempt at a job: its condition, its messages, and the gas for them and their events."""

from cronmod.engine.runs import CONDITION_FALSE, FAILED, MAX_REASON_BYTES, Failure, attempt
from cronmod.jobs.conditions import why_unmet
from cronmod.jobs.run_context import Running
from cronmod.jobs.spec import Call, Send, Spec, Step, load_coins
from cronmod.ports import Bank, Contracts
from cronmod.sdk.context import Context
from cronmod.sdk.errors import OutOfGasError
from cronmod.sdk.events import EventLog

# The least that a run pays for its events. With the default parameters a stage's gas then runs
# out before its bytes do, so no job can cheaply keep other jobs' events out of a block.
GAS_PER_EVENT_BYTE = 36
# A reason's wording must not steer consensus, so it counts at full length.
FAILURE_GAS = GAS_PER_EVENT_BYTE * MAX_REASON_BYTES
SPEC_GAS_PER_BYTE = 1


class Executor:
    def __init__(self, bank: Bank, contracts: Contracts) -> None:
        self._bank = bank
        self._contracts = contracts

    def execute(self, ctx: Context, log: EventLog, running: Running) -> tuple[str, bytes]:
        """Fill in the run's outcome and gas. Return why it did not succeed, and its events.

        `ctx.events` must be empty, and is left so.
        """
        ctx.run = running
        spec = running.job.definition.spec
        unmet = self.check(ctx, running) if spec.checks else ""
        result = (unmet, b"") if unmet else self.send(ctx, log, running)
        ctx.run = None
        return result

    def check(self, ctx: Context, running: Running) -> str:
        run, spec = running.run, running.job.definition.spec
        unmet = ""

        def ask(ctx: Context, spec: Spec) -> None:
            nonlocal unmet
            unmet = why_unmet(ctx, self._contracts, spec)

        failure = attempt(ctx, run, [spec], ask, spec.gas_limit - run.gas_used)
        if failure:
            run.gas_used = max(run.gas_used, running.params.base_gas + FAILURE_GAS)
        elif unmet:
            run.outcome = CONDITION_FALSE
        return failure or unmet

    def send(self, ctx: Context, log: EventLog, running: Running) -> tuple[str, bytes]:
        run, definition = running.run, running.job.definition
        spec, before = definition.spec, len(ctx.store.journal)
        limit = spec.gas_limit
        run.gas_used = min(run.gas_used + SPEC_GAS_PER_BYTE * definition.size, limit)
        if reason := attempt(ctx, run, spec.steps, self._perform, limit - run.gas_used):
            run.gas_used = max(run.gas_used, running.params.base_gas + FAILURE_GAS)
            return reason, b""
        events = log.encode(ctx.events)
        ctx.events.clear()
        if (least := running.params.base_gas + GAS_PER_EVENT_BYTE * len(events)) > run.gas_used:
            run.gas_used = min(least, limit)
        if least <= limit:
            return "", events
        ctx.store.revert(before)
        error = OutOfGasError(
            f"out of gas in location: events; gasWanted: {limit}, gasUsed: {least}"
        )
        run.outcome = FAILED
        run.failure = Failure(len(spec.steps) - 1, error.codespace, error.code)
        return str(error), b""

    def _perform(self, ctx: Context, step: Step) -> None:
        """A Stop takes effect when the run is settled."""
        running = ctx.run
        assert isinstance(running, Running)
        sender = running.job.definition.address
        if isinstance(step, Call):
            message = running.fill(ctx, step) if step.context else step.message
            coins = load_coins(step.coins) if step.coins else ()
            self._contracts.execute(ctx, step.contract, sender, message, coins)
        elif isinstance(step, Send):
            self._bank.require_sendable(ctx, coins := load_coins(step.coins))
            self._bank.send(ctx, sender, step.recipient, coins)
