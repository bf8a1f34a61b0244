"""Short ways to set schedules up and to see them run."""

from cronmod.proto import cron_pb, cronmod_pb
from cronmod.sdk.module import Stage
from cronmod_node.client.messages import schedule_calls
from tests.support.chains import ALICE, block_events

BEGIN, END = Stage.BEGIN_BLOCK, Stage.END_BLOCK
INCREMENT, FAIL, SPIN = {"increment": {}}, {"fail": {}}, {"spin": {}}


def add(name, period, *calls, stage=END, by=ALICE, kind=cron_pb.MsgAddSchedule):
    msgs = schedule_calls(calls)
    return kind(authority=by, name=name, period=period, msgs=msgs, execution_stage=stage)


def update(*arguments, **options):
    return add(*arguments, **options, kind=cronmod_pb.MsgUpdateSchedule)


def remove(name, by=ALICE):
    return cron_pb.MsgRemoveSchedule(authority=by, name=name)


def set_params(chain, limit=5, security_address=""):
    params = cron_pb.Params(limit=limit, security_address=security_address)
    chain.govern(cron_pb.MsgUpdateParams(authority=chain.gov_address, params=params))


def set_extra_params(chain, *sub_authorities, gas_limit=10_000_000):
    params = cronmod_pb.Params(
        sub_authorities=[ALICE, *sub_authorities], schedule_gas_limit=gas_limit
    )
    chain.govern(cronmod_pb.MsgUpdateParams(authority=chain.gov_address, params=params))


def names_run(block):
    return [event["name"] for event in block_events(block, "schedule_executed", "schedule_failed")]


def run_heights(chain, name):
    return [run.height for run in chain.schedule_runs(name)]


def stored(chain, name):
    return chain.query(cron_pb.QueryGetScheduleRequest(name=name)).schedule


def count(chain, counter):
    return chain.query_contract(counter, {"count": {}})["count"]
