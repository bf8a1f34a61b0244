"""CometBFT's language for finding transactions by their events."""

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from cronmod.proto import abci_pb
from cronmod.sdk.errors import InvalidRequestError, quoted
from cronmod_node.api.limits import MAX_SEARCH_BYTES

HASH_TAG, HEIGHT_TAG = "tx.hash", "tx.height"

_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_CONDITION = re.compile(
    rf"""\s* (?P<tag>[^\W\d][\w.-]*+) \s*
    (?: (?P<exists>EXISTS)\b
      | (?P<on_text>=|CONTAINS) \s* '(?P<text>[^']*)'
      | (?P<on_number>[<>]=?|=) \s* (?P<number>{_NUMBER})
    ) \s* (?: \Z | AND\s+(?=\S) )""",
    re.VERBOSE,
)
_is_number = re.compile(rf"[+-]?{_NUMBER}").fullmatch
_is_hash = re.compile(r"[0-9a-fA-F]{64}").fullmatch
_ORDERS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Condition(NamedTuple):
    tag: str
    comparison: str
    operand: str

    def holds(self, value: str) -> bool:
        match self.comparison:
            case "EXISTS":
                return True
            case "CONTAINS":
                return self.operand in value
            case "=":
                # CometBFT scans its index by prefix, and "/" is that index's separator.
                return f"{value}/".startswith(f"{self.operand}/")
        in_order = _ORDERS[self.comparison]
        return bool(_is_number(value)) and in_order(Decimal(value), Decimal(self.operand))


@dataclass(frozen=True, slots=True)
class Search:
    text: str
    conditions: list[Condition]
    # From 1.
    page: int
    per_page: int
    newest_first: bool

    @property
    def tx_hash(self) -> bytes | None:
        """Where the search names a hash, CometBFT disregards every other condition."""
        named = (read_hash(c.operand) for c in self.conditions if c.tag == HASH_TAG)
        return next(named, None)

    def matches(self, height: int, events: Iterable[abci_pb.Event]) -> bool:
        """As in CometBFT, one event must meet every condition that is not on the height."""
        on_events = [c for c in self.conditions if c.tag != HEIGHT_TAG]
        if not all(c.holds(str(height)) for c in self.conditions if c.tag == HEIGHT_TAG):
            return False
        return not on_events or any(all(_meets(event, c) for c in on_events) for event in events)


def read_hash(text: str) -> bytes:
    digits = text.strip().removeprefix("0x")
    if not _is_hash(digits):
        raise InvalidRequestError(f"a transaction's hash is 64 hex digits, not {quoted(text)}")
    return bytes.fromhex(digits)


def read_conditions(text: str) -> list[Condition]:
    if len(text.encode()) > MAX_SEARCH_BYTES:
        raise InvalidRequestError(f"a search has at most {MAX_SEARCH_BYTES} bytes")
    conditions: list[Condition] = []
    position = 0
    while position < len(text) or not conditions:
        if not (match := _CONDITION.match(text, position)):
            raise InvalidRequestError(
                f"cannot read the search from {quoted(text[position:])}; write conditions such as "
                "message.sender='ADDRESS' AND tx.height>=5"
            )
        comparison = match["exists"] or match["on_text"] or match["on_number"]
        condition = Condition(match["tag"], comparison, match["text"] or match["number"] or "")
        _check(condition, is_number=bool(match["number"]))
        conditions.append(condition)
        position = match.end()
    return conditions


def _check(condition: Condition, *, is_number: bool) -> None:
    if condition.tag == HASH_TAG:
        read_hash(condition.operand)
    if condition.tag == HEIGHT_TAG and not is_number:
        raise InvalidRequestError(f"compare {HEIGHT_TAG} with a number, without quotes")


def _meets(event: abci_pb.Event, condition: Condition) -> bool:
    kind, tag = event.type, condition.tag
    return tag.startswith(kind) and any(
        f"{kind}.{attribute.key}" == tag and condition.holds(attribute.value)
        for attribute in event.attributes
    )
