"""A valid message of every type, for tests that go on to spoil them."""

from cronmod.proto import (
    auth_pb,
    bank_pb,
    comet_pb,
    consensus_pb,
    cron_pb,
    cronmod_pb,
    google_pb,
    gov_pb,
    wasm_pb,
)
from cronmod_node.client import messages as build
from cronmod_node.client import specs
from tests.support.chains import ALICE, BOB

INCREMENT = {"increment": {}}


def for_alice(counter, code, proposal_id, job_address):
    """`counter` has code 1 and alice as its admin, and her job "a" has `job_address`."""
    calls, coin = [(counter, INCREMENT)], build.coins("5untrn")
    job, of_contract = cronmod_pb.JobRef(owner=ALICE, name="a"), {"contract": counter}
    anyone = wasm_pb.AccessConfig(permission=wasm_pb.ACCESS_TYPE_EVERYBODY)
    whole = gov_pb.WeightedVoteOption(option=gov_pb.VOTE_OPTION_NO, weight="1")
    return [
        build.send(ALICE, BOB, "5untrn"),
        bank_pb.MsgMultiSend(
            inputs=[bank_pb.Input(address=ALICE, coins=coin)],
            outputs=[bank_pb.Output(address=BOB, coins=coin)],
        ),
        build.store_code(ALICE, code),
        build.instantiate(ALICE, 1, {}, label="a", admin=BOB, funds="5untrn"),
        wasm_pb.MsgInstantiateContract2(sender=ALICE, code_id=1, label="a", msg=b"{}", salt=b"a"),
        build.execute(ALICE, counter, INCREMENT, "5untrn"),
        build.migrate(ALICE, counter, 1, {}),
        wasm_pb.MsgUpdateAdmin(sender=ALICE, new_admin=ALICE, **of_contract),
        wasm_pb.MsgClearAdmin(sender=ALICE, **of_contract),
        wasm_pb.MsgUpdateInstantiateConfig(
            sender=ALICE, code_id=1, new_instantiate_permission=anyone
        ),
        build.add_schedule(ALICE, "a", 2, calls),
        cronmod_pb.MsgUpdateSchedule(
            authority=ALICE, name="a", period=3, msgs=build.schedule_calls(calls)
        ),
        build.remove_schedule(ALICE, "a"),
        build.proposal(ALICE, [], "a"),
        gov_pb.MsgVote(proposal_id=proposal_id, voter=ALICE, option=gov_pb.VOTE_OPTION_YES),
        gov_pb.MsgVoteWeighted(proposal_id=proposal_id, voter=ALICE, options=[whole]),
        gov_pb.MsgCancelProposal(proposal_id=proposal_id, proposer=ALICE),
        *[
            build.create_job(ALICE, "a", spec, fund="1000000untrn", spend="50untrn")
            for spec in _job_specs(counter)
        ],
        *[cronmod_pb.MsgUpdateJob(sender=ALICE, job=job, spec=one) for one in _job_specs(counter)],
        cronmod_pb.MsgEditJob(
            sender=ALICE, job=job, version=1, edits=[specs.insert(0, specs.call(*calls[0]))]
        ),
        build.fund_job(ALICE, job, "5000untrn"),
        build.withdraw_from_job(ALICE, job, "5untrn"),
        cronmod_pb.MsgPauseJob(sender=ALICE, job=job),
        cronmod_pb.MsgResumeJob(sender=ALICE, job=job),
        cronmod_pb.MsgRunJob(sender=ALICE, job=job),
        cronmod_pb.MsgCancelJob(sender=ALICE, job=job),
        build.exec_as_job(ALICE, "a", [build.execute(job_address, counter, INCREMENT)]),
    ]


def for_governance(chain):
    gov = chain.gov_address
    current = [
        kind(authority=gov, params=chain.query(request()).params)
        for kind, request in [
            *[
                (pb.MsgUpdateParams, pb.QueryParamsRequest)
                for pb in (auth_pb, bank_pb, cron_pb, cronmod_pb, gov_pb, wasm_pb)
            ],
            (cronmod_pb.MsgUpdateJobParams, cronmod_pb.QueryJobParamsRequest),
        ]
    ]
    block = comet_pb.BlockParams(max_bytes=-1, max_gas=20_000_000)
    member = cronmod_pb.CouncilMember(address=ALICE, weight=1)
    validator = cronmod_pb.Validator(public_key=bytes(32), power=1)
    return [
        *current,
        consensus_pb.MsgUpdateParams(authority=gov, block=block),
        cronmod_pb.MsgUpdateCouncil(authority=gov, members=[member]),
        cronmod_pb.MsgUpdateValidators(authority=gov, validators=[validator]),
    ]


def _job_specs(counter):
    second = google_pb.Duration(seconds=1)
    common = {
        "msgs": [
            specs.call(counter, {"increment": {"n": 0}}, context={"/increment/n": "height"}),
            specs.pay(BOB, "1untrn"),
        ],
        "gas_limit": 200_000,
        "editors": [cronmod_pb.JobEditor(address=BOB, contracts=[counter])],
    }
    check = cronmod_pb.ConditionCheck(
        contract=counter,
        query=b'{"count":{}}',
        pointer="/count",
        comparison=cronmod_pb.COMPARISON_GE,
        value="0",
    )
    return [
        cronmod_pb.JobSpec(
            trigger=cronmod_pb.Trigger(every_blocks=1),
            condition=cronmod_pb.Condition(checks=[check]),
            **common,
        ),
        cronmod_pb.JobSpec(
            trigger=cronmod_pb.Trigger(every=second, max_runs=9),
            missed_ticks=specs.replay(3),
            retries=cronmod_pb.Retries(limit=2, delay=second),
            **common,
        ),
        cronmod_pb.JobSpec(
            trigger=cronmod_pb.Trigger(cron="* * * * *"),
            priority=cronmod_pb.JOB_PRIORITY_HIGH,
            **common,
        ),
    ]
