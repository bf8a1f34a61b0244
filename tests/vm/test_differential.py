"""Our VM against wasmvm: the same results, host calls, failures, and gas less our surcharges."""

from itertools import islice
from random import Random

import pytest

from cronmod_node.vm import Vm
from cronmod_node.vm.crypto import CRYPTO_IMPORTS, Returns
from tests.support import crypto_inputs
from tests.support.contracts import wasm
from tests.vm import contract_traffic as traffic
from tests.vm import import_caller
from tests.vm.import_caller import OUTPUT_REGION, TINY_OUTPUT_REGION
from tests.vm.random_program import random_program
from tests.vm.twins import CODEC, PEOPLE, Call, Reference, Twins

ADDRESSES_AND_SCANS = {"validate_address", "scan"}
HACKATOM = {"abort", "out of gas", "query", "canonical_address", "human_address"}
# By CosmWasm version: the contract, its traffic, and what that traffic must reach.
CONTRACTS = {
    1: [
        ("wasmd/benchmarks/cw20_base", traffic.cw20, ADDRESSES_AND_SCANS),
        ("cw1_whitelist", traffic.cw1, {"validate_address"}),
        ("wasmd/keeper/hackatom", traffic.hackatom, {"out of gas", "query", "canonical_address"}),
        ("wasmvm/queue", traffic.queue, {"scan"}),
        ("wasmd/keeper/reflect_1_5", traffic.reflect, {"query"}),
    ],
    2: [
        ("cw20_base", traffic.cw20, ADDRESSES_AND_SCANS),
        ("cw721_base", traffic.cw721, ADDRESSES_AND_SCANS),
        ("cw3_fixed_multisig", traffic.cw3, ADDRESSES_AND_SCANS),
        ("wasmd/keeper/queue", traffic.queue, {"scan"}),
        ("wasmd/keeper/reflect_2_0", traffic.reflect, {"query"}),
    ],
    3: [
        ("cosmwasm-vm/hackatom", traffic.hackatom_with_migration_info, HACKATOM),
        ("wasmvm/cyberpunk", traffic.cyberpunk, {"abort", "unreachable", "no entry point"}),
    ],
}


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    vm, reference = Vm(), Reference(tmp_path_factory.mktemp("wasmvm"))
    with reference.process:
        yield lambda code: Twins(vm, reference, code)


@pytest.fixture
def caller(twins):
    return twins(import_caller.code())


def is_nan(f32=0, f64=0):
    return f32 & 0x7FFF_FFFF > 0xFF << 23 or f64 & 0x7FFF_FFFF_FFFF_FFFF > 0x7FF << 52


def call_imports(caller, *calls, entry="execute"):
    return caller.call(Call(entry, import_caller.message(*calls)))


@pytest.mark.parametrize(
    ("name", "generate", "must_reach"),
    [
        pytest.param(*row, id=f"v{version}-{row[0]}")
        for version, rows in CONTRACTS.items()
        for row in rows
    ],
)
def test_third_party_contracts(twins, name, generate, must_reach):
    rng, contract = Random(name), twins(wasm(name))
    capabilities = set(filter(None, contract.analysis["RequiredCapabilities"].split(",")))
    assert contract.info.capabilities == capabilities
    assert contract.info.migrate_version == contract.analysis["ContractMigrateVersion"]

    calls = generate(rng)
    assert contract.call(next(calls)) == "ok"
    for call in islice(calls, 200):
        contract.call(traffic.garbled(rng, call) if rng.random() < 0.05 else call)
    assert contract.seen["ok"] >= 40
    assert must_reach | {"error"} <= set(contract.seen)


def test_every_float_instruction(twins):
    contract = twins(wasm("wasmvm/floaty_2.0"))

    def ask(**message):
        assert contract.call(Call("query", message)) == "ok"
        return contract.answer

    instructions = ask(instructions={})
    assert len(instructions) >= 70
    for instruction in instructions:
        for seed in range(5):
            args = ask(random_args_for={"instruction": instruction, "seed": seed})
            # The reference keeps a NaN's payload when it changes width; we canonicalise it.
            if not ("mote_" in instruction and is_nan(**args[0])):
                contract.call(Call("query", {"run": {"instruction": instruction, "args": args}}))


@pytest.mark.parametrize("seed", range(30))
def test_gas_of_random_control_flow(twins, seed):
    rng = Random(seed)
    contract = twins(random_program(rng))
    outcomes = {contract.call(Call("execute", rng.randbytes(4))) for _ in range(25)}
    assert "ok" in outcomes


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("secp256k1_verify", {0, 1, 3, 4, 5, 10}),
        ("secp256r1_verify", {0, 1, 3, 4, 5, 10}),
        ("secp256k1_recover_pubkey", {0, 3, 4, 6, 10}),
        ("secp256r1_recover_pubkey", {0, 3, 4, 6, 10}),
        ("ed25519_verify", {0, 1, 4, 5}),
        ("ed25519_batch_verify", {0, 1, 4, 5, 7}),
        ("bls12_381_aggregate_g1", {0, 8, 14, 15}),
        ("bls12_381_aggregate_g2", {0, 8, 14, 15}),
        ("bls12_381_pairing_equality", {0, 1, 8, 11, 12, 13}),
        ("bls12_381_hash_to_g1", {0, 9}),
        ("bls12_381_hash_to_g2", {0, 9}),
    ],
)
def test_cryptographic_imports(caller, name, codes):
    rng, returns, reached = Random(name), CRYPTO_IMPORTS[name].returns, set()
    output = [OUTPUT_REGION] if returns is Returns.WRITTEN else []
    for _ in range(20):
        inputs = crypto_inputs.well_formed(rng, name)
        mismatched = (*crypto_inputs.well_formed(rng, name)[:-2], *inputs[-2:])
        for attempt in [
            inputs,
            mismatched,
            *(crypto_inputs.damaged(rng, inputs) for _ in range(10)),
        ]:
            if call_imports(caller, (name, *attempt, *output)) == "ok":
                _, returned, _ = caller.our_host.log[-1]
                code = returned[4:] if returns is Returns.ALLOCATED else returned[:4]
                reached.add(int.from_bytes(code, "little"))
    assert reached == codes


def test_ed25519_small_order_and_unreduced_points(caller):
    prime = 2**255 - 19
    ys = [0, 1, 2, prime - 1, prime, prime + 1]
    points = [(y | sign << 255).to_bytes(32, "little") for y in ys for sign in (0, 1)]
    for key in points:
        for nonce in points:
            inputs = b"message", nonce + bytes(32), key
            batch = [crypto_inputs.sections([item]) for item in inputs]
            calls = ("ed25519_verify", *inputs), ("ed25519_batch_verify", *batch)
            assert call_imports(caller, *calls) == "ok"


def test_storage_and_iterators(caller):
    rng = Random(0)

    def key():
        return bytes(rng.choices(b"\0ab\xff", k=rng.randint(1, 2)))

    for _ in range(150):
        changes = [("db_write", key(), rng.randbytes(rng.randint(1, 9))), ("db_remove", key())]
        bounds = [rng.choice([0, key()]) for _ in range(4)]
        scans = [("db_scan", *bounds[at : at + 2], rng.choice([1, 2])) for at in (0, 2)]
        steps = rng.choices(["db_next", "db_next_key", "db_next_value"], k=8)
        reads = [(step, rng.randrange(2)) for step in steps]
        assert call_imports(caller, *changes, ("db_read", key()), *scans, *reads) == "ok"


@pytest.mark.parametrize("text", [PEOPLE[0].encode(), b"nobody", b"", b"\xff", b"x" * 256], ids=len)
def test_addresses(caller, text):
    calls = [
        ("addr_validate", text),
        ("addr_canonicalize", text, OUTPUT_REGION),
        ("addr_humanize", text[:20], OUTPUT_REGION),
    ]
    for call in calls:
        assert call_imports(caller, call) == "ok"


@pytest.mark.parametrize(
    ("call", "outcome"),
    [
        (("db_write", b"key", b""), "ok"),
        (("db_read", b""), "ok"),
        (("db_scan", b"", b"", 1), "ok"),
        (("db_write", bytes(2**16), bytes(2**17)), "ok"),
        (("debug", b"\xff"), "ok"),
        (("db_read", bytes(2**16 + 1)), "region too long"),
        (("db_write", b"key", bytes(2**17 + 1)), "region too long"),
        (("db_scan", 0, bytes(2**16 + 1), 1), "region too long"),
        (("addr_validate", bytes(257)), "region too long"),
        (("addr_humanize", bytes(65), OUTPUT_REGION), "region too long"),
        (("query_chain", bytes(2**16 + 1)), "region too long"),
        (("ed25519_verify", bytes(2**17 + 1), b"", b""), "region too long"),
        (("bls12_381_hash_to_g1", 0, b"", bytes(5121), OUTPUT_REGION), "region too long"),
        (("addr_humanize", CODEC.raw[PEOPLE[0]], TINY_OUTPUT_REGION), "region too small"),
        (("bls12_381_hash_to_g2", 0, b"", b"", TINY_OUTPUT_REGION), "region too small"),
        (("db_read", 0), "bad region"),
        (("db_read", 900), "bad region"),
        (("db_scan", 0, 0, 3), "bad order"),
        (("db_next", 0), "bad iterator"),
        (("ed25519_batch_verify", b"x", b"", b""), "bad sections"),
        (("abort", b"at line 1\n\xff"), "abort"),
        (("abort", b""), "abort"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_edges_of_the_imports(caller, call, outcome):
    assert call_imports(caller, call) == outcome


@pytest.mark.parametrize("call", [("db_write", b"k", b"v"), ("db_remove", b"k")])
def test_a_query_cannot_write(caller, call):
    assert call_imports(caller, call, entry="query") == "write in query"
