import pytest

from cronmod.proto import bank_pb, gov_pb
from cronmod_node.client.keys import Key
from tests.modules.wasm.driver import FIRST_CONTRACT, Driver, spelled

SPLIT = [{"option": "no", "weight": "0.25"}, {"option": "abstain", "weight": "0.75"}]


@pytest.mark.parametrize(
    ("gov", "counted"),
    [
        ({"vote": {"proposal_id": 1, "option": "no_with_veto"}}, {"no_with_veto_count": "4"}),
        ({"vote": {"proposal_id": 1, "vote": "yes"}}, {"yes_count": "4"}),
        (
            {"vote_weighted": {"proposal_id": 1, "options": SPLIT}},
            {"no_count": "1", "abstain_count": "3"},
        ),
    ],
)
def test_a_contract_on_the_council_votes_in_any_cosmwasm_version(gov, counted):
    members = [(FIRST_CONTRACT, "4"), (Key.for_testing("alice").address, "4")]
    council = {"members": [{"address": address, "weight": weight} for address, weight in members]}
    with Driver(app_state={"council": council}) as w:
        echo = w.deploy_echo()
        w.chain.propose(bank_pb.MsgUpdateParams(authority=w.gov))
        w.execute(echo, spelled({"ok": {"messages": [{"msg": {"gov": gov}, "reply_on": "never"}]}}))
        tally = w.chain.query(gov_pb.QueryTallyResultRequest(proposal_id=1)).tally
        assert {field.name: count for field, count in tally.ListFields() if count != "0"} == counted
