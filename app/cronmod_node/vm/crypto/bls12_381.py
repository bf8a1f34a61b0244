"""Sums, pairings and hashing on BLS12-381. Points travel compressed."""

from functools import reduce
from operator import add
from typing import TypeVar

from py_arkworks_bls12381 import GT, G1Point, G2Point

from cronmod_node.vm.crypto import formats
from cronmod_node.vm.crypto.formats import G1_BYTES, G2_BYTES

Point = TypeVar("Point", G1Point, G2Point)

_SHA256 = 0
# Each pair takes about 20 KB while it is being multiplied, and a region holds 21,845 of them.
_PAIRS_AT_ONCE = 256


def aggregate_g1(points: bytes) -> bytes | int:
    return _aggregate(G1Point, G1_BYTES, points)


def aggregate_g2(points: bytes) -> bytes | int:
    return _aggregate(G2Point, G2_BYTES, points)


def hash_to_g1(hash_function: int, message: bytes, tag: bytes) -> bytes | int:
    return _hash_to_curve(G1Point, hash_function, message, tag)


def hash_to_g2(hash_function: int, message: bytes, tag: bytes) -> bytes | int:
    return _hash_to_curve(G2Point, hash_function, message, tag)


def pairing_equality(ps: bytes, qs: bytes, r: bytes, s: bytes) -> int:
    """Whether the product of e(p, q) over the two lists equals e(r, s)."""
    if len(ps) % G1_BYTES:
        return formats.RAGGED_G1_LIST
    if len(qs) % G2_BYTES:
        return formats.RAGGED_G2_LIST
    if len(ps) // G1_BYTES != len(qs) // G2_BYTES:
        return formats.UNEQUAL_LISTS
    try:
        g1s = [*_decode_list(G1Point, G1_BYTES, ps), -_decode(G1Point, r)]
        g2s = [*_decode_list(G2Point, G2_BYTES, qs), _decode(G2Point, s)]
    except ValueError:
        return formats.BAD_POINT
    product = GT.one()
    for start in range(0, len(g1s), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        product *= GT.multi_pairing(g1s[part], g2s[part])
    return formats.VALID if product == GT.one() else formats.INVALID


def _aggregate(group: type[Point], point_bytes: int, points: bytes) -> bytes | int:
    if not points:
        return formats.NOTHING_TO_AGGREGATE
    if len(points) % point_bytes:
        return formats.RAGGED_AGGREGATE
    try:
        decoded = _decode_list(group, point_bytes, points)
    except ValueError:
        return formats.BAD_POINT
    return reduce(add, decoded).to_compressed_bytes()


def _hash_to_curve(
    group: type[Point], hash_function: int, message: bytes, tag: bytes
) -> bytes | int:
    if hash_function != _SHA256:
        return formats.UNKNOWN_HASH_FUNCTION
    return group.hash_to_curve(message, tag).to_compressed_bytes()


def _decode_list(group: type[Point], point_bytes: int, data: bytes) -> list[Point]:
    return [_decode(group, data[at : at + point_bytes]) for at in range(0, len(data), point_bytes)]


def _decode(group: type[Point], data: bytes) -> Point:
    point = group.from_compressed_bytes(data)
    # The library reads anything with the infinity flag as infinity. CosmWasm takes one spelling.
    if point.to_compressed_bytes() != data:
        raise ValueError("not the canonical encoding")
    return point
