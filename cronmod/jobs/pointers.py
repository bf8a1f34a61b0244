"""JSON pointers (RFC 6901), over the values that `read_json` returns."""

import re
from typing import Any

from cronmod.sdk.errors import InvalidRequestError, quoted

MAX_POINTER_BYTES = 256

_POINTER = re.compile(r"(?:/(?:[^/~]|~[01])*)*")
_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")


def check_pointer(pointer: str) -> None:
    if len(pointer.encode()) > MAX_POINTER_BYTES:
        raise InvalidRequestError(f"a pointer has at most {MAX_POINTER_BYTES} bytes")
    if not _POINTER.fullmatch(pointer):
        raise InvalidRequestError(
            f'{quoted(pointer)} is not a JSON pointer such as "/pool/price"; start it with /, '
            "and write ~0 for ~ and ~1 for a / in a key"
        )


def locate(box: list[Any], pointer: str) -> tuple[Any, str | int] | None:
    """The container that holds the value, and its key there. `box` holds the document alone."""
    holder: Any = box
    key: str | int = 0
    for token in pointer.split("/")[1:]:
        holder = holder[key]
        if isinstance(holder, dict):
            key = token.replace("~1", "/").replace("~0", "~")
            if key not in holder:
                return None
        elif isinstance(holder, list) and _INDEX.fullmatch(token) and int(token) < len(holder):
            key = int(token)
        else:
            return None
    return holder, key
