"""Reading jobs, their status and their runs, and rehearsing a new or changed one."""

from dataclasses import dataclass

from cronmod.engine.runs import CONDITION_FALSE, SUCCEEDED, Run
from cronmod.jobs import state
from cronmod.jobs.checks import check_name
from cronmod.jobs.execution import Executor
from cronmod.jobs.job import Job, job_address
from cronmod.jobs.messages import Messages
from cronmod.jobs.params import DEFAULT_GAS_LIMIT, Params
from cronmod.jobs.run_context import Running
from cronmod.jobs.status import TICKS_LISTED, job_status, runs_funded
from cronmod.jobs.wire import job_to_wire
from cronmod.ports import Bank
from cronmod.proto import cronmod_pb as pb
from cronmod.sdk.collections import group
from cronmod.sdk.context import Branch, Context
from cronmod.sdk.errors import InvalidRequestError
from cronmod.sdk.events import EventLog
from cronmod.sdk.gas import GasMeter
from cronmod.sdk.module import Stage
from cronmod.sdk.pagination import paginate

MAX_STATUSES_PER_PAGE = 100
JOB_QUERY_GAS = 20_000
JOB_QUERY_GAS_PER_PART = 3_000
# A run's gas grows with the contract's state, and an unused limit costs nothing.
GAS_MARGIN_PERCENT = 150
GAS_MARGIN = 20_000


@dataclass(frozen=True, slots=True)
class Queries:
    """Statuses and runs read this node's history, so contracts must not reach them."""

    bank: Bank
    messages: Messages
    executor: Executor

    def job_params(self, ctx: Context, _: pb.QueryJobParamsRequest) -> pb.QueryJobParamsResponse:
        return pb.QueryJobParamsResponse(params=state.PARAMS.get(ctx).wire)

    def job(self, ctx: Context, request: pb.QueryJobRequest) -> pb.QueryJobResponse:
        job = state.load(ctx, request)
        spec, funding = job.definition.spec, state.load_funding(ctx, job.id)
        parts = sum(map(len, (spec.steps, spec.checks, spec.editors, funding.shares)))
        ctx.gas.consume(JOB_QUERY_GAS + JOB_QUERY_GAS_PER_PART * parts, "job")
        return pb.QueryJobResponse(job=job_to_wire(ctx, job, funding))

    def job_address(
        self, ctx: Context, request: pb.QueryJobAddressRequest
    ) -> pb.QueryJobAddressResponse:
        check_name(request.name)
        address = job_address(ctx.chain.addresses.raw[request.owner], request.name)
        return pb.QueryJobAddressResponse(address=ctx.chain.addresses.text[address])

    def run_context(self, ctx: Context, _: pb.QueryRunContextRequest) -> pb.QueryRunContextResponse:
        context = ctx.run.to_wire(ctx) if isinstance(ctx.run, Running) else None
        return pb.QueryRunContextResponse(context=context)

    def job_status(
        self, ctx: Context, request: pb.QueryJobStatusRequest
    ) -> pb.QueryJobStatusResponse:
        status = job_status(ctx, self.bank, _live_or_ended(ctx, request), in_outline=False)
        return pb.QueryJobStatusResponse(status=status)

    def job_statuses(
        self, ctx: Context, request: pb.QueryJobStatusesRequest
    ) -> pb.QueryJobStatusesResponse:
        paging, prefix = request.pagination, request.name_prefix.encode()
        paging.limit = min(paging.limit, MAX_STATUSES_PER_PAGE)
        if request.owner:
            within = group(ctx.chain.addresses.raw[request.owner]) + prefix
            owned, page = paginate(ctx, state.IDS_BY_OWNER, paging, within, total=0)
            ids = [job_id for _, job_id in owned]
        elif prefix:
            named, page = paginate(ctx, state.IDS_BY_NAME, paging, prefix, total=0)
            ids = [job_id for _, job_id in named]
        else:
            listed, page = paginate(ctx, state.PROGRESS, paging, total=state.COUNT.get(ctx))
            ids = [job_id for job_id, _ in listed]
        jobs = filter(None, [state.peek(ctx, job_id) for job_id in ids])
        statuses = [job_status(ctx, self.bank, job, in_outline=True) for job in jobs]
        return pb.QueryJobStatusesResponse(statuses=statuses, pagination=page)

    def job_runs(self, ctx: Context, request: pb.QueryJobRunsRequest) -> pb.QueryJobRunsResponse:
        job = _live_or_ended(ctx, request)
        last_run = job.progress.last_run
        runs = state.HISTORY.recent_on_wire(ctx.store, state.history_key(job.id), last_run)
        return pb.QueryJobRunsResponse(runs=runs)

    def quote(self, ctx: Context, request: pb.QueryQuoteRequest) -> pb.QueryQuoteResponse:
        if request.HasField("job") == request.HasField("update"):
            raise InvalidRequestError("set exactly one of job and update")
        message = request.job if request.HasField("job") else request.update
        params, wire = state.PARAMS.get(ctx), message.spec
        own_limit = wire.gas_limit
        if not own_limit and wire.priority in params.floors:
            wire.gas_limit = params.max_gas_limit(wire.priority)
        with (branch := Branch(ctx)):
            job = self._apply(ctx, message)
            deposit, balance = state.load_funding(ctx, job.id).deposit, job.progress.fee_balance
            run, reason, unmet = self._rehearse(ctx, job, params)
        branch.discard()
        spec = job.definition.spec
        wanted = run.gas_used * GAS_MARGIN_PERCENT // 100 + GAS_MARGIN
        if run.failure:  # It stopped short, so its gas says little of a run that succeeds.
            wanted = max(wanted, DEFAULT_GAS_LIMIT)
        gas_limit = own_limit or params.fitted(wanted, spec.priority)
        reserve, fee = params.fee(spec, gas_limit), params.fee(spec, run.gas_used)
        run.fee = str(fee)
        count = min(spec.max_runs or TICKS_LISTED, TICKS_LISTED)
        upcoming = spec.grid.upcoming(job.progress.next_tick, count)
        return pb.QueryQuoteResponse(
            address=ctx.chain.addresses.text[job.definition.address],
            deposit=deposit,
            run=run.to_wire(reason),
            gas_limit=gas_limit,
            fee_reserve=str(reserve),
            runs_funded=runs_funded(int(balance), reserve, fee),
            next_ticks=filter(None, map(spec.grid.tick_to_wire, upcoming)),
            condition_unmet=unmet,
        )

    def _apply(self, ctx: Context, message: pb.MsgCreateJob | pb.MsgUpdateJob) -> Job:
        # The limits on a spec bound this work, and the query's gas is kept for the run.
        unmetered = Context(ctx.store, ctx.chain, ctx.height, ctx.time_ns, GasMeter())
        if isinstance(message, pb.MsgUpdateJob):
            self.messages.update_job(unmetered, message)
            return state.load(unmetered, message.job, message.sender)
        return state.load(unmetered, pb.JobRef(id=self.messages.create_job(unmetered, message).id))

    def _rehearse(self, ctx: Context, job: Job, params: Params) -> tuple[Run, str, str]:
        run = Run(1, ctx.height, ctx.time_ns, gas_used=params.base_gas)
        ctx.run = running = Running(job, run, set(), params)
        reason = unmet = ""
        if job.definition.spec.checks:
            reason = self.executor.check(ctx, running)
        if run.outcome == CONDITION_FALSE:
            reason, unmet, run.outcome = "", reason, SUCCEEDED
        if not reason:
            reason, _ = self.executor.send(ctx, EventLog(Stage.BEGIN_BLOCK.mode), running)
        ctx.run = None
        return run, reason, unmet


def _live_or_ended(ctx: Context, request: state.Reference) -> Job:
    if job := state.find(ctx, request):
        return job
    address = (
        b"" if request.id else job_address(ctx.chain.addresses.raw[request.owner], request.name)
    )
    if job := state.recall(ctx, request.id, address):
        return job
    raise state.not_found(request)
