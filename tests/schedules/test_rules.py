"""When schedules run, in what order, and what a failure costs."""

import pytest

from cronmod.proto import auth_pb, cronmod_pb, wasm_pb
from cronmod.sdk.json_reader import write_json
from cronmod_node.client.results import read_events
from tests.modules.wasm.scripts import packed, run, send, write
from tests.schedules.steps import (
    BEGIN,
    END,
    FAIL,
    INCREMENT,
    SPIN,
    add,
    count,
    names_run,
    remove,
    run_heights,
    set_extra_params,
    set_params,
    stored,
    update,
)
from tests.support.chains import ALICE, block_events, refused, reimported

each_stage = pytest.mark.parametrize("stage", [BEGIN, END])


@each_stage
@pytest.mark.parametrize("period", [1, 2, 7])
def test_the_first_run_is_one_period_after_creation_and_so_is_each_next(
    chain, counter, stage, period
):
    created = chain.transact(add("s", period, (counter, INCREMENT), stage=stage)).height
    assert stored(chain, "s").last_execute_height == created
    chain.advance(period - 1)
    assert count(chain, counter) == 0
    chain.advance(1 + 2 * period)
    assert run_heights(chain, "s") == [created + period * n for n in (1, 2, 3)]
    assert count(chain, counter) == 3


@pytest.mark.parametrize(
    ("names", "first"),
    [
        (["a", "b", "Z", "9", "10"], ["10", "9"]),
        (["é", "b", "a", "Z", "c"], ["Z", "a"]),
        # UTF-16 would put the emoji first.
        (["😀", "😁", "😂", "\uffff", "\uffff\0"], ["\uffff", "\uffff\0"]),
    ],
)
def test_with_limit_2_and_five_due_the_first_two_in_byte_order_run(chain, counter, names, first):
    set_params(chain, limit=2)
    chain.transact(*[add(name, 1, (counter, INCREMENT)) for name in names])
    assert [names_run(chain.make_block()) for _ in range(3)] == [first] * 3


def test_those_left_waiting_run_when_there_is_room_and_count_from_then(chain, counter):
    set_params(chain, limit=2)
    created = chain.transact(*[add(name, 4, (counter, INCREMENT)) for name in "abcde"]).height
    chain.advance(10)
    delays = {name: [height - created for height in run_heights(chain, name)] for name in "ace"}
    assert delays == {"a": [4, 8], "c": [5, 9], "e": [6, 10]}


def test_the_limit_counts_for_each_stage(chain, counter):
    set_params(chain, limit=2)
    stages = {"a": END, "b": END, "c": END, "x": BEGIN, "y": BEGIN, "z": BEGIN}
    chain.transact(*[add(name, 1, (counter, INCREMENT), stage=stages[name]) for name in stages])
    events = block_events(chain.make_block(), "schedule_executed")
    assert [(event["name"], event["mode"]) for event in events] == [
        ("x", "BeginBlock"),
        ("y", "BeginBlock"),
        ("a", "EndBlock"),
        ("b", "EndBlock"),
    ]


def test_only_an_end_block_schedule_sees_its_blocks_transactions(chain, probe):
    def copy(stage):
        return add(
            stage.mode, 1, (probe, run({"copy": {"from": "k", "to": stage.mode}})), stage=stage
        )

    chain.transact(copy(BEGIN), copy(END))
    chain.execute(probe, run(write("k", "old")))
    chain.execute(probe, run(write("k", "new")))
    seen = [chain.query_contract(probe, {"get": {"key": stage.mode}}) for stage in (BEGIN, END)]
    assert seen == ["old", "new"]


def test_contracts_see_the_cron_account_no_funds_and_no_transaction(chain, probe):
    chain.transact(add("s", 1, (probe, run({"log": 1})), (probe, run({"log": 2}))))
    chain.advance()
    first, second = chain.query_contract(probe, {"log": {}})
    account = chain.query(auth_pb.QueryModuleAccountByNameRequest(name="cron")).account
    cron = auth_pb.ModuleAccount.FromString(account.value).base_account.address
    assert (first["value"], second["value"]) == (1, 2)
    assert first["sender"] == cron == chain.schedule_status("s").sender
    assert (first["funds"], first["env"]["transaction"]) == ([], None)
    assert first["env"]["block"]["height"] == chain.height


def test_good_bad_good_leaves_nothing_but_the_report_and_the_next_schedule_runs(
    chain, counter, probe
):
    good = (counter, INCREMENT)
    chain.transact(add("a", 3, good, (counter, FAIL), good), add("b", 3, (probe, {})))
    chain.advance(3)

    assert count(chain, counter) == 0
    events = read_events(chain.last_block.response.events)
    assert [event.type for event in events] == ["schedule_failed", "execute", "schedule_executed"]
    failed, executed, succeeded = (event.attributes for event in events)
    assert (executed["_contract_address"], succeeded["name"]) == (probe, "b")
    assert [failed[key] for key in ("name", "message_index", "codespace", "code")] == (
        ["a", "1", "wasm", "5"]
    )
    [kept] = chain.schedule_runs("a")
    assert kept.failure == cronmod_pb.Failure(message_index=1, codespace="wasm", code=5)
    assert kept.reason == failed["reason"]
    assert "the counter was asked to fail" in kept.reason
    assert stored(chain, "a").last_execute_height == chain.height
    assert names_run(chain.make_block()) == []


def test_an_endless_contract_costs_one_failed_run(chain, counter):
    chain.transact(add("a", 2, (counter, SPIN)), add("b", 2, (counter, INCREMENT)))
    chain.advance(3)
    [spun] = chain.schedule_runs("a")
    assert (spun.failure.codespace, spun.failure.code, spun.gas_used) == ("sdk", 11, 10_000_000)
    assert count(chain, counter) == 1


def test_a_run_may_use_exactly_its_gas_limit(chain, probe):
    chain.transact(add("s", 1, *[(probe, run(write("k", "v")))] * 3))
    chain.advance()
    needed = chain.schedule_runs("s")[-1].gas_used
    set_extra_params(chain, gas_limit=needed)
    assert chain.schedule_runs("s")[-1].outcome == cronmod_pb.OUTCOME_SUCCEEDED
    set_extra_params(chain, gas_limit=needed - 1)
    last = chain.schedule_runs("s")[-1]
    assert (last.failure.code, last.failure.message_index) == (11, 2)


def test_a_missing_contract_is_a_failed_run(chain):
    chain.transact(add("s", 1, (ALICE, {})))
    chain.advance()
    assert "no such contract" in chain.schedule_runs("s")[0].reason


@each_stage
@pytest.mark.parametrize("period", [2**63, 2**64 - 1])
def test_a_period_that_would_wrap_around_never_runs(chain, counter, period, stage):
    chain.transact(add("s", period, (counter, INCREMENT), stage=stage))
    chain.advance(5)
    status = chain.schedule_status("s")
    assert (status.state, status.due_height, status.runs) == (cronmod_pb.SCHEDULE_STATE_NEVER, 0, 0)
    assert stored(chain, "s").period == period


def test_an_update_keeps_the_phase_and_the_record(chain, counter):
    created = chain.transact(add("s", 2, (counter, FAIL))).height
    chain.advance(2)
    chain.transact(update("s", 5, (counter, INCREMENT), stage=BEGIN))
    chain.advance(4)
    assert run_heights(chain, "s") == [created + 2, created + 7]
    assert block_events(chain.last_block, "schedule_executed")[0]["mode"] == "BeginBlock"
    assert (chain.schedule_status("s").failures, count(chain, counter)) == (1, 1)


def test_a_name_that_is_used_again_starts_afresh(chain, counter):
    chain.transact(add("s", 1, (counter, FAIL)))
    chain.advance(3)
    chain.transact(remove("s"), add("s", 1, (counter, INCREMENT)))
    chain.advance()
    assert run_heights(chain, "s") == [chain.height]
    assert chain.schedule_status("s").failures == 0


def test_one_removed_by_an_earlier_run_stays_gone_and_its_place_stays_empty(chain, probe):
    set_params(chain, limit=2, security_address=probe)
    removes_b = run(send(packed(remove("b", by=probe))))
    chain.transact(add("a", 5, (probe, removes_b)), *[add(name, 5, (probe, {})) for name in "bc"])
    chain.advance(4)
    assert [names_run(chain.make_block()) for _ in range(3)] == [["a"], ["c"], []]
    with refused(22, 'no schedule named "b"'):
        stored(chain, "b")


def test_a_schedule_can_remove_itself_unless_its_run_then_fails(chain, probe):
    set_params(chain, security_address=probe)

    def leave(name):
        return probe, run(send(packed(remove(name, by=probe))))

    chain.transact(add("a", 1, leave("a")), add("b", 1, leave("b"), (probe, run({"fail": "no"}))))
    assert [names_run(chain.make_block()) for _ in range(2)] == [["a", "b"], ["b"]]


def test_a_contract_cannot_act_as_its_caller_cron(chain, probe):
    chain.transact(add("s", 1, (probe, {})))
    cron = chain.schedule_status("s").sender
    forged = wasm_pb.MsgExecuteContract(sender=cron, contract=probe, msg=write_json({}))
    chain.transact(update("s", 1, (probe, run(send(packed(forged))))))
    assert "cannot send a message as" in chain.schedule_runs("s")[-1].reason


def test_an_imported_chain_makes_the_same_runs_at_the_same_heights(chain, counter):
    set_params(chain, limit=1)
    chain.transact(add("a", 4, (counter, FAIL)), add("b", 3, (counter, INCREMENT)))
    chain.advance(6)
    with reimported(chain) as copy:
        assert copy.export_state() == chain.export_state()
        for _ in range(12):
            assert copy.make_block().response == chain.make_block().response
        assert copy.schedule_status("a").runs == 4
