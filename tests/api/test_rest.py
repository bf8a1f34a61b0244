"""Paths, parameters, bodies and errors of REST."""

import json
import random
import re
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote

import pytest
from starlette.responses import Response
from starlette.routing import Route

from cronmod.proto import options
from cronmod_node.client.messages import send
from tests.api.served import Served
from tests.support.contracts import wasm

SCHEDULES = "/neutron/cron/schedule"
NAMES = ["a/b c", "é+?", "~~~", "~~~>"]


@pytest.fixture(scope="module")
def probe(served):
    address = served.client.deploy(
        wasm("probe"), {"run": [{"write": {"key": "???", "value": "v"}}]}
    )
    for name in NAMES:
        served.client.add_schedule(name, 10**6, [(address, {})])
    return address


def test_a_name_in_a_path_is_unescaped_once(served, probe):
    for name in NAMES:
        escaped = quote(name, safe="")
        assert served.get(f"{SCHEDULES}/{escaped}").json()["schedule"]["name"] == name
    assert served.get("/cronmod/v1/schedule_status/a/b%20c").json()["status"]["name"] == "a/b c"
    assert served.get(f"{SCHEDULES}/a%252Fb%20c").status == 404


@pytest.mark.parametrize("escape", [str, lambda key: quote(key, safe="")])
def test_a_page_key_works_escaped_or_as_pasted(served, probe, escape):
    names, keys, query = [], [], ""
    while True:
        page = served.get(f"{SCHEDULES}?pagination.limit=1{query}").json()
        names += [schedule["name"] for schedule in page["schedules"]]
        if not (key := page["pagination"]["next_key"]):
            break
        keys.append(key)
        query = f"&pagination.key={escape(key)}"
    assert names == sorted(NAMES, key=str.encode)
    assert any("+" in key for key in keys)


def test_parameters_take_either_spelling(served, probe):
    for query in ("pagination.count_total=true", "pagination.countTotal=True&_=123"):
        page = served.get(f"{SCHEDULES}/?pagination.limit=1&{query}").json()
        assert page["pagination"]["total"] == "4"


def test_a_smart_query_takes_any_base64_and_answers_in_json(served, probe):
    query = b'{"get":{"key":  "???"}}'
    standard = b64encode(query).decode()
    assert "/" in standard
    for text in (standard, quote(standard, safe=""), urlsafe_b64encode(query).decode().strip("=")):
        assert served.get(f"/cosmwasm/wasm/v1/contract/{probe}/smart/{text}").json() == {
            "data": "v"
        }


def test_the_height_header_chooses_a_height_and_reports_it(served):
    bob = served.chain.bob.address
    before, height = served.client.balance(bob), served.client.send(bob, "3untrn").height
    served.client.send(bob, "4untrn")
    path = f"/cosmos/bank/v1beta1/balances/{bob}/by_denom?denom=untrn"
    reply = served.get(path, headers={"X-Cosmos-Block-Height": str(height)})
    assert reply.json()["balance"]["amount"] == str(before + 3)
    assert reply.headers["grpc-metadata-x-cosmos-block-height"] == str(height)
    assert served.get(path).headers["x-cosmos-block-height"] == str(height + 1)


def test_a_transaction_is_sent_and_found(served):
    alice, bob = served.chain.alice.address, served.chain.bob.address
    tx = b64encode(served.client.sign(send(alice, bob, "9untrn"))).decode()
    body = {"txBytes": tx, "mode": "BROADCAST_MODE_SYNC"}
    sent = served.post("/cosmos/tx/v1beta1/txs", json=body).json()["tx_response"]
    assert sent["code"] == 0
    assert served.post("/cosmos/tx/v1beta1/txs", json=body).json()["tx_response"]["code"] == 19
    found = served.get(f"/cosmos/tx/v1beta1/txs/{sent['txhash'].lower()}").json()
    assert found["tx"]["body"]["messages"][0]["@type"] == "/cosmos.bank.v1beta1.MsgSend"
    assert found["tx_response"]["tx"] == {"@type": "/cosmos.tx.v1beta1.Tx", **found["tx"]}
    assert re.fullmatch(r"2030-01-01T00:\d\d:\d\dZ", found["tx_response"]["timestamp"])


def test_bytes_that_a_proposer_slipped_into_a_block_can_be_listed(served):
    served.backend.make_block([b"\xff garbage"])
    found = served.get(f"/cosmos/tx/v1beta1/txs?query=tx.height={served.chain.height}").json()
    assert [response["code"] for response in found["tx_responses"]] == [2]


@pytest.mark.parametrize(
    ("path", "status", "code", "words"),
    [
        (f"{SCHEDULES}/absent", 404, 5, 'no schedule named "absent"'),
        (f"{SCHEDULES}/%ff", 400, 3, "not UTF-8"),
        (f"{SCHEDULES}?pagination.limt=1", 400, 3, 'did you mean "limit"'),
        (f"{SCHEDULES}?pagination.limit=-1", 400, 3, "pagination.limit: expected a number from"),
        (f"{SCHEDULES}?pagination.limit=1&pagination.limit=2", 400, 3, "given twice"),
        (f"{SCHEDULES}?pagination=1", 400, 3, "has parts"),
        (f"{SCHEDULES}?pagination.limit.x=1", 400, 3, "has no parts"),
        (f"{SCHEDULES}?{'a=1&' * 101}", 400, 3, "at most 100 parameters"),
        ("/cosmos/bank/v1beta1/balances/cosmos1x", 400, 3, "invalid address"),
        ("/cosmwasm/wasm/v1/code/99", 404, 5, "no such code"),
        ("/cosmos/tx/v1beta1/txs/12", 400, 3, "64 hex digits"),
        (f"/cosmos/tx/v1beta1/txs/{'0' * 64}", 404, 5, "tx not found"),
        ("/cosmos/tx/v1beta1/txs", 400, 3, "cannot read the search"),
        ("/cosmos/base/tendermint/v1beta1/blocks/0", 400, 3, "there is no block 0"),
        ("/cosmos/staking/v1beta1/pool", 404, 12, 'no GET "/cosmos/staking/v1beta1/pool"'),
        ("/cosmos/tx/v1beta1/simulate", 404, 12, "no GET"),
    ],
)
def test_errors_have_the_gateways_shape(served, probe, path, status, code, words):
    reply = served.get(path)
    error = reply.json()
    assert (reply.status, error["code"], error["details"]) == (status, code, [])
    assert words in error["message"]
    assert reply.headers["content-type"] == "application/json"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "the text is empty"),
        (b"{", "line 1, column 2"),
        (b"[" * 10_000, "nested more than"),
        (b'{"tx_bytes": "!"}', "tx_bytes: expected base64"),
        (b'{"tx_byte": ""}', 'did you mean "tx_bytes"'),
        (b"{}", "tx_bytes is empty"),
        (b'{"tx_bytes": "AA==", "mode": "BROADCAST_MODE_BLOCK"}', "poll GetTx"),
    ],
)
def test_a_bad_body_is_explained(served, body, words):
    reply = served.post("/cosmos/tx/v1beta1/txs", body=body)
    assert reply.status == 400
    assert words in reply.json()["message"]


def test_every_method_has_a_path_and_no_value_in_it_is_a_fault(served, probe):
    rng = random.Random(2)
    values = ["1", "0", "-1", "9" * 30, probe, served.chain.alice.address, "e30=", "%00", "%C3%A9"]
    for path, method in served.gateway.methods.items():
        rules = options.http_rules(method)
        assert rules, path
        for rule in rules * 4:
            url = re.sub(r"\{.*?\}", lambda _: rng.choice(values), rule.path)
            reply = served.post(url, body=b"{}") if rule.verb == "POST" else served.get(url)
            assert reply.status == 200 or reply.json()["code"] in (2, 3, 5), (url, reply.data)


def test_other_sites_can_read_nothing_by_default(served):
    reply = served.get("/neutron/cron/params", headers={"Origin": "https://example.com"})
    assert not [name for name in reply.headers if name.lower().startswith("access-control")]


def test_listed_origins_and_extra_routes_are_served():
    async def echo(request):
        return Response(await request.body())

    routes = [Route("/echo", echo, methods=["POST"])]
    with Served(routes=routes, cors_origins=["https://app.example/"]) as served:
        for origin, allowed in ("https://app.example",) * 2, ("https://other.example", None):
            reply = served.get("/neutron/cron/params", headers={"Origin": origin})
            assert reply.headers.get("access-control-allow-origin") == allowed
        assert json.loads(served.post("/echo", body=iter([b"[1,", b"2]"])).data) == [1, 2]
        assert served.post("/echo", body=bytes((2 << 20) + 1)).status == 413
