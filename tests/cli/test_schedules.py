import json
import shlex

import pytest

from cronmod.proto import cron_pb

ALICE = "--from alice -y"
HOSTILE = "[red]\x1b[2J\x9b31m<b>"


def passed(cli, line):
    proposal_id = cli.json(f"{line} {ALICE}")["proposal_id"]
    assert f"Proposal {proposal_id}: passed." in cli(f"tx gov vote {proposal_id} yes {ALICE}")
    return proposal_id


def test_a_schedules_life(cli, client, counter, tick, name):
    add = f"tx cron add-schedule {name} --period 2 {tick} --stage begin"
    assert "neither governance nor a sub-authority" in cli.error(f"{add} --from bob -y")
    assert "It is next due at height" in cli(f"{add} {ALICE}")
    cli("dev mine 4")
    assert client.query_contract(counter, {"count": {}}) == {"count": 2}
    assert cli(f"query cron runs {name}").count("succeeded") == 2
    assert cli(f"query cron list --prefix {name}").split()[-1] == "++"

    cli(f"tx cron update-schedule {name} --period 1000 {ALICE}")
    schedule = cli.json(f"query cron show-schedule {name}")["schedule"]
    assert (schedule["period"], schedule["execution_stage"]) == (
        "1000",
        "EXECUTION_STAGE_BEGIN_BLOCKER",
    )
    assert schedule["msgs"] == [{"contract": counter, "msg": '{"increment":{}}'}]
    assert schedule in cli.json("query cron list-schedule")["schedules"]

    assert "not found" in cli.error(f"tx cron remove-schedule {name}x {ALICE}")
    cli(f"tx cron remove-schedule {name} {ALICE}")
    assert "not found" in cli.error(f"query cron status {name}")


def test_a_failing_schedule_is_foreseen_and_explained(cli, counter, name):
    add = (
        f"""tx cron add-schedule {name} --period 1 --execute {counter} '{{"fail":{{}}}}' {ALICE}"""
    )
    assert "would fail now" in cli.error(f"{add} --dry-run")
    assert "Warning: its calls would fail now" in cli.run(add).stderr
    cli("dev mine 1")
    answer = cli(f"query cron status {name}").splitlines()[0]
    assert "asked to fail" in answer
    assert "update the schedule" in answer
    assert name in cli("query cron list --state failing")
    assert len(cli.json(f"query cron runs {name} --failed")["runs"]) == 1
    cli(f"tx cron remove-schedule {name} {ALICE}")


def test_text_from_the_chain_stays_text(cli, client):
    proposal_id = client.propose(title=HOSTILE)
    for line in f"query gov proposal {proposal_id}", "query gov proposals":
        assert "[red]\\x1b[2J\\x9b31m<b>" in cli(line)
        assert not {"\x1b", "\x9b"} & set(cli(f"{line} -o json"))
    assert cli.json(f"query gov proposal {proposal_id}")["proposal"]["title"] == HOSTILE
    assert "\x1b" not in cli.error("query cron status", HOSTILE)
    cli(f"tx gov cancel-proposal {proposal_id} {ALICE}")


def test_as_proposal(cli, tick, name):
    add = f"tx cron add-schedule {name} --period 999 {tick} --as-proposal --title Mine"
    proposal_id = passed(cli, add)
    assert cli.json(f"query cron status {name}")["status"]["period"] == "999"
    assert "Mine" in cli("query gov proposals --status passed")
    assert cli.json(f"query gov tally {proposal_id}")["tally"]["yes_count"] == "1"

    assert "would fail if it passed now" in cli.error(f"{add} {ALICE}")
    proposal_id = cli.json(f"{add} --skip-rehearsal {ALICE}")["proposal_id"]
    assert ": failed (message 0" in cli(f"tx gov vote {proposal_id} YES {ALICE}")


def test_parameters_that_are_not_given_stay(cli, node):
    before, carol = cli.json("query cron params")["params"], node.accounts["carol"].address
    passed(cli, "tx cron update-params --security-address carol --add-sub-authority carol")
    changed = {"security_address": carol, "sub_authorities": [*before["sub_authorities"], carol]}
    assert cli.json("query cron params")["params"] == before | changed
    passed(cli, "tx cron update-params --security-address '' --remove-sub-authority carol")
    assert cli.json("query cron params")["params"] == before

    before = cli.json("query job params")["params"]
    passed(cli, "tx job update-params --deposit-per-byte 11")
    assert cli.json("query job params")["params"] == before | {"deposit_per_byte": "11"}


@pytest.fixture
def proposal(client, counter, name):
    message = {
        "@type": "/neutron.cron.MsgAddSchedule",
        "authority": client.gov_address,
        "name": name,
        "period": "500",
        "msgs": [{"contract": counter, "msg": '{"increment":{}}'}],
    }
    document = {"title": "Añadir", "summary": "s", "deposit": "10untrn", "messages": [message]}
    return json.dumps(document, indent=1, ensure_ascii=False)


def test_a_proposal_file_is_read_however_it_was_saved(cli, proposal, name, tmp_path):
    file, results = tmp_path / "my proposal.json", set()
    submit = f"tx gov submit-proposal {shlex.quote(str(file))}"
    for saved in (
        proposal.encode(),
        proposal.replace("\n", "\r\n").encode("utf-8-sig"),
        proposal.replace('"500"', "500").encode("utf-16"),
    ):
        file.write_bytes(saved)
        results.add(cli(f"{submit} --from alice --generate-only"))
    assert len(results) == 1
    passed(cli, submit)
    assert cli.json(f"query cron status {name}")["status"]["period"] == "500"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"period"', '"perod"', 'messages[0].perod: unknown key (did you mean "period"?)'),
        ('"period"', '"period": 1, "period"', "messages[0].period: duplicate key"),
        ('"500"', '"often"', "messages[0].period: expected a whole number"),
        ('"500"', '"0"', "would fail if it passed now"),
        ('"s",', '"s",,', "line 3"),
        ("10untrn", "ten", "deposit:"),
        ("MsgAddSchedule", "MsgAdd", "messages[0].@type"),
    ],
)
def test_a_proposal_files_mistake_is_placed(cli, proposal, tmp_path, old, new, cause):
    (file := tmp_path / "p.json").write_text(proposal.replace(old, new))
    assert cause in cli.error(f"tx gov submit-proposal {file} {ALICE}")


def test_paging(cli, client, counter, name):
    names = [f"{name}{n:04}" for n in range(1050)]
    calls = [cron_pb.MsgExecuteContract(contract=counter, msg="{}")]
    for start in range(0, len(names), 350):
        client.transact(
            *(
                cron_pb.MsgAddSchedule(
                    authority=client.key.address, name=one, period=10**9, msgs=calls
                )
                for one in names[start : start + 350]
            )
        )

    def listed(flags):
        page = cli.json(f"query cron list --prefix {name} {flags}")
        return [status["name"] for status in page["statuses"]], page["pagination"]["next_key"]

    assert listed("--all") == (names, None)
    assert listed("--limit 1020")[0] == names[:1020]
    assert listed("--limit 2 --page 3")[0] == names[4:6]
    assert listed("--limit 2 --reverse")[0] == names[:-3:-1]
    first, key = listed("")
    assert (first, listed(f"--page-key {key}")[0]) == (names[:100], names[100:200])
    assert f"--page-key {key}" in cli.run(f"query cron list --prefix {name}").stderr
    assert [schedule.name for schedule in client.schedules(name)] == names
