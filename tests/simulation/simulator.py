"""Two replicas get the same random blocks. One is left in peace; the other is not.

Everything follows from the seed, so the same seed meets the same failure.
"""

from collections import Counter
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from cronmod.engine.due_index import NEVER
from cronmod.proto import abci_pb
from cronmod.schedules import state as schedules
from cronmod.sdk.errors import ChainError
from cronmod.sdk.times import MILLISECOND, SECOND, parse_time, to_timestamp
from cronmod_node.app import InternalError
from cronmod_node.genesis.demo import demo_genesis
from cronmod_node.node.provision import VALIDATOR_POWER
from tests.jobs.invariants import check_invariants
from tests.simulation.cast import COUNT, set_up
from tests.simulation.coverage import count_block, missing
from tests.simulation.replica import Queries, Replica
from tests.simulation.traffic import Traffic

# Proposals and contracts pile up, so a long run is many short chains.
BLOCKS_PER_SEED = 2_500
START_TIME = "2028-02-27T22:00:00Z"  # A leap day is near.
# Weights, in a thousand blocks.
BLOCK_TIMES = {
    1: 10,
    300 * MILLISECOND: 200,
    SECOND: 700,
    7 * SECOND + 1: 60,
    70 * SECOND: 20,
    3 * 3600 * SECOND: 7,
    40 * 86_400 * SECOND: 3,
}
TROUBLES = {
    "restarts": 6,
    "restarts before Commit": 6,
    "blocks finalized and dropped": 6,
    "rollbacks": 6,
    "exports and imports": 4,
    "snapshot restores": 4,
    "mempool checks and simulations": 40,
}
DISTURBANCES = ("time jumps", *TROUBLES)
_CALM = 1000 - sum(TROUBLES.values())


class Simulator:
    def __init__(self, directory, seed):
        self.seed, self.counts = seed, Counter()
        self._rng = Random(seed)
        self.genesis = demo_genesis("cronmod-simulated", parse_time(START_TIME)).genesis
        for number in range(4):
            self.genesis.add_validator(sha256(b"%d" % number).digest(), VALIDATOR_POWER)
        self._cast = set_up(self.genesis)
        self.steady = Replica(directory / "steady", self.genesis)
        self.troubled = Replica(directory / "troubled", self.genesis)
        self._chain = Queries(self.steady)
        self._traffic = Traffic(self._rng, self._chain, self._cast)
        self._increments = 0

    def close(self):
        self.steady.close()
        self.troubled.close()

    def step(self):
        """Make and check one block. Return it, and the answer to it."""
        height = self.steady.app.head.height + 1
        try:
            return self._step(height)
        except Exception as error:
            error.add_note(f"To replay: python -m tests.simulation {self.seed} --blocks {height}")
            raise

    def steps_until_covered(self, features, most_blocks):
        """Step until each of the features has been counted."""
        while lacking := missing(self.counts, features):
            assert self.counts["blocks"] < most_blocks, f"the traffic never led to {lacking}"
            yield self.step()

    def _step(self, height):
        rng = self._rng
        [gap] = rng.choices(list(BLOCK_TIMES), BLOCK_TIMES.values())
        block = abci_pb.RequestFinalizeBlock(
            height=height,
            time=to_timestamp(self.steady.app.head.time_ns + gap),
            txs=self._traffic.draw(rng.choice((0, 0, 1, 1, 2, 4))),
        )
        [trouble] = rng.choices([None, *TROUBLES], [_CALM, *TROUBLES.values()])
        if trouble and self._disturb(trouble, block):
            self.counts[trouble] += 1
        expected = self.steady.apply(block)
        assert self.troubled.apply(block) == expected
        self.counts.update(count_block(self._chain, block.txs, expected))
        self.counts["time jumps"] += gap > 60 * SECOND
        self._check_counter(expected)
        # Its indexes are the ones that get rebuilt, and the app hash does not cover them.
        check_invariants(self.troubled.app)
        _check_schedules(self.troubled.app)
        if trouble in ("rollbacks", "exports and imports", "snapshot restores"):
            # Its history may have gaps, but nothing that did not happen.
            assert set(Queries(self.troubled).past_runs()) <= set(self._chain.past_runs())
        return block, expected

    def _disturb(self, trouble, block):
        """Just before `block`. Say whether it could be done."""
        rng, replica = self._rng, self.troubled
        replica.cache_bytes = rng.choice((0, 4 << 10, 64 << 20))
        replica.cached_contracts = rng.choice((1, 256))
        replica.reuse_instances = rng.random() < 0.8
        # One that never becomes part of the chain, as a faulty node might run.
        other = abci_pb.RequestFinalizeBlock(
            height=block.height, time=block.time, txs=self._traffic.draw(3)
        )
        match trouble:
            case "restarts":
                replica.restart()
            case "restarts before Commit":
                replica.app.finalize_block(block)
                replica.restart()
            case "blocks finalized and dropped":
                replica.app.finalize_block(other)
            case "mempool checks and simulations":
                _rehearse(replica.app, [*other.txs, *block.txs])
            case "exports and imports":
                app_hash = replica.export_and_import()
                assert block.height == 1 or app_hash == self.steady.app.database.app_hash
            case "rollbacks" if replica.app.database.height:
                replica.apply(rng.choice((block, other)))
                replica.roll_back()
            case "snapshot restores" if replica.app.database.height:
                replica.sync_from(rng.choice((replica, self.steady)))
            case _:
                return False
        return True

    def _check_counter(self, response):
        """Events and writes share a fate: each count is announced once, and none is taken back."""
        announced = sorted(
            int(event.attributes[1].value)
            for source in (response, *response.tx_results)
            for event in source.events
            if event.type == "wasm" and event.attributes[0].value == self._cast.counter
        )
        count = self._chain.query_contract(self._cast.counter, COUNT)["count"]
        assert announced == list(range(self._increments + 1, count + 1))
        self._increments = count


def _rehearse(app, txs):
    for tx in txs:
        try:
            app.simulate(tx)
        except ChainError as error:
            assert not isinstance(error, InternalError)
        assert app.check_tx(abci_pb.RequestCheckTx(tx=tx)).codespace != InternalError.codespace


def _check_schedules(app):
    with app.read() as ctx:
        timings = dict(schedules.TIMINGS.items(ctx))
        assert len(timings) == schedules.COUNT.get(ctx)
        for stage, index in schedules.DUE.items():
            due = [(name, one.due_height) for name, one in timings.items() if one.stage == stage]
            assert index.first_due(ctx.store, NEVER, len(timings) + 1) == due


def simulate(seed, blocks):
    """Return the counts of what happened."""
    with TemporaryDirectory() as directory, closing(Simulator(Path(directory), seed)) as simulator:
        for _ in range(blocks):
            simulator.step()
    return simulator.counts
