"""JSON files as people save them."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import msgspec

from cronmod.sdk.errors import InvalidJsonError, quoted
from cronmod.sdk.json_reader import check_depth_and_digits, exact_number, write_json

# Room for the deepest contract JSON inside the deepest messages.
MAX_DOCUMENT_DEPTH = 300

_PLAIN_KEY = re.compile(r"[\w@-]{1,80}", re.ASCII)
_SURROGATE = re.compile("[\ud800-\udfff]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")

Step = str | int


def decode_text(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InvalidJsonError(f"the text is not UTF-8, from byte {error.start}") from None


def load_document(data: bytes) -> Any:
    """Decode a file in UTF-8, -16 or -32. Numbers come back as `int` or `Decimal`."""
    text = decode_text(data)
    if not text or text.isspace():
        raise InvalidJsonError("the text is empty")
    check_depth_and_digits(text.encode(), MAX_DOCUMENT_DEPTH)
    document = _parse(text)
    if _SURROGATE_ESCAPE.search(text) and (steps := _find(document, _has_surrogate)) is not None:
        raise InvalidJsonError(join_path("", steps) + ": a \\u escape is a lone surrogate")
    return document


def dump_document(value: object, *, indent: int = 2) -> bytes:
    """Encode what `to_json` or `load_document` gave. With `indent=0`, leave out all spaces."""
    compact = write_json(value)
    return msgspec.json.format(compact, indent=indent) if indent else compact


def join_path(root: str, steps: Iterable[Step]) -> str:
    """Spell a place in a document, such as `app_state.cron.scheduleList[3].period`."""
    for step in steps:
        if isinstance(step, int):
            root += f"[{step}]"
        elif _PLAIN_KEY.fullmatch(step):
            root += f".{step}" if root else step
        else:
            root += f"[{quoted(step)}]"
    return root or "top level"


def _parse(text: str) -> Any:
    # An object's path is known only once parsing ends. The last one at fault is kept, because an
    # earlier one may lie in a value that a repeated key has since replaced.
    at_fault: dict[str, Any] | None = None
    repeated_key = ""

    def build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal at_fault, repeated_key
        members = dict(pairs)
        if len(members) != len(pairs):
            at_fault = members
            repeated_key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        return members

    try:
        document = json.loads(
            text, object_pairs_hook=build_object, parse_float=exact_number, parse_constant=_refuse
        )
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InvalidJsonError(f"{place}: {_explain(error)}") from None
    if at_fault is not None:
        steps = _find(document, lambda value: value is at_fault) or []
        raise InvalidJsonError(f"{join_path('', [*steps, repeated_key])}: duplicate key")
    return document


def _explain(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 3]
    if rest.startswith(("}", "]")) and error.doc[: error.pos].rstrip().endswith(","):
        return f"JSON allows no comma before {rest[0]}"
    if rest.startswith(("//", "/*", "#")):
        return "JSON allows no comments"
    if rest == "```":
        return "remove the Markdown fence around the JSON"
    return error.msg


def _refuse(constant: str) -> NoReturn:
    raise InvalidJsonError(f"{constant} is not a JSON number")


def _has_surrogate(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_has_surrogate, value))
    return isinstance(value, str) and bool(_SURROGATE.search(value))


def _find(value: object, matches: Callable[[object], bool]) -> list[Step] | None:
    if matches(value):
        return []
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            if (rest := _find(child, matches)) is not None:
                return [step, *rest]
    return None
