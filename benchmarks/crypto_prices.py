"""Gas charged per second by the slowest uses of each cryptographic import.

Run with `python -m benchmarks.crypto_prices`.
"""

import time
import timeit
from random import Random

from cronmod_node.vm.crypto import CRYPTO_IMPORTS
from tests.support import crypto_inputs as make


def slow_uses():
    """Yield (import, description, inputs): the smallest and the largest work for each price."""
    rng = Random(0)

    def batch(count, **options):
        return tuple(map(make.sections, make.ed25519_batch(rng, count, **options)))

    for curve in make.ORDERS:
        digest, signature, key = make.ecdsa_signed(rng, curve, compressed=True)
        yield f"{curve}_verify", "compressed key", (digest, signature, key)
        yield f"{curve}_recover_pubkey", "valid", (digest, signature, 0)
        yield f"{curve}_recover_pubkey", "id too wide", (digest, signature, 256)
    for size in (0, 128 * 1024):
        yield "ed25519_verify", f"{size} bytes", make.ed25519_signed(bytes(32), bytes(size))
    name = "ed25519_batch_verify"
    yield name, "1 signature", batch(1, message_bytes=0)
    yield name, "256 by one key", batch(256, share="key", message_bytes=0)
    yield name, "16 long messages", batch(16, share="key", message_bytes=2**17)
    yield name, "16 of one long message", batch(16, share="message", message_bytes=2**17)
    yield name, "empty sections", (bytes(2**16), bytes(68 * 256), bytes(36 * 256))
    yield name, "empty messages", (bytes(4 * 256), b"", b"")
    yield name, "empty keys", (b"", b"", bytes(36 * 256))
    for group, points in (("g1", make.g1), ("g2", make.g2)):
        for count in (1, 100):
            yield f"bls12_381_aggregate_{group}", f"{count} points", (points(*range(2, 2 + count)),)
        for size in (0, 5 * 2**20):
            yield f"bls12_381_hash_to_{group}", f"{size} bytes", (0, bytes(size), bytes(255))
    for count in (0, 1, 100):
        yield "bls12_381_pairing_equality", f"{count} pairs", make.equal_pairings(rng, count)


def gas_per_second(name, inputs):
    entry = CRYPTO_IMPORTS[name]

    def call():
        gas = entry.surcharge(*inputs) + entry.cosmwasm_gas(*inputs)
        entry.run(*inputs)
        return gas

    gas = call()
    return gas / min(timeit.repeat(call, timer=time.process_time, number=1, repeat=7))


def measure():
    """Gas a second, by import and use. Reading and writing regions is priced apart."""
    return {f"{name}, {use}": gas_per_second(name, inputs) for name, use, inputs in slow_uses()}


if __name__ == "__main__":
    for use, rate in measure().items():
        print(f"{use:50} {rate / 1e12:5.2f} x 10^12 gas a second")
