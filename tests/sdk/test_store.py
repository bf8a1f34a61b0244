"""The branching Store against a plain dictionary that is copied for each branch."""

import random
from itertools import product

import pytest

from cronmod.sdk.gas import ITERATION_STEP_GAS, GasMeter
from cronmod.sdk.store import EmptyReader, Store, prefix_end
from cronmod_node.store import Database

KEYS = [b"a" + bytes(tail) for size in range(3) for tail in product(b"\0\1m\xff", repeat=size)]
BOUNDS = [*KEYS, b"b"]


class ModelIterator:
    """Looks at the whole state afresh for each step."""

    def __init__(self, start, end, reverse):
        self.remaining = sorted((key for key in KEYS if start <= key < end), reverse=reverse)

    def step(self, state):
        while self.remaining:
            if (key := self.remaining.pop(0)) in state:
                return key, state[key]
        return None


@pytest.fixture
def database(tmp_path):
    database = Database(tmp_path, sync=False)
    yield database
    database.close()


def run_block(rng, store, state):
    branches, iterators = [], []
    for _ in range(rng.choice([10, 40, 150])):
        key = rng.choice(KEYS)
        match rng.choice(["set", "delete", "branch", "keep", "revert", "open", *["step"] * 4]):
            case "set":
                state[key] = rng.randbytes(rng.randrange(3))
                store.set(key, state[key])
            case "delete":
                state.pop(key, None)
                store.set(key, None)
            case "branch":
                branches.append((len(store.journal), dict(state)))
            case "keep" if branches:
                branches.pop()
            case "revert" if branches:
                position, state = branches.pop()
                store.revert(position)
            case "open":
                start, end = rng.choice([(b"a", b"b"), rng.choices(BOUNDS, k=2)])
                scan = start, end, rng.random() < 0.5
                iterators = [*iterators[-1:], (store.iterate(*scan), ModelIterator(*scan))]
            case "step" if iterators:
                real, model = rng.choice(iterators)
                assert next(real, None) == model.step(state)
        assert store.get(key) == state.get(key)
    return state


@pytest.mark.parametrize("seed", range(5))
def test_reads_and_open_iterators_follow_writes_and_nested_branches(database, seed):
    rng, state = random.Random(seed), {}
    for height in range(1, 200):
        store = Store(database.latest)
        state = run_block(rng, store, state)
        for reverse in False, True:
            expected = sorted(state.items(), reverse=reverse)
            assert list(store.iterate(b"a", b"b", reverse)) == expected
        database.commit(database.stage(store.changes()), height)
        assert dict(database.latest.iterate(b"a", b"b", False)) == state


def test_stepping_over_deleted_and_reverted_keys_costs_gas():
    store, gas = Store(EmptyReader()), GasMeter(10**6)
    store.set(b"a1", None)
    store.set(b"a2", b"kept")
    position = len(store.journal)
    store.set(b"a3", b"reverted")
    store.revert(position)
    assert list(store.iterate(b"a", b"b", False, gas)) == [(b"a2", b"kept")]
    assert gas.used == 2 * ITERATION_STEP_GAS
    assert store.changes() == {b"a1": None, b"a2": b"kept"}


@pytest.mark.parametrize("prefix", KEYS)
def test_a_prefix_and_its_end_enclose_exactly_the_keys_that_start_with_it(prefix):
    for key in BOUNDS:
        assert (prefix <= key < prefix_end(prefix)) == key.startswith(prefix)
