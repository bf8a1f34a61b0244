import re
from pathlib import Path

from tests.cli.runner import Cli
from tests.support.nodes import dev_node

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
# The little of the shell that the examples use. A shell would start Python for each line.
STATEMENT = re.compile(
    r"cat > (?P<file>\S+) <<EOF\n(?P<text>(?s:.*?))EOF\n|cronmod (?P<line>.*?)(?: > (?P<to>\S+))?\n"
)


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = "".join(re.findall(r"```sh\n(.*?)```", PAGE.read_text(), re.DOTALL))
    printed = ""
    with dev_node(tmp_path, block_time="0") as node:
        cli = Cli(node.environment["CRONMOD_HOME"])
        script = script.replace("\\\n", "").replace("$CONTRACT", node.demo_contract)
        assert STATEMENT.sub("", script) == ""
        for statement in STATEMENT.finditer(script):
            output = statement["text"] or cli(statement["line"])
            if file := statement["file"] or statement["to"]:
                Path(file).write_text(output)
            printed += output
    assert "Proposal 1: passed." in printed
