"""Short ways to make jobs, and to see what a block did with them."""

from datetime import timedelta

import pytest

from cronmod.jobs.job import ESCROW_ADDRESS
from cronmod.proto import cronmod_pb as pb
from cronmod.sdk.cosmos_json import to_json
from cronmod.sdk.times import SECOND
from cronmod_node.client.results import RefusedError, read_events
from cronmod_node.client.specs import call
from cronmod_node.testing import Chain

FUND = "1000000untrn"
MINUTE = timedelta(minutes=1)
MINUTE_NS = 60 * SECOND
RUN_EVENTS = ("job_executed", "job_failed", "job_condition_false", "job_skipped")


def increment(counter):
    return call(counter, {"increment": {}})


def count(chain, counter):
    return chain.query_contract(counter, {"count": {}})["count"]


def create(chain, trigger, *messages, name="job", fund=FUND, gas_limit=200_000, **options):
    return chain.create_job(name, trigger, messages, fund=fund, gas_limit=gas_limit, **options)


def refused(text):
    return pytest.raises(RefusedError, match=text)


def events(chain, *kinds):
    """Those of the last block's stages."""
    return [e for e in read_events(chain.last_block.response.events) if e.type in kinds]


def heights(job):
    return [run.height for run in job.runs()]


def tally(job):
    return {field.name: value for field, value in job.ticks.ListFields()}


def escrow(chain):
    return chain.app.head.chain.addresses.text[ESCROW_ADDRESS]


def params_update(chain, **changes):
    params = chain.query(pb.QueryJobParamsRequest()).params
    for name, value in changes.items():
        setattr(params, name, value)
    return pb.MsgUpdateJobParams(authority=chain.gov_address, params=params)


def small_lanes(floor):
    return {f"{lane}_lane_gas": str(floor) for lane in ("high", "medium", "low")}


def set_params(chain, **changes):
    chain.govern(params_update(chain, **changes))


def imported(chain, state=None):
    """A new chain that carries on from this one's export."""
    state = state or chain.export_state()
    return Chain(state, initial_height=chain.height + 1, time_ns=chain.time_ns)


def state_with_jobs(chain, specs, fee_balance=10**9, **params):
    """The chain's export, with a funded job of alice's for each spec. Ids count from 1."""
    state = chain.export_state()
    documents = {id(spec): to_json(spec) for spec in {id(spec): spec for spec in specs}.values()}
    state["job"]["params"] |= params
    state["job"]["next_id"] = "0"
    state["job"]["jobs"] = [
        {
            "id": number,
            "owner": chain.alice.address,
            "name": f"job-{number}",
            "spec": documents[id(spec)],
            "fee_balance": str(fee_balance),
        }
        for number, spec in enumerate(specs, 1)
    ]
    coins = [{"denom": "untrn", "amount": str(fee_balance * len(specs))}]
    state["bank"]["balances"].append({"address": escrow(chain), "coins": coins})
    state["bank"]["supply"] = []
    return state


def job_reports(chain):
    """A list that holds the jobs' stage reports of the latest block."""
    reports = []

    def hear(block):
        reports[:] = [each for each in block.reports if getattr(each, "kind", "") == "job"]

    chain.app.listeners.append(hear)
    return reports
