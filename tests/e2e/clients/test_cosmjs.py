"""CosmJS, which talks to CometBFT's RPC alone. The checks are in tests/clients/tour.mjs."""

import pytest

from cronmod.proto import signing_pb, tx_pb
from cronmod_node.client import Key
from tests.support.cosmjs import run_cosmjs
from tests.support.toolchain import BUILD

MODES = {"direct": signing_pb.SIGN_MODE_DIRECT, "amino": signing_pb.SIGN_MODE_LEGACY_AMINO_JSON}


@pytest.mark.parametrize("mode", MODES)
def test_every_verb_works_with_auto_fees(node, client, mode):
    payee, probe = Key.for_testing(f"paid by {mode}").address, str(BUILD / "contracts/probe.wasm")
    hashes = run_cosmjs("tour.mjs", node, "alice", signMode=mode, payee=payee, wasm=probe)
    client.remove_schedule(f"cosmjs-{mode}")
    txs = [client.query(tx_pb.GetTxRequest(hash=tx_hash)).tx for tx_hash in hashes]
    assert [tx.auth_info.signer_infos[0].mode_info.single.mode for tx in txs] == [MODES[mode]] * 7
