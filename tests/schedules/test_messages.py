"""Who may change schedules, and what is refused, by transaction and in genesis alike."""

import pytest

from cronmod.proto import cron_pb, cronmod_pb, wasm_pb
from cronmod.schedules.checks import MAX_MESSAGE_BYTES, MAX_MESSAGES, MAX_NAME_BYTES
from cronmod.sdk.addresses import AddressCodec
from cronmod.sdk.cosmos_json import to_json
from cronmod.sdk.errors import ChainError
from cronmod_node.testing import Chain
from tests.schedules.steps import (
    BEGIN,
    INCREMENT,
    add,
    count,
    remove,
    set_extra_params,
    set_params,
    stored,
    update,
)
from tests.support.chains import ALICE, BOB, refused

CALL = (ALICE, {})
GAS = 15_000_000


def calls(*texts, contract=ALICE):
    return {"msgs": [cron_pb.MsgExecuteContract(contract=contract, msg=text) for text in texts]}


def text_of(size):
    return '"' + "x" * (size - 2) + '"'


GOOD = {"name": "s", "period": 1, **calls("{}")}
BAD_SCHEDULES = {
    "period is 0": (18, {"period": 0}),
    "name must have 1 to 256 bytes, not 0": (18, {"name": ""}),
    "name must have 1 to 256 bytes, not 257": (18, {"name": "é" * 128 + "x"}),
    "execution_stage": (18, {"execution_stage": 2}),
    "1 to 100 messages, not 0": (18, calls()),
    "1 to 100 messages, not 101": (18, calls(*["{}"] * 101)),
    "bytes of JSON": (18, calls("{}", text_of(MAX_MESSAGE_BYTES - 1))),
    "msgs[0].contract: the address is empty": (7, calls("{}", contract="")),
    "wrong checksum": (7, calls("{}", contract=ALICE[:-6] + "qqqqqq")),
    'has prefix "osmo"': (7, calls("{}", contract=AddressCodec("osmo").text[bytes(32)])),
    "msgs[1].msg: JSON is malformed": (17, calls("{}", "{increment: {}}")),
    "msgs[0].msg: the text is empty": (17, calls("")),
    "trailing characters": (17, calls("{} {}")),
    "nested more than 128 deep": (17, calls("[" * 10_000 + "]" * 10_000)),
    "more than 100 digits": (17, calls('{"n":' + "9" * 5_000 + "}")),
    "surrogate": (17, calls(r'{"s":"\ud800"}')),
}


@pytest.mark.parametrize("cause", BAD_SCHEDULES)
def test_a_bad_schedule_is_refused_with_its_cause_and_the_chain_goes_on(chain, counter, cause):
    code, change = BAD_SCHEDULES[cause]
    chain.transact(add("s", 1, (counter, INCREMENT)))
    with refused(code, cause):
        chain.transact(
            cron_pb.MsgAddSchedule(authority=ALICE, **GOOD | {"name": "t"} | change), gas=GAS
        )
    if "name" not in change:
        with refused(code, cause):
            chain.transact(cronmod_pb.MsgUpdateSchedule(authority=ALICE, **GOOD | change), gas=GAS)
    before = count(chain, counter)
    chain.advance()
    assert count(chain, counter) == before + 1 > 1
    assert len(chain.query(cron_pb.QuerySchedulesRequest()).schedules) == 1


@pytest.mark.parametrize("cause", BAD_SCHEDULES)
def test_genesis_refuses_the_same_schedules(cause):
    code, change = BAD_SCHEDULES[cause]
    with pytest.raises(ChainError) as caught:
        Chain({"cron": {"scheduleList": [to_json(cron_pb.Schedule(**GOOD | change))]}})
    assert cause in str(caught.value)
    assert "app_state.cron" in str(caught.value)
    assert "scheduleList[0]" in str(caught.value)
    assert caught.value.code == code or "execution_stage" in change


def test_a_schedule_at_every_limit_is_stored_as_given(chain):
    texts = [" {} "] * (MAX_MESSAGES - 1)
    texts.append(text_of(MAX_MESSAGE_BYTES - sum(map(len, texts))))
    fields = {"name": "é" * (MAX_NAME_BYTES // 2), "period": 2**64 - 1, **calls(*texts)}
    height = chain.transact(cron_pb.MsgAddSchedule(authority=ALICE, **fields)).height
    assert stored(chain, fields["name"]) == cron_pb.Schedule(**fields, last_execute_height=height)


def test_a_duplicate_name_is_an_error_and_removing_an_unknown_one_is_not(chain):
    chain.transact(add("s", 9, CALL))
    with refused(2, 'duplicate name "s"', "cron"):
        chain.transact(add("s", 5, CALL), gas=GAS)
    with refused(22, 'no schedule named "t"'):
        chain.transact(update("t", 5, CALL), gas=GAS)
    assert "schedule_removed" not in [event.type for event in chain.transact(remove("t")).events]
    listing = chain.query(cron_pb.QuerySchedulesRequest())
    assert ([one.period for one in listing.schedules], listing.pagination.total) == ([9], 1)
    with pytest.raises(ChainError, match=r'scheduleList\[1\].*duplicate name "s"'):
        Chain({"cron": {"scheduleList": [to_json(cron_pb.Schedule(**GOOD))] * 2}})


def test_a_stranger_cannot_add_change_or_remove(chain):
    chain.transact(add("s", 99, CALL))
    before = chain.export_state()["cron"]
    for verb, message in (
        ("add", add("t", 1, CALL, by=BOB)),
        ("change", update("s", 1, CALL, by=BOB)),
        ("remove", remove("s", by=BOB)),
    ):
        with refused(4, f"{BOB} may not {verb} schedules"):
            chain.transact(message, sender=chain.bob, gas=GAS)
    with refused(8, "does not match the signer"):
        chain.transact(remove("s", by=ALICE), sender=chain.bob, gas=GAS)
    assert chain.export_state()["cron"] == before


def test_the_security_address_can_only_remove(chain):
    set_params(chain, security_address=BOB.upper())
    chain.transact(add("s", 99, CALL))
    for message in (
        add("t", 1, CALL, by=BOB),
        update("s", 1, CALL, by=BOB),
        cron_pb.MsgUpdateParams(authority=BOB, params=cron_pb.Params(limit=1)),
    ):
        with refused(4, BOB):
            chain.transact(message, sender=chain.bob, gas=GAS)
    chain.transact(remove("s", by=BOB), sender=chain.bob)
    assert not chain.query(cron_pb.QuerySchedulesRequest()).schedules


def test_governance_grants_and_withdraws_a_sub_authoritys_power(chain):
    set_extra_params(chain, BOB.upper())
    chain.transact(add("s", 99, CALL, by=BOB), sender=chain.bob)
    set_extra_params(chain)
    with refused(4, "neither governance nor a sub-authority"):
        chain.transact(remove("s", by=BOB), sender=chain.bob)


@pytest.mark.parametrize(
    ("pb", "params", "cause"),
    [
        (cron_pb, {"limit": 0}, "params: limit is 0"),
        (cron_pb, {"limit": 1, "security_address": "x"}, "params: security_address"),
        (cronmod_pb, {"schedule_gas_limit": 9_999}, "must be from 10000 to"),
        (cronmod_pb, {"schedule_gas_limit": 10**9 + 1}, "to 1000000000, not"),
        (
            cronmod_pb,
            {"schedule_gas_limit": 10**6, "sub_authorities": [BOB, BOB.upper()]},
            "listed twice",
        ),
    ],
)
def test_bad_params_are_refused_by_proposal_and_in_genesis(chain, pb, params, cause):
    before = chain.query(pb.QueryParamsRequest())
    proposal_id = chain.propose(
        pb.MsgUpdateParams(authority=chain.gov_address, params=pb.Params(**params))
    )
    chain.vote(proposal_id)
    assert cause in chain.proposal(proposal_id).failed_reason
    assert chain.query(pb.QueryParamsRequest()) == before
    section = "cron" if pb is cron_pb else "cronmod"
    with pytest.raises(ChainError, match=cause):
        Chain({section: {"params": to_json(pb.Params(**params))}})


@pytest.mark.parametrize("code", [b"not wasm", b"\0asm\1\0\0\0"])
def test_a_module_that_is_not_cosmwasm_is_refused(chain, code):
    with refused(2, "create wasm contract failed", "wasm"):
        chain.transact(wasm_pb.MsgStoreCode(sender=ALICE, wasm_byte_code=code), gas=GAS)


def test_each_change_has_an_event(chain):
    result = chain.transact(
        add("s", 3, CALL, by=ALICE.upper()), update("s", 4, CALL, stage=BEGIN), remove("s")
    )

    def expected(index, **more):
        return {"name": "s", "authority": ALICE, "msg_index": str(index), **more}

    events = {e.type: e.attributes for e in result.events if e.type.startswith("schedule")}
    assert events == {
        "schedule_added": expected(0, period="3", stage="EndBlock", due_height="4"),
        "schedule_updated": expected(1, period="4", stage="BeginBlock", due_height="5"),
        "schedule_removed": expected(2),
    }
