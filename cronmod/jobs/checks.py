"""What makes a job's name and spec valid, for messages and genesis alike."""

from collections.abc import Collection, Sized
from dataclasses import dataclass

import msgspec

from cronmod.jobs.conditions import COMPARISONS, DECIMAL
from cronmod.jobs.job import Definition, job_address
from cronmod.jobs.params import DEFAULT_GAS_LIMIT, Params, read_price
from cronmod.jobs.pointers import check_pointer
from cronmod.jobs.run_context import FIELD_NAMES, filled
from cronmod.jobs.spec import (
    HIGH,
    PRIORITY_WORDS,
    REPLAY,
    Call,
    Check,
    Editor,
    Send,
    Spec,
    Step,
    Stop,
    store_coins,
)
from cronmod.jobs.timing_checks import read_grid, read_missed_ticks, read_retries
from cronmod.ports import Bank, Contracts
from cronmod.proto import cronmod_pb
from cronmod.sdk.coins import read_coins
from cronmod.sdk.context import Context
from cronmod.sdk.errors import (
    InvalidCoinsError,
    InvalidRequestError,
    NotFoundError,
    TooLargeError,
    located,
    printable,
    quoted,
)
from cronmod.sdk.json_reader import check_json

MAX_NAME_BYTES = 64
MAX_SPEC_BYTES = 64 << 10
MAX_MESSAGES = 100
MAX_COINS = 16
MAX_CONTEXT_VALUES = 16
MAX_CHECKS = 8
MAX_VALUE_BYTES = 256
MAX_EDITORS = 8
MAX_EDITOR_CONTRACTS = 16
# What a job stores beside its name and spec: its progress, its funders and its index entries.
RECORD_BYTES = 512

STAGES = (cronmod_pb.JOB_STAGE_BEGIN_BLOCK, cronmod_pb.JOB_STAGE_END_BLOCK)
_STOPS = (cronmod_pb.JOB_STOP_PAUSE, cronmod_pb.JOB_STOP_CANCEL)
_EQUALITIES = (cronmod_pb.COMPARISON_EQ, cronmod_pb.COMPARISON_NE)
_ANY_CONTEXT = dict.fromkeys(FIELD_NAMES.values(), 0)

_encode = msgspec.msgpack.Encoder().encode


def check_name(name: str) -> None:
    if not 0 < (size := len(name.encode())) <= MAX_NAME_BYTES:
        raise InvalidRequestError(f"name must have 1 to {MAX_NAME_BYTES} bytes, not {size}")
    if printable(name) != name:
        raise InvalidRequestError(f"name {quoted(name)} has a control character")


def require_at_most(items: Sized, most: int, field: str) -> None:
    if len(items) > most:
        raise InvalidRequestError(f"{field} may hold at most {most}, not {len(items)}")


def define(owner: bytes, name: str, version: int, spec: Spec) -> Definition:
    if not 0 < len(spec.steps) <= MAX_MESSAGES:
        raise InvalidRequestError(
            f"msgs must hold 1 to {MAX_MESSAGES} messages, not {len(spec.steps)}"
        )
    # Without the gas limit, so that a quote's deposit holds for whatever limit is then chosen.
    size = len(_encode(spec)) - len(_encode(spec.gas_limit))
    if size > MAX_SPEC_BYTES:
        raise TooLargeError(f"the spec takes {size} bytes, and the limit is {MAX_SPEC_BYTES}")
    size += RECORD_BYTES + len(name.encode())
    return Definition(owner, name, job_address(owner, name), version, size, spec)


@dataclass(frozen=True, slots=True)
class SpecReader:
    bank: Bank
    contracts: Contracts

    def read(self, ctx: Context, wire: cronmod_pb.JobSpec, params: Params) -> Spec:
        """Whether the parameters admit its gas limit is the caller's to check."""
        _require_known(wire.stage, STAGES, "stage")
        _require_known(wire.priority, PRIORITY_WORDS, "priority")
        require_at_most(wire.msgs, MAX_MESSAGES, "msgs")
        with located("trigger"):
            grid = read_grid(wire.trigger)
        with located("missed_ticks"):
            allowance = read_missed_ticks(wire.missed_ticks, grid)
        with located("retries"):
            retry_delay = read_retries(wire.retries, grid)
        if wire.priority == HIGH and (wire.retries.limit or wire.missed_ticks.policy == REPLAY):
            raise InvalidRequestError(
                "a high-priority job runs on its tick or not at all, so it takes no replay or "
                "retries; choose medium priority"
            )
        if wire.max_gas_price:
            with located("max_gas_price"):
                read_price(wire.max_gas_price)
        steps = []
        for index, message in enumerate(wire.msgs):
            with located(f"msgs[{index}]"):
                steps.append(self.read_step(ctx, message))
        checks = self._read_checks(ctx, wire.condition)
        return Spec(
            grid=grid,
            max_runs=wire.trigger.max_runs,
            steps=tuple(steps),
            gas_limit=wire.gas_limit or params.fitted(DEFAULT_GAS_LIMIT, wire.priority),
            stage=wire.stage,
            priority=wire.priority,
            policy=wire.missed_ticks.policy,
            allowance=allowance,
            checks=checks,
            needs_one_check=bool(checks) and wire.condition.any,
            retry_limit=wire.retries.limit,
            retry_delay=retry_delay,
            pause_after_failures=wire.pause_after_failures,
            max_gas_price=wire.max_gas_price,
            editors=_read_editors(ctx, wire),
        )

    def read_step(self, ctx: Context, wire: cronmod_pb.JobMessage) -> Step:
        if len(wire.ListFields()) != 1:
            raise InvalidRequestError("set exactly one of execute, send and stop")
        if wire.stop:
            _require_known(wire.stop, _STOPS, "stop")
            return Stop(wire.stop)
        if wire.HasField("execute"):
            return self._read_call(ctx, wire.execute)
        require_at_most(wire.send.amount, MAX_COINS, "amount")
        with located("to_address"):
            recipient = ctx.chain.addresses.raw[wire.send.to_address]
            self.bank.require_receivable(ctx, recipient)
        if not (coins := read_coins(wire.send.amount)):
            raise InvalidCoinsError("the amount to send is empty or zero")
        return Send(recipient, store_coins(coins))

    def _read_call(self, ctx: Context, wire: cronmod_pb.JobCall) -> Call:
        require_at_most(wire.funds, MAX_COINS, "funds")
        require_at_most(wire.context, MAX_CONTEXT_VALUES, "context")
        contract = self._read_contract(ctx, wire.contract)
        message = _read_json(wire.msg, "msg")
        context: dict[str, int] = {}
        for index, value in enumerate(wire.context):
            with located(f"context[{index}]"):
                check_pointer(value.pointer)
                _require_known(value.field, FIELD_NAMES, "field")
                if value.pointer in context:
                    raise InvalidRequestError(f"{quoted(value.pointer)} is listed twice")
            context[value.pointer] = value.field
        call = Call(contract, message, store_coins(read_coins(wire.funds)), tuple(context.items()))
        if context:
            with located("context"):
                filled(call, _ANY_CONTEXT)
        return call

    def _read_checks(self, ctx: Context, wire: cronmod_pb.Condition) -> tuple[Check, ...]:
        require_at_most(wire.checks, MAX_CHECKS, "condition.checks")
        checks = []
        for index, check in enumerate(wire.checks):
            with located(f"condition.checks[{index}]"):
                contract = self._read_contract(ctx, check.contract)
                query = _read_json(check.query, "query")
                check_pointer(check.pointer)
                _require_known(check.comparison, COMPARISONS, "comparison")
                if len(check.value.encode()) > MAX_VALUE_BYTES:
                    raise InvalidRequestError(f"value has more than {MAX_VALUE_BYTES} bytes")
                if check.comparison not in _EQUALITIES and not DECIMAL.fullmatch(check.value):
                    raise InvalidRequestError(
                        f"value {quoted(check.value)} is not a decimal such as 0.25, so it can "
                        "only be equal or not"
                    )
            checks.append(Check(contract, query, check.pointer, check.comparison, check.value))
        return tuple(checks)

    def _read_contract(self, ctx: Context, text: str) -> bytes:
        with located("contract"):
            if not self.contracts.exists(ctx, address := ctx.chain.addresses.raw[text]):
                raise NotFoundError(f"there is no contract at {text}")
        return address


def _read_json(data: bytes, field: str) -> bytes:
    with located(field):
        if len(data) > MAX_SPEC_BYTES:
            raise TooLargeError(f"it has {len(data)} bytes, and a spec's limit is {MAX_SPEC_BYTES}")
        check_json(data)
    return data


def _read_editors(ctx: Context, wire: cronmod_pb.JobSpec) -> tuple[Editor, ...]:
    require_at_most(wire.editors, MAX_EDITORS, "editors")
    raw = ctx.chain.addresses.raw
    editors: dict[bytes, Editor] = {}
    for index, editor in enumerate(wire.editors):
        with located(f"editors[{index}]"):
            if not 0 < len(editor.contracts) <= MAX_EDITOR_CONTRACTS:
                raise InvalidRequestError(
                    f"contracts must hold 1 to {MAX_EDITOR_CONTRACTS}, not {len(editor.contracts)}"
                )
            if (address := raw[editor.address]) in editors:
                raise InvalidRequestError(f"{editor.address} is listed twice")
            editors[address] = Editor(address, tuple([raw[text] for text in editor.contracts]))
    return tuple(editors.values())


def _require_known(value: int, known: Collection[int], field: str) -> None:
    if value not in known:
        raise InvalidRequestError(f"{field} {value} is unknown" if value else f"{field} is not set")
