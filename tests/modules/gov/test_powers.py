"""What a passed proposal can do, and that nobody else can."""

import pytest

from cronmod.proto import bank_pb, cron_pb, cronmod_pb, google_pb, gov_pb, message_class
from cronmod.sdk.events import MAX_GOV_EVENT_BYTES_PER_BLOCK
from cronmod_node.client import messages
from tests.modules.gov.council import FAILED, PASSED, failure
from tests.modules.wasm.scripts import run
from tests.support.chains import ALICE, BOB, block_events, refused
from tests.support.contracts import wasm
from tests.support.random_messages import TX_MESSAGES

PARAM_CHANGES = {
    "cosmos.auth.v1beta1.MsgUpdateParams": ("max_memo_characters", 9),
    "cosmos.bank.v1beta1.MsgUpdateParams": ("default_send_enabled", False),
    "cosmos.gov.v1.MsgUpdateParams": ("quorum", "0.75"),
    "cosmwasm.wasm.v1.MsgUpdateParams": ("instantiate_default_permission", 1),
    "cronmod.v1.MsgUpdateJobParams": ("job_gas_price", "0.5"),
    "cronmod.v1.MsgUpdateParams": ("schedule_gas_limit", 50_000),
    "neutron.cron.MsgUpdateParams": ("limit", 1),
}
WITH_PARAMS = [kind.full_name for kind in TX_MESSAGES if "params" in kind.fields_by_name]
FOR_GOVERNANCE = [
    kind.full_name
    for kind in TX_MESSAGES
    if "authority" in kind.fields_by_name and "Schedule" not in kind.name
]


def read_params(chain, message_name):
    request = message_name.replace("MsgUpdate", "Query") + "Request"
    return chain.query(message_class(request)()).params


@pytest.mark.parametrize("name", WITH_PARAMS)
def test_a_proposal_changes_each_modules_params(chain, name):
    params = read_params(chain, name)
    setattr(params, *PARAM_CHANGES[name])
    assert read_params(chain, name) != params
    chain.govern(message_class(name)(authority=chain.gov_address, params=params))
    assert read_params(chain, name) == params


@pytest.mark.parametrize("name", FOR_GOVERNANCE)
def test_not_even_the_whole_council_can_do_it_without_a_proposal(chain, name):
    with refused(4, "submit a proposal"):
        chain.transact(message_class(name)(authority=ALICE))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"voting_period": google_pb.Duration(nanos=999_999_999)}, "voting_period must be from 1s"),
        ({"voting_period": google_pb.Duration(seconds=366 * 86_400)}, "to 365 days"),
        ({"voting_period": google_pb.Duration(seconds=9, nanos=-1)}, "voting_period must be"),
        ({"max_deposit_period": google_pb.Duration(seconds=2**63 - 1)}, "max_deposit_period"),
        ({"quorum": "1.1"}, "quorum must be a decimal"),
        ({"threshold": "1.0"}, "no proposal could ever pass"),
        ({"expedited_threshold": "0.4"}, "at least threshold"),
        ({"min_deposit": messages.coins("1untrn")}, "takes no deposits"),
    ],
)
def test_params_that_would_break_governance_are_refused(chain, change, cause):
    params = chain.query(gov_pb.QueryParamsRequest()).params
    for name in change:
        params.ClearField(name)
    params.MergeFrom(gov_pb.Params(**change))
    update = gov_pb.MsgUpdateParams(authority=chain.gov_address, params=params)
    assert cause in failure(chain, update)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ([], "an empty council"),
        ([(BOB, 0)], "members[0]: weight is 0"),
        ([(BOB, 1), (BOB.upper(), 1)], "listed twice"),
        ([("gov", 1)], "a module's account"),
        ([(BOB, 1)] * 101, "the limit is 100"),
    ],
)
def test_a_council_that_could_not_work_is_refused(chain, members, cause):
    update = cronmod_pb.MsgUpdateCouncil(authority=chain.gov_address)
    for address, weight in members:
        update.members.add(
            address=chain.gov_address if address == "gov" else address, weight=weight
        )
    assert cause in failure(chain, update)
    [member] = chain.query(cronmod_pb.QueryCouncilRequest()).members
    assert member.address == ALICE


def test_a_proposals_messages_all_take_effect_or_none(chain, counter):
    gov = chain.gov_address
    good = [
        messages.execute(gov, counter, {"increment": {}}),
        cron_pb.MsgUpdateParams(authority=gov, params=cron_pb.Params(limit=1)),
    ]

    def effects():
        limit = chain.query(cron_pb.QueryParamsRequest()).params.limit
        count = chain.query_contract(counter, {"count": {}})["count"]
        return count, limit, len(block_events(chain.last_block, "wasm"))

    reason = failure(chain, *good, messages.execute(gov, counter, {"fail": {}}))
    assert reason.startswith("message 2 failed with wasm code 5: the counter was asked to fail")
    assert block_events(chain.last_block, "active_proposal")[0]["proposal_log"] == reason
    assert effects() == (0, 5, 0)
    # The words are this node's history, not state.
    [exported] = chain.export_state()["gov"]["proposals"]
    assert exported["failed_reason"] == "message 2 failed with wasm code 5"

    chain.govern(*good)
    assert effects() == (1, 1, 1)


def test_an_endless_contract_fails_its_proposal_only(chain, counter):
    assert "out of gas" in failure(
        chain, messages.execute(chain.gov_address, counter, {"spin": {}})
    )
    assert [chain.proposal(1).status, chain.govern().status] == [FAILED, PASSED]


def test_a_proposal_with_too_many_events_still_takes_effect(chain):
    probe = chain.deploy(wasm("probe"))
    loud = run({"log": 1}, {"attribute": {"key": "k", "value": ["x", 200_000]}})
    chain.govern(messages.execute(chain.gov_address, probe, loud))
    assert block_events(chain.last_block, "active_proposal")[0]["events_omitted"] == "true"
    assert chain.last_block.response.ByteSize() < MAX_GOV_EVENT_BYTES_PER_BLOCK
    assert len(chain.query_contract(probe, {"log": {}})) == 1


def test_a_proposal_spends_the_collected_fees(chain):
    gov, supply = chain.gov_address, chain.query(bank_pb.QueryTotalSupplyRequest())
    chain.transact(messages.send(ALICE, BOB, "1untrn"), gas=400_000)
    assert chain.balance(gov) == 1_000
    before = chain.balance(BOB)
    chain.govern(messages.send(gov, BOB, "1000untrn"))
    assert chain.balance(BOB) == before + 1_000
    assert "insufficient funds" in failure(chain, messages.send(gov, BOB, "1000000untrn"))
    assert chain.query(bank_pb.QueryTotalSupplyRequest()) == supply
