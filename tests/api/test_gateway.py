"""Routing, heights and errors, through ABCI Query and gRPC."""

import json
import random

import grpc
import pytest

from cronmod import __version__
from cronmod.proto import abci_pb, auth_pb, bank_pb, node_pb, tx_pb, wasm_pb
from cronmod.sdk.errors import ChainError
from cronmod_node.app import InternalError
from cronmod_node.client import Key, RefusedError
from cronmod_node.client.messages import send
from tests.support.random_messages import random_message

BALANCE = "/cosmos.bank.v1beta1.Query/Balance"
ACCOUNT = "/cosmos.auth.v1beta1.Query/Account"
STRANGER = Key.for_testing("stranger").address


def ask(served, path, data=b"", **fields):
    data = data if isinstance(data, bytes) else data.SerializeToString()
    return served.gateway.abci_query(abci_pb.RequestQuery(path=path, data=data, **fields))


def test_recent_heights_answer_and_others_are_refused_by_name(served):
    client, payee = served.client, Key.for_testing("payee").address
    request = bank_pb.QueryBalanceRequest(address=payee, denom="untrn")
    first, second = client.send(payee, "5untrn").height, client.send(payee, "2untrn").height
    assert [client.query(request, h).balance.amount for h in (first, second, 0)] == ["5", "7", "7"]
    past = ask(served, BALANCE, request, height=first)
    assert past.height == first
    assert bank_pb.QueryBalanceResponse.FromString(past.value).balance.amount == "5"

    served.chain.advance(100)
    status = client.query(node_pb.StatusRequest())
    assert (status.earliest_store_height, status.height) == (second + 1, second + 100)
    client.query(request, second + 1)
    for height in (second, status.height + 1):
        held = f"holds heights {second + 1} to {status.height}, not {height}"
        with pytest.raises(RefusedError, match=held):
            client.query(request, height)
        assert ask(served, BALANCE, request, height=height).code == 26
    assert ask(served, BALANCE, request, height=-1).code == 26


def test_grpc_names_the_height_that_it_read(served):
    served.chain.advance(2)
    header, height = "x-cosmos-block-height", served.chain.height
    with grpc.insecure_channel(served.grpc) as channel:
        call = channel.unary_unary("/neutron.cron.Query/Params").with_call
        assert dict(call(b"")[1].initial_metadata())[header] == str(height)
        earlier = [(header, str(height - 1))]
        assert dict(call(b"", metadata=earlier)[1].initial_metadata())[header] == str(height - 1)
        for bad in ("-1", "latest", "1.0", "9" * 5000):
            with pytest.raises(grpc.RpcError, match="must be a whole number"):
                call(b"", metadata=[(header, bad)])


@pytest.mark.parametrize(
    ("path", "request_", "status", "abci_code", "identity"),
    [
        (ACCOUNT, auth_pb.QueryAccountRequest(address=STRANGER), "NOT_FOUND", 22, "sdk/22"),
        (ACCOUNT, auth_pb.QueryAccountRequest(address="x"), "INVALID_ARGUMENT", 18, "sdk/7"),
        (ACCOUNT, b"\xff", "INVALID_ARGUMENT", 18, "sdk/18"),
        (
            "/cosmwasm.wasm.v1.Query/ContractInfo",
            wasm_pb.QueryContractInfoRequest(address=STRANGER),
            "NOT_FOUND",
            22,
            "wasm/22",
        ),
        ("/cosmos.tx.v1beta1.Service/Simulate", b"", "INVALID_ARGUMENT", 18, "sdk/2"),
    ],
)
def test_errors_map_as_in_the_sdk(served, path, request_, status, abci_code, identity):
    data = request_ if isinstance(request_, bytes) else request_.SerializeToString()
    answer = ask(served, path, data)
    assert (answer.codespace, answer.code, answer.info) == ("sdk", abci_code, identity)
    assert answer.log.startswith(f"rpc error: code = {status.title().replace('_', '')} desc = ")
    with grpc.insecure_channel(served.grpc) as channel, pytest.raises(grpc.RpcError) as caught:
        channel.unary_unary(path)(data)
    assert caught.value.code().name == status
    assert dict(caught.value.trailing_metadata())["x-cronmod-error"] == identity


@pytest.mark.parametrize(
    ("path", "fields", "words"),
    [
        ("/cosmos.tx.v1beta1.Service/BroadcastTx", {}, "not by ABCI Query"),
        ("/cosmos.tx.v1beta1.Service/GetTx", {}, "not by ABCI Query"),
        ("/cosmos.base.tendermint.v1beta1.Service/GetLatestBlock", {}, "not by ABCI Query"),
        ("/cosmos.bank.v1beta1.Msg/Send", {}, "unknown query path"),
        ("", {}, "unknown query path"),
        ("/store/bank/subspace", {}, "unknown query path"),
        ("/store/acc/key", {"data": b"\1"}, 'no store "acc"'),
        ("/store/bank/key", {}, "the key is empty"),
        (BALANCE, {"prove": True}, "only /store/MODULE/key has proofs"),
        (BALANCE, {"data": bytes((2 << 20) + 1)}, "at most 2097152 bytes"),
    ],
)
def test_abci_query_refuses(served, path, fields, words):
    served.chain.advance()
    answer = ask(served, path, **fields)
    assert answer.code
    assert words in answer.log


def test_the_app_paths_of_abci_query(served):
    assert ask(served, "app/version").value == __version__.encode()
    tx = served.client.sign(send(served.chain.alice.address, STRANGER, "1untrn"))
    outcome = json.loads(ask(served, "/app/simulate", tx).value)
    expected = served.client.query(tx_pb.SimulateRequest(tx_bytes=tx)).gas_info.gas_used
    assert outcome["gas_info"]["gas_used"] == str(expected)
    as_message = tx_pb.SimulateRequest(tx=tx_pb.Tx.FromString(tx))
    assert served.client.query(as_message).gas_info.gas_used == expected


def test_a_fault_of_the_node_is_an_error_that_gives_nothing_away(served, monkeypatch):
    monkeypatch.setattr(served.backend, "node_info", lambda: {}["secret"])
    reply = served.get("/cosmos/base/tendermint/v1beta1/node_info")
    assert (reply.status, reply.json()["message"]) == (500, InternalError.summary)


def test_no_random_request_is_a_fault_of_the_node(served):
    rng = random.Random(1)
    for path, method in served.gateway.methods.items():
        for _ in range(25):
            data = random_message(method.input_type, rng).SerializeToString()
            try:
                served.gateway.call(path, data if rng.random() < 0.9 else data[:-1])
            except ChainError as error:
                assert not isinstance(error, InternalError), (path, data)
