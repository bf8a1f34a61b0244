"""CometBFT takes the validator sets and parameters that governance lets through."""

import pytest

from cronmod.proto import comet_pb, consensus_pb, cronmod_pb, google_pb
from cronmod_node.client.results import RefusedError
from cronmod_node.modules.consensus import MAX_VALIDATOR_POWER, MAX_VALIDATORS
from tests.support.nodes import comet_node


def test_cometbft_goes_on_under_the_largest_set_and_the_smallest_block(tmp_path):
    with comet_node(tmp_path) as node, node.client() as client:
        gov = client.gov_address
        [own] = client.query(cronmod_pb.QueryValidatorsRequest()).validators

        def set_powers(powers):
            listed = [cronmod_pb.Validator(public_key=key, power=powers[key]) for key in powers]
            return cronmod_pb.MsgUpdateValidators(authority=gov, validators=listed)

        def validators_in_cometbft():
            node.wait_for_blocks(3)
            return int(node.comet("validators")["total"])

        # Nobody holds these keys, and about half of them are not even points of the curve.
        absent = [number.to_bytes(32) for number in range(1, MAX_VALIDATORS)]
        with pytest.raises(RefusedError, match="new validators would hold"):
            client.govern(set_powers({absent[0]: own.power}))

        smallest = consensus_pb.MsgUpdateParams(
            authority=gov,
            block=comet_pb.BlockParams(max_bytes=256 << 10, max_gas=2_000_000),
            evidence=comet_pb.EvidenceParams(
                max_age_num_blocks=1,
                max_age_duration=google_pb.Duration(nanos=1),
                max_bytes=128 << 10,
            ),
        )
        largest = {own.public_key: MAX_VALIDATOR_POWER} | dict.fromkeys(absent, 1)
        client.govern(set_powers(largest), smallest)
        assert validators_in_cometbft() == MAX_VALIDATORS
        assert node.comet("consensus_params")["consensus_params"]["block"]["max_gas"] == "2000000"

        client.govern(set_powers(dict.fromkeys(absent, 0)))
        assert validators_in_cometbft() == 1
