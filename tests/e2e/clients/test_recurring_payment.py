"""The job that conftest.py created from CosmJS. Its name puts it last, after the wait."""

from cronmod.proto import bank_pb, cronmod_pb
from cronmod.sdk.times import SECOND, nanoseconds
from cronmod_node.api.comet import CometBackend

MINUTE = 60 * SECOND


def test_it_pays_once_a_minute_and_never_twice_for_a_tick(node, client, minutely_payment):
    payee, creation = minutely_payment
    job = creation.result()
    runs_request = cronmod_pb.QueryJobRunsRequest(id=job["id"])
    node.wait_until(lambda: len(client.query(runs_request).runs) >= 1, "the first payment")
    node.wait_until(lambda: len(client.query(runs_request).runs) >= 2, "the second payment")
    # Later blocks of the same minute have their chance to pay again.
    node.wait_for_height(height := client.height + 5)
    runs = client.query(runs_request, height).runs[::-1]

    blocks = CometBackend(node.rpc)

    def time_of(height):
        return nanoseconds(blocks.block(height)[1].header.time)

    ticks = range((time_of(job["height"]) // MINUTE + 1) * MINUTE, time_of(height) + 1, MINUTE)
    assert [nanoseconds(run.due_time) for run in runs] == list(ticks)
    for run, tick in zip(runs, ticks, strict=True):
        assert run.outcome == cronmod_pb.OUTCOME_SUCCEEDED
        assert time_of(run.height - 1) < tick <= time_of(run.height)

    def balance(address):
        request = bank_pb.QueryBalanceRequest(address=address, denom="untrn")
        return int(client.query(request, height).balance.amount)

    assert (balance(payee), balance(job["address"])) == (7 * len(ticks), 7_000 - 7 * len(ticks))
