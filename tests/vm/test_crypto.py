import subprocess
import sys
from random import Random

import pytest

from cronmod_node.vm import VmError
from cronmod_node.vm.crypto import CRYPTO_IMPORTS, Returns
from cronmod_node.vm.crypto.ecdsa import R1_ORDER
from tests.support import crypto_inputs as make
from tests.support.crypto_inputs import ORDERS, g1, g2, joined, sections

each_curve = pytest.mark.parametrize("curve", ORDERS)


def run(name, *inputs):
    return CRYPTO_IMPORTS[name].run(*inputs)


def run_batch(*lists):
    return run("ed25519_batch_verify", *map(sections, lists))


def price(name, *inputs):
    return CRYPTO_IMPORTS[name].surcharge(*inputs) + CRYPTO_IMPORTS[name].cosmwasm_gas(*inputs)


@pytest.fixture
def rng():
    return Random(1)


def test_the_table_loads_no_cryptographic_library():
    script = "import sys, cronmod_node.vm.crypto; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"Crypto", "cryptography", "ed25519_zebra", "py_arkworks_bls12381"} & set(loaded)


@pytest.mark.parametrize("name", CRYPTO_IMPORTS)
def test_damaged_input_gives_a_code_or_a_chain_error(name, rng):
    entry, results = CRYPTO_IMPORTS[name], set()
    for _ in range(6):
        inputs = make.well_formed(rng, name)
        assert entry.returns is not Returns.CODE or entry.run(*inputs) == 0
        for _ in range(25):
            spoilt = make.damaged(rng, inputs)
            try:
                assert price(name, *spoilt) > 0
                results.add(entry.run(*spoilt))
            except VmError:
                assert name == "ed25519_batch_verify"
    codes = {result for result in results if isinstance(result, int)}
    assert {0} != codes <= set(range(16))


@each_curve
def test_both_forms_of_a_signature_verify_and_recover(curve, rng):
    for digest in (None, None, None, bytes(32), b"\xff" * 32):
        digest, signature, key = make.ecdsa_signed(rng, curve, digest=digest)
        r, s = int.from_bytes(signature[:32]), int.from_bytes(signature[32:])
        for form in (joined(r, s), joined(r, ORDERS[curve] - s)):
            assert run(f"{curve}_verify", digest, form, key) == 0
            assert run(f"{curve}_verify", rng.randbytes(32), form, key) == 1
            recovered = [run(f"{curve}_recover_pubkey", digest, form, id_) for id_ in (0, 1)]
            assert recovered.count(key) == 1


@each_curve
def test_ecdsa_verification_names_the_first_fault(curve, rng):
    digest, signature, key = make.ecdsa_signed(rng, curve)
    hybrid_key = bytes([6 + key[-1] % 2]) + key[1:]
    for inputs, code in [
        ((digest[1:], b"", b""), 3),
        ((digest, signature[1:], b""), 4),
        ((digest, bytes(64), b""), 5),
        ((digest, signature, key[:33]), 5),
        ((digest, signature, hybrid_key), 5),
        ((digest, joined(0, 1), key), 10),
        ((digest, joined(1, ORDERS[curve]), key), 10),
        ((digest, signature, b"\x04" + bytes(64)), 10),
        ((digest, signature, b"\x02" + b"\xff" * 32), 10),
    ]:
        assert run(f"{curve}_verify", *inputs) == code


@each_curve
def test_recovery_names_the_first_fault(curve, rng):
    name = f"{curve}_recover_pubkey"
    digest, signature, _ = make.ecdsa_signed(rng, curve)
    assert run(name, b"", b"", 256) == 6
    assert CRYPTO_IMPORTS[name].cosmwasm_gas(b"", b"", 256) == 0
    assert run(name, b"", b"", 255) == 3
    assert run(name, digest, b"", 255) == 4
    assert run(name, digest, bytes(64), 4) == 6
    assert run(name, digest, bytes(64), 0) == 10
    assert run(name, digest, signature, 2) == {"secp256k1": 6, "secp256r1": 10}[curve]


@pytest.mark.parametrize(
    ("curve", "generator_x", "y_is_odd"),
    [
        ("secp256k1", 0x79BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798, 0),
        ("secp256r1", 0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296, 1),
    ],
)
def test_recovery_refuses_infinity_and_survives_a_doubling(curve, generator_x, y_is_odd):
    # With the generator as nonce and s equal to the digest, the key's two terms are opposite.
    digest, signature = (7).to_bytes(32), joined(generator_x, 7)
    assert run(f"{curve}_recover_pubkey", digest, signature, y_is_odd) == 10
    key = run(f"{curve}_recover_pubkey", digest, signature, 1 - y_is_odd)
    assert run(f"{curve}_verify", digest, signature, key) == 0


def test_secp256r1_recovers_from_a_nonce_past_the_order(rng):
    digest = rng.randbytes(32)
    signatures = [joined(r, R1_ORDER - 5) for r in range(1, 12)]
    keys = [run("secp256r1_recover_pubkey", digest, signature, 3) for signature in signatures]
    pairs = zip(signatures, keys, strict=True)
    assert {run("secp256r1_verify", digest, sig, key) for sig, key in pairs if key != 10} == {0}


def test_ed25519_takes_the_small_order_points_that_zip_215_allows():
    order_one, order_one_unreduced, order_four = (
        n.to_bytes(32, "little") for n in (1, 2**255 - 18, 0)
    )
    for key in (order_one, order_one_unreduced, order_four):
        for nonce in (order_one, order_one_unreduced, order_four):
            assert run("ed25519_verify", b"any", nonce + bytes(32), key) == 0


def test_ed25519_refuses_what_is_wrong_or_malformed():
    message, signature, key = make.ed25519_signed(bytes(32), b"pay")
    group_order = 2**252 + 27742317777372353535851937790883648493
    unreduced_s = (int.from_bytes(signature[32:], "little") + group_order).to_bytes(32, "little")
    assert run("ed25519_verify", b"other", signature, key) == 1
    assert run("ed25519_verify", message, signature[:32] + unreduced_s, key) == 1
    assert run("ed25519_verify", message, signature, b"\x02" + bytes(31)) == 1
    assert run("ed25519_verify", message, signature[1:], b"") == 4
    assert run("ed25519_verify", message, signature, key[1:]) == 5


@pytest.mark.parametrize("share", [None, "message", "key"])
def test_a_batch_passes_only_if_every_member_does(share, rng):
    messages, signatures, keys = make.ed25519_batch(rng, 3, share=share)
    assert run_batch(messages, signatures, keys) == 0
    assert run_batch(messages, signatures[::-1], keys) == 1
    assert run_batch(messages, [*signatures[:0:-1], b"short"], keys) == 4
    assert run_batch(messages, signatures, [*keys[1:], b"short"]) == 5
    assert run_batch(messages, signatures[1:], keys) == 7


def test_batch_shapes():
    assert run_batch([], [], []) == run_batch([b"m"], [], []) == run_batch([], [], [b"k"]) == 0
    assert run_batch([b"m"], [], [b"k"]) == run_batch([b"m"], [b"s", b"s"], [b"k"]) == 7


def test_countless_empty_messages_are_priced_before_they_are_read():
    surcharge = CRYPTO_IMPORTS["ed25519_batch_verify"].surcharge
    # Reading as far as the stray first byte would raise.
    assert surcharge(b"x" + bytes(32 * 2**20), b"", b"") > 8 * 2**20 * 1_000_000


@pytest.mark.parametrize("section_list", [b"\0", b"\0\0\0\1", b"x" + bytes(4)])
def test_a_malformed_list_fails_the_call(section_list):
    with pytest.raises(VmError, match="invalid section"):
        run("ed25519_batch_verify", b"", section_list, b"")


def test_a_shared_message_is_paid_for_once_per_signature(rng):
    lists = make.ed25519_batch(rng, 8, share="message", message_bytes=2**17)
    single = price("ed25519_verify", *(items[0] for items in lists))
    assert price("ed25519_batch_verify", *map(sections, lists)) >= 8 * single


@pytest.mark.parametrize(("group", "points"), [("g1", g1), ("g2", g2)])
def test_aggregation(group, points):
    name, infinity = f"bls12_381_aggregate_{group}", points(0)
    assert run(name, points(2, 0, 3, 3)) == points(8)
    assert run(name, infinity) == infinity
    assert run(name, b"") == 14
    assert run(name, points(1)[1:]) == 15
    outside_subgroup = b"\x80" + bytes(len(infinity) - 2) + bytes([4 if group == "g1" else 2])
    for point in (b"\xe0" + infinity[1:], infinity[:-1] + b"\1", outside_subgroup):
        assert run(name, points(1) + point) == 8


def test_pairing_equality(rng):
    name = "bls12_381_pairing_equality"
    assert run(name, *make.equal_pairings(rng, 300)) == 0
    assert run(name, g1(2), g2(3), g1(5), g2(1)) == 1
    assert run(name, b"", b"", g1(0), g2(1)) == 0
    assert run(name, b"", b"", g1(1), g2(1)) == 1
    assert run(name, b"", b"", g1(1), b"") == 8
    assert run(name, b"x", b"x", b"", b"") == 11
    assert run(name, g1(1), b"x", b"", b"") == 12
    assert run(name, g1(1), b"", b"", b"") == 13


def test_hashing_to_the_curves():
    # RFC 9380 (Faz-Hernandez et al.), appendices J.9.1 and J.10.1: the empty message's x, flagged.
    tag = b"QUUX-V01-CS02-with-BLS12381G%d_XMD:SHA-256_SSWU_RO_"
    assert run("bls12_381_hash_to_g1", 0, b"", tag % 1).hex().startswith("852926add2207b76ca4fa57a")
    assert run("bls12_381_hash_to_g2", 0, b"", tag % 2).hex().startswith("a5cb8437535e20ecffaef775")
    assert run("bls12_381_hash_to_g1", 1, b"", b"") == run("bls12_381_hash_to_g2", 1, b"", b"") == 9
