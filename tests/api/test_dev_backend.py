"""What the development chain keeps. tests/e2e/clients compares its search with CometBFT's."""

import pytest

from cronmod.proto import comet_service_pb, page_pb, tx_pb
from cronmod_node.api import dev, tx_service
from cronmod_node.api.dev import DevBackend
from cronmod_node.client import RefusedError
from tests.api.served import Served

SENDS = "message.action='/cosmos.bank.v1beta1.MsgSend'"


@pytest.fixture(scope="module")
def hashes(served):
    return [served.client.send(served.chain.bob.address, "1untrn").hash for _ in range(5)]


def found(served, **fields):
    answer = served.client.query(tx_pb.GetTxsEventRequest(**fields))
    return [response.txhash for response in answer.tx_responses]


def test_old_and_new_clients_page_alike(served, hashes):
    assert found(served, query=SENDS, limit=2, page=2) == hashes[2:4]
    paging = page_pb.PageRequest(limit=2, offset=2)
    assert found(served, events=[SENDS, "tx.height>0"], pagination=paging) == hashes[2:4]
    assert found(served, query=SENDS, order_by=tx_pb.ORDER_BY_DESC) == hashes[::-1]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"query": "message.action=send"}, 'from "message.action=send"'),
        ({"query": "tx.height=1 OR tx.height=2"}, "cannot read the search"),
        ({"query": "tx.height=1 AND "}, "cannot read the search"),
        ({"query": "tx.height='1'"}, "without quotes"),
        ({"query": "tx.hash='12'"}, "64 hex digits"),
        ({"query": f"a.b='{'x' * 507}'"}, "at most 512 bytes"),
        ({"query": SENDS, "page": 2}, "past the last page"),
        ({"query": SENDS, "page": 2**64 - 1}, "past the last page"),
        ({"query": SENDS, "pagination": {"key": b"k"}}, "paged by"),
    ],
)
def test_a_bad_search_is_explained(served, hashes, fields, words):
    with pytest.raises(RefusedError, match=words):
        found(served, **fields)


def test_a_page_of_large_transactions_is_refused(served, hashes, monkeypatch):
    monkeypatch.setattr(tx_service, "MAX_SEARCH_PAGE_BYTES", 3_000)
    assert found(served, query=SENDS, limit=1) == hashes[:1]
    with pytest.raises(RefusedError, match="ask for fewer results"):
        found(served, query=SENDS)


@pytest.mark.parametrize(("limit", "value"), [("MAX_KEPT_ENTRIES", 2), ("MAX_KEPT_BYTES", 3_000)])
def test_the_oldest_entries_are_forgotten(monkeypatch, limit, value):
    monkeypatch.setattr(dev, limit, value)
    with Served() as served:
        sent = [served.client.send(served.chain.bob.address, "1untrn") for _ in range(12)]
        assert served.client.find_tx(sent[0].hash) is None
        assert served.client.find_tx(sent[-1].hash) == sent[-1]
        with pytest.raises(RefusedError, match="block 1 is gone"):
            served.client.query(comet_service_pb.GetBlockByHeightRequest(height=1))


def test_a_header_holds_the_app_hash_of_the_block_before(served, hashes):
    app_hash = served.chain.app.database.app_hash
    served.backend.make_block()
    latest = served.client.query(comet_service_pb.GetLatestBlockRequest())
    assert (latest.block.header.height, latest.sdk_block.header.app_hash) == (6, app_hash)


def test_the_last_block_is_known_after_a_restart(served, hashes):
    _, block = DevBackend(served.chain.driver).block(served.chain.height)
    assert block.header.time.seconds == served.chain.time_ns // 10**9
