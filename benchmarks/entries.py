"""Registers a workload's schedules or jobs."""

from benchmarks.bench import CRON, GOV, TOKEN_SUPPLY, recipient, transfer
from cronmod.proto import base_pb, cron_pb, cronmod_pb
from cronmod.sdk.coins import DEFAULT_DENOM

ARGON2 = '{"argon2":{"mem_cost":256,"time_cost":3}}'
ENTRIES_PER_BLOCK = 20_000


def schedule_name(index):
    return f"schedule-{index:07}"


def payees(workload, index):
    return [recipient(index * workload.messages + n) for n in range(workload.messages)]


def fails(workload, index):
    return workload.fail_every > 0 and index % workload.fail_every == 0


def register(bench, period, limit):
    """Return the address that each entry's contracts see as the sender."""
    workload = bench.workload
    bench.set_up([(_job_params if workload.jobs else _schedule_params)(bench, limit)])
    message = _job if workload.jobs else _schedule
    senders = []
    for start in range(0, workload.n, ENTRIES_PER_BLOCK):
        indexes = range(start, min(start + ENTRIES_PER_BLOCK, workload.n))
        responses = bench.set_up(message(bench, index, period) for index in indexes)
        senders += [response.address if workload.jobs else CRON for response in responses]
    return senders


def _calls(bench, index):
    workload = bench.workload
    calls = [
        ARGON2 if workload.call == "argon2" else transfer(to, 1) for to in payees(workload, index)
    ]
    if fails(workload, index):
        calls.append(transfer(recipient(index), TOKEN_SUPPLY + 1))
    return calls


def _schedule_params(bench, limit):
    return cron_pb.MsgUpdateParams(authority=GOV, params=cron_pb.Params(limit=limit))


def _schedule(bench, index, period):
    return cron_pb.MsgAddSchedule(
        authority=GOV,
        name=schedule_name(index),
        period=period,
        msgs=[{"contract": bench.contract(index), "msg": call} for call in _calls(bench, index)],
    )


def _job_params(bench, limit):
    """Room in the lane for every job."""
    answer, _ = bench.app.route_query("/cronmod.v1.JobQuery/JobParams", b"")
    params = cronmod_pb.QueryJobParamsResponse.FromString(answer).params
    params.low_lane_gas = max(params.low_lane_gas, limit * 100_000)
    # The owner pays deposits, which the ledger does not follow.
    del bench.ledger[DEFAULT_DENOM, bench.keys[0].address]
    return cronmod_pb.MsgUpdateJobParams(authority=GOV, params=params)


def _job(bench, index, period):
    calls = [
        {"contract": bench.contract(index), "msg": call.encode()} for call in _calls(bench, index)
    ]
    return cronmod_pb.MsgCreateJob(
        owner=bench.keys[0].address,
        name=f"job-{index:07}",
        spec=cronmod_pb.JobSpec(
            trigger={"every_blocks": period},
            msgs=[{"execute": call} for call in calls],
            gas_limit=100_000,
            stage=cronmod_pb.JOB_STAGE_END_BLOCK,
        ),
        fee_funds=base_pb.Coin(denom=DEFAULT_DENOM, amount=str(10**8)),
    )
