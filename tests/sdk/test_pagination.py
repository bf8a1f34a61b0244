from random import Random

import pytest

from cronmod.proto.page_pb import PageRequest
from cronmod.sdk.collections import BYTES, Schema
from cronmod.sdk.errors import InvalidRequestError, OutOfGasError
from cronmod.sdk.gas import GasMeter
from cronmod.sdk.pagination import MAX_PAGE_BYTES, MAX_PAGE_ENTRIES, paginate

ENTRIES = Schema("test").map(1, BYTES, BYTES)


def fill(ctx, values):
    for number, value in enumerate(values):
        ENTRIES.set(ctx, number.to_bytes(2), value)


def test_following_the_keys_yields_each_wanted_entry_once(ctx):
    rng, model = Random(1), {}
    for _ in range(300):
        key = bytes(rng.choices(b"\0a\xff", k=rng.randint(2, 4)))
        ENTRIES.set(ctx, key, model.setdefault(key, rng.choice([b"keep", b"drop"])))
        within, reverse = rng.choice([b"", b"a", b"\xff"]), rng.random() < 0.5
        keep, offset = rng.choice([None, b"keep".__eq__]), rng.choice([0, 0, 3, 999])
        wanted = [
            (key, value)
            for key, value in sorted(model.items(), reverse=reverse)
            if key.startswith(within) and (not keep or keep(value))
        ]
        limit = rng.randint(1, 9)
        request = PageRequest(offset=offset, limit=limit, reverse=reverse, count_total=True)
        found, paging = paginate(ctx, ENTRIES, request, within, keep=keep)
        assert paging.total == len(wanted)
        while paging.next_key:
            assert len(found) % limit == 0
            request = PageRequest(key=paging.next_key, limit=limit, reverse=reverse)
            page, paging = paginate(ctx, ENTRIES, request, within, keep=keep)
            found += page
        assert found == wanted[offset:]


def test_a_reversed_list_reaches_the_entry_whose_key_is_the_prefix_itself(ctx):
    for key in (b"a", b"ab"):
        ENTRIES.set(ctx, key, b"v")
    page, paging = paginate(ctx, ENTRIES, PageRequest(limit=1, reverse=True), b"a")
    assert (page, paging.next_key) == ([(b"ab", b"v"), (b"a", b"v")], b"")


@pytest.mark.parametrize(("limit", "length"), [(0, 100), (2**64 - 1, MAX_PAGE_ENTRIES)])
def test_a_page_has_a_default_and_a_greatest_length(ctx, limit, length):
    fill(ctx, [b"v"] * (MAX_PAGE_ENTRIES + 1))
    assert len(paginate(ctx, ENTRIES, PageRequest(limit=limit))[0]) == length


@pytest.mark.parametrize(("size", "length"), [(MAX_PAGE_BYTES // 2 - 2, 2), (MAX_PAGE_BYTES, 1)])
def test_a_page_of_large_entries_is_short_but_never_empty(ctx, size, length):
    fill(ctx, [bytes(size)] * 3)
    page, paging = paginate(ctx, ENTRIES, PageRequest())
    assert (len(page), paging.next_key) == (length, length.to_bytes(2))


@pytest.mark.parametrize("paging", [{"offset": 900}, {"count_total": True}])
def test_skipping_or_counting_beyond_the_gas_says_what_to_do_instead(ctx, paging):
    fill(ctx, [b"v"] * 1_000)
    ctx.gas = GasMeter(10_000)
    with pytest.raises(OutOfGasError, match="follow next_key"):
        paginate(ctx, ENTRIES, PageRequest(limit=1, **paging))


def test_a_key_and_an_offset_exclude_each_other(ctx):
    with pytest.raises(InvalidRequestError, match="not both"):
        paginate(ctx, ENTRIES, PageRequest(key=b"a", offset=1))
