"""Tables and fields for people. Nothing is cut short, so what is shown can be pasted."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from google.protobuf.message import Message

from cronmod.sdk.cosmos_json import dump_document, to_json
from cronmod.sdk.errors import printable
from cronmod_node.cli.common import print_json, say

# A label's value is one line or several. Empty ones are left out.
Fields = Mapping[str, str | int | Sequence[str]]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def table_line(cells: Sequence[object], widths: Sequence[int]) -> str:
    texts = (printable(str(cell)) for cell in cells)
    padded = (
        text + " " * (width - _width(text)) for text, width in zip(texts, widths, strict=True)
    )
    return "  ".join(padded).rstrip()


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [[heading.upper() for heading in headings], *rows]
    columns = zip(*lines, strict=True)
    widths = [max(_width(printable(str(cell))) for cell in column) for column in columns]
    for cells in lines:
        say(table_line(cells, widths))


def field_lines(fields: Fields) -> Iterator[str]:
    shown = {label: value for label, value in fields.items() if value or value == 0}
    width = max(map(len, shown), default=0)
    for label, value in shown.items():
        for index, line in enumerate([value] if isinstance(value, str | int) else value):
            yield f"{'' if index else label:{width}}  {line}"


def print_fields(fields: Fields) -> None:
    for line in field_lines(fields):
        say(line)


def tree_lines(value: object, indent: str = "") -> Iterator[str]:
    """JSON laid out as the SDK's commands do it, in the manner of YAML."""
    if isinstance(value, dict) and value:
        for key, member in value.items():
            if isinstance(member, dict | list) and member:
                yield f"{indent}{key}:"
                yield from tree_lines(member, indent + "  ")
            else:
                yield f"{indent}{key}: {_scalar(member)}"
    elif isinstance(value, list) and value:
        for item in value:
            first, *rest = tree_lines(item, indent + "  ")
            yield from (f"{indent}- {first[len(indent) + 2 :]}", *rest)
    else:
        yield indent + _scalar(value)


def _scalar(value: object) -> str:
    return value if isinstance(value, str) and value else dump_document(value, indent=0).decode()


def print_value(value: object, as_json: bool) -> None:
    if isinstance(value, Message):
        value = to_json(value)
    if as_json:
        print_json(value)
    else:
        for line in tree_lines(value):
            say(line)


@contextmanager
def progress(text: str) -> Iterator[Callable[[str], None]]:
    """A spinner, at a terminal only. It gives a function that changes its text."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(text)) as status:
        yield lambda changed: status.update(Text(changed))
