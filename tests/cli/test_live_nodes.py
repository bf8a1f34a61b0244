"""What needs CometBFT, a mempool that keeps transactions waiting, or a terminal."""

import os
import pty
import subprocess
from contextlib import suppress

from tests.api.served import Served
from tests.support.nodes import COMMAND, comet_node


def test_commands_work_through_cometbfts_rpc_as_with_the_sdk(offline, tmp_path):
    with comet_node(tmp_path) as node:
        offline(
            "keys add me --recover --keyring-backend test", stdin=node.accounts["alice"].mnemonic
        )
        at = f"--node {node.rpc.replace('http', 'tcp')} --chain-id {node.chain_id}"
        tick = f"""--execute {node.demo_contract} '{{"increment":{{}}}}'"""
        create = f"tx job create twice --every-blocks 2 --max-runs 2 {tick} --fund 9000untrn"
        assert offline.json(f"{create} --from me -y {at}")["job_id"] == "1"
        assert offline(f"query job runs twice --follow {at}").count("succeeded") == 2
        assert offline.json(f"status {at}")["node_info"]["network"] == node.chain_id
        assert "no job with id 2" in offline.error(f"query job show 2 {at}")


def test_repeating_a_command_that_timed_out_does_not_send_twice(offline):
    with Served() as served:
        address = offline.json("keys add me --keyring-backend test")["address"]
        served.client.send(address, "100000untrn")
        served.backend.makes_blocks = False
        send = f"tx bank send me {served.chain.bob.address} 5untrn -y --node {served.grpc}"
        first = offline.run(f"{send} --timeout 50ms")
        assert first.exit_code == 1
        assert first.stdout.split()[1] in first.stderr
        assert "still waiting for a block" in offline.error(send)
        assert len(served.chain.driver.mempool) == 1


def test_a_terminal_is_asked_for_the_passphrase_unseen_and_shown_progress(node, tmp_path):
    def at_terminal(line, *answers):
        """Each answer is typed once its prompt is on the screen."""
        screen, (ours, theirs) = b"", pty.openpty()
        environment = os.environ | node.environment | {"TERM": "xterm"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        command = [*COMMAND, *line.split(), "--home", tmp_path, "--keyring-backend", "file"]
        with subprocess.Popen(command, env=environment, start_new_session=True, **streams) as child:
            os.close(theirs)
            with suppress(OSError):  # Linux reports the terminal's end as an error.
                for prompt, answer in answers:
                    while prompt not in screen:
                        screen += os.read(ours, 4096)
                    os.write(ours, answer + b"\n")
                while chunk := os.read(ours, 4096):
                    screen += chunk
        os.close(ours)
        assert child.returncode == 0, screen
        return screen

    words, secret = node.accounts["bob"].mnemonic.encode(), b"correct horse"
    answers = (b"Mnemonic", words), (b"passphrase", secret), (b"Repeat", secret)
    screen = at_terminal("keys add me --recover", *answers)
    send = f"tx bank send me me 1untrn --node {node.grpc}"
    screen += at_terminal(send, (b"[y/N]", b"y"), (b"passphrase", secret))
    assert b"Waiting for a block" in screen
    assert b"Done in block" in screen
    assert secret not in screen
    assert words not in screen
