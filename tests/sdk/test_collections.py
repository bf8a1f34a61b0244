import pytest

from cronmod.sdk.collections import AMOUNT, BYTES, TEXT, U64, Schema, group, pair
from cronmod.sdk.context import Branch
from cronmod.sdk.errors import OutOfGasError
from cronmod.sdk.gas import GasMeter
from cronmod.sdk.memo import ENTRY_OVERHEAD_BYTES, Memo

SCHEMA = Schema("test")
NOTES = SCHEMA.map(1, TEXT, TEXT)
HOLDINGS = SCHEMA.map(2, pair(BYTES, U64), AMOUNT)
LAST = SCHEMA.map(255, BYTES, BYTES)


def test_a_number_is_claimed_once_whatever_its_use():
    with pytest.raises(ValueError, match="already uses 1"):
        SCHEMA.index_prefix(1)


def test_pairs_are_grouped_by_their_first_part_and_ordered_by_their_second(ctx):
    for key in [(b"a", 256), (b"ab", 0), (b"a", 2), (b"", 1), (b"a\xff", 3)]:
        HOLDINGS.set(ctx, key, 10**70)
    assert list(HOLDINGS.items(ctx, group(b"a"))) == [((b"a", 2), 10**70), ((b"a", 256), 10**70)]
    assert [key for key, _ in HOLDINGS.items(ctx, group(b"a\xff"), reverse=True)] == [(b"a\xff", 3)]


def test_a_map_sees_its_own_keys_up_to_the_very_last(ctx):
    NOTES.set(ctx, "a", "b")
    LAST.set(ctx, b"\xff\xff", b"c")
    assert (list(NOTES.items(ctx)), list(HOLDINGS.items(ctx))) == ([("a", "b")], [])
    assert list(LAST.items(ctx, b"\xff")) == [(b"\xff\xff", b"c")]


@pytest.mark.parametrize(
    ("act", "gas"),
    [
        (lambda ctx: NOTES.find(ctx, "key"), 1_000 + 3 * 8),
        (lambda ctx: NOTES.find(ctx, "no"), 1_000 + 3 * 2),
        (lambda ctx: NOTES.has(ctx, "key"), 1_000),
        (lambda ctx: NOTES.set(ctx, "key", "é"), 2_000 + 30 * 5),
        (lambda ctx: NOTES.remove(ctx, "key"), 1_000),
        (lambda ctx: list(NOTES.items(ctx)), 1_000 + 30 + 3 * 8),
        (lambda ctx: NOTES.peek(ctx, "key"), 0),
    ],
)
def test_gas_prices_are_part_of_consensus(ctx, act, gas):
    NOTES.poke(ctx, "key", "value")
    act(ctx)
    assert ctx.gas.used == gas


def test_a_branch_drops_writes_and_events_together_and_its_parent_pays(ctx):
    ctx.gas = GasMeter(10_000)
    with Branch(ctx):
        NOTES.set(ctx, "a", "b")
        ctx.emit("kept")
        with pytest.raises(OutOfGasError), Branch(ctx, 3_000):
            ctx.emit("dropped")
            NOTES.set(ctx, "a", "c")
            NOTES.set(ctx, "a", "d")
    assert (NOTES.peek(ctx, "a"), ctx.events) == ("b", [("kept", ())])
    assert (ctx.gas.used, Branch(ctx, 9_999).gas.limit) == (5_060, 4_940)


def test_a_memo_stays_within_its_bytes():
    memo = Memo(len, max_bytes=10 * (ENTRY_OVERHEAD_BYTES + 100), size=lambda _, length: length)
    for number in range(100):
        assert memo[f"{number:100}"] == 100
        assert 1 <= len(memo) <= 11
