"""One line a record on stderr, as text or JSON. Values go in `extra={"fields": {...}}`."""

import json
import logging
import re
import sys
import time

from cronmod.sdk.errors import printable
from cronmod.sdk.times import MILLISECOND, format_time

_PLAIN_VALUE = re.compile(r"[\w./:@+-]+", re.ASCII)
# Besides control characters, these end a line for some readers, or turn the text around.
_LAYOUT_ESCAPES = {
    code: f"\\u{code:04x}" for code in (*range(0x2028, 0x202F), *range(0x2066, 0x206A))
}


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = "".join(f" {key}={_value(value)}" for key, value in _fields(record).items())
        when = f"{self.formatTime(record, '%Y-%m-%dT%H:%M:%S')}.{int(record.msecs):03d}Z"
        lines = [f"{when} {record.levelname:<7} {_source(record)}: {record.getMessage()}{fields}"]
        if record.exc_info:
            lines += (f"    {line}" for line in self.formatException(record.exc_info).split("\n"))
        return "\n".join(map(one_line, lines))

    converter = staticmethod(time.gmtime)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": format_time(int(record.created * 1000) * MILLISECOND),
            "level": record.levelname.lower(),
            "source": _source(record),
            "message": record.getMessage(),
            **_fields(record),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


def configure_logs(level: str, log_format: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonFormatter() if log_format == "json" else TextFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for name in "cronmod", "cronmod_node", "cometbft":
        logging.getLogger(name).setLevel(level.upper())


def one_line(text: str) -> str:
    return printable(text).translate(_LAYOUT_ESCAPES)


def _source(record: logging.LogRecord) -> str:
    return record.name.removeprefix("cronmod.").removeprefix("cronmod_node.")


def _fields(record: logging.LogRecord) -> dict[str, object]:
    return getattr(record, "fields", {})


def _value(value: object) -> str:
    text = str(value)
    return text if _PLAIN_VALUE.fullmatch(text) else json.dumps(text, ensure_ascii=False)
