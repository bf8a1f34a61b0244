import json
import os
from threading import Thread

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cronmod.proto import cronmod_pb
from cronmod.sdk.errors import ChainError
from cronmod_node.genesis.demo import demo_genesis
from cronmod_node.genesis.neutron import ImportOptions, Selection, contracts, import_cron
from tests.genesis.support import (
    ALICE,
    BOB,
    COUNTER,
    address,
    code,
    contract,
    cron_section,
    neutron_export,
    new_genesis,
    saved,
    schedule,
    started,
)

EMPTY_MODULE = b"\0asm\1\0\0\0"


@pytest.fixture
def move(tmp_path):
    def run(document, genesis=None, **options):
        genesis = genesis or new_genesis()
        return genesis, import_cron(genesis, saved(tmp_path, document), ImportOptions(**options))

    return run


def refusal(move, document, **options):
    with pytest.raises(ChainError) as caught:
        move(document, **options)
    return str(caught.value)


def addresses(genesis):
    return [entry.contract_address for entry in genesis.section("wasm").contracts]


def test_a_schedule_runs_40_blocks_on_as_it_would_have_on_the_old_state(move):
    genesis, report = move(neutron_export(schedule("slow")))
    assert genesis.initial_height == 61
    assert "initial_height is raised from 1 to 61" in report.notes[0]
    assert (report.first_runs, report.failing, report.left_out) == ({"slow": 100}, [], [])
    with started(genesis) as chain:
        assert chain.run(140) == {"slow": [100, 200]}
        assert chain.count(COUNTER) == 43


def test_keep_height_runs_at_the_same_heights(move):
    genesis, _ = move(neutron_export(schedule("slow")), keep_height=True)
    with started(genesis) as chain:
        assert chain.run(40) == {"slow": [190]}


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(1, 12), st.integers(0, 30)), min_size=1, max_size=5),
    st.integers(1, 40),
)
def test_every_phase_is_kept_at_the_lowest_height_that_allows_it(tmp_path_factory, timings, start):
    height = 20_000_000
    listed = [schedule(f"s{n}", period, height - age) for n, (period, age) in enumerate(timings)]
    genesis = new_genesis()
    genesis.initial_height = start
    import_cron(
        genesis, saved(tmp_path_factory.mktemp("phase"), neutron_export(*listed, height=height))
    )
    with started(genesis) as chain:
        runs = chain.run(26)
    base = genesis.initial_height - 1
    for number, (period, age) in enumerate(timings):
        expected = list(range(max(period - age, 1), 27, period))
        assert [ran - base for ran in runs[f"s{number}"]] == expected
    lowest = min(entry.last_execute_height for entry in genesis.section("cron").scheduleList)
    assert genesis.initial_height == start or (genesis.initial_height > start and lowest == 0)


def test_raising_the_height_keeps_the_phases_that_genesis_had(move):
    genesis, _ = move(cron_section(schedule("slow")), demo_genesis().genesis, source_height=150)
    with started(genesis) as chain:
        assert chain.run(10) == {"demo": [65, 70]}


def test_the_height_is_not_raised_under_jobs(move):
    genesis, _ = move(neutron_export())
    call = {"execute": {"contract": COUNTER, "msg": {}}}
    spec = {"trigger": {"at_height": 30}, "msgs": [call], "gas_limit": 100_000}
    genesis.app_state["job"]["jobs"] = [{"id": 1, "owner": ALICE, "name": "once", "spec": spec}]
    message = refusal(move, neutron_export(schedule("slow")), genesis=genesis)
    assert "need an initial_height of 61" in message


def test_parameters_sequences_and_the_contracts_coins_come_along(move):
    genesis, report = move(neutron_export(schedule("slow")))
    params = genesis.section("cron").params
    assert (params.limit, params.security_address) == (7, BOB)
    assert [entry.value for entry in genesis.section("wasm").sequences] == [40, 70]
    assert report.coins == (("ibc/C4CF", 5), ("untrn", 777))
    bank = genesis.section("bank")
    assert [(entry.address, len(entry.coins)) for entry in bank.balances] == [(COUNTER, 2)]
    assert [entry.symbol for entry in bank.denom_metadata] == ["NTRN"]
    assert genesis.section("job").params.job_creation == cronmod_pb.JOB_CREATION_AUTHORITIES
    assert genesis.section("wasm").params == new_genesis().section("wasm").params


@pytest.mark.parametrize(
    "document",
    [
        cron_section(schedule("slow"), schedule("fast", 10, 150)),
        {"cron": cron_section(schedule("slow"), schedule("fast", 10, 150)), "dex": {}},
        {"schedules": [schedule("slow"), schedule("fast", 10, 150)], "pagination": {"total": "2"}},
        neutron_export(
            schedule("slow"), schedule("fast", 10, 150), height=-1, codes=[], contracts=[]
        ),
    ],
    ids=["section", "app_state", "query", "for-zero-height"],
)
def test_without_a_height_the_latest_run_stands_for_it(move, document):
    _, report = move(document)
    assert report.first_runs == {"slow": 100, "fast": 70}
    assert "latest run, at 150" in report.notes[0]


def test_failing_schedules_are_imported_and_named(move):
    genesis, report = move(
        neutron_export(
            schedule("good"),
            schedule("lost", contract=address(9)),
            schedule("bad", msg='{"fail":{}}'),
            schedule("endless", msg='{"spin":{}}'),
            schedule("wraps", 2**64 - 1),
        )
    )
    reasons = dict(report.failing)
    assert reasons.keys() == {"lost", "bad", "endless", "wraps"}
    assert f"contract {address(9)} is missing" in reasons["lost"]
    assert "the counter was asked to fail" in reasons["bad"]
    assert "schedule_gas_limit" in reasons["endless"]
    assert "never comes due" in reasons["wraps"]
    assert 'Neutron runs "wraps" in every block' in report.notes[0]
    assert len(genesis.section("cron").scheduleList) == 5
    with started(genesis) as chain:
        assert chain.count(COUNTER) == 41


def test_what_only_neutron_accepts_is_named_all_at_once_and_can_be_left_out(move):
    document = neutron_export(
        schedule("good"),
        schedule("zero", 0),
        schedule("text", msg="tick"),
        schedule("typo", contract=COUNTER[:-1] + "x"),
        schedule("idle", msgs=[]),
    )
    message = refusal(move, document)
    for part in (
        'app_state.cron.scheduleList[1] ("zero"): period is 0',
        "Neutron runs period 0 as period 1",
        '[2] ("text"): msgs[0].msg',
        "wrong checksum",
        '[4] ("idle"): msgs must hold',
        "--skip-invalid",
    ):
        assert part in message
    _, report = move(document, skip_invalid=True)
    assert (list(report.first_runs), len(report.left_out)) == (["good"], 4)


def test_code_that_cannot_run_here_is_left_out_with_its_contracts(move):
    genesis, report = move(
        neutron_export(
            schedule("good"),
            schedule("stranded", contract=address(1)),
            codes=[code(), code(77, EMPTY_MODULE)],
            contracts=[contract(), contract(address(1), 77)],
        )
    )
    assert [name for name, _ in report.left_out] == ["code 77", f"contract {address(1)}"]
    assert "interface_version_8" in report.left_out[0].reason
    assert [name for name, _ in report.failing] == ["stranded"]
    assert addresses(genesis) == [COUNTER]
    assert genesis.section("wasm").sequences[0].value == 78


def test_old_labels_and_history_do_not_strand_a_contract(move):
    odd, bare = contract(label=" two\nlines "), contract(address(1), label="")
    odd["contract_code_history"][0]["msg"] = "REPEATED"
    odd["contract_info"]["extension"] = {"@type": "/other.Extension"}
    del bare["contract_code_history"]
    text = json.dumps(neutron_export(schedule("slow"), contracts=[odd, bare]))
    genesis, report = move(text.replace('"REPEATED"', '{"a":1,"a":2}').encode())
    assert (report.left_out, report.failing) == ([], [])
    labels = [entry.contract_info.label for entry in genesis.section("wasm").contracts]
    assert labels == ["two\\x0alines", "unlabelled"]


def test_reachable_follows_addresses_through_messages_and_state(move):
    document = neutron_export(
        schedule("slow", msg=json.dumps({"increment": {}, "to": address(1)})),
        codes=[code(), code(2), code(3)],
        contracts=[
            contract(state={b"config": json.dumps([address(2), ALICE]).encode()}),
            contract(address(1)),
            contract(address(2), 2, {b"\0\7balance" + address(3).encode() + b"qq": b"1"}),
            contract(address(3), state={b"back": COUNTER.encode()}),
            contract(address(4), 3),
            contract(address(5)),
        ],
    )
    genesis, report = move(document, contracts=Selection.REACHABLE, also_contracts=(address(5),))
    assert addresses(genesis) == [address(number) for number in (0, 1, 2, 3, 5)]
    assert report.codes == 2
    assert addresses(move(document, contracts=Selection.NONE)[0]) == []


def test_too_many_contracts_are_refused_with_the_way_out(move, monkeypatch):
    monkeypatch.setattr(contracts, "MAX_CONTRACT_BYTES", 400_000)
    document = neutron_export(schedule("slow"), codes=[code(), code(2)])
    assert "--contracts reachable" in refusal(move, document)
    assert move(document, contracts=Selection.REACHABLE)[1].failing == []


def test_nothing_in_genesis_is_replaced(move):
    genesis, _ = move(neutron_export(schedule("slow")))
    again = refusal(move, neutron_export(schedule("slow")), genesis=genesis)
    assert "duplicate name: genesis has it" in again
    assert f"already has contract {COUNTER}" in refusal(move, neutron_export(), genesis=genesis)
    other = neutron_export(codes=[code(1, EMPTY_MODULE)])
    assert "other code with id 1" in refusal(move, other, genesis=genesis)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_an_export_saved_on_windows_gives_the_same_genesis(move, encoding):
    document = neutron_export(schedule("é"))
    text = json.dumps(document, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    text = text.replace(COUNTER, COUNTER.upper()).replace("contract_address", "contractAddress")
    assert move(text.encode(encoding))[0].validate().store.changes() == (
        move(document)[0].validate().store.changes()
    )


def test_an_export_can_come_through_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    text = json.dumps(neutron_export(schedule("slow")))
    Thread(target=pipe.write_text, args=[text], daemon=True).start()
    assert import_cron(new_genesis(), pipe).contracts == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"dex"', '"cron"', "app_state.cron: duplicate key"),
        ('"cron"', '"crons"', 'no section "cron"'),
        ('"initial_height"', '"initial_heigth"', 'did you mean "initial_height"'),
        ('"period"', '"periods"', "app_state.cron.scheduleList[0].periods: unknown key"),
        ('"contract_state"', '"contract_stat"', "wasm.contracts[0].contract_stat: unknown key"),
        ('"balances"', '"balance"', "app_state.bank.balance: unknown key"),
        ('"limit": "7"', '"limit": "0"', "limit is 0"),
        ('"limit": "7"', '"limit": "7", "limit": "8"', "params.limit: duplicate key"),
        ('"dex":', '\n\n"dex"', "line 3"),
        ('"330000000"}}}}', "", "cut short"),
        ('"price": ', '"price": ' + "[" * 100_000, "nested too deep"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_export_is_refused_with_place_and_cause(move, old, new, cause):
    text = json.dumps(neutron_export(schedule("slow")))
    assert old in text
    assert cause in refusal(move, text.replace(old, new).encode())


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (b"", "the text is empty"),
        ([], "expected an object"),
        ({}, "neither an export nor a cron section"),
        ({"schedule": {}}, 'did you mean "schedule_list"'),
        ({"schedules": [], "pagination": {"next_key": "YQ=="}}, "only one page"),
        (cron_section(schedule("a"), schedule("a")), "duplicate name: entry 0 has it"),
    ],
)
def test_another_kind_of_file_is_refused(move, document, cause):
    assert cause in refusal(move, document)
