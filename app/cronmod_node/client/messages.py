"""Unsigned messages from plain values. A contract's message is any value that JSON can hold."""

import gzip
from collections.abc import Iterable, Sequence

from google.protobuf.message import Message

from cronmod.proto import bank_pb, base_pb, cron_pb, cronmod_pb, gov_pb, wasm_pb
from cronmod.sdk.coins import parse_coins, to_wire
from cronmod.sdk.errors import quoted
from cronmod.sdk.json_reader import write_json
from cronmod.sdk.module import Stage
from cronmod.sdk.wire import pack
from cronmod_node.errors import UserError

# Each is a contract's address and its message.
Calls = Sequence[tuple[str, object]]

_GZIP_MAGIC = b"\x1f\x8b"


def coins(text: str) -> list[base_pb.Coin]:
    return to_wire(parse_coins(text))


def one_coin(text: str) -> base_pb.Coin | None:
    if len(given := coins(text)) > 1:
        raise UserError(f"{quoted(text)} has several denominations; fees are paid in the chain's")
    return given[0] if given else None


def send(sender: str, recipient: str, amount: str) -> bank_pb.MsgSend:
    return bank_pb.MsgSend(from_address=sender, to_address=recipient, amount=coins(amount))


def store_code(sender: str, code: bytes) -> wasm_pb.MsgStoreCode:
    packed = code if code.startswith(_GZIP_MAGIC) else gzip.compress(code, 1, mtime=0)
    return wasm_pb.MsgStoreCode(sender=sender, wasm_byte_code=packed)


def instantiate(
    sender: str, code_id: int, message: object, *, label: str, admin: str = "", funds: str = ""
) -> wasm_pb.MsgInstantiateContract:
    return wasm_pb.MsgInstantiateContract(
        sender=sender,
        admin=admin,
        code_id=code_id,
        label=label,
        msg=write_json(message),
        funds=coins(funds),
    )


def execute(
    sender: str, contract: str, message: object, funds: str = ""
) -> wasm_pb.MsgExecuteContract:
    return wasm_pb.MsgExecuteContract(
        sender=sender, contract=contract, msg=write_json(message), funds=coins(funds)
    )


def migrate(
    sender: str, contract: str, code_id: int, message: object
) -> wasm_pb.MsgMigrateContract:
    return wasm_pb.MsgMigrateContract(
        sender=sender, contract=contract, code_id=code_id, msg=write_json(message)
    )


def schedule_calls(calls: Calls) -> list[cron_pb.MsgExecuteContract]:
    return [
        cron_pb.MsgExecuteContract(contract=contract, msg=write_json(message).decode())
        for contract, message in calls
    ]


def add_schedule(
    authority: str, name: str, period: int, calls: Calls, stage: Stage = Stage.END_BLOCK
) -> cron_pb.MsgAddSchedule:
    return cron_pb.MsgAddSchedule(
        authority=authority,
        name=name,
        period=period,
        msgs=schedule_calls(calls),
        execution_stage=stage,
    )


def update_schedule(
    authority: str,
    current: cron_pb.Schedule,
    *,
    period: int | None = None,
    calls: Calls | None = None,
    stage: Stage | None = None,
) -> cronmod_pb.MsgUpdateSchedule:
    """What is not given stays as in `current`."""
    return cronmod_pb.MsgUpdateSchedule(
        authority=authority,
        name=current.name,
        period=current.period if period is None else period,
        msgs=current.msgs if calls is None else schedule_calls(calls),
        execution_stage=current.execution_stage if stage is None else stage,
    )


def remove_schedule(authority: str, name: str) -> cron_pb.MsgRemoveSchedule:
    return cron_pb.MsgRemoveSchedule(authority=authority, name=name)


def proposal(
    proposer: str, messages: Iterable[Message], title: str, summary: str = ""
) -> gov_pb.MsgSubmitProposal:
    return gov_pb.MsgSubmitProposal(
        messages=map(pack, messages), proposer=proposer, title=title, summary=summary or title
    )


def create_job(
    owner: str, name: str, spec: cronmod_pb.JobSpec, *, fund: str = "", spend: str = ""
) -> cronmod_pb.MsgCreateJob:
    """`fund` pays for runs. `spend` goes to the job's address, for its messages."""
    return cronmod_pb.MsgCreateJob(
        owner=owner, name=name, spec=spec, fee_funds=one_coin(fund), coins=coins(spend)
    )


def fund_job(sender: str, job: cronmod_pb.JobRef, amount: str) -> cronmod_pb.MsgFundJob:
    return cronmod_pb.MsgFundJob(sender=sender, job=job, amount=one_coin(amount))


def withdraw_from_job(
    sender: str, job: cronmod_pb.JobRef, amount: str | None = None
) -> cronmod_pb.MsgWithdrawFromJob:
    """With no amount, all that the sender's shares are worth."""
    coin = None if amount is None else one_coin(amount)
    if amount is not None and coin is None:
        raise UserError("the amount is zero; leave it out to withdraw everything")
    return cronmod_pb.MsgWithdrawFromJob(sender=sender, job=job, amount=coin)


def exec_as_job(owner: str, name: str, messages: Iterable[Message]) -> cronmod_pb.MsgExecAsJob:
    return cronmod_pb.MsgExecAsJob(owner=owner, name=name, msgs=map(pack, messages))
