import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.nodes import dev_node

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"


def test_the_examples_run_in_a_shell(tmp_path):
    script = "".join(re.findall(r"```sh\n(.*?)```", PAGE.read_text(), re.DOTALL))
    with dev_node(tmp_path, block_time="0") as node:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | node.environment | {"CONTRACT": node.demo_contract, "PATH": path}
        result = subprocess.run(
            ["sh", "-exc", script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
    assert result.returncode == 0, result.stderr
    assert "Proposal 1: passed." in result.stdout
