"""Store proofs through CometBFT's RPC, judged by the reference ICS-23 library."""

from base64 import b64decode
from dataclasses import replace

import urllib3

from cronmod.sdk.addresses import AddressCodec
from cronmod_node.client import Key
from tests.support.ics23 import Claim, verify


def rpc(node, method, **params):
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return urllib3.request("POST", node.rpc, json=request, timeout=60).json()["result"]


def claim_at(node, height, module, key):
    """What the node says of a key, under the app hash in the next block's header."""
    path = f"/store/{module}/key"
    answer = rpc(node, "abci_query", path=path, data=key.hex(), height=str(height), prove=True)
    response = answer["response"]
    assert (response["code"], response["height"]) == (0, str(height)), response["log"]
    (step,) = response["proofOps"]["ops"]
    full_key = f"{module}/".encode() + key
    assert (step["type"], b64decode(step["key"])) == ("ics23:smt", full_key)
    root = bytes.fromhex(rpc(node, "header", height=str(height + 1))["header"]["app_hash"])
    value = response["value"] and b64decode(response["value"])
    return Claim(root, b64decode(step["data"]), full_key, value)


def test_proofs_hold_against_a_header_and_altered_ones_do_not(node, client):
    payee, raw = Key.for_testing("proven").address, AddressCodec("neutron").raw
    balance_key = b"\x02\x14" + raw[payee] + b"untrn"
    height = client.send(payee, "42untrn").height
    node.wait_for_height(height + 1)
    absent, present = (claim_at(node, h, "bank", balance_key) for h in (height - 1, height))
    count = claim_at(node, height, "wasm", b"\x07\x20" + raw[node.demo_contract] + b"count")
    assert (absent.value, present.value) == (None, b"42")
    assert verify([absent, present, count]) == [True] * 3

    last_byte_changed = present.proof[:-1] + bytes([present.proof[-1] ^ 1])
    altered = [
        replace(present, value=b"43"),
        replace(present, value=None),
        replace(present, root=absent.root),
        replace(present, key=present.key + b"x"),
        replace(present, proof=last_byte_changed),
        replace(absent, root=present.root),
        replace(absent, value=b"42"),
    ]
    assert verify(altered) == [False] * len(altered)
