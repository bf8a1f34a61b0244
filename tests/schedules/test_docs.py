import re

import pytest

from tests.support.toolchain import ROOT


@pytest.mark.parametrize("page", ["schedules", "governance"])
def test_the_opening_example_prints_what_it_says(page, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S)
    exec(example, {})
    assert capsys.readouterr().out == example.rpartition("# ")[2]
