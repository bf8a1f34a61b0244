import json
import random
import subprocess
from contextlib import suppress

import pytest

from cronmod.proto import bank_pb, cron_pb, google_pb, gov_pb, tx_pb, wasm_pb
from cronmod.sdk.cosmos_json import to_json
from cronmod.sdk.errors import ChainError
from cronmod.sdk.wire import pack
from cronmod_node.tx.amino import amino_sign_docs
from tests.support.random_messages import TEXTS, TX_MESSAGES, random_message
from tests.support.toolchain import cosmjs

FEE = tx_pb.Fee(gas_limit=9)
COSMJS_MESSAGES = [
    bank_pb.MsgSend,
    bank_pb.MsgMultiSend,
    wasm_pb.MsgStoreCode,
    wasm_pb.MsgInstantiateContract,
    wasm_pb.MsgInstantiateContract2,
    wasm_pb.MsgExecuteContract,
    wasm_pb.MsgMigrateContract,
    wasm_pb.MsgUpdateAdmin,
    wasm_pb.MsgClearAdmin,
]


def docs(body, fee=FEE):
    return list(amino_sign_docs(body, fee, chain_id="test-1", account_number=7, sequence=0))


def body_of(*messages, **fields):
    return tx_pb.TxBody(messages=[pack(message) for message in messages], **fields)


def execute(contract_json):
    return body_of(wasm_pb.MsgExecuteContract(msg=contract_json))


def test_accepts_what_cosmjs_signs():
    rng = random.Random(0)
    cases, requests = [], []
    for kind in COSMJS_MESSAGES * 12:
        kinds = [kind, rng.choice(COSMJS_MESSAGES)]
        messages = [random_message(each.DESCRIPTOR, rng, fill=1) for each in kinds]
        for message in messages:
            if isinstance(message, wasm_pb.MsgStoreCode):
                message.instantiate_permission.permission = rng.choice([1, 3, 4])
            for name in ("admin", "funds", "fix_msg", "instantiate_permission"):
                if hasattr(message, name) and rng.random() < 0.5:
                    message.ClearField(name)
        body = body_of(*messages, memo=rng.choice(["", *TEXTS]), timeout_height=rng.choice([0, 5]))
        fee = random_message(tx_pb.Fee.DESCRIPTOR, rng, fill=1)
        for name in rng.sample(["amount", "gas_limit", "payer", "granter"], 2):
            fee.ClearField(name)
        parties = {name: getattr(fee, name) for name in ("payer", "granter") if getattr(fee, name)}
        cases.append(docs(body, fee))
        requests.append(
            {
                "messages": [[each.type_url, each.value.hex()] for each in body.messages],
                "memo": body.memo,
                "timeout_height": body.timeout_height,
                "fee": {"amount": to_json(fee)["amount"], "gas": str(fee.gas_limit), **parties},
            }
        )
    script = cosmjs() / "amino_sign_docs.mjs"
    signed = subprocess.check_output(["node", script], input=json.dumps(requests), text=True)
    for accepted, line in zip(cases, signed.split(), strict=True):
        assert bytes.fromhex(line) in accepted


ADD = cron_pb.MsgAddSchedule(
    authority="a", name="n", period=2, msgs=[{"contract": "c", "msg": "{}"}]
)
ADD_VALUE = '"msgs":[{"contract":"c","msg":"{}"}],"name":"n","period":"2"}'


@pytest.mark.parametrize(
    ("message", "amino_type", "values"),
    [
        (
            ADD,
            "cron/MsgAddSchedule",
            ['{"authority":"a",' + ADD_VALUE, '{"authority":"a","execution_stage":0,' + ADD_VALUE],
        ),
        (
            cron_pb.MsgUpdateParams(authority="a", params={"limit": 5}),
            "cron/MsgUpdateParams",
            [
                '{"authority":"a","params":{"limit":"5"}}',
                '{"authority":"a","params":{"limit":"5","security_address":""}}',
            ],
        ),
        (
            gov_pb.MsgVote(proposal_id=1, voter="v", option=gov_pb.VOTE_OPTION_YES),
            "cosmos-sdk/v1/MsgVote",
            [
                '{"option":1,"proposal_id":"1","voter":"v"}',
                '{"metadata":"","option":1,"proposal_id":"1","voter":"v"}',
            ],
        ),
        (
            gov_pb.MsgCancelProposal(proposal_id=1, proposer="p"),
            "/cosmos.gov.v1.MsgCancelProposal",
            ['{"proposal_id":"1","proposer":"p"}'],
        ),
        (bank_pb.MsgMultiSend(), "cosmos-sdk/MsgMultiSend", ['{"inputs":null,"outputs":null}']),
        (
            wasm_pb.MsgStoreCode(wasm_byte_code=b"a", instantiate_permission={"permission": 3}),
            "wasm/MsgStoreCode",
            [
                '{"instantiate_permission":{"permission":3},"wasm_byte_code":"YQ=="}',
                '{"instantiate_permission":{"permission":"Everybody"},"wasm_byte_code":"YQ=="}',
            ],
        ),
        (
            wasm_pb.MsgExecuteContract(msg=b'{"9": "<\\u2028", "10": 1}'),
            "wasm/MsgExecuteContract",
            [
                '{"funds":[],"msg":{"10":1,"9":"\\u003c\\u2028"}}',
                '{"funds":[],"msg":{"9":"\\u003c\u2028","10":1}}',
            ],
        ),
    ],
)
def test_the_sdks_form_comes_first_then_each_that_differs(message, amino_type, values):
    assert [doc.decode() for doc in docs(body_of(message))] == [
        '{"account_number":"7","chain_id":"test-1","fee":{"amount":[],"gas":"9"},"memo":"",'
        f'"msgs":[{{"type":"{amino_type}","value":{value}}}],"sequence":"0"}}'
        for value in values
    ]


def test_contract_messages_that_a_float_would_confuse_are_signed_apart():
    spellings = b'1 1.0 1e0 1E0 "1" 0 -0 null 9007199254740992 9007199254740993'.split()
    signed = [doc for spelling in [b"", *spellings] for doc in docs(execute(spelling))]
    assert len(set(signed)) == len(signed)


def test_different_transactions_never_share_sign_bytes():
    rng = random.Random(0)
    signers = {}
    # Sparse messages over few values, so that many differ in one field or only by a default.
    for descriptor in TX_MESSAGES * 40:
        body = body_of(random_message(descriptor, rng, fill=0.3))
        for doc in docs(body):
            assert signers.setdefault(doc, body) == body


@pytest.mark.parametrize("field", ["memo", "timeout_height", "unordered", "timeout_timestamp"])
def test_each_field_of_the_body_is_signed(field):
    values = {"memo": "m", "timeout_height": 1, "unordered": True, "timeout_timestamp": {}}
    assert not set(docs(body_of(ADD, **{field: values[field]}))) & set(docs(body_of(ADD)))


def nested_proposals(depth):
    message = ADD
    for _ in range(depth):
        message = gov_pb.MsgSubmitProposal(messages=[pack(message)])
    return body_of(message)


def with_any(type_url, value=b""):
    return tx_pb.TxBody(messages=[google_pb.Any(type_url=type_url, value=value)])


def with_period(**period):
    return body_of(gov_pb.MsgUpdateParams(params={"voting_period": period}))


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (execute(b'{"a":{"b":1,"\\u0062":2}}'), "repeats a key"),
        (execute(b"{"), "invalid JSON"),
        (execute(b'"\\ud800"'), "surrogate"),
        (execute(b"[" * 10_000), "nested more than"),
        (execute(b"9" * 5_000), "digits"),
        (nested_proposals(2_000), "nested over 32 deep"),
        (with_any("/x.Y"), "unable to resolve"),
        (with_any("host/cosmos.bank.v1beta1.MsgSend"), "unable to resolve"),
        (with_any("/cosmos.bank.v1beta1.MsgSend", b"\x0a\x05"), "not a whole"),
        (with_any("/cosmos.bank.v1beta1.MsgSend", b"\x1a\x02\x78\x01"), "unknown field"),
        (tx_pb.TxBody.FromString(b"\x78\x01"), "unknown field"),
        (body_of(ADD, non_critical_extension_options=[pack(ADD)]), "extension options"),
        (body_of(ADD, timeout_timestamp={"seconds": 2**62}), "timestamp"),
        (body_of(cron_pb.MsgUpdateParams()), "has no params"),
        (with_period(nanos=10**9), "duration"),
        (with_period(seconds=1, nanos=-1), "duration"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refuses_what_the_json_cannot_pin_down(body, problem):
    with pytest.raises(ChainError, match=problem):
        docs(body)


def test_damaged_messages_raise_only_chain_errors():
    rng = random.Random(0)
    accepted = 0
    for descriptor in rng.choices(TX_MESSAGES, k=2_000):
        body = body_of(random_message(descriptor, rng))
        data = bytearray(body.messages[0].value or b"\0")
        data[rng.randrange(len(data))] = rng.randrange(256)
        body.messages[0].value = bytes(data)
        with suppress(ChainError):
            accepted += bool(docs(body))
    assert 0 < accepted < 2_000
