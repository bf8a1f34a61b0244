"""Well-formed inputs for CosmWasm's cryptographic imports, and seeded damage to them."""

from random import Random

import coincurve
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_arkworks_bls12381 import G1Point, G2Point, Scalar

from cronmod_node.vm.crypto.ecdsa import K1_ORDER, R1_ORDER

ORDERS = {"secp256k1": K1_ORDER, "secp256r1": R1_ORDER}


def sections(items):
    return b"".join(item + len(item).to_bytes(4) for item in items)


def joined(r, s):
    return r.to_bytes(32) + s.to_bytes(32)


def ecdsa_signed(rng, curve, *, compressed=False, digest=None):
    """A digest, a signature with a low or a high S, and its key."""
    digest = digest or rng.randbytes(32)
    secret = rng.randrange(1, ORDERS[curve])
    if curve == "secp256k1":
        signer = coincurve.PrivateKey.from_int(secret)
        der, key = signer.sign(digest, hasher=None), signer.public_key.format(compressed)
    else:
        signer = ec.derive_private_key(secret, ec.SECP256R1())
        der = signer.sign(digest, ec.ECDSA(utils.Prehashed(SHA256()), deterministic_signing=True))
        form = PublicFormat.CompressedPoint if compressed else PublicFormat.UncompressedPoint
        key = signer.public_key().public_bytes(Encoding.X962, form)
    r, s = utils.decode_dss_signature(der)
    return digest, joined(r, rng.choice([s, ORDERS[curve] - s])), key


def ed25519_signed(seed, message):
    signer = Ed25519PrivateKey.from_private_bytes(seed)
    return message, signer.sign(message), signer.public_key().public_bytes_raw()


def ed25519_batch(rng, count, *, share=None, message_bytes=20):
    """Lists of messages, signatures and keys. `share` is "message", "key" or None."""
    seed, message = rng.randbytes(32), rng.randbytes(message_bytes)
    members = [
        ed25519_signed(
            seed if share == "key" else rng.randbytes(32),
            message if share == "message" else rng.randbytes(message_bytes),
        )
        for _ in range(count)
    ]
    messages, signatures, keys = ([member[part] for member in members] for part in range(3))
    return (
        messages[:1] if share == "message" else messages,
        signatures,
        keys[:1] if share == "key" else keys,
    )


def g1(*multiples):
    return b"".join((G1Point() * Scalar(n)).to_compressed_bytes() for n in multiples)


def g2(*multiples):
    return b"".join((G2Point() * Scalar(n)).to_compressed_bytes() for n in multiples)


def equal_pairings(rng, count):
    left, right = ([rng.randrange(2**64) for _ in range(count)] for _ in range(2))
    return g1(*left), g2(*right), g1(sum(a * b for a, b in zip(left, right, strict=True))), g2(1)


def well_formed(rng, name):
    """Inputs on which the named import succeeds."""
    count = rng.randrange(1, 4)
    match name.split("_"):
        case [("secp256k1" | "secp256r1") as curve, "verify"]:
            return ecdsa_signed(rng, curve, compressed=rng.random() < 0.5)
        case [curve, "recover", _]:
            return (*ecdsa_signed(rng, curve)[:2], rng.randrange(2))
        case ["ed25519", "verify"]:
            return ed25519_signed(rng.randbytes(32), rng.randbytes(rng.randrange(200)))
        case ["ed25519", "batch", _]:
            share = rng.choice([None, "message", "key"])
            return tuple(map(sections, ed25519_batch(rng, count, share=share)))
        case [_, _, "aggregate", group]:
            return ({"g1": g1, "g2": g2}[group](*rng.choices(range(9), k=count)),)
        case [_, _, "pairing", _]:
            return equal_pairings(rng, count - 1)
        case _:
            tag_bytes = rng.choice([0, 43, 255, 256, 1000])
            return 0, rng.randbytes(rng.randrange(200)), rng.randbytes(tag_bytes)


def damaged(rng: Random, inputs):
    """The same inputs with one or two of them spoilt."""
    inputs = list(inputs)
    for _ in range(rng.choice([1, 1, 2])):
        place = rng.randrange(len(inputs))
        inputs[place] = _spoil(rng, inputs[place])
    return tuple(inputs)


def _spoil(rng, value):
    if isinstance(value, int):
        return rng.choice([1, 2, 3, 4, 255, 256, 2**31, 2**32 - 1])
    size, half = len(value), len(value) // 2
    flipped = (int.from_bytes(value) ^ 1 << rng.randrange(8 * size)).to_bytes(size) if size else b""
    return rng.choice(
        [
            flipped,
            flipped,
            b"",
            value[:-1],
            value[1:],
            value + b"\0",
            value * 2,
            sections([value[:10]]),
            bytes(size),
            b"\xff" * size,
            value[:half] + bytes(size - half),
            bytes(half - 1 if half else 0) + b"\x05" + value[half:],
            bytes([rng.choice([0, 2, 3, 4, 5, 6, 7, 0x40, 0x80, 0xA0, 0xC0, 0xE0])]) + value[1:],
            rng.randbytes(size),
        ]
    )
