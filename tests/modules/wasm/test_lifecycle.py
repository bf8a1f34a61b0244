import hashlib
import json

import pytest

from cronmod.proto import bank_pb, wasm_pb
from cronmod.sdk.addresses import AddressCodec
from tests.modules.wasm.driver import FIRST_CONTRACT, fails
from tests.modules.wasm.scripts import run, untrn, write
from tests.support.contracts import wasm


def test_the_first_contract_has_the_address_that_it_has_on_neutron(w):
    address = w.instantiate(w.store("counter"), admin=w.bob.upper(), label="first")
    assert address == FIRST_CONTRACT
    assert w.event("instantiate") == [("_contract_address", address), ("code_id", "1")]
    info = w.ask("ContractInfo", address=address).contract_info
    assert (info.code_id, info.creator, info.admin, info.label) == (1, w.alice, w.bob, "first")
    assert info.created.block_height == w.chain.height


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (b"", "5e865d3e45ad3e961f77fd77d46543417ced44d924dc3e079b5415ff6775f847"),
        (b"{}", "0995499608947a5281e2c7ebd71bdb26a1ad981946dad57f6c4d3ee35de77835"),
    ],
)
def test_predictable_addresses_match_wasmds_vectors(w, message, expected):
    text = AddressCodec("neutron").text
    built = w.ask(
        "BuildAddress",
        code_hash="13a1fc994cc6d1c81b746ee0c0ff6f90043875e0bf1d9be6b7d779fc978dc2a5",
        creator_address=text[bytes.fromhex("9999999999aaaaaaaaaabbbbbbbbbbcccccccccc")],
        salt="61",
        init_args=message,
    )
    assert built.address == text[bytes.fromhex(expected)]


@pytest.mark.parametrize("fix_msg", [False, True])
def test_instantiate2_lands_on_the_predicted_address_once_and_keeps_its_coins(w, fix_msg):
    code_id = w.store("counter")
    predicted = w.ask(
        "BuildAddress",
        code_hash=hashlib.sha256(wasm("counter")).hexdigest(),
        creator_address=w.alice,
        salt="0102",
        init_args=b"{}" if fix_msg else b"",
    ).address
    w.fund(predicted, 7)
    assert w.instantiate(code_id, salt=b"\1\2", fix_msg=fix_msg) == predicted
    assert w.balance(predicted) == 7
    with fails(15, "change the salt"):
        w.instantiate(code_id, salt=b"\1\2", fix_msg=fix_msg)


def test_bad_address_queries_name_the_field(w):
    good = {"code_hash": "ab" * 32, "creator_address": w.alice, "salt": "61"}
    for field, value in ("code_hash", "ab"), ("code_hash", "é"), ("salt", "6"), ("salt", ""):
        with fails(None, field):
            w.ask("BuildAddress", **good | {field: value})


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"label": ""}, 12, "the label"),
        ({"label": "é" * 65}, 13, "at most 128 bytes"),
        ({"label": "x\u3000"}, 14, "white space"),
        ({"label": "a\x1bb"}, 14, "control characters"),
        ({"admin": "me"}, 7, "admin: "),
        ({"salt": b""}, 12, "the salt"),
        ({"salt": bytes(65)}, 13, "may have 64"),
        ({"funds": [untrn(-1)]}, 10, "whole number"),
        ({"funds": [untrn(10**30)]}, 5, "insufficient funds"),
        ({"message": b""}, 17, "not well-formed JSON"),
        ({"message": b'"\\ud800"'}, 17, "not well-formed JSON"),
        ({"message": b"[" * 10_000 + b"]" * 10_000}, 17, "nested more than 128"),
        ({"message": b"1" * 5_000}, 17, "more than 100 digits"),
        ({"message": run({"fail": "no thanks"})}, 4, "no thanks: instantiate wasm contract failed"),
    ],
)
def test_a_failed_instantiation_names_its_cause_and_leaves_nothing(w, fields, code, words):
    code_id = w.store("probe")
    before = w.export()
    with fails(code, words):
        w.instantiate(code_id, **fields)
    assert w.export() == before


def test_a_contract_sees_its_block_sender_and_funds(w, probe):
    assert (
        w.execute(probe, run({"log": 1}, {"data": "hi"}), sender=w.bob, funds=[untrn(5)]) == b"hi"
    )
    assert "transfer" in w.kinds()
    assert "message" not in w.kinds()
    (entry,) = w.smart(probe, {"log": {}})
    assert entry["env"] == {
        "block": {
            "height": w.chain.height,
            "time": str(w.chain.time_ns),
            "chain_id": w.chain.chain_id,
        },
        "transaction": {"index": 0},
        "contract": {"address": probe},
    }
    assert (entry["sender"], entry["funds"], w.balance(probe)) == (w.bob, [untrn(5)], 5)
    assert w.smart(probe, run({"log": 1}))[0]["env"]["transaction"] is None


def test_funds_obey_the_banks_switch_for_sending(w, probe):
    w.send(bank_pb.MsgUpdateParams(authority=w.gov, params={"default_send_enabled": False}))
    with fails(5, "untrn transfers are currently disabled"):
        w.execute(probe, {}, funds=[untrn(1)])
    with fails(5, "untrn transfers are currently disabled"):
        w.instantiate(1, funds=[untrn(1)])


def test_an_unknown_contract_is_named(w):
    words = f"address {w.bob}: no such contract"
    for use in w.execute, w.smart, lambda address, _: w.ask("ContractInfo", address=address):
        with fails(22, words):
            use(w.bob, {})


def test_events_are_trimmed_prefixed_and_marked_with_the_contract(w, probe):
    attribute = {"attribute": {"key": " k\u2003", "value": "\tv\x1f "}}
    w.execute(probe, run(attribute, {"event": {"type": " sold ", "key": "n", "value": ""}}))
    mark = ("_contract_address", probe)
    assert w.events == [
        ("execute", [mark]),
        ("wasm", [mark, ("k", "v\x1f")]),
        ("wasm-sold", [mark, ("n", "")]),
    ]
    w.execute(probe, {})
    assert w.kinds() == ["execute"]


def test_storage_is_ordered_paged_and_private_to_its_contract(w, probe):
    other = w.instantiate(1, run(write("a", "other")))
    w.execute(probe, run(*[write(key, key * 2) for key in "cabd"], {"remove": {"key": "d"}}))

    def scan(**bounds):
        return "".join(key for key, _ in w.smart(probe, run({"scan": bounds}))[0]["pairs"])

    assert (scan(), scan(descending=True), scan(start="b"), scan(end="b")) == (
        "abc",
        "cba",
        "bc",
        "a",
    )
    assert scan(start="c", end="a") == ""
    assert w.ask("RawContractState", address=other, query_data=b"a").data == b"other"
    assert w.ask("RawContractState", address=other, query_data=b"b").data == b""
    first = w.ask("AllContractState", address=probe, pagination={"limit": 2})
    rest = w.ask("AllContractState", address=probe, pagination={"key": first.pagination.next_key})
    assert [model.value for model in [*first.models, *rest.models]] == [b"aa", b"bb", b"cc"]
    with fails(12, "the key"):
        w.execute(probe, run(write("", "x")))


def test_the_admin_migrates_and_history_and_lists_follow(w):
    old, new = w.store("counter"), w.store("probe")
    first, second, third = (w.instantiate(old, admin=w.bob) for _ in range(3))
    with fails(4, f"its admin is {w.bob}"):
        w.migrate(second, new, {})
    with fails(11, "not now: migrate wasm contract failed"):
        w.migrate(second, new, run({"fail": "not now"}), sender=w.bob)
    with fails(28, "code id 9"):
        w.migrate(second, 9, {}, sender=w.bob)
    assert w.smart(second, {"count": {}}) == {"count": 0}

    script = run(write("k", "v"), {"data": "moved"})
    assert w.migrate(second, new, script, sender=w.bob) == b"moved"
    assert w.event("migrate") == [("code_id", "2"), ("_contract_address", second)]
    assert w.smart(second, {"get": {"key": "k"}}) == "v"
    history = w.ask("ContractHistory", address=second).entries
    assert [(e.operation, e.code_id, json.loads(e.msg)) for e in history] == [
        (wasm_pb.CONTRACT_CODE_HISTORY_OPERATION_TYPE_INIT, old, {}),
        (wasm_pb.CONTRACT_CODE_HISTORY_OPERATION_TYPE_MIGRATE, new, script),
    ]
    assert w.ask("ContractsByCode", code_id=old).contracts == [first, third]
    assert w.ask("ContractsByCode", code_id=new).contracts == [second]
    newest = w.ask(
        "ContractsByCreator", creator_address=w.alice, pagination={"reverse": True, "limit": 2}
    )
    assert newest.contract_addresses == [third, second]


def test_the_admin_hands_over_or_gives_up_and_governance_needs_no_right(w):
    contract = w.instantiate(w.store("probe"), admin=w.alice)
    with fails(4, "may not change"):
        w.send(wasm_pb.MsgUpdateAdmin(sender=w.bob, contract=contract, new_admin=w.bob))
    with fails(7, "new_admin"):
        w.send(wasm_pb.MsgUpdateAdmin(sender=w.alice, contract=contract))
    w.send(wasm_pb.MsgUpdateAdmin(sender=w.alice, contract=contract, new_admin=w.bob))
    assert w.event("update_contract_admin")[1] == ("new_admin_address", w.bob)
    with fails(4, "may not change"):
        w.send(wasm_pb.MsgClearAdmin(sender=w.alice, contract=contract))
    w.send(wasm_pb.MsgClearAdmin(sender=w.bob, contract=contract))
    with fails(4, "it has no admin"):
        w.migrate(contract, 1, {}, sender=w.bob)
    w.migrate(contract, 1, {}, sender=w.gov)
    assert len(w.ask("ContractHistory", address=contract).entries) == 2


def test_migrate_versions_decide_whether_the_entry_point_runs(w):
    v42, v420 = w.store("wasmd/keeper/hackatom_42"), w.store("wasmd/keeper/hackatom_420")
    contract = w.instantiate(v42, {"verifier": w.alice, "beneficiary": w.bob}, admin=w.alice)
    w.migrate(contract, v42, {"verifier": w.bob})
    assert w.smart(contract, {"verifier": {}}) == {"verifier": w.alice}
    w.migrate(contract, v420, {"verifier": w.bob})
    assert w.smart(contract, {"verifier": {}}) == {"verifier": w.bob}
    with fails(11, "migrate wasm contract failed"):
        w.migrate(contract, v42, {"verifier": w.alice})
