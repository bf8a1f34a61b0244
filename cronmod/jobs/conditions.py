"""Asks contracts whether a job should run."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from cronmod.jobs.pointers import locate
from cronmod.jobs.spec import Check, Spec
from cronmod.ports import Contracts
from cronmod.proto import cronmod_pb
from cronmod.sdk.context import Context
from cronmod.sdk.errors import clip, located, printable
from cronmod.sdk.json_reader import read_json, write_json

JSON_GAS_PER_BYTE = 10
CHECK_GAS = 1_000

COMPARISONS: dict[int, tuple[str, Callable[[Any, Any], bool]]] = {
    cronmod_pb.COMPARISON_EQ: ("==", operator.eq),
    cronmod_pb.COMPARISON_NE: ("!=", operator.ne),
    cronmod_pb.COMPARISON_LT: ("<", operator.lt),
    cronmod_pb.COMPARISON_LE: ("<=", operator.le),
    cronmod_pb.COMPARISON_GT: (">", operator.gt),
    cronmod_pb.COMPARISON_GE: (">=", operator.ge),
}
DECIMAL = re.compile(r"-?[0-9]{1,100}(?:\.[0-9]{1,100})?")

_SHOWN_BYTES = 40


def why_unmet(ctx: Context, contracts: Contracts, spec: Spec) -> str:
    """Empty if the condition is true. It asks no more than it needs to know."""
    unmet = ""
    for index, check in enumerate(spec.checks):
        with located(f"condition.checks[{index}]"):
            answer = contracts.query(ctx, check.contract, check.query)
            ctx.gas.consume(CHECK_GAS + JSON_GAS_PER_BYTE * len(answer), "condition")
            unmet = _why_false(check, read_json(answer))
        if bool(unmet) != spec.needs_one_check:
            break
    return unmet


def _why_false(check: Check, answer: object) -> str:
    symbol, compare = COMPARISONS[check.comparison]
    if (place := locate([answer], check.pointer)) is None:
        return f"the answer has nothing at {_shown(check.pointer)}"
    found = place[0][place[1]]
    if (operands := _operands(found, check.value)) and compare(*operands):
        return ""
    return (
        f"{_shown(check.pointer) or 'the answer'} is {_shown(write_json(found).decode())}, "
        f"not {symbol} {_shown(check.value)}"
    )


def _operands(found: object, value: str) -> tuple[object, object] | None:
    """None where the two cannot be compared, so that a missing price is never "not 0"."""
    if DECIMAL.fullmatch(value):
        if type(found) in (int, Decimal):
            return found, Decimal(value)
        if isinstance(found, str) and DECIMAL.fullmatch(found):
            return Decimal(found), Decimal(value)
    elif isinstance(found, str):
        return found, value
    elif found is None or isinstance(found, bool):
        return write_json(found).decode(), value
    return None


def _shown(text: str) -> str:
    return printable(clip(text, _SHOWN_BYTES))
