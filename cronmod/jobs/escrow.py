"""Moves deposits and fee balances into the module's account and out of it."""

from cronmod.jobs import state
from cronmod.jobs.errors import TooManyFundersError, WrongStateError
from cronmod.jobs.funding import MAX_FUNDERS, Funding
from cronmod.jobs.job import ENDED, ESCROW_ADDRESS, Job
from cronmod.jobs.lifecycle import CAUSE_WORDS, announce
from cronmod.jobs.run_context import running_job
from cronmod.ports import Bank
from cronmod.sdk.coins import Coin
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InsufficientFundsError, located

# Anyone can send a job's address any number of denominations, so they go back in turns.
DENOMS_RETURNED_PER_TURN = 16
# Paid on arrival by a job and by each funder, for the refund that a block will make for free.
REFUND_GAS = 20_000


class Escrow:
    """Callers save the job and its funding afterwards."""

    def __init__(self, bank: Bank) -> None:
        self._bank = bank

    def collect_fees(self, ctx: Context, amount: int, destination: bytes) -> None:
        self._move(ctx, ESCROW_ADDRESS, destination, amount)

    def set_deposit(self, ctx: Context, funding: Funding, payer: bytes, deposit: int) -> None:
        change = deposit - int(funding.deposit)
        funding.deposit = str(deposit)
        if change > 0:
            with located("the job's deposit"):
                self._move(ctx, payer, ESCROW_ADDRESS, change)
        else:
            self._move(ctx, ESCROW_ADDRESS, payer, -change)

    def pay_in(self, ctx: Context, job: Job, funding: Funding, funder: bytes, amount: int) -> None:
        self._move(ctx, funder, ESCROW_ADDRESS, amount)
        if funder not in funding.shares and funder != job.definition.owner:
            ctx.gas.consume(REFUND_GAS, "funder")
            displaced = self._weakest_without_room(ctx, job, funding, amount)
        else:
            displaced = None
        self._shift(ctx, job, funding, funder, amount)
        if displaced in funding.shares:
            self._shift(ctx, job, funding, displaced, -self._worth(job, funding, displaced))

    def pay_out(
        self, ctx: Context, job: Job, funding: Funding, funder: bytes, amount: int | None
    ) -> int:
        """Redeem shares for that amount, or all of them, and return what was paid."""
        worth, denom = self._worth(job, funding, funder), ctx.chain.denom
        amount = worth if amount is None else amount
        if not 0 < amount <= worth:
            raise InsufficientFundsError(
                f"the shares of {ctx.chain.addresses.text[funder]} are worth {worth}{denom}"
            )
        running = running_job(ctx, job.id)
        if running and int(job.progress.fee_balance) - amount < running.reserve:
            raise WrongStateError(f"the run in progress has reserved {running.reserve}{denom}")
        self._shift(ctx, job, funding, funder, -amount)
        return amount

    def close(self, ctx: Context, job: Job) -> bool:
        """Make an ending job's refunds, and remove it unless it has coins left for another turn.

        Only gas can fail it: the escrow holds what it owes, and no recipient can refuse coins.
        """
        definition, progress = job.definition, job.progress
        funding, balance = state.load_funding(ctx, job.id), int(progress.fee_balance)
        refunds = funding.worths(balance)
        rounding = balance - sum(refunds.values())
        owed = refunds.get(definition.owner, 0) + int(funding.deposit) + rounding
        for recipient, amount in (refunds | {definition.owner: owed}).items():
            self._move(ctx, ESCROW_ADDRESS, recipient, amount)
        progress.fee_balance = "0"
        coins = self._bank.balances(ctx, definition.address, DENOMS_RETURNED_PER_TURN + 1)
        self._bank.send(ctx, definition.address, definition.owner, coins[:DENOMS_RETURNED_PER_TURN])
        if len(coins) > DENOMS_RETURNED_PER_TURN:
            state.FUNDING.set(ctx, job.id, Funding("0", {}))
            progress.turn_height = ctx.height
            state.save(ctx, job)
            return False
        progress.state = ENDED
        state.remove(ctx, job)
        announce(ctx, "job_ended", job, ("cause", CAUSE_WORDS[progress.cause]))
        return True

    def _weakest_without_room(
        self, ctx: Context, job: Job, funding: Funding, amount: int
    ) -> bytes | None:
        """A larger sum takes the smallest one's place, so that dust cannot keep sponsors out."""
        worths = funding.worths(int(job.progress.fee_balance))
        worths.pop(job.definition.owner, None)
        if len(worths) < MAX_FUNDERS:
            return None
        weakest = min(worths, key=worths.__getitem__)
        if amount <= worths[weakest]:
            raise TooManyFundersError(
                f"the job has {MAX_FUNDERS} funders beside its owner; pay more than "
                f"{worths[weakest]}{ctx.chain.denom} to take the place of the smallest"
            )
        return weakest

    def _worth(self, job: Job, funding: Funding, funder: bytes) -> int:
        return funding.worths(int(job.progress.fee_balance)).get(funder, 0)

    def _shift(self, ctx: Context, job: Job, funding: Funding, funder: bytes, amount: int) -> None:
        balance = int(job.progress.fee_balance)
        funding.shift(balance, funder, amount)
        job.progress.fee_balance = str(balance + amount)
        if amount < 0:
            self._move(ctx, ESCROW_ADDRESS, funder, -amount)
        announce(
            ctx,
            "job_funded" if amount > 0 else "job_withdrawn",
            job,
            ("funder", ctx.chain.addresses.text[funder]),
            ("amount", f"{abs(amount)}{ctx.chain.denom}"),
        )

    def _move(self, ctx: Context, sender: bytes, recipient: bytes, amount: int) -> None:
        if amount:
            self._bank.send(ctx, sender, recipient, (Coin(ctx.chain.denom, amount),))
