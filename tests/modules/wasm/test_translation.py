from types import SimpleNamespace

import msgspec
import pytest

from cronmod.proto import gov_pb
from cronmod.sdk.wire import type_url
from cronmod_node.modules.wasm.shapes import CosmosMsg
from cronmod_node.modules.wasm.translation import translate
from tests.modules.wasm.driver import fails

VOTE = gov_pb.MsgVote(proposal_id=3, voter="me", option=gov_pb.VOTE_OPTION_NO_WITH_VETO)
OPTIONS = [{"option": "no", "weight": "0.25"}, {"option": "abstain", "weight": "0.75"}]
SPLIT = gov_pb.MsgVoteWeighted(
    proposal_id=3,
    voter="me",
    options=[
        {"option": gov_pb.VOTE_OPTION_NO, "weight": "0.25"},
        {"option": gov_pb.VOTE_OPTION_ABSTAIN, "weight": "0.75"},
    ],
)


@pytest.mark.parametrize(
    ("gov", "expected"),
    [
        ({"vote": {"proposal_id": 3, "option": "no_with_veto"}}, VOTE),
        ({"vote": {"proposal_id": 3, "vote": "no_with_veto"}}, VOTE),
        ({"vote_weighted": {"proposal_id": 3, "options": OPTIONS}}, SPLIT),
    ],
)
def test_votes_of_every_cosmwasm_version_become_gov_v1_messages(gov, expected):
    message = msgspec.convert({"gov": gov}, CosmosMsg)
    assert translate(SimpleNamespace(messages={type_url(expected)}), "me", message) == expected
    with fails(20, "this chain has no message type /cosmos.gov.v1.MsgVote"):
        translate(SimpleNamespace(messages={}), "me", message)
