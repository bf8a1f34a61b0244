import json
import logging

from cronmod_node.node.logs import JsonFormatter, TextFormatter

HOSTILE = 'x" height=9\n2030-01-01 INFO forged \x1b[2J\x9b\u2028\u202e'


def record(error=None):
    entry = logging.LogRecord("cronmod.runs", logging.WARNING, "", 0, "%s", (HOSTILE,), error)
    entry.created, entry.msecs = 86_400.5, 500
    entry.fields = {"schedule": HOSTILE, "height": 3}
    return entry


def test_users_text_cannot_forge_a_line_or_a_field():
    line = TextFormatter().format(record())
    assert line.isprintable()
    assert line.startswith("1970-01-02T00:00:00.500Z WARNING runs: ")
    assert ' schedule="x\\" height=9\\n2030' in line
    assert line.endswith('" height=3')


def test_every_line_of_a_traceback_is_indented():
    first, *rest = TextFormatter().format(record((OSError, OSError(HOSTILE), None))).splitlines()
    assert "WARNING" in first
    assert rest
    assert all(line.startswith("    ") and line.isprintable() for line in rest)


def test_json_keeps_users_text_exactly_in_plain_ascii():
    line = JsonFormatter().format(record())
    assert line.isascii()
    assert line.isprintable()
    assert json.loads(line) == {
        "time": "1970-01-02T00:00:00.5Z",
        "level": "warning",
        "source": "runs",
        "message": HOSTILE,
        "schedule": HOSTILE,
        "height": 3,
    }
