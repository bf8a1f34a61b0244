from random import Random

import pytest

from cronmod.engine import due_index
from cronmod.engine.due_index import NEVER, DueIndex
from cronmod.sdk.store import EmptyReader, Store

INDEX = DueIndex(b"~test")


@pytest.mark.parametrize("small_pages", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_index_follows_a_dictionary_through_growth_reverts_and_emptying(
    seed, small_pages, monkeypatch
):
    if small_pages:
        monkeypatch.setattr(due_index, "_MAX_PAGE_ENTRIES", 4)
        monkeypatch.setattr(due_index, "_SPLIT_PAGE_ENTRIES", 3)
    rng, store, model = Random(seed), Store(EmptyReader()), {}

    def key():
        return bytes(rng.choices(b"\0\1ab\xff", k=rng.randint(1, 5)))

    for step in range(200):
        size, position = rng.choice([1, 1, 5, 100]), len(store.journal)
        changes = {key(): rng.choice([None, NEVER, *rng.sample(range(50), 3)]) for _ in range(size)}
        if step % 100 > 70:
            changes = dict.fromkeys(sorted(model)[rng.randrange(len(model) + 1) :][: 3 * size])
        INDEX.update(store, changes)
        if rng.random() < 0.2:
            store.revert(position)
        else:
            model = {key: due for key, due in (model | changes).items() if due is not None}

        now, limit, after = rng.randrange(55), rng.choice([1, 5, 9999]), rng.choice([b"", key()])
        expected = [pair for pair in sorted(model.items()) if pair[1] <= now and pair[0] > after]
        assert INDEX.first_due(store, now, limit, after) == expected[:limit]
        assert INDEX.soonest(store) == min(model.values(), default=NEVER)

    INDEX.update(store, dict.fromkeys(model))
    assert not any(store.changes().values())


class CountingReader(EmptyReader):
    def __init__(self, pairs):
        self.pairs, self.reads = pairs, 0

    def get(self, key):
        self.reads += 1
        return self.pairs.get(key)


@pytest.mark.parametrize(("now", "most_reads"), [(9, 1), (10, 3), (11, 3)])
def test_the_cost_follows_what_is_found_not_what_is_registered_or_waiting(now, most_reads):
    filled = Store(EmptyReader())
    INDEX.update(filled, {b"%06d" % n: 11 for n in range(100_000)} | {b"077777": 10})
    reader = CountingReader(filled.changes())
    store = Store(reader)
    found = INDEX.first_due(store, now, 5)
    assert len(found) == {9: 0, 10: 1, 11: 5}[now]
    assert reader.reads <= most_reads
    INDEX.update(store, {key: 99 for key, _ in found})
    assert len(store.changes()) <= 3
