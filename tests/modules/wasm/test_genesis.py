import gzip
import hashlib

import pytest

from cronmod.proto import wasm_pb
from cronmod.sdk.cosmos_json import from_json
from tests.modules.wasm.driver import FIRST_CONTRACT, Driver, fails
from tests.modules.wasm.scripts import b64, run, write
from tests.support.contracts import wasm

MAKER = "neutron10d07y265gmmuvt4z0w9aw880jnsr700j7a68v5"


def wasmd_section():
    code = wasm("probe")
    position = {"block_height": "100", "tx_index": "10"}
    operation = "CONTRACT_CODE_HISTORY_OPERATION_TYPE_"
    section = {
        "params": {
            "code_upload_access": {"permission": "Everybody", "addresses": []},
            "instantiate_default_permission": "Everybody",
        },
        "codes": [
            {
                "code_id": "1",
                "code_info": {
                    "code_hash": b64(hashlib.sha256(code).digest()),
                    "creator": MAKER,
                    "instantiate_config": {"permission": "Everybody", "addresses": []},
                },
                "code_bytes": b64(code),
                "pinned": True,
            }
        ],
        "contracts": [
            {
                "contract_address": FIRST_CONTRACT,
                "contract_info": {
                    "code_id": "1",
                    "creator": MAKER,
                    "admin": "",
                    "label": "芢 pool",
                    "created": position,
                    "ibc_port_id": f"wasm.{FIRST_CONTRACT}",
                    "ibc2_port_id": f"wasm2{FIRST_CONTRACT}",
                    "extension": None,
                },
                "contract_state": [{"key": "6B", "value": b64(b"kept")}],
                "contract_code_history": [
                    {"operation": operation + "GENESIS", "code_id": "77", "msg": None},
                    {
                        "operation": operation + "MIGRATE",
                        "code_id": "1",
                        "updated": position,
                        "msg": {"a": 1},
                    },
                ],
            }
        ],
        "sequences": [
            {"id_key": "BGxhc3RDb2RlSWQ=", "value": "80"},
            {"id_key": "BGxhc3RDb250cmFjdElk", "value": "3"},
        ],
    }
    return from_json(section, wasm_pb.GenesisState)


def test_export_and_import_keep_every_stored_byte_and_the_chain_goes_on_alike(w):
    probe_code, counter_code = w.store("probe"), w.store("wasmd/keeper/hackatom_42")
    probe = w.instantiate(probe_code, b'{ "run": [] }', admin=w.alice, salt=b"s")
    w.execute(probe, run({"fill": {"prefix": "k", "count": 20, "value": "v"}}))
    moved = w.instantiate(counter_code, {"verifier": w.alice, "beneficiary": w.bob}, admin=w.alice)
    w.migrate(moved, probe_code, run(write("k", "v")))
    with Driver(w.export()) as copy:
        assert copy.stored() == w.stored()
        assert copy.smart(probe, {"get": {"key": "k19"}}) == "v"
        assert copy.instantiate(copy.store("counter")) == w.instantiate(w.store("counter"))


def test_a_section_from_wasmd_imports_and_its_contracts_run():
    with Driver(wasmd_section()) as w:
        w.execute(FIRST_CONTRACT, run({"copy": {"from": "k", "to": "c"}}))
        assert w.smart(FIRST_CONTRACT, {"get": {"key": "c"}}) == "kept"
        assert w.ask("ContractsByCode", code_id=1).contracts == [FIRST_CONTRACT]
        assert not w.ask("ContractsByCode", code_id=77).contracts
        assert w.ask("ContractsByCreator", creator_address=MAKER).contract_addresses == [
            FIRST_CONTRACT
        ]
        assert w.store("counter") == 80
        with Driver(w.export()) as copy:
            assert copy.stored() == w.stored()


def test_without_sequences_new_codes_and_contracts_pass_the_imported_ones():
    section = wasmd_section()
    section.ClearField("sequences")
    section.codes[0].code_bytes = gzip.compress(wasm("probe"), 1)
    with Driver(section) as w:
        assert w.store("counter") == 2
        assert w.instantiate(1) != FIRST_CONTRACT


def repeat(entries):
    entries.append(entries[0])


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda s: s.params.ClearField("code_upload_access"), "params: code_upload_access"),
        (lambda s: s.codes[0].ClearField("code_id"), "codes[0]: code_id must be from 1"),
        (lambda s: repeat(s.codes), "codes[1]: code id 1: duplicate"),
        (lambda s: s.codes[0].code_info.ClearField("creator"), "codes[0]: code_info"),
        (lambda s: s.codes[0].code_info.ClearField("code_hash"), "not the checksum"),
        (lambda s: setattr(s.codes[0], "code_bytes", b"text"), "codes[0]: code_bytes"),
        (lambda s: s.ClearField("codes"), "contracts[0]: contract_info: code id 1: no such code"),
        (lambda s: repeat(s.contracts), f"contracts[1]: contract {FIRST_CONTRACT}: duplicate"),
        (lambda s: setattr(s.contracts[0].contract_info, "admin", "x"), "not a bech32"),
        (lambda s: s.contracts[0].contract_info.ClearField("label"), "the label"),
        (lambda s: s.contracts[0].contract_code_history.pop(), "must end with code id 1"),
        (lambda s: s.contracts[0].contract_code_history[0].Clear(), "history[0]: the operation"),
        (lambda s: setattr(s.contracts[0].contract_code_history[0], "msg", b"{"), "well-formed"),
        (lambda s: repeat(s.contracts[0].contract_state), "contract_state[1]: the key: duplicate"),
        (lambda s: s.contracts[0].contract_state.add(), "contract_state[1]: the key: empty"),
        (lambda s: setattr(s.sequences[0], "value", 1), "sequences[0]: value must be from 2"),
        (lambda s: setattr(s.sequences[1], "value", 2**64 - 1), "sequences[1]: value must be"),
        (lambda s: repeat(s.sequences), "sequences[2]: id_key: duplicate"),
        (lambda s: s.sequences.add(id_key=b"x", value=1), "sequences[2]: id_key names neither"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_section_is_refused_with_the_place_and_the_cause(damage, words):
    section = wasmd_section()
    damage(section)
    with fails(None, words):
        Driver(section)
