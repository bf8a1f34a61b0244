"""Seeded changes to each target's seeds. `python -m tests.fuzz` is the long, guided form."""

from random import Random

import pytest

from tests.fuzz.targets import TARGETS

ATTEMPTS = 1000


def changed(rng, target):
    data = bytearray(rng.choice(target.seeds))
    for _ in range(rng.choice((1, 1, 2, 4))):
        at, other = rng.randrange(len(data) + 1), rng.choice(target.seeds)
        start = rng.randrange(len(other))
        piece = rng.choice(
            [
                rng.randbytes(1),
                other[start : start + 4],
                *rng.sample(target.words, k=bool(target.words)),
            ]
        )
        data[at : at + rng.choice((0, len(piece), len(piece), 3))] = piece
    return bytes(data)


@pytest.mark.parametrize("name", TARGETS)
def test_changed_input_is_accepted_or_gets_a_chain_error(name):
    rng = Random(name)
    with TARGETS[name]() as target:
        sound_seeds = sum(map(target.accepts, target.seeds))
        accepted = sum(target.accepts(changed(rng, target)) for _ in range(ATTEMPTS))
    # Otherwise the seeds have gone stale, and the inputs never get past the first check.
    assert sound_seeds >= len(target.seeds) / 4
    assert accepted >= 10
