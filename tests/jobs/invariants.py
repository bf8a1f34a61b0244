"""What must hold of jobs after every block, whatever happened."""

from collections import Counter

from cronmod.engine.due_index import NEVER
from cronmod.jobs import state
from cronmod.jobs.funding import MAX_FUNDERS
from cronmod.jobs.job import ACTIVE, ENDING, ESCROW_ADDRESS, job_address
from cronmod_node.modules.bank.ledger import BALANCES, SUPPLY


def check_invariants(app):
    with app.read() as ctx:
        check_state(app.machine, ctx)


def check_state(machine, ctx):
    jobs = list(state.every_job(ctx))
    assert len(jobs) == state.COUNT.get(ctx)
    assert all(job.id < state.NEXT_ID.get(ctx) for job in jobs)
    _check_money(machine, ctx, jobs)
    _check_indexes(ctx, jobs)
    for job in jobs:
        _check_progress(job)


def _check_money(machine, ctx, jobs):
    held = Counter()
    for (_, denom), amount in BALANCES.items(ctx):
        held[denom] += amount
    assert held == dict(SUPPLY.items(ctx)), "coins are not conserved"
    fundings = dict(state.FUNDING.items(ctx))
    assert list(fundings) == [job.id for job in jobs]
    owed = 0
    for job in jobs:
        funding, balance = fundings[job.id], int(job.progress.fee_balance)
        assert balance >= 0
        assert sum(funding.worths(balance).values()) <= balance
        assert len(funding.shares.keys() - {job.definition.owner}) <= MAX_FUNDERS
        owed += balance + int(funding.deposit)
    assert machine.bank.balance(ctx, ESCROW_ADDRESS, ctx.chain.denom) >= owed


def _check_indexes(ctx, jobs):
    queued = [
        (number, key, due)
        for number, queue in enumerate(state.QUEUES)
        for key, due in queue.first_due(ctx.store, NEVER, len(jobs) + 1)
    ]
    assert queued == sorted(job.entry() for job in jobs), "each job must have its one entry"
    names = {(job.definition.owner, job.definition.name): job.id for job in jobs}
    assert dict(state.IDS_BY_OWNER.items(ctx)) == names
    assert sorted(job_id for _, job_id in state.IDS_BY_NAME.items(ctx)) == sorted(names.values())


def _check_progress(job):
    definition, progress = job.definition, job.progress
    assert definition.address == job_address(definition.owner, definition.name)
    assert (progress.state == ACTIVE) == (progress.cause == 0)
    assert progress.is_spent == (progress.state == ENDING)
    assert progress.next_tick == NEVER or definition.spec.grid.holds(progress.next_tick)
    assert progress.succeeded <= progress.runs <= progress.succeeded + progress.retries
    assert progress.runs <= progress.successes <= progress.runs + progress.manual_runs
    assert progress.state == ENDING or not 0 < definition.spec.max_runs <= progress.runs
    assert (progress.retry_at is None) == (progress.retry == 0)
