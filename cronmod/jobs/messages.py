"""What owners, editors, funders and governance can do to a job."""

from dataclasses import dataclass

from msgspec.structs import replace

from cronmod.engine.due_index import NEVER
from cronmod.jobs import checks, lifecycle, state
from cronmod.jobs.cron_expression import MAX_CRON_CHARS
from cronmod.jobs.edits import edited_steps
from cronmod.jobs.errors import JobExistsError, WrongStateError, WrongVersionError
from cronmod.jobs.escrow import REFUND_GAS, Escrow
from cronmod.jobs.funding import Funding
from cronmod.jobs.job import ACTIVE, ENDING, PAUSED, SUSPENDED, Job, job_address
from cronmod.jobs.params import Params
from cronmod.jobs.run_context import running_job
from cronmod.jobs.spec import Spec
from cronmod.ports import Bank
from cronmod.proto import base_pb
from cronmod.proto import cronmod_pb as pb
from cronmod.schedules.authority import is_authority, is_security_address
from cronmod.sdk.addresses import GOV_ADDRESS
from cronmod.sdk.coins import read_amount, read_coins
from cronmod.sdk.context import Context
from cronmod.sdk.errors import (
    InvalidCoinsError,
    InvalidRequestError,
    UnauthorizedError,
    located,
    quoted,
)
from cronmod.sdk.module import require_gov
from cronmod.sdk.router import Router
from cronmod.sdk.wire import pack

# For checking a spec, or decoding the messages of an ExecAsJob, whether or not they pass.
CHECK_GAS = 10_000
CHECK_GAS_PER_BYTE = 5
CRON_GAS_PER_CHAR = 500


@dataclass(frozen=True, slots=True)
class Messages:
    bank: Bank
    escrow: Escrow
    reader: checks.SpecReader
    router: Router

    def create_job(self, ctx: Context, message: pb.MsgCreateJob) -> pb.MsgCreateJobResponse:
        owner, params = ctx.chain.addresses.raw[message.owner], state.PARAMS.get(ctx)
        if params.wire.job_creation != pb.JOB_CREATION_OPEN and not is_authority(ctx, owner):
            raise UnauthorizedError(
                "job_creation lets only governance and the sub-authorities create jobs"
            )
        checks.check_name(message.name)
        if state.IDS_BY_OWNER.has(ctx, (owner, message.name)):
            raise JobExistsError(message.owner, message.name)
        with located("spec"):
            spec = self._read_spec(ctx, message.spec, params)
            definition = checks.define(owner, message.name, 1, spec)
            progress = lifecycle.new_progress(ctx, spec)
        ctx.gas.consume(REFUND_GAS, "job")
        job, funding = Job(state.NEXT_ID.add(ctx), definition, progress), Funding("0", {})
        address = ctx.chain.addresses.text[definition.address]
        lifecycle.announce(ctx, "job_created", job, ("address", address))
        self.escrow.set_deposit(ctx, funding, owner, definition.size * params.deposit_per_byte)
        with located("fee_funds"):
            if message.fee_funds.ListFields() and (amount := _read_fee(ctx, message.fee_funds)):
                self.escrow.pay_in(ctx, job, funding, owner, amount)
        checks.require_at_most(message.coins, checks.MAX_COINS, "coins")
        with located("coins"):
            self.bank.require_sendable(ctx, coins := read_coins(message.coins))
            self.bank.send(ctx, owner, definition.address, coins)
        lifecycle.activate(ctx, job, params)
        lifecycle.announce_booking(ctx, job)
        state.FUNDING.set(ctx, job.id, funding)
        state.insert(ctx, job)
        return pb.MsgCreateJobResponse(id=job.id, address=address)

    def update_job(self, ctx: Context, message: pb.MsgUpdateJob) -> pb.MsgUpdateJobResponse:
        job, params = _load_own(ctx, message.job, message.sender, "update"), state.PARAMS.get(ctx)
        _require_version(job, message.version or job.definition.version)
        progress, old = job.progress, job.definition.spec
        lifecycle.catch_up(ctx, job)
        with located("spec"):
            spec = self._read_spec(ctx, message.spec, params)
            if 0 < spec.max_runs <= progress.runs:
                raise InvalidRequestError(
                    f"trigger: max_runs must be above the {progress.runs} runs that it has had"
                )
            if spec.grid != old.grid:
                _move_to_grid(ctx, job, spec)
            if progress.retry > spec.retry_limit:
                progress.forget_retry()
            self._redefine(ctx, job, spec, job.definition.owner)
        lifecycle.announce_booking(ctx, job)
        if progress.state == PAUSED:
            lifecycle.end_if_spent(ctx, job)
        else:
            lifecycle.activate(ctx, job, params)
        state.save(ctx, job)
        return pb.MsgUpdateJobResponse(version=job.definition.version)

    def edit_job(self, ctx: Context, message: pb.MsgEditJob) -> pb.MsgEditJobResponse:
        job = _load_live(ctx, message.job, message.sender)
        sender, spec = ctx.chain.addresses.raw[message.sender], job.definition.spec
        editor = None
        if sender != job.definition.owner:
            editor = next((each for each in spec.editors if each.address == sender), None)
            if editor is None:
                raise UnauthorizedError(
                    f"{message.sender} is neither the owner nor an editor of job {job.id}"
                )
        _require_version(job, message.version)
        ctx.gas.consume(CHECK_GAS + CHECK_GAS_PER_BYTE * message.ByteSize(), "job spec")
        steps = edited_steps(ctx, self.reader, spec.steps, message.edits, editor)
        self._redefine(ctx, job, replace(spec, steps=steps), sender)
        state.save(ctx, job)
        return pb.MsgEditJobResponse(version=job.definition.version)

    def fund_job(self, ctx: Context, message: pb.MsgFundJob) -> pb.MsgFundJobResponse:
        job = _load_live(ctx, message.job, message.sender)
        if not (amount := _read_fee(ctx, message.amount)):
            raise InvalidCoinsError("the amount is zero")
        funding = state.load_funding(ctx, job.id)
        self.escrow.pay_in(ctx, job, funding, ctx.chain.addresses.raw[message.sender], amount)
        if job.progress.state == SUSPENDED:
            lifecycle.activate(ctx, job, state.PARAMS.get(ctx))
        state.FUNDING.set(ctx, job.id, funding)
        state.save(ctx, job)
        return pb.MsgFundJobResponse()

    def withdraw_from_job(
        self, ctx: Context, message: pb.MsgWithdrawFromJob
    ) -> pb.MsgWithdrawFromJobResponse:
        job = state.load(ctx, message.job, message.sender)
        asked = _read_fee(ctx, message.amount) if message.amount.ListFields() else None
        if asked == 0:
            raise InvalidCoinsError("the amount is zero; leave it out to withdraw everything")
        funding = state.load_funding(ctx, job.id)
        paid = self.escrow.pay_out(
            ctx, job, funding, ctx.chain.addresses.raw[message.sender], asked
        )
        state.FUNDING.set(ctx, job.id, funding)
        state.save(ctx, job)
        amount = base_pb.Coin(denom=ctx.chain.denom, amount=str(paid))
        return pb.MsgWithdrawFromJobResponse(amount=amount)

    def pause_job(self, ctx: Context, message: pb.MsgPauseJob) -> pb.MsgPauseJobResponse:
        job = _load_own(ctx, message.job, message.sender, "pause")
        if job.progress.state == PAUSED:
            raise WrongStateError(f"job {job.id} is already paused")
        lifecycle.catch_up(ctx, job)
        lifecycle.pause(ctx, job, pb.JOB_CAUSE_OWNER)
        lifecycle.end_if_spent(ctx, job)
        state.save(ctx, job)
        return pb.MsgPauseJobResponse()

    def resume_job(self, ctx: Context, message: pb.MsgResumeJob) -> pb.MsgResumeJobResponse:
        job, params = _load_own(ctx, message.job, message.sender, "resume"), state.PARAMS.get(ctx)
        if job.progress.state == ACTIVE:
            raise WrongStateError(f"job {job.id} is already active")
        if job.progress.state == SUSPENDED:
            _require_can_run(ctx, job, params)
        lifecycle.activate(ctx, job, params)
        state.save(ctx, job)
        return pb.MsgResumeJobResponse()

    def run_job(self, ctx: Context, message: pb.MsgRunJob) -> pb.MsgRunJobResponse:
        job = _load_own(ctx, message.job, message.sender, "run")
        _require_can_run(ctx, job, state.PARAMS.get(ctx))
        if job.progress.state == SUSPENDED:
            raise WrongStateError(f"job {job.id} is suspended; resume it first")
        if job.progress.manual_at is not None:
            raise WrongStateError(f"job {job.id} already has a manual run queued")
        job.progress.manual_at = job.definition.spec.grid.now(ctx) + 1
        lifecycle.announce(ctx, "job_run_queued", job)
        state.save(ctx, job)
        return pb.MsgRunJobResponse()

    def cancel_job(self, ctx: Context, message: pb.MsgCancelJob) -> pb.MsgCancelJobResponse:
        job = state.load(ctx, message.job, message.sender)
        sender = ctx.chain.addresses.raw[message.sender]
        is_owner = sender == job.definition.owner
        if not (is_owner or sender == GOV_ADDRESS or is_security_address(ctx, sender)):
            raise UnauthorizedError(
                f"only its owner, governance and security_address may cancel job {job.id}"
            )
        if job.progress.state != ENDING:
            lifecycle.end(ctx, job, pb.JOB_CAUSE_OWNER if is_owner else pb.JOB_CAUSE_AUTHORITY)
        if running_job(ctx, job.id):
            state.save(ctx, job)  # The run must be paid for before anything is refunded.
        else:
            self.escrow.close(ctx, job)
        return pb.MsgCancelJobResponse()

    def exec_as_job(self, ctx: Context, message: pb.MsgExecAsJob) -> pb.MsgExecAsJobResponse:
        checks.check_name(message.name)
        if not 0 < len(message.msgs) <= checks.MAX_MESSAGES:
            raise InvalidRequestError(
                f"msgs must hold 1 to {checks.MAX_MESSAGES} messages, not {len(message.msgs)}"
            )
        ctx.gas.consume(CHECK_GAS + CHECK_GAS_PER_BYTE * message.ByteSize(), "messages")
        address = job_address(ctx.chain.addresses.raw[message.owner], message.name)
        response = pb.MsgExecAsJobResponse()
        for index, packed in enumerate(message.msgs):
            with located(f"msgs[{index}]"):
                inner = self.router.decode(packed.type_url, packed.value)
                response.responses.append(pack(self.router.deliver_as(ctx, address, inner)))
        return response

    def update_job_params(
        self, ctx: Context, message: pb.MsgUpdateJobParams
    ) -> pb.MsgUpdateJobParamsResponse:
        require_gov(ctx, message.authority)
        with located("params"):
            state.PARAMS.set(ctx, Params(message.params))
        return pb.MsgUpdateJobParamsResponse()

    def _read_spec(self, ctx: Context, wire: pb.JobSpec, params: Params) -> Spec:
        cron_gas = CRON_GAS_PER_CHAR * min(len(wire.trigger.cron), MAX_CRON_CHARS)
        ctx.gas.consume(CHECK_GAS + CHECK_GAS_PER_BYTE * wire.ByteSize() + cron_gas, "job spec")
        params.require_admits(spec := self.reader.read(ctx, wire, params))
        return spec

    def _redefine(self, ctx: Context, job: Job, spec: Spec, sender: bytes) -> None:
        old, rate = job.definition, state.PARAMS.get(ctx).deposit_per_byte
        new = job.definition = checks.define(old.owner, old.name, old.version + 1, spec)
        funding = state.load_funding(ctx, job.id)
        deposit, held = new.size * rate, int(funding.deposit)
        if sender != old.owner:
            # An editor pays for the growth that the deposit does not cover, and takes nothing out.
            deposit = max(held, min(deposit, held + (new.size - old.size) * rate))
        self.escrow.set_deposit(ctx, funding, sender, deposit)
        state.FUNDING.set(ctx, job.id, funding)
        state.DEFINITIONS.set(ctx, job.id, new)
        by = ("sender", ctx.chain.addresses.text[sender])
        lifecycle.announce(ctx, "job_updated", job, ("version", str(new.version)), by)


def _load_live(ctx: Context, reference: pb.JobRef, sender: str) -> Job:
    job = state.load(ctx, reference, sender)
    if job.progress.state == ENDING:
        raise WrongStateError(f"job {job.id} has ended")
    return job


def _load_own(ctx: Context, reference: pb.JobRef, sender: str, verb: str) -> Job:
    job = _load_live(ctx, reference, sender)
    if ctx.chain.addresses.raw[sender] != job.definition.owner:
        owner = ctx.chain.addresses.text[job.definition.owner]
        raise UnauthorizedError(f"only its owner, {owner}, may {verb} job {job.id}")
    return job


def _require_version(job: Job, version: int) -> None:
    if version != job.definition.version:
        raise WrongVersionError(
            f"job {job.id} has version {job.definition.version}, not {version}; read it again"
        )


def _require_can_run(ctx: Context, job: Job, params: Params) -> None:
    if cause := params.obstacle(job.definition.spec, int(job.progress.fee_balance)):
        raise WrongStateError(
            f"job {job.id} cannot run: {lifecycle.describe_obstacle(ctx, job, cause, params)}"
        )


def _read_fee(ctx: Context, coin: base_pb.Coin) -> int:
    if coin.denom != ctx.chain.denom:
        raise InvalidCoinsError(f"fees are paid in {ctx.chain.denom}, not {quoted(coin.denom)}")
    return read_amount(coin.amount)


def _move_to_grid(ctx: Context, job: Job, spec: Spec) -> None:
    progress, old, new = job.progress, job.definition.spec.grid, spec.grid
    if new.has_ticks_of(old) and progress.next_tick <= new.end:
        return
    lifecycle.pass_ticks(job, old.now(ctx))
    now = progress.seen = new.now(ctx)
    progress.next_tick = lifecycle.first_tick(ctx, spec)
    # The old grid's tick at this very moment may have run already.
    if progress.next_tick == now and old.counts_time == new.counts_time and old.holds(now):
        progress.next_tick = new.advance(now, 1)
    if progress.next_tick == NEVER:
        raise InvalidRequestError(f"trigger: it has no tick after {new.describe(now)}")
    progress.forget_retry()
    if progress.manual_at is not None:
        progress.manual_at = now + 1
