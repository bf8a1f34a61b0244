import tracemalloc
from contextlib import suppress
from itertools import pairwise
from random import Random

import pytest

from cronmod.sdk.wire import varint
from cronmod_node.abci.framing import MAX_REQUEST_BYTES, FrameReader, FramingError, frame


def read_in_pieces(stream, cuts, **options):
    reader = FrameReader(**options)
    pieces = (stream[start:end] for start, end in pairwise([0, *sorted(cuts), len(stream)]))
    return [payload for piece in pieces for payload in reader.feed(piece)]


@pytest.mark.parametrize("seed", range(30))
def test_a_stream_gives_the_same_payloads_wherever_it_is_cut(seed):
    rng = Random(seed)
    sizes = rng.choices([0, 1, 127, 128, 129, 16_383, 16_384, 70_000], k=12)
    payloads = [rng.randbytes(size) for size in sizes]
    stream = b"".join(map(frame, payloads))
    cuts = [rng.randrange(len(stream)) for _ in range(rng.choice([0, 5, 500]))]
    assert read_in_pieces(stream, cuts) == payloads


def test_a_stream_may_arrive_one_byte_at_a_time():
    payloads = [b"", b"a" * 300, b"", b"b" * 20_000]
    stream = b"".join(map(frame, payloads))
    assert read_in_pieces(stream, range(len(stream))) == payloads


def test_the_limit_is_exact_and_is_applied_before_the_payload_arrives():
    assert FrameReader(max_bytes=200).feed(frame(bytes(200))) == [bytes(200)]
    with pytest.raises(FramingError, match="over the limit of 200 bytes"):
        FrameReader(max_bytes=200).feed(varint(201))
    with pytest.raises(FramingError, match="over the limit"):
        FrameReader().feed(varint(MAX_REQUEST_BYTES + 1))


def test_an_endless_length_is_refused():
    with pytest.raises(FramingError, match="more than 5 bytes"):
        read_in_pieces(b"\x80" * 5, range(5))


def test_an_announced_length_takes_no_memory():
    tracemalloc.start()
    try:
        assert FrameReader().feed(varint(MAX_REQUEST_BYTES) + b"start") == []
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


def test_garbage_gives_one_outcome_wherever_it_is_cut():
    def outcome(stream, cuts):
        with suppress(FramingError):
            return read_in_pieces(stream, cuts, max_bytes=200)

    rng = Random(1)
    for _ in range(2_000):
        stream = bytes(rng.choices([0, 1, 2, 0x7F, 0x80, 0x81, 0xFF], k=12))
        assert outcome(stream, range(12)) == outcome(stream, [])
