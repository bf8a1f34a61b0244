"""Runs the CosmJS scripts of tests/clients."""

import json
import subprocess

from tests.support.toolchain import cosmjs


def run_cosmjs(script, node, account, **settings):
    """A script reads its settings from stdin, and prints its findings, as JSON."""
    settings |= {"rpc": node.rpc, "mnemonic": node.accounts[account].mnemonic}
    run = subprocess.run(
        ["node", script], cwd=cosmjs(), input=json.dumps(settings), capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)
