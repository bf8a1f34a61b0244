"""ECDSA over secp256k1 and secp256r1. The order of the checks decides the return code."""

from coincurve import PublicKey
from Crypto.PublicKey.ECC import EccPoint
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.hashes import SHA256

from cronmod_node.vm.crypto import formats

K1_ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
R1_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551

_R1_GENERATOR = (
    0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
    0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
)
_R1_CURVE = ec.SECP256R1()
_ALREADY_HASHED = ec.ECDSA(utils.Prehashed(SHA256()))
_SCALAR_BYTES = 32
# libsecp256k1 also takes the hybrid prefixes 06 and 07, which CosmWasm refuses.
_KEY_BYTES_BY_PREFIX = {
    b"\x02": formats.COMPRESSED_KEY_BYTES,
    b"\x03": formats.COMPRESSED_KEY_BYTES,
    b"\x04": formats.UNCOMPRESSED_KEY_BYTES,
}


def secp256k1_verify(digest: bytes, signature: bytes, key: bytes) -> int:
    if fault := _size_fault(digest, signature) or _key_fault(key):
        return fault
    r, s = _scalars(signature)
    if not _in_range(r, s, K1_ORDER):
        return formats.GENERIC_FAILURE
    try:
        signer = PublicKey(key)
    except ValueError:
        return formats.GENERIC_FAILURE
    # CosmWasm takes either of a signature's two forms; libsecp256k1 only the lower.
    lower_form = utils.encode_dss_signature(r, min(s, K1_ORDER - s))
    return formats.VALID if signer.verify(lower_form, digest, hasher=None) else formats.INVALID


def secp256r1_verify(digest: bytes, signature: bytes, key: bytes) -> int:
    if fault := _size_fault(digest, signature) or _key_fault(key):
        return fault
    r, s = _scalars(signature)
    if not _in_range(r, s, R1_ORDER):
        return formats.GENERIC_FAILURE
    try:
        signer = ec.EllipticCurvePublicKey.from_encoded_point(_R1_CURVE, key)
    except ValueError:
        return formats.GENERIC_FAILURE
    try:
        signer.verify(utils.encode_dss_signature(r, s), digest, _ALREADY_HASHED)
    except InvalidSignature:
        return formats.INVALID
    return formats.VALID


def secp256k1_recover_pubkey(digest: bytes, signature: bytes, recovery_id: int) -> bytes | int:
    if fault := _recovery_fault(digest, signature, recovery_id, max_id=1, order=K1_ORDER):
        return fault
    try:
        signer = PublicKey.from_signature_and_message(
            signature + bytes([recovery_id]), digest, hasher=None
        )
    except ValueError:
        return formats.GENERIC_FAILURE
    return bytes(signer.format(compressed=False))


def secp256r1_recover_pubkey(digest: bytes, signature: bytes, recovery_id: int) -> bytes | int:
    """SEC 1, section 4.1.6, which neither OpenSSL nor PyCryptodome offers."""
    if fault := _recovery_fault(digest, signature, recovery_id, max_id=3, order=R1_ORDER):
        return fault
    r, s = _scalars(signature)
    x_was_reduced, y_is_odd = divmod(recovery_id, 2)
    try:
        compressed = bytes([2 + y_is_odd]) + (r + x_was_reduced * R1_ORDER).to_bytes(_SCALAR_BYTES)
        nonce = ec.EllipticCurvePublicKey.from_encoded_point(_R1_CURVE, compressed).public_numbers()
    except (OverflowError, ValueError):
        return formats.GENERIC_FAILURE
    r_inverse = pow(r, -1, R1_ORDER)
    # In place, because each other operator first makes a slow copy.
    signer, digest_part = EccPoint(nonce.x, nonce.y, "p256"), EccPoint(*_R1_GENERATOR, "p256")
    signer *= s * r_inverse % R1_ORDER
    digest_part *= -int.from_bytes(digest) * r_inverse % R1_ORDER
    signer += digest_part
    x, y = map(int, signer.xy)
    if x == y == 0:  # The point at infinity.
        return formats.GENERIC_FAILURE
    return b"\x04" + x.to_bytes(_SCALAR_BYTES) + y.to_bytes(_SCALAR_BYTES)


def _size_fault(digest: bytes, signature: bytes) -> int | None:
    if len(digest) != formats.HASH_BYTES:
        return formats.BAD_HASH_FORMAT
    if len(signature) != formats.SIGNATURE_BYTES:
        return formats.BAD_SIGNATURE_FORMAT
    return None


def _key_fault(key: bytes) -> int | None:
    return None if len(key) == _KEY_BYTES_BY_PREFIX.get(key[:1]) else formats.BAD_KEY_FORMAT


def _recovery_fault(
    digest: bytes, signature: bytes, recovery_id: int, *, max_id: int, order: int
) -> int | None:
    # CosmWasm refuses an id wider than a byte before all else, and any other after the sizes.
    if recovery_id <= formats.MAX_PRICED_RECOVERY_ID and (fault := _size_fault(digest, signature)):
        return fault
    if recovery_id > max_id:
        return formats.BAD_RECOVERY_ID
    return None if _in_range(*_scalars(signature), order) else formats.GENERIC_FAILURE


def _scalars(signature: bytes) -> tuple[int, int]:
    return int.from_bytes(signature[:_SCALAR_BYTES]), int.from_bytes(signature[_SCALAR_BYTES:])


def _in_range(r: int, s: int, order: int) -> bool:
    return 0 < r < order and 0 < s < order
