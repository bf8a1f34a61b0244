"""What each cryptographic import reads, costs and returns.

CosmWasm's prices assume Rust, several cores and short messages. Our surcharges bring the slowest
use of each import, on one core, to at least 1.1 million gas a microsecond.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from importlib import import_module
from typing import NamedTuple

from cronmod_node.vm.crypto.formats import (
    ED25519_KEY_BYTES,
    G1_BYTES,
    G2_BYTES,
    HASH_BYTES,
    MAX_PRICED_RECOVERY_ID,
    SECTION_LENGTH_BYTES,
    SIGNATURE_BYTES,
    UNCOMPRESSED_KEY_BYTES,
    split_sections,
)

_M = 1_000_000
_NUMBER = None
_MAX_ED25519_MESSAGE_BYTES = 128 * 1024
_MAX_BATCH_ITEMS = 256
_MAX_POINT_LIST_BYTES = 2 * 1024 * 1024

_GAS_PER_SHA512_BYTE = 2_500
_GAS_PER_SHA256_BYTE = 4_000


class Returns(Enum):
    """How a result reaches the contract. An `int` result is always a return code."""

    CODE = auto()
    WRITTEN = auto()  # Bytes go to a region that one more, last parameter names; the code is 0.
    ALLOCATED = auto()  # An i64: a new region's pointer in the low half, or the code in the high.


class CryptoImport(NamedTuple):
    """Each callable takes the inputs. Charge `surcharge`, then `cosmwasm_gas`, then `run`."""

    inputs: tuple[int | None, ...]  # A region's size limit, or None for an unsigned number.
    returns: Returns
    surcharge: Callable[..., int]
    cosmwasm_gas: Callable[..., int]
    run: Callable[..., bytes | int]


def _loaded_on_use(module: str, function: str) -> Callable[..., bytes | int]:
    """Few contracts use these libraries, and loading them would slow every start."""

    @cache
    def load() -> Callable[..., bytes | int]:
        run: Callable[..., bytes | int] = vars(import_module(f"{__package__}.{module}"))[function]
        return run

    return lambda *inputs: load()(*inputs)


def _ecdsa_verify(curve: str, *, gas: int) -> CryptoImport:
    return CryptoImport(
        inputs=(HASH_BYTES, SIGNATURE_BYTES, UNCOMPRESSED_KEY_BYTES),
        returns=Returns.CODE,
        surcharge=lambda digest, signature, key: 0,
        cosmwasm_gas=lambda digest, signature, key: gas,
        run=_loaded_on_use("ecdsa", f"{curve}_verify"),
    )


def _ecdsa_recover(curve: str, *, gas: int, surcharge: int) -> CryptoImport:
    def cosmwasm_gas(digest: bytes, signature: bytes, recovery_id: int) -> int:
        return gas if recovery_id <= MAX_PRICED_RECOVERY_ID else 0

    return CryptoImport(
        inputs=(HASH_BYTES, SIGNATURE_BYTES, _NUMBER),
        returns=Returns.ALLOCATED,
        surcharge=lambda digest, signature, recovery_id: surcharge,
        cosmwasm_gas=cosmwasm_gas,
        run=_loaded_on_use("ecdsa", f"{curve}_recover_pubkey"),
    )


def _batch_gas(message_list: bytes, signature_list: bytes, key_list: bytes) -> int:
    _, signatures, keys = map(split_sections, (message_list, signature_list, key_list))
    base, each = (36 * _M, 10 * _M) if len(keys) == 1 else (24 * _M, 21 * _M)
    return base + each * len(signatures)


def _batch_surcharge(messages: bytes, signatures: bytes, keys: bytes) -> int:
    """Pays for reading the lists, and for checking the signatures one by one."""
    # Millions of empty messages fit in a region, so count no further than a valid batch can go.
    message_count = len(split_sections(messages, stop_after=_MAX_BATCH_ITEMS + 1))
    if message_count > _MAX_BATCH_ITEMS:
        message_count = len(messages) // SECTION_LENGTH_BYTES
    most_checks = len(signatures) // (SIGNATURE_BYTES + SECTION_LENGTH_BYTES)
    hashed_bytes = len(messages) * (max(most_checks, 1) if message_count == 1 else 1)
    reading = _M * message_count + 200_000 * len(keys)
    return reading + 40 * _M * most_checks + _GAS_PER_SHA512_BYTE * hashed_bytes


def _aggregate(group: str, point_bytes: int, *, base: int, each: int, extra: int) -> CryptoImport:
    return CryptoImport(
        inputs=(_MAX_POINT_LIST_BYTES,),
        returns=Returns.WRITTEN,
        surcharge=lambda points: extra * (len(points) // point_bytes),
        cosmwasm_gas=lambda points: base + each * (len(points) // point_bytes),
        run=_loaded_on_use("bls12_381", f"aggregate_{group}"),
    )


def _hash_to_curve(group: str, *, gas: int) -> CryptoImport:
    return CryptoImport(
        inputs=(_NUMBER, 5 * 1024 * 1024, 5 * 1024),
        returns=Returns.WRITTEN,
        surcharge=lambda function, message, tag: _GAS_PER_SHA256_BYTE * (len(message) + len(tag)),
        cosmwasm_gas=lambda function, message, tag: gas,
        run=_loaded_on_use("bls12_381", f"hash_to_{group}"),
    )


CRYPTO_IMPORTS: dict[str, CryptoImport] = {
    "secp256k1_verify": _ecdsa_verify("secp256k1", gas=96 * _M),
    "secp256r1_verify": _ecdsa_verify("secp256r1", gas=279 * _M),
    "secp256k1_recover_pubkey": _ecdsa_recover("secp256k1", gas=194 * _M, surcharge=2 * _M),
    "secp256r1_recover_pubkey": _ecdsa_recover("secp256r1", gas=592 * _M, surcharge=250 * _M),
    "ed25519_verify": CryptoImport(
        inputs=(_MAX_ED25519_MESSAGE_BYTES, SIGNATURE_BYTES, ED25519_KEY_BYTES),
        returns=Returns.CODE,
        surcharge=lambda message, signature, key: 15 * _M + _GAS_PER_SHA512_BYTE * len(message),
        cosmwasm_gas=lambda message, signature, key: 35 * _M,
        run=_loaded_on_use("ed25519", "ed25519_verify"),
    ),
    "ed25519_batch_verify": CryptoImport(
        inputs=tuple(
            (item_bytes + SECTION_LENGTH_BYTES) * _MAX_BATCH_ITEMS
            for item_bytes in (_MAX_ED25519_MESSAGE_BYTES, SIGNATURE_BYTES, ED25519_KEY_BYTES)
        ),
        returns=Returns.CODE,
        surcharge=_batch_surcharge,
        cosmwasm_gas=_batch_gas,
        run=_loaded_on_use("ed25519", "ed25519_batch_verify"),
    ),
    "bls12_381_aggregate_g1": _aggregate("g1", G1_BYTES, base=68 * _M, each=12 * _M, extra=60 * _M),
    "bls12_381_aggregate_g2": _aggregate(
        "g2", G2_BYTES, base=103_500_000, each=24_500_000, extra=125 * _M
    ),
    "bls12_381_pairing_equality": CryptoImport(
        inputs=(_MAX_POINT_LIST_BYTES, _MAX_POINT_LIST_BYTES, G1_BYTES, G2_BYTES),
        returns=Returns.CODE,
        surcharge=lambda ps, qs, r, s: 400 * _M * (len(ps) // G1_BYTES),
        cosmwasm_gas=lambda ps, qs, r, s: 2112 * _M + 163 * _M * (len(ps) // G1_BYTES + 1),
        run=_loaded_on_use("bls12_381", "pairing_equality"),
    ),
    "bls12_381_hash_to_g1": _hash_to_curve("g1", gas=563 * _M),
    "bls12_381_hash_to_g2": _hash_to_curve("g2", gas=871 * _M),
}
