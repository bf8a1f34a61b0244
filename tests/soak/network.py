"""Four validators that differ in all they may, under random traffic, and a node that joins."""

import json
from collections import Counter
from contextlib import suppress
from random import Random

from cronmod_node.client import messages as build
from cronmod_node.client import specs
from cronmod_node.client.results import RefusedError
from cronmod_node.client.triggers import EveryBlocks
from tests.simulation.cast import ALICE, INCREMENT, deliver, set_up
from tests.simulation.traffic import Traffic
from tests.soak.records import block_results, header_app_hashes
from tests.support.nodes import Network

SNAPSHOT_INTERVAL = 10
_SNAPSHOTS = {
    "state-sync.snapshot-interval": SNAPSHOT_INTERVAL,
    "state-sync.snapshot-keep-recent": 100,
}
# Each turn of a validator that is down costs these waits.
_SHORT_ROUNDS = {
    "consensus.timeout_propose": "700ms",
    "consensus.timeout_prevote": "100ms",
    "consensus.timeout_precommit": "100ms",
}
_COUNTED_EVENTS = ("schedule_executed", "job_executed", "job_failed", "active_proposal")
# These zones and locales need no files. With PYTHONUTF8=0, text in the C locale is ASCII.
ENVIRONMENTS = (
    {"PYTHONHASHSEED": "0", "TZ": "UTC0", "LC_ALL": "C.UTF-8"},
    {"PYTHONHASHSEED": "1", "TZ": "NPT-5:45", "LC_ALL": "C", "PYTHONUTF8": "0"},
    {"PYTHONHASHSEED": "77", "TZ": "LINT-14", "LC_ALL": "POSIX", "PYTHONOPTIMIZE": "1"},
    {"PYTHONHASHSEED": "4294967295", "TZ": "PST8PDT,M3.2.0,M11.1.0", "LC_ALL": "C.UTF-8"},
)
SETTINGS = (
    {"abci.transport": "socket"},
    {"abci.transport": "grpc", "storage.cache-mib": 0},
    {"abci.transport": "socket", "storage.cached-contracts": 1, "storage.recent-heights": 1},
    {"abci.transport": "grpc", "storage.cache-mib": 1, "query-gas-limit": 50_000},
)


def run_network(directory, blocks, seed, *, must_sign_again=True):
    """The last validator is down for a twentieth of the blocks. The fifth node joins halfway."""
    casts = []

    def prepare(genesis):
        casts.append(cast := set_up(genesis))
        # The traffic may leave no job of its own running, and the fifth node must inherit one.
        spec = specs.job_spec(EveryBlocks(5), [specs.call(cast.counter, INCREMENT)])
        spec.gas_limit = 100_000
        deliver(genesis, build.create_job(ALICE, "standing", spec, fund="1000000000untrn"))

    with Network(directory, edit_genesis=prepare) as network:
        first, *_, victim = validators = list(network.nodes)
        for node, environment, settings in zip(validators, ENVIRONMENTS, SETTINGS, strict=True):
            node.environment |= environment
            node.configure(settings | _SNAPSHOTS, _SHORT_ROUNDS)
        network.start()
        with first.client() as client:
            load = _Load(first, client, Traffic(Random(seed), client, *casts))
            load.until(blocks // 4)
            victim.kill()
            load.until(first.height() + max(blocks // 20, 5))
            missed = first.height() - max(victim.app_hashes())
            victim.launch()
            load.until(blocks // 2)
            joiner = network.add_node(state_sync_from=first)
            joiner.launch()
            while not joiner.app_hashes() or (must_sign_again and not _has_signed(first, victim)):
                assert joiner.process.poll() is None, joiner.log()
                assert first.height() < blocks + 1000, joiner.log() + victim.log(since_start=True)
                load.until(first.height() + 1)
            load.until(last := max(blocks, first.height() + 10))
        return {"blocks": last, "blocks missed and caught up": missed} | _compare(
            validators, joiner, last
        )


class _Load:
    def __init__(self, node, client, traffic):
        self._node, self._client, self._traffic = node, client, traffic

    def until(self, height):
        while self._node.height() < height:
            for tx in self._traffic.draw(6):
                # Spoilt on purpose, or its sequence is taken by one that is still waiting.
                with suppress(RefusedError):
                    self._client.submit(tx)
            self._node.wait_for_blocks(1)


def _has_signed(observer, validator):
    """Whether the last block carries its vote."""
    address = json.loads(validator.files.validator_key.read_text())["address"]
    signatures = observer.comet("block")["block"]["last_commit"]["signatures"]
    return any(signature["validator_address"] == address for signature in signatures)


def _compare(validators, joiner, last):
    """App hashes, and also what they do not cover: events and the words of errors."""
    chain = header_app_hashes(validators[0], 1, last)
    joined = min(joiner.app_hashes())
    assert joined > SNAPSHOT_INTERVAL, "it replayed blocks instead of restoring a snapshot"
    figures = Counter({"height restored by state sync": joined - 1})
    for node in (*validators, joiner):
        node.wait_for_height(last + 1)
        logged = {height: found for height, found in node.app_hashes().items() if height <= last}
        assert logged.items() <= chain.items(), node.home.name
        # A kill can fall between a commit and its line in the log.
        assert len(logged) >= last - (joined if node is joiner else 1), node.home.name
    for height in chain:
        nodes = validators + [joiner] * (height >= joined)
        results, *others = (block_results(node, height) for node in nodes)
        assert all(other == results for other in others), f"height {height}"
        for result in results["txs_results"] or ():
            figures[
                "transactions that failed" if result["code"] else "transactions that succeeded"
            ] += 1
        for event in results["finalize_block_events"] or ():
            if event["type"] in _COUNTED_EVENTS:
                figures[event["type"]] += 1
                figures[f"{event['type']} on the fifth node"] += height >= joined
    return figures
