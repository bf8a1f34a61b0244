import importlib
import subprocess
import sys
from collections import Counter

import cosmpy.protos  # noqa: F401 (puts its generated packages on the path)
import pytest
from google.protobuf import descriptor_pool

from cronmod.proto import bank_pb, class_for_type_url, cron_pb, options, tx_pb, wasm_pb
from cronmod.sdk.wire import pack
from tests.support.random_messages import FILES, MESSAGES, SERVICES, TX_MESSAGES
from tests.support.toolchain import ROOT

SHARED_FILES = [
    file
    for file in FILES
    if file.package.startswith(("cosmos.", "cosmwasm.", "tendermint."))
    and file.package != "cosmos.msg.v1"
]
# cosmpy was generated from a wasmd that had these two the other way round; v0.61.14 has ours.
COSMPY_NUMBERS = {
    "cosmwasm.wasm.v1.ContractInfo.extension": 8,
    "cosmwasm.wasm.v1.ContractInfo.ibc2_port_id": 7,
}


def test_generated_files_are_current():
    subprocess.run([sys.executable, ROOT / "scripts/generate_proto.py", "--check"], check=True)


def stock_options(descriptor):
    return {field.full_name: value for field, value in descriptor.GetOptions().ListFields()}


def shape(message, renumbered):
    return {
        field.name: (
            renumbered.get(field.full_name, field.number),
            field.type,
            options.is_repeated(field),
            getattr(field.message_type or field.enum_type, "full_name", None),
            getattr(field.containing_oneof, "name", None),
        )
        for field in message.fields
    }


def assert_same_message(ours, pool):
    theirs = pool.FindMessageTypeByName(ours.full_name)
    assert shape(ours, COSMPY_NUMBERS) == shape(theirs, {})
    assert options.amino_name(ours) == stock_options(theirs).get("amino.name", "")
    assert [options.signer_field(ours)] == stock_options(theirs).get("cosmos.msg.v1.signer", [""])
    for field in ours.fields:
        if enum := field.enum_type:
            expected = pool.FindEnumTypeByName(enum.full_name).values
            assert {v.name: v.number for v in enum.values} == {v.name: v.number for v in expected}
    for nested in ours.nested_types:
        assert_same_message(nested, pool)


@pytest.mark.parametrize("file", SHARED_FILES, ids=lambda file: file.name)
def test_definitions_agree_with_cosmpy(file):
    importlib.import_module(file.name.removesuffix(".proto").replace("/", ".") + "_pb2")
    pool = descriptor_pool.Default()
    for message in file.message_types_by_name.values():
        assert_same_message(message, pool)
    for method in (m for service in file.services_by_name.values() for m in service.methods):
        theirs = pool.FindMethodByName(method.full_name)
        assert method.input_type.full_name == theirs.input_type.full_name
        assert method.output_type.full_name == theirs.output_type.full_name
        rule = stock_options(theirs).get("google.api.http")
        assert [path for _, path, _ in options.http_rules(method)[:1]] == (
            [rule.get or rule.post] if rule else []
        )


@pytest.mark.parametrize("order", [1, -1])
def test_shares_a_process_with_cosmpy(order):
    imports = [
        "from cronmod.proto import bank_pb",
        "from cosmpy.protos.cosmos.bank.v1beta1.tx_pb2 import MsgSend",
    ][::order]
    check = "print(MsgSend.FromString(bank_pb.MsgSend(to_address='x').SerializeToString()))"
    output = subprocess.check_output([sys.executable, "-c", "\n".join([*imports, check])])
    assert output.strip() == b'to_address: "x"'


def test_every_transaction_message_names_its_signer_and_amino_type():
    for message in TX_MESSAGES:
        assert options.signer_field(message) in message.fields_by_name, message.full_name
    # The Cosmos SDK gives this one no name, and signs it under its type URL.
    unnamed = [message.name for message in TX_MESSAGES if not options.amino_name(message)]
    assert unnamed == ["MsgCancelProposal"]


def test_no_two_messages_share_an_amino_type():
    names = Counter(filter(None, map(options.amino_name, MESSAGES)))
    assert [name for name, count in names.items() if count > 1 or name.startswith("/")] == []


def test_every_query_has_a_rest_route():
    for service in SERVICES:
        if not options.is_msg_service(service) and service.name != "ABCI":
            for method in service.methods:
                assert options.http_rules(method), method.full_name


def test_no_field_is_a_float_or_a_map():
    for field in (field for message in MESSAGES for field in message.fields):
        assert field.type not in (field.TYPE_FLOAT, field.TYPE_DOUBLE), field.full_name
        assert not (field.message_type and field.message_type.GetOptions().map_entry)


def test_both_json_forms_inline_the_same_fields():
    for field in (field for message in TX_MESSAGES for field in message.fields):
        signed_inline = options.amino_encoding(field) == "inline_json"
        assert signed_inline == (options.json_format(field) == "inline_json"), field.full_name


def test_only_the_cosmos_spelling_of_a_type_url_resolves():
    assert class_for_type_url("/cosmos.bank.v1beta1.MsgSend") is bank_pb.MsgSend
    name = "cosmos.bank.v1beta1.MsgSend"
    for url in ("", "/", name, f"x/{name}", f"/.{name}", f"/{name}\0", f"/{name}\n", "/\ud800"):
        assert class_for_type_url(url) is None
    assert class_for_type_url("/google.protobuf.Any") is None


CALL = cron_pb.MsgExecuteContract(contract="c", msg="{}")
BEGIN = cron_pb.EXECUTION_STAGE_BEGIN_BLOCKER


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            cron_pb.Schedule(
                execution_stage=BEGIN, last_execute_height=300, msgs=[CALL], period=2, name="n"
            ),
            "0a016e 1002 1a07 0a0163 12027b7d 20ac02 2801",
        ),
        (
            cron_pb.MsgAddSchedule(
                authority="a", name="n", period=2**64 - 1, msgs=[CALL], execution_stage=BEGIN
            ),
            "0a0161 12016e 18ffffffffffffffffff01 2207 0a0163 12027b7d 2801",
        ),
        (cron_pb.MsgRemoveSchedule(authority="a", name="n"), "0a0161 12016e"),
        (
            cron_pb.GenesisState(
                params=cron_pb.Params(security_address="s", limit=5),
                scheduleList=[cron_pb.Schedule(name="n", execution_stage=0)],
            ),
            "0a05 0a0173 1005 1203 0a016e",
        ),
        (wasm_pb.ContractInfo(ibc2_port_id="p"), "420170"),
        (
            tx_pb.TxBody(timeout_height=1, messages=[pack(cron_pb.Params())]),
            "0a16 0a14" + b"/neutron.cron.Params".hex() + "1801",
        ),
    ],
)
def test_encoding_is_pinned(message, expected):
    assert message.SerializeToString() == bytes.fromhex(expected)
