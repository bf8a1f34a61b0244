import json
import subprocess
import sys

import click
import pytest

from cronmod import __version__
from cronmod.sdk.errors import InvalidRequestError
from cronmod.sdk.times import MILLISECOND, SECOND, format_duration, parse_duration
from cronmod_node.cli import main
from tests.support.nodes import free_port


def leaves(command=main, path=()):
    if not isinstance(command, click.Group):
        yield path, command
        return
    ctx = click.Context(command)
    for name in command.list_commands(ctx):
        yield from leaves(command.get_command(ctx, name), (*path, name))


def modules_loaded_by(*arguments):
    script = (
        "import sys; from cronmod_node.cli import main; "
        "main(sys.argv[1:], standalone_mode=False); print(*sys.modules, file=sys.stderr)"
    )
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


def test_help_and_queries_load_nothing_that_they_do_not_need(node):
    heavy = {"coincurve", "cryptography", "keyring", "plyvel", "rich", "urllib3", "wasmtime"}
    assert not modules_loaded_by("--help") & (heavy | {"grpc", "google.protobuf"})
    assert not modules_loaded_by("q", "bank", "balances", "alice", "--home", node.home) & heavy


def test_every_client_command_has_help_and_json(offline):
    for path, command in leaves():
        if path[0] in ("tx", "query", "keys", "status", "explain", "version"):
            assert command.help, path
            assert "-o, --output" in offline(" ".join(path), "--help"), path


def test_a_misspelt_command_gets_a_suggestion(offline):
    assert "'query'" in offline.error("quer")


def test_version(offline):
    assert offline("version") == offline("--version") == __version__ + "\n"
    assert offline.json("version")["version"] == __version__


def test_shared_flags_may_come_first(offline, node):
    assert json.loads(offline(f"--home {node.home} -o json status"))["chain_id"] == node.chain_id


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("", "explain"), ("q j", "job"), ("tx job create x --ev", "--every-blocks")],
)
def test_bash_completes_commands_and_flags(offline, monkeypatch, typed, offered):
    assert "_CRONMOD_COMPLETE=bash_complete" in offline("completion bash")
    monkeypatch.setenv("_CRONMOD_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"cronmod {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split(" "))))
    assert f"plain,{offered}" in offline("").splitlines()


def test_explain_needs_no_node(offline):
    line = "explain '0 9 * * MON-FRI' --after 2030-01-04T09:00:00Z --count 2"
    assert offline.json(line)["next"] == ["2030-01-07T09:00:00Z", "2030-01-08T09:00:00Z"]
    assert offline(line).splitlines()[:2] == [
        "At 09:00, Monday through Friday (UTC).",
        "  Mon 2030-01-07T09:00:00Z",
    ]
    assert "minute" in offline.error("explain '61 * * * *'")
    assert "in quotes" in offline.error("explain 0 9 README.md docs")
    assert "RFC 3339" in offline.error("explain @daily --after tomorrow")


def test_a_node_that_is_down_is_named(offline):
    address = f"127.0.0.1:{free_port()}"
    assert f"cannot reach the node at {address}" in offline.error(f"status --node {address}")


def test_a_node_of_another_chain_is_refused(offline, node):
    (offline.home / "config").mkdir(parents=True)
    settings = offline.home / "config" / "client.toml"
    settings.write_text(f'chain-id = "real-1"\ngrpc = "{node.grpc}"\n')
    assert 'client.toml says "real-1"' in offline.error("status")
    assert offline.json(f"status --chain-id {node.chain_id}")["chain_id"] == node.chain_id
    settings.write_text('grcp = "x"')
    assert 'did you mean "grpc"' in offline.error("status")


def test_an_argument_that_is_not_utf8_is_an_error(cli):
    assert "not valid UTF-8" in cli.error("query cron status", "\udcff")


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("1h30m", 5400), ("1h 30m", 5400), ("1.5d", 129_600), ("2w", 1_209_600)],
)
def test_durations(text, seconds):
    assert parse_duration(text) == seconds * SECOND
    assert parse_duration(format_duration(seconds * SECOND + MILLISECOND)) % SECOND == MILLISECOND


@pytest.mark.parametrize("text", ["", "5", "-5s", "1M", "1mo", "1,5h", "1h30", "9" * 15 + "w"])
def test_a_doubtful_duration_is_refused(text):
    with pytest.raises(InvalidRequestError):
        parse_duration(text)
