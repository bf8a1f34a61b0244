"""The "job" section of genesis. What it exports gives the same future runs when imported."""

from cronmod.engine.due_index import NEVER
from cronmod.engine.runs import MAX_COUNT, Run
from cronmod.jobs import checks, lifecycle, state
from cronmod.jobs.errors import JobExistsError
from cronmod.jobs.funding import MAX_FUNDERS, SHARES_PER_COIN, Funding
from cronmod.jobs.job import (
    ACTIVE,
    ENDING,
    ESCROW_ADDRESS,
    PAUSED,
    SUSPENDED,
    TICK_COUNTS,
    Definition,
    Job,
    Progress,
)
from cronmod.jobs.params import Params
from cronmod.jobs.spec import Spec
from cronmod.jobs.wire import OPTIONAL_TICKS, PLAIN_FIELDS, job_to_wire
from cronmod.proto import cronmod_pb as pb
from cronmod.sdk.coins import read_amount
from cronmod.sdk.context import Context
from cronmod.sdk.errors import (
    ChainError,
    InsufficientFundsError,
    InvalidRequestError,
    located,
    quoted,
)
from cronmod.sdk.memo import Memo
from cronmod.sdk.times import read_timestamp, to_timestamp

_MAX_SHARES_DIGITS = 100
_OBSTACLES = (pb.JOB_CAUSE_UNFUNDED, pb.JOB_CAUSE_PRICE_CAP, pb.JOB_CAUSE_GAS_LIMIT)
_ENDINGS = (pb.JOB_CAUSE_AUTHORITY, pb.JOB_CAUSE_MAX_RUNS, pb.JOB_CAUSE_NO_TICK_LEFT)
# For each state, the causes that it can have. The first stands in where a file gives none.
_CAUSES = {
    ACTIVE: (0,),
    PAUSED: (pb.JOB_CAUSE_OWNER, pb.JOB_CAUSE_ITSELF, pb.JOB_CAUSE_FAILURES),
    SUSPENDED: _OBSTACLES,
    ENDING: (pb.JOB_CAUSE_OWNER, pb.JOB_CAUSE_ITSELF, *_ENDINGS, *_OBSTACLES),
}


def import_section(ctx: Context, reader: checks.SpecReader, section: pb.JobGenesisState) -> None:
    with located("params"):
        state.PARAMS.set(ctx, params := Params(section.params))
    specs: Memo[bytes, Spec] = Memo(
        lambda raw: reader.read(ctx, pb.JobSpec.FromString(raw), params),
        max_bytes=8 << 20,
        size=lambda raw, _: 4 * len(raw),
    )
    jobs: dict[int, Job] = {}
    addresses = set()
    owed = 0
    for index, wire in enumerate(section.jobs):
        try:
            with located("spec"):
                spec = specs[wire.spec.SerializeToString()]
            job = _read_job(ctx, wire, spec, params)
            funding = _read_funding(ctx, wire, job)
            if jobs.setdefault(job.id, job) is not job:
                raise InvalidRequestError(f"id {job.id} is used twice")
            if job.definition.address in addresses:
                raise JobExistsError(wire.owner, wire.name)
        except ChainError as error:
            raise error.at(f"jobs[{index}] ({quoted(wire.name)})") from None
        addresses.add(job.definition.address)
        owed += int(funding.deposit) + int(job.progress.fee_balance)
        state.DEFINITIONS.poke(ctx, job.id, job.definition)
        state.PROGRESS.poke(ctx, job.id, job.progress)
        state.FUNDING.poke(ctx, job.id, funding)
    state.index(ctx, jobs.values())
    state.COUNT.set(ctx, len(jobs))
    least = max(jobs, default=0) + 1
    if section.next_id and not least <= section.next_id <= MAX_COUNT:
        raise InvalidRequestError(f"next_id must be from {least}, above every id, to 2^62")
    state.NEXT_ID.set(ctx, section.next_id or least)
    _import_overflows(ctx, section)
    if (held := reader.bank.balance(ctx, ESCROW_ADDRESS, denom := ctx.chain.denom)) < owed:
        raise InsufficientFundsError(
            f"deposits and fee balances add up to {owed}{denom}, but the escrow account "
            f"{ctx.chain.addresses.text[ESCROW_ADDRESS]} holds {held}{denom} in bank.balances"
        )


def export_section(ctx: Context) -> pb.JobGenesisState:
    section = pb.JobGenesisState(params=state.PARAMS.get(ctx).wire, next_id=state.NEXT_ID.get(ctx))
    for job in state.every_job(ctx):
        section.jobs.append(job_to_wire(ctx, job, state.load_funding(ctx, job.id)))
    for stage, (height, time_ns) in state.OVERFLOWS.items(ctx):
        section.high_lane_overflows.add(stage=stage, height=height, time=to_timestamp(time_ns))
    return section


def _import_overflows(ctx: Context, section: pb.JobGenesisState) -> None:
    for index, overflow in enumerate(section.high_lane_overflows):
        with located(f"high_lane_overflows[{index}]"):
            if overflow.stage not in checks.STAGES or state.OVERFLOWS.has(ctx, overflow.stage):
                raise InvalidRequestError("list each of the two stages at most once")
            moment = min(overflow.height, ctx.height), read_timestamp(overflow.time)
        state.OVERFLOWS.set(ctx, overflow.stage, moment)


def _read_job(ctx: Context, wire: pb.Job, spec: Spec, params: Params) -> Job:
    if not 0 < wire.id < MAX_COUNT or wire.version > MAX_COUNT:
        raise InvalidRequestError("id must be at least 1, and id and version below 2^62")
    definition = _read_definition(ctx, wire, spec)
    if wire.HasField("progress"):
        with located("progress"):
            progress = _read_progress(ctx, wire.progress, spec)
    else:
        with located("spec"):
            # A job with a past may have outlived the parameters that admitted it.
            params.require_admits(spec)
            progress = lifecycle.new_progress(ctx, spec)
        progress.seen = 0
    progress.state = wire.state or ACTIVE
    if (causes := _CAUSES.get(progress.state)) is None:
        raise InvalidRequestError("state must be active, paused, suspended or ending")
    progress.cause = wire.cause or causes[0]
    if progress.cause not in causes:
        raise InvalidRequestError("its cause does not go with its state")
    if wire.HasField("last_run"):
        with located("last_run"):
            progress.last_run = Run.from_wire(wire.last_run)
    _check_fits_state(progress, spec)
    return Job(wire.id, definition, progress)


def _read_definition(ctx: Context, wire: pb.Job, spec: Spec) -> Definition:
    checks.check_name(wire.name)
    with located("owner"):
        owner = ctx.chain.addresses.raw[wire.owner]
    with located("spec"):
        definition = checks.define(owner, wire.name, wire.version or 1, spec)
    if wire.address and wire.address.lower() != (
        expected := ctx.chain.addresses.text[definition.address]
    ):
        raise InvalidRequestError(f"its owner and name give the address {expected}")
    return definition


def _read_progress(ctx: Context, wire: pb.JobProgress, spec: Spec) -> Progress:
    grid = spec.grid
    counts = {name: getattr(wire.ticks, name) for name in TICK_COUNTS}
    counts |= {name: getattr(wire, name) for name in PLAIN_FIELDS}
    # On a chain that starts again from a lower height, turns must not lie in the future.
    turn_height = min(counts.pop("turn_height"), ctx.height)
    if sum(counts.values()) > MAX_COUNT:
        raise InvalidRequestError("its counts must add up to at most 2^62")
    for name in ("next_tick", *OPTIONAL_TICKS):
        with located(name):
            if (tick := grid.read_tick(getattr(wire, name))) != NEVER or name == "next_tick":
                counts[name] = tick
    if counts["next_tick"] != NEVER and not grid.holds(counts["next_tick"]):
        raise InvalidRequestError("next_tick is not a tick of the trigger")
    has_success = wire.HasField("last_success_time")
    return Progress(
        seen=read_timestamp(wire.seen_time)
        if grid.counts_time
        else min(wire.seen_height, ctx.height),
        turn_height=turn_height,
        last_success_ns=read_timestamp(wire.last_success_time) if has_success else ctx.time_ns,
        **counts,
    )


def _check_fits_state(progress: Progress, spec: Spec) -> None:
    pending = (progress.retry_at is not None, progress.retry_of is not None, progress.retry > 0)
    if any(pending) and not (
        all(pending) and progress.retry <= spec.retry_limit and progress.state == ACTIVE
    ):
        raise InvalidRequestError(
            "a pending retry needs an active job, retry_at, retry_of, and a retry within the limit"
        )
    if progress.manual_at is not None and progress.state not in (ACTIVE, PAUSED):
        raise InvalidRequestError("only an active or paused job can have a manual run queued")
    if progress.state == ENDING:
        progress.next_tick = NEVER
    elif progress.is_spent or 0 < spec.max_runs <= progress.runs:
        raise InvalidRequestError("it has no tick or run left; remove it, or give a next_tick")


def _read_funding(ctx: Context, wire: pb.Job, job: Job) -> Funding:
    with located("deposit"):
        funding = Funding(str(read_amount(wire.deposit or "0")), {})
    with located("fee_balance"):
        balance = read_amount(wire.fee_balance or "0")
    job.progress.fee_balance = str(balance)
    for index, funder in enumerate(wire.funders):
        with located(f"funders[{index}]"):
            if (address := ctx.chain.addresses.raw[funder.address]) in funding.shares:
                raise InvalidRequestError(f"{funder.address} is listed twice")
            shares = funder.shares.lstrip("0")
            if not (shares.isascii() and shares.isdigit() and len(shares) <= _MAX_SHARES_DIGITS):
                raise InvalidRequestError("shares must be a whole number from 1 to 10^100")
        funding.shares[address] = shares
    if len(funding.shares.keys() - {job.definition.owner}) > MAX_FUNDERS:
        raise InvalidRequestError(f"funders may hold at most {MAX_FUNDERS} beside the owner")
    if balance and not funding.shares:
        funding.shares[job.definition.owner] = str(balance * SHARES_PER_COIN)
    return funding
