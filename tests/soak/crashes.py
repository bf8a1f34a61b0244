"""A lone validator is killed again and again, and counters show that nothing ran twice or never."""

import os
import signal
import time
from collections import Counter
from contextlib import contextmanager, suppress
from random import Random

from cronmod.proto import auth_pb, cronmod_pb
from cronmod_node.client import messages as build
from cronmod_node.client import specs
from cronmod_node.client.results import RefusedError
from tests.simulation.cast import ALICE, BOB, COUNT, COUNTER_CODE_ID, INCREMENT, KEYS, deliver
from tests.soak.records import block_results, header_app_hashes
from tests.support.nodes import comet_node

# CometBFT exits at the Nth call of `fail.Fail` if FAIL_TEST_INDEX is N. These are a lone
# validator's calls for one block, in order, from consensus/state.go and state/execution.go.
FAIL_POINTS = (
    "prevote logged",
    "precommit logged",
    "block decided",
    "block saved",
    "end of height logged",
    "FinalizeBlock answered",
    "results saved",
    "Commit answered",
    "state saved",
    "block applied",
    "next height entered",
)
TRANSPORTS = ("socket", "grpc")
MAX_SECONDS_ALIVE = 0.3
TRANSACTIONS_IN_FLIGHT = 8


class Counters:
    """A schedule and a job each add 1 to a counter in every block, and bob 1 in a transaction."""

    def install(self, genesis):
        with genesis.editing("cron") as cron:
            cron.scheduleList[0].period = 1
        self.of_schedule = cron.scheduleList[0].msgs[0].contract
        new = build.instantiate(ALICE, COUNTER_CODE_ID, {}, label="counter")
        self.of_job, self.of_bob = (made.address for made in deliver(genesis, new, new))
        spec = cronmod_pb.JobSpec(
            trigger=cronmod_pb.Trigger(every_blocks=1), msgs=[specs.call(self.of_job, INCREMENT)]
        )
        deliver(genesis, build.create_job(ALICE, "count", spec, fund="1000000000000untrn"))

    def check(self, node):
        """Return the height and the number of transactions that the counters agree with."""
        with node.client() as client:
            height = client.height
            counts = [
                client.query_contract(contract, COUNT, height)["count"]
                for contract in (self.of_schedule, self.of_job, self.of_bob)
            ]
            sent = client.query(auth_pb.QueryAccountInfoRequest(address=BOB), height).info.sequence
        assert counts == [height, height, sent], f"at height {height}"
        return height, sent

    def send(self, node, first_sequence):
        with node.client() as client:
            number = client.account(BOB).account_number
            for sequence in range(first_sequence, first_sequence + TRANSACTIONS_IN_FLIGHT):
                tx = KEYS[BOB].sign_tx(
                    [build.execute(BOB, self.of_bob, INCREMENT)],
                    chain_id=node.chain_id,
                    account_number=number,
                    sequence=sequence,
                    gas_limit=200_000,
                    fee=client.gas_price.fees(200_000),
                )
                # A transaction from before the crash may have taken this sequence meanwhile.
                with suppress(RefusedError):
                    client.submit(tx)

    def check_history(self, node, last):
        """Each block has its runs once, and each hash that the app ever logged is the chain's."""
        chain = header_app_hashes(node, 1, last)
        logged = {height: found for height, found in node.app_hashes().items() if height <= last}
        assert logged.items() <= chain.items()
        for height in chain:
            events = block_results(node, height)["finalize_block_events"]
            pairs = [pair for event in events for pair in event["attributes"]]
            assert [pair["value"] for pair in pairs if pair["key"] == "count"] == [str(height)] * 2


@contextmanager
def _counting_node(directory):
    counters = Counters()
    # With no pause between blocks, a random moment is nearly always inside one.
    with comet_node(
        directory,
        block_time="1ms",
        edit_genesis=counters.install,
        settings={"state-sync.snapshot-interval": 20, "storage.recent-heights": 1000},
        start=False,
    ) as node:
        yield node, counters


def kill_at_random(directory, kills, seed):
    rng, figures = Random(seed), Counter()
    with _counting_node(directory) as (node, counters):
        for number in range(kills):
            node.configure({"abci.transport": rng.choice(TRANSPORTS)})
            if number % 4 == 2:
                node.launch()
                node.wait_until(node.comet_pid, "CometBFT to start")
                figures["kills during recovery"] += 1
            else:
                counters.send(node, _come_back(node, counters)[1])
            time.sleep(rng.uniform(0, MAX_SECONDS_ALIVE))
            assert node.process.poll() is None, node.log(since_start=True)
            figures[f"kills of {_kill(node, number % 3)}"] += 1
        height, sent = _come_back(node, counters)
        counters.check_history(node, height)
    return {**figures, "blocks": height, "transactions": sent}


def exit_at_fail_points(directory, cases):
    """Each case is a block and one of FAIL_POINTS. CometBFT counts calls from a new chain."""
    for number, (block, point) in enumerate(cases):
        place = FAIL_POINTS.index(point)
        index = (block - 1) * len(FAIL_POINTS) + place
        with _counting_node(directory / str(index)) as (node, counters):
            node.configure({"abci.transport": TRANSPORTS[number % 2]})
            # On a slow machine, a second round would add votes, and so shift the count.
            node.configure(comet={"consensus.timeout_propose": "60s"})
            node.environment["FAIL_TEST_INDEX"] = str(index)
            node.launch()
            assert node.wait_for_exit() != 0
            assert f"fail-test {index} " in node.log(), node.log()
            is_committed = place >= FAIL_POINTS.index("Commit answered")
            assert len(node.app_hashes()) == block - 1 + is_committed, point
            del node.environment["FAIL_TEST_INDEX"]
            node.configure(comet={"consensus.timeout_propose": "1s"})
            node.start()
            node.wait_for_height(block + 1)
            counters.check_history(node, counters.check(node)[0])
    return {"exits at fail points": len(cases)}


def _come_back(node, counters):
    """It must go on from the last block that it ever reported, or a later one."""
    reported = max(node.app_hashes(), default=0) if node.process else 0
    node.start()
    node.wait_for_height(reported + 2)
    assert f"committed height={reported} " not in node.log(since_start=True), "a block was lost"
    return counters.check(node)


def _kill(node, victim):
    if victim == 0:
        node.kill()
        return "the app"
    if victim == 1:
        assert node.kill_comet() != 0
        return "CometBFT"
    os.kill(node.comet_pid(), signal.SIGKILL)
    node.kill()
    return "both"
