"""The transaction and block services over CometBFT's RPC, and `dev` beside them."""

import random
from hashlib import sha256

import pytest
from bech32 import bech32_decode, convertbits

from cronmod.proto import bank_pb, comet_service_pb, google_pb, tx_pb
from cronmod.sdk.times import SECOND, nanoseconds, parse_time
from cronmod.sdk.wire import length_delimited
from cronmod_node.client import Key, RefusedError
from cronmod_node.client.messages import send
from cronmod_node.client.rpc import RpcClient


def merkle_root(leaves):
    if len(leaves) == 1:
        return sha256(b"\0" + leaves[0]).digest()
    split = 1 << (len(leaves) - 1).bit_length() - 1
    return sha256(b"\1" + merkle_root(leaves[:split]) + merkle_root(leaves[split:])).digest()


def test_a_block_comes_through_to_the_byte(node, client):
    tx = client.sign(send(client.key.address, node.accounts["bob"].address, "1untrn"))
    sent = client.broadcast(tx)
    found = client.query(comet_service_pb.GetBlockByHeightRequest(height=sent.height))
    block, header = found.block, found.block.header
    assert tx in block.data.txs
    signatures = [entry.SerializeToString() for entry in block.last_commit.signatures]
    assert merkle_root(signatures) == header.last_commit_hash

    def leaf(value):
        if isinstance(value, int):
            return google_pb.Duration(seconds=value).SerializeToString()  # An integer in field 1.
        if isinstance(value, str | bytes):
            return length_delimited(1, value.encode() if isinstance(value, str) else value)
        return value.SerializeToString()

    assert merkle_root([leaf(value) for _, value in header.ListFields()]) == found.block_id.hash

    stamp = client.query(tx_pb.GetTxRequest(hash=sent.hash)).tx_response.timestamp
    assert 0 <= nanoseconds(header.time) - parse_time(stamp) < SECOND
    (validator,) = client.query(comet_service_pb.GetLatestValidatorSetRequest()).validators
    assert validator.address == found.sdk_block.header.proposer_address
    prefix, data = bech32_decode(validator.address)
    assert (prefix, bytes(convertbits(data, 5, 8))) == ("neutronvalcons", header.proposer_address)


def test_our_client_works_over_cometbfts_rpc_too(node):
    payee = Key.for_testing("paid by rpc").address
    with RpcClient(node.rpc.replace("http", "tcp"), node.key()) as client:
        sent = client.send(payee, "6untrn")
        request = bank_pb.QueryBalanceRequest(address=payee, denom="untrn")
        amounts = [client.query(request, sent.height - back).balance.amount for back in (1, 0)]
        assert amounts == ["0", "6"]
        search = tx_pb.GetTxsEventRequest(query=f"transfer.recipient='{payee}'")
        assert [found.txhash for found in client.query(search).tx_responses] == [sent.hash]
        assert not client.query(comet_service_pb.GetSyncingRequest()).syncing
        for gas in (None, 500_000):
            with pytest.raises(RefusedError, match=r"^failed to execute.*asked to fail") as caught:
                client.execute(node.demo_contract, {"fail": {}}, gas=gas)
            assert (caught.value.codespace, caught.value.code) == ("wasm", 5)


def test_the_node_describes_itself(node, client):
    info = client.query(comet_service_pb.GetNodeInfoRequest()).default_node_info
    assert (info.network, info.version[:5], len(info.default_node_id)) == (
        node.chain_id,
        "0.38.",
        40,
    )
    assert not client.query(comet_service_pb.GetSyncingRequest()).syncing
    assert client.query(comet_service_pb.GetBlockByHeightRequest(height=1)).block.header.app_hash


@pytest.mark.parametrize("kind", ["client", "dev_client"])
def test_the_mempool_answers_with_the_sdks_codes(request, kind):
    client = request.getfixturevalue(kind)

    def code(tx):
        return client.query(tx_pb.BroadcastTxRequest(tx_bytes=tx)).tx_response.code

    first, rival = (client.sign(send(*[client.key.address] * 2, f"{n}untrn")) for n in (1, 2))
    assert [code(first), code(first), code(rival), code(b"\xff")] == [0, 19, 32, 2]
    # The largest that may be sent gets as far as the decoder.
    assert [code(bytes(1 << 20)), code(bytes((1 << 20) + 1))] == [2, 21]
    client.broadcast(first)


def test_dev_searches_as_cometbft_does(client, dev_client):
    payees = [Key.for_testing(f"searched {number}").address for number in range(2)]
    alice = client.key.address
    conditions = [
        *(f"transfer.recipient='{payee}'" for payee in payees),
        f"transfer.sender = '{alice}'",
        f"message.sender='{alice}'",
        f"tx.acc_seq='{alice}'",
        "message.module='bank'",
        "transfer.amount='2untrn'",
        "transfer.amount CONTAINS '1un'",
        "transfer.amount>0",
        "transfer.msg_index>=1",
        "transfer.msg_index=1",
        "transfer.msg_index EXISTS",
        "wasm.absent EXISTS",
    ]

    def outcomes(session):
        messages = [send(alice, payees[n % 2], f"{n + 1}untrn") for n in range(3)]
        sent = [session.transact(*messages[:1]), session.transact(*messages[1:])]
        sent.append(session.transact(*messages[::-1]))
        hashes = [result.hash for result in sent]

        def search(query, **fields):
            try:
                answer = session.query(tx_pb.GetTxsEventRequest(query=query, **fields))
            except RefusedError as error:
                return error.code, error.log
            found = [hashes.index(r.txhash) for r in answer.tx_responses if r.txhash in hashes]
            return found, answer.total

        rng, ours = random.Random(3), f"tx.height>={sent[0].height} AND tx.height<={sent[2].height}"
        picks = [[one] for one in conditions] + [rng.sample(conditions, 2) for _ in range(40)]
        found = {" AND ".join(pick): search(" AND ".join([*pick, ours])) for pick in picks}
        found["height"] = search(f"tx.height={sent[1].height}")
        found["hash"] = search(f"tx.hash='{hashes[2].lower()}' AND wasm.absent EXISTS")
        for page in range(4):
            found[page] = search(ours, page=page, limit=2, order_by=tx_pb.ORDER_BY_DESC)
        return found

    expected = outcomes(client)
    assert outcomes(dev_client) == expected
    assert len({str(outcome) for outcome in expected.values()}) >= 7
