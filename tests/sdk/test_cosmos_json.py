import json
import random
from contextlib import suppress
from decimal import Decimal

import pytest
from google.protobuf import json_format

from cronmod.proto import (
    POOL,
    bank_pb,
    base_pb,
    cron_pb,
    google_pb,
    gov_pb,
    message_class,
    page_pb,
    tx_pb,
    wasm_pb,
)
from cronmod.sdk.cosmos_json import dump_document, from_json, load_document, to_json
from cronmod.sdk.errors import ChainError, InvalidJsonError, InvalidRequestError
from cronmod.sdk.wire import pack
from tests.support.random_messages import MESSAGES, TX_MESSAGES, random_message


def read(text, kind, **how):
    return from_json(load_document(text.encode()), kind, **how)


def exported_and_imported(message, exact=True):
    return from_json(load_document(dump_document(to_json(message, exact=exact))), type(message))


@pytest.mark.parametrize("seed", range(3))
def test_every_message_survives_an_exact_round_trip(seed):
    rng = random.Random(seed)
    for descriptor in MESSAGES:
        message = random_message(descriptor, rng)
        assert exported_and_imported(message).SerializeToString() == message.SerializeToString()


def test_the_plain_form_is_stable():
    rng = random.Random(0)
    for descriptor in MESSAGES:
        message = random_message(descriptor, rng)
        assert to_json(exported_and_imported(message, exact=False)) == to_json(message)


def test_protobufs_own_json_agrees_where_cosmos_has_no_quirk():
    rng = random.Random(0)
    for descriptor in MESSAGES:
        message = random_message(descriptor, rng)
        stock = json_format.MessageToDict(message, descriptor_pool=POOL)
        if not any(name in descriptor.full_name + str(stock) for name in ("cosmwasm", "cronmod")):
            assert from_json(stock, type(message)) == message
            parsed = json_format.ParseDict(to_json(message), type(message)(), descriptor_pool=POOL)
            assert to_json(parsed) == to_json(message)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            cron_pb.GenesisState(scheduleList=[{"period": 5, "msgs": [{"msg": "{}"}]}]),
            '{"params":{"security_address":"","limit":"0"},"scheduleList":[{"name":"","period":"5",'
            '"msgs":[{"contract":"","msg":"{}"}],"last_execute_height":"0",'
            '"execution_stage":"EXECUTION_STAGE_END_BLOCKER"}]}',
        ),
        (page_pb.PageResponse(), '{"next_key":null,"total":"0"}'),
        (bank_pb.QueryBalanceResponse(), '{"balance":null}'),
        (base_pb.Coin(denom="u"), '{"denom":"u","amount":"0"}'),
        (wasm_pb.Model(key=b"\xab", value=b"\xfb\xff"), '{"key":"AB","value":"+/8="}'),
        (wasm_pb.AccessConfig(permission=3), '{"permission":"Everybody","addresses":[]}'),
        (wasm_pb.AccessConfig(permission=9), '{"permission":9,"addresses":[]}'),
        (wasm_pb.QuerySmartContractStateResponse(data=b'{"a": 1.50}'), '{"data":{"a":1.50}}'),
        (wasm_pb.QuerySmartContractStateResponse(data=b"{"), '{"data":{"@base64":"ew=="}}'),
        (gov_pb.VotingParams(voting_period={"nanos": -(10**8)}), '{"voting_period":"-0.1s"}'),
        (tx_pb.ModeInfo(single={"mode": 1}), '{"single":{"mode":"SIGN_MODE_DIRECT"}}'),
        (
            pack(cron_pb.MsgAddScheduleResponse()),
            '{"@type":"/neutron.cron.MsgAddScheduleResponse"}',
        ),
        (google_pb.Any(type_url="/x.Y", value=b"a"), '{"@type":"/x.Y","@base64":"YQ=="}'),
    ],
)
def test_writes_what_a_cosmos_node_writes(message, expected):
    assert dump_document(to_json(message), indent=0).decode() == expected


@pytest.mark.parametrize(
    "data",
    [
        *(b"", b"null", b"{ }", b'{"a":1,"a":2}', b'"\\u0061"', b"1e3", b"-0", b"\xff", b"{"),
        *(b'{"@base64":"YQ=="}', b"[" * 128 + b"]" * 128, b"[" * 10_000, b"9" * 5_000),
    ],
    ids=lambda data: data[:20],
)
def test_an_export_keeps_each_byte_of_a_contract_message(data):
    call = wasm_pb.MsgExecuteContract(msg=data)
    for message in (call, gov_pb.Proposal(messages=[pack(call)])):
        assert exported_and_imported(message) == message


@pytest.mark.parametrize("value", [b"\x28\x07", b"\xff", b"\x78\x01", b"\x18\x01\x18\x02"])
def test_an_export_keeps_each_byte_of_an_any(value):
    packed = google_pb.Any(type_url="/neutron.cron.MsgAddSchedule", value=value)
    assert exported_and_imported(packed).value == value


def test_proposals_nested_without_end_are_written_and_read_back():
    message = wasm_pb.MsgExecuteContract(msg=b"[" * 128 + b"]" * 128)
    for depth in range(2_000):
        message = gov_pb.MsgSubmitProposal(messages=[pack(message)])
        if depth in (*range(9, 15), 1_999):
            for exact in (True, False):
                copy = exported_and_imported(message, exact)
                assert copy.SerializeToString() == message.SerializeToString()


def test_a_time_that_cannot_be_written_is_a_chain_error():
    with pytest.raises(InvalidRequestError, match="years 1 to 9999"):
        to_json(tx_pb.TxBody(timeout_timestamp={"seconds": 2**62}))


@pytest.mark.parametrize(
    "text",
    [
        '{"scheduleList":[{"name":"7","period":"100","execution_stage":1,"msgs":[{"msg":"{}"}]}]}',
        '{"schedule_list":[{"name":7,"period":100,"executionStage":"1","msgs":[{"msg":{}}]}]}',
        '{"params":null,"scheduleList":[{"name":"7","period":1e2,"lastExecuteHeight":null,\r\n'
        '"executionStage":"EXECUTION_STAGE_BEGIN_BLOCKER","msgs":[{"msg":"{}"}]}]}',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_reads_a_file_however_it_was_saved(text, encoding):
    schedule = cron_pb.Schedule(name="7", period=100, execution_stage=1, msgs=[{"msg": "{}"}])
    genesis = from_json(load_document(text.encode(encoding)), cron_pb.GenesisState)
    assert genesis == cron_pb.GenesisState(scheduleList=[schedule])


def test_numbers_are_never_rounded():
    contract_json = '{"b":9007199254740993,"a":0.10000000000000000000000000000001230}'
    call = read(
        f'{{"msg":{contract_json},"funds":[{{"amount":1e30}}]}}', wasm_pb.MsgExecuteContract
    )
    assert call.msg.decode() == contract_json
    assert call.funds[0].amount == str(10**30)


@pytest.mark.parametrize("text", ["+/8=", "+/8", "-_8="])
def test_reads_base64_in_either_alphabet(text):
    assert from_json({"value": text}, wasm_pb.Model).value == b"\xfb\xff"


@pytest.mark.parametrize(
    ("kind", "value", "problem"),
    [
        (cron_pb.Params, [], "file: expected an object, found a list"),
        (
            cron_pb.GenesisState,
            {"scheduleList": [{}, {"perod": 1}]},
            'file.scheduleList[1].perod: unknown key (did you mean "period"?)',
        ),
        (cron_pb.Params, {"x\n": 1}, 'file["x\\x0a"]: unknown key (expected security_address, '),
        (cron_pb.Params, {"securityAddress": None, "security_address": ""}, "given twice"),
        (cron_pb.Params, {"limit": 2**64}, "limit: expected a number from 0 to 184467440737"),
        (cron_pb.Params, {"limit": "-1"}, "limit: expected a number from 0"),
        (cron_pb.Params, {"limit": Decimal("1e9999")}, "limit: expected a number from 0"),
        (cron_pb.Params, {"limit": Decimal("1.5")}, "limit: expected a whole number, found 1.5"),
        (cron_pb.Params, {"limit": True}, "expected a whole number, found true"),
        (cron_pb.Params, {"limit": "\u0661"}, "expected a whole number"),
        (cron_pb.Params, {"limit": "9" * 5_000}, "expected a whole number"),
        (cron_pb.Schedule, {"name": "\ud800"}, "name: the text has a lone surrogate"),
        (cron_pb.Schedule, {"name": {}}, "name: expected a string, found an object"),
        (cron_pb.Schedule, {"execution_stage": 2}, "expected one of EXECUTION_STAGE_END_BLOCKER"),
        (cron_pb.Schedule, {"execution_stage": True}, "expected one of"),
        (cron_pb.Schedule, {"msgs": {}}, "msgs: expected a list"),
        (cron_pb.Schedule, {"msgs": [None]}, "msgs[0]: expected an object, found null"),
        (wasm_pb.Model, {"value": "a!b="}, 'value: expected base64, found "a!b="'),
        (wasm_pb.Model, {"key": "xy"}, "key: expected hexadecimal"),
        (wasm_pb.Code, {"pinned": 1}, "pinned: expected true or false"),
        (wasm_pb.MsgExecuteContract, {"msg": ["\ud800"]}, "msg: the text has a lone surrogate"),
        (gov_pb.Params, {"voting_period": "60"}, "voting_period: expected seconds with their unit"),
        (gov_pb.Proposal, {"submit_time": "today"}, 'submit_time: "today" is not an RFC 3339'),
        (gov_pb.Proposal, {"messages": [{}]}, 'messages[0]: "@type" must name a type'),
        (
            gov_pb.Proposal,
            {"messages": [{"@type": "/x"}]},
            '[0].@type: this chain has no type "/x"',
        ),
        (tx_pb.ModeInfo, {"single": {}, "multi": {}}, "only one of single and multi"),
    ],
)
def test_bad_values_are_refused_with_path_and_cause(kind, value, problem):
    with pytest.raises(InvalidRequestError) as caught:
        from_json(value, kind, path="file")
    assert problem in str(caught.value)


def test_messages_nested_without_end_are_refused():
    value = {}
    for _ in range(5_000):
        value = {"multi": {"mode_infos": [value]}}
    with pytest.raises(InvalidRequestError, match="nested more than 64 deep"):
        from_json(value, tx_pb.ModeInfo)


def test_another_chains_extras_can_be_ignored():
    text = '{"id":1,"extra":2,"messages":[{"@type":"/other.Msg","a":3}]}'
    expected = gov_pb.Proposal(id=1, messages=[{"type_url": "/other.Msg"}])
    assert read(text, gov_pb.Proposal, ignore_unknown=True) == expected


def damage(value, rng):
    junk = [None, True, -1, 2**70, Decimal("0.5"), "", "x", "\ud800", [], [[]], {}, {"@base64": 1}]
    if rng.random() < 0.08:
        return rng.choice(junk)
    if isinstance(value, dict):
        return {key: damage(item, rng) for key, item in value.items()}
    return [damage(item, rng) for item in value] if isinstance(value, list) else value


def test_damaged_values_raise_only_chain_errors():
    rng = random.Random(0)
    accepted = 0
    for descriptor in rng.choices(MESSAGES + TX_MESSAGES * 10, k=1_500):
        value = damage(to_json(random_message(descriptor, rng)), rng)
        with suppress(ChainError):
            from_json(value, message_class(descriptor.full_name))
            accepted += 1
    assert 0 < accepted < 1_500


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b" \n", "the text is empty"),
        (b'{\n  "a": 1\n  "b": 2}', "line 3, column 3: Expecting ','"),
        (b'{"a":[0,{"b":1,"c":2,"c":2}]}', "a[1].c: duplicate key"),
        (b'{"a":{"b":1,"b":2},"a":3}', "a: duplicate key"),
        (b'{"a":["\\ud800"]}', "a[0]: a \\u escape is a lone surrogate"),
        (b'{"a":{"\\uDC00":1}}', "a: a \\u escape is a lone surrogate"),
        (b'{"a":"caf\xe9"}', "not UTF-8, from byte 9"),
        (b'"\xed\xa0\x80"', "not UTF-8"),
        (b"[NaN]", "NaN is not a JSON number"),
        (b"[" * 10_000 + b"]" * 10_000, "nested more than 300 deep"),
        (("[" * 10_000).encode("utf-16"), "nested more than 300 deep"),
        (b"9" * 5_000, "more than 100 digits"),
        (b"1e99999999999999999999", "exponent"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_documents_are_refused_with_place_and_cause(data, problem):
    with pytest.raises(InvalidJsonError) as caught:
        load_document(data)
    assert problem in str(caught.value)


def test_limits_do_not_apply_inside_strings():
    document = ["[" * 1_000 + "9" * 1_000, "😀", "\\ud800"]
    assert load_document(json.dumps(document).encode()) == document
