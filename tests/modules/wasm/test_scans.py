import random
import tracemalloc

from cronmod_node.modules.wasm.scans import MAX_OPEN_CURSORS, Scans
from tests.modules.wasm.scripts import run, write


def test_more_iterators_than_cursors_interleave_without_losing_their_place(w, probe):
    w.execute(probe, run({"fill": {"prefix": "k", "count": 10, "value": "v"}}))
    keys, rng = [b"k%d" % number for number in range(10)], random.Random(2)
    with w.chain.app.read() as ctx:
        scans = Scans(ctx, ctx.chain.addresses.raw[probe])
        waiting = []
        for _ in range(3 * MAX_OPEN_CURSORS):
            low, high, reverse = rng.randrange(5), rng.randrange(10), rng.random() < 0.5
            expected = sorted(keys[low:high], reverse=reverse)
            waiting.append((scans.open(keys[low], keys[high], reverse), [*expected, None]))
        while waiting:
            iterator, expected = waiting.pop(rng.randrange(len(waiting)))
            assert next(iterator, [None])[0] == expected.pop(0)
            if expected:
                waiting.append((iterator, expected))


def test_abandoned_iterators_do_not_each_keep_the_large_entry_that_comes_next(w, probe):
    w.execute(probe, run(write("a", "small"), write("b", ["x", 120_000])))
    tracemalloc.start()
    w.execute(probe, run(*[{"scan": {"limit": 1}}] * 300))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 << 20
