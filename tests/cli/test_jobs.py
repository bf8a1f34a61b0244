import json
import os
import shlex
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.contracts import wasm
from tests.support.nodes import COMMAND

ALICE = "--from alice -y"
FUNDED = f"--fund 1000000untrn {ALICE}"


def status(cli, job):
    return cli.json(f"query job show {job}")["status"]


def spec(cli, job):
    return status(cli, job)["job"]["spec"]


def test_the_lines_that_dev_prints_work_when_pasted(node):
    lines = [line for line in node.log().partition("try:")[2].splitlines() if "cronmod " in line]
    assert len(lines) == 3
    printed = [
        subprocess.run(
            line, shell=True, env=os.environ | node.environment, capture_output=True, text=True
        )
        for line in lines
    ]
    assert [(result.returncode, result.stderr) for result in printed] == [(0, "")] * 3
    assert "every 5s" in printed[1].stdout


def test_a_jobs_life(cli, client, counter, tick, name):
    created = cli.json(f"tx job create {name} --every 1h {tick} {FUNDED}")
    assert cli(f"query job address {name} --owner alice").strip() == created["job_address"]
    cli("dev warp 1h")
    assert client.query_contract(counter, {"count": {}}) == {"count": 1}
    [run] = cli.json(f"query job runs {created['job_id']}")["runs"]
    assert int(run["gas_used"]) < int(spec(cli, name)["gas_limit"]) < 100_000
    assert "days" in cli(f"query job show {name}").partition("Fee balance")[2]

    question = cli.error(f"tx job cancel {created['job_id']} --from alice")
    assert f"{name}, of {client.key.address}" in question
    assert "resume it" in cli(f"tx job pause {name} {ALICE}")
    assert name in cli("query job list --state paused --owner alice")
    assert "next due" in cli(f"tx job resume {name} {ALICE}")
    cli(f"tx job run {name} {ALICE}")
    cli("dev mine 1")
    assert client.query_contract(counter, {"count": {}}) == {"count": 2}

    assert "has no job named" in cli.error(f"tx job fund {name} 500untrn --from bob -y")
    cli(f"tx job fund {name} 500untrn --owner alice --from bob -y")
    assert "zero" in cli.error(f"tx job withdraw {created['job_id']} 0untrn --from bob -y")
    assert cli.json(f"tx job withdraw {created['job_id']} --from bob -y")["withdrawn"] == "500untrn"
    assert "It ended by its owner" in cli(f"tx job cancel {name} {ALICE}")
    assert cli(f"query job show {name}").startswith("It ended")


def test_an_unfunded_job_says_why_it_does_not_run(cli, tick, name):
    create = f"tx job create {name} --cron @daily {tick} --from alice"
    assert "will not run until it has" in cli.run(create, stdin="y\n").stderr
    assert "fund it" in cli(f"query job status {name}").splitlines()[0]
    assert "fund it" in cli.run(f"query job runs {name}").stderr


def test_a_failed_rehearsal_stops_creation_unless_a_limit_is_given(cli, counter, name):
    flags = f"""{name} --every-blocks 1 --execute {counter} '{{"fail":{{}}}}'"""
    assert "message 0 failed: the counter" in cli(f"query job quote {flags} --from alice")
    assert "--gas-limit to create it anyway" in cli.error(f"tx job create {flags} {FUNDED}")
    cli(f"tx job create {flags} --gas-limit 90000 --pause-after-failures 2 {FUNDED}")
    cli("dev mine 3")
    assert cli(f"query job runs {name} --failed").count("asked to fail") == 2
    assert "paused after 2 failures" in cli(f"query job show {name}").splitlines()[0]


def test_a_dry_run_quotes_and_creates_nothing(cli, tick, name):
    answer = cli.json(f"tx job create {name} --every 1m {tick} {FUNDED} --dry-run")
    assert answer["quote"]["run"]["outcome"] == "OUTCOME_SUCCEEDED"
    assert int(answer["quote"]["runs_funded"]) > 1000
    assert "no job is named" in cli.error(f"query job show {name}")


def test_every_flag_reaches_the_spec_and_a_file_gives_the_same(cli, node, counter, name, tmp_path):
    bob = node.accounts["bob"].address
    cli(
        f"""tx job create {name} --every 1h30m --start 2400-01-01T02:00:00+02:00 --max-runs 3
        --until 2401-01-01T00:00:00Z --send bob 5untrn --execute {counter} '{{"n": 1.10}}'
        --amount 2untrn --context /n=run_number --send carol 1untrn --stop pause
        --if {counter} '{{"count":{{}}}}' '/count>=3' --if {counter} '{{"count":{{}}}}' '/a = "x"'
        --any --gas-limit 200000 --stage end --priority medium --catch-up skip=5m --retries 2
        --retry-delay 30s --pause-after-failures 4 --max-gas-price 0.5 --editor bob {counter}
        --coins 9untrn {FUNDED}"""
    )
    made = spec(cli, name)
    assert [made["trigger"][key] for key in ("every", "start_time", "max_runs")] == [
        "5400s",
        "2400-01-01T00:00:00Z",
        "3",
    ]
    first, second, third, last = made["msgs"]
    assert (first["send"]["to_address"], third["send"]["amount"][0]["amount"]) == (bob, "1")
    assert second["execute"]["funds"] == [{"denom": "untrn", "amount": "2"}]
    assert second["execute"]["context"] == [{"pointer": "/n", "field": "CONTEXT_FIELD_RUN_NUMBER"}]
    assert last["stop"] == "JOB_STOP_PAUSE"
    tests = [
        (one["pointer"], one["comparison"], one["value"]) for one in made["condition"]["checks"]
    ]
    assert tests == [("/count", "COMPARISON_GE", "3"), ("/a", "COMPARISON_EQ", "x")]
    assert made["condition"]["any"]
    assert (made["stage"], made["priority"]) == ("JOB_STAGE_END_BLOCK", "JOB_PRIORITY_MEDIUM")
    assert (made["missed_ticks"]["tolerance"], made["retries"]["delay"]) == ("300s", "30s")
    assert (made["pause_after_failures"], made["max_gas_price"]) == (4, "0.5")
    assert made["editors"] == [{"address": bob, "contracts": [counter]}]
    assert status(cli, name)["coins"] == [{"denom": "untrn", "amount": "9"}]
    assert '{"n":1.10} with 2untrn, /n=run_number' in cli(f"query job show {name}")

    (file := tmp_path / "job.json").write_text(json.dumps(made), encoding="utf-8-sig")
    cli(f"tx job create {name}2 --file {file} --max-runs 8 {FUNDED}")
    assert spec(cli, f"{name}2") == made | {"trigger": made["trigger"] | {"max_runs": "8"}}

    file.write_text(json.dumps(made).replace("tolerance_blocks", "tolerence_blocks"))
    assert "missed_ticks.tolerence_blocks: unknown key" in cli.error(
        f"tx job create x --file {file} {FUNDED}"
    )


def test_an_update_keeps_all_that_is_not_given(cli, tick, name):
    limits = "--max-runs 5 --until +30d --retries 2 --retry-delay 9s --stage end"
    cli(f"tx job create {name} --every 1h {tick} {limits} {FUNDED}")
    before = spec(cli, name)
    cli(f"tx job update {name} --cron @daily --retries 3 {ALICE}")
    assert spec(cli, name) == before | {
        "trigger": before["trigger"] | {"every": None, "cron": "@daily"},
        "retries": before["retries"] | {"limit": 3},
    }
    assert "changes nothing" in cli.error(f"tx job update {name} --retries 3 {ALICE}")
    assert "version" in cli.error(f"tx job update {name} --retries 1 --version 1 {ALICE}")
    cli(f"tx job update {name} --until none --max-runs 0 --retries 0 {ALICE}")
    assert "When         @daily (At 00:00, UTC)\n" in cli(f"query job show {name}")


def test_an_update_makes_room_for_heavier_messages(cli, tick, name):
    cli(f"tx job create {name} --every 1h {tick} {FUNDED}")
    light = int(spec(cli, name)["gas_limit"])
    cli(f"tx job update {name} {tick} {tick} {tick} {tick} {tick} {ALICE}")
    heavy = int(spec(cli, name)["gas_limit"])
    cli(f"tx job run {name} {ALICE}")
    cli("dev mine 1")
    [run] = cli.json(f"query job runs {name}")["runs"]
    assert run["outcome"] == "OUTCOME_SUCCEEDED"
    assert light < int(run["gas_used"]) < heavy
    cli(f"tx job update {name} {tick} {ALICE}")
    assert int(spec(cli, name)["gas_limit"]) == heavy


def test_an_editor_edits_single_messages(cli, counter, tick, name):
    job = cli.json(f"tx job create {name} --every 9d {tick} --editor bob {counter} {FUNDED}")[
        "job_id"
    ]

    def edit(flags, key=None):
        added = f"""--execute {counter} '{{"{key}":{{}}}}'""" if key else ""
        cli(f"tx job edit {job} {flags} {added} --from bob -y")
        return [next(iter(one["execute"]["msg"])) for one in spec(cli, job)["msgs"]]

    assert edit("", "a") == ["increment", "a"]
    assert edit("--insert 0", "b") == ["b", "increment", "a"]
    assert edit("--replace 1", "c") == ["b", "c", "a"]
    assert edit("--remove 0") == ["c", "a"]
    assert "--remove alone" in cli.error(f"tx job edit {job} --from bob -y")


def test_exec_frees_coins_after_the_end(cli, client, tick, name):
    address = cli.json(f"tx job create {name} --at +1d {tick} {FUNDED}")["job_address"]
    cli(f"tx job cancel {name} {ALICE}")
    client.send(address, "40untrn")
    cli(f"tx job exec {name} --send alice 30untrn {ALICE}")
    assert client.balance(address) == 10


def test_a_job_is_built_offline(offline, node):
    alice, bob = (node.accounts[name].address for name in ("alice", "bob"))
    line = f"tx job create once --at +1h --send {bob} 1untrn --from {alice} --generate-only"
    line += " --offline --gas 200000 --gas-prices 0.01untrn"
    assert "give --gas-limit" in offline.error(line)
    tx = offline.json(f"{line} --gas-limit 90000")
    due = datetime.fromisoformat(tx["body"]["messages"][0]["spec"]["trigger"]["at_time"])
    assert timedelta(minutes=50) < due - datetime.now(UTC) <= timedelta(hours=1)
    assert tx["auth_info"]["fee"]["amount"] == [{"denom": "untrn", "amount": "2000"}]


def test_a_limit_order(cli, client, counter, tick, name):
    feed = client.deploy(wasm("price_feed"), {"price": "1"})
    once = "--every-blocks 1 --max-runs 1 --stage end"
    condition = f"""--if {feed} '{{"price":{{}}}}' '/price > 1.5'"""
    cli(f"tx job create {name} {once} {condition} {tick} {FUNDED}")
    cli("dev mine 2")
    assert "condition was false" in cli(f"query job show {name}").splitlines()[0]
    client.execute(feed, {"set": {"price": "1.6"}})
    assert client.query_contract(counter, {"count": {}}) == {"count": 1}


def test_a_name_in_digits_is_never_taken_for_another_job(cli, tick, name):
    first = cli.json(f"tx job create {name} --every 9d {tick} {FUNDED}")["job_id"]
    second = cli.json(f"tx job create {first} --every 9d {tick} {FUNDED}")["job_id"]
    assert f"write id:{first} or id:{second}" in cli.error(f"tx job cancel {first} {ALICE}")
    cli(f"tx job cancel id:{second} {ALICE}")
    assert status(cli, first)["job"]["state"] == "JOB_STATE_ACTIVE"

    cli(f"tx job create {name} --every 9d {tick} --from bob -y")
    assert "give an id, or --owner" in cli.error(f"query job show {name}")
    assert status(cli, f"{name} --owner alice")["job"]["id"] == first


def test_follow_prints_runs_as_they_happen_and_ends_with_the_job(cli, node, tick, name):
    cli(f"tx job create {name} --every-blocks 1 --max-runs 2 {tick} {FUNDED}")
    command = [*COMMAND, *shlex.split(f"q job runs {name} --follow -o json --home {node.home}")]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as follower:
        try:
            for number in "12":
                cli("dev mine 1")
                assert json.loads(follower.stdout.readline())["number"] == number
            assert "It ended after its last run" in follower.communicate(timeout=60)[1]
        finally:
            follower.kill()
    assert follower.returncode == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--send bob 1untrn", "say when it runs"),
        ("--every 1h", "say what it does"),
        ("--every 5", "not a duration"),
        ("--every 0s --send bob 1untrn", "from 1 ms"),
        ("--every 1h --cron @daily", "only one of"),
        ("--cron '* * * *'", "expected 5 fields"),
        ("--at 1893456000", "no likely height"),
        ("--at '2030-01-01 09:00'", "RFC 3339"),
        ("--at 2020-01-01T00:00:00Z --send bob 1untrn", "tick"),
        ("--at +9999999w", "longer than"),
        ("--every 1h --until 500 --send bob 1untrn", "end_height does not go with every"),
        ("--every 1h --amount 1untrn", "must follow the --execute"),
        ("--every 1h --context /a=luck", '"luck" is not one of'),
        ("--every 1h --if x {} price", "not a test such as"),
        ("--every 1h --catch-up replay", "replay=TICKS"),
        ("--every 1h --retry-delay 5s", "goes with --retries"),
        ("--every 1h --retries 99999999999", "not a whole number from 0"),
        ("--every 1h --send bob 1untrn --fund 1untrn,1uatom", "several denominations"),
        ("--every 1h --send bob 1untrn", "insufficient funds"),
    ],
)
def test_mistakes_are_named(cli, flags, cause):
    assert cause in cli.error(f"tx job create mistaken {flags} {ALICE}")
