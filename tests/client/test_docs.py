import re
from pathlib import Path

import pytest

from tests.support.contracts import wasm
from tests.support.nodes import dev_node

PAGE = Path(__file__).parents[2] / "docs" / "python.md"
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
DEFAULT_NODE = "127.0.0.1:9090"


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_example_runs(example, tmp_path, monkeypatch, request):
    (tmp_path / "counter.wasm").write_bytes(wasm("counter"))
    monkeypatch.chdir(tmp_path)
    names = {}
    if DEFAULT_NODE in example:
        with dev_node(tmp_path) as node:
            exec(example.replace(DEFAULT_NODE, node.grpc), names)
        assert names["run"].number == 3
    else:
        exec(example, names)
    for name, test in names.items():
        if name.startswith("test_"):
            test(request.getfixturevalue("cronmod_chain"))
