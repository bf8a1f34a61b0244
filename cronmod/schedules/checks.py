"""What makes a schedule or a parameter valid, for messages and genesis alike."""

from cronmod.proto import cron_pb, cronmod_pb
from cronmod.schedules.state import Call, Timing
from cronmod.sdk.context import Context
from cronmod.sdk.errors import ChainError, InvalidRequestError, located, quoted
from cronmod.sdk.json_reader import check_json
from cronmod.sdk.module import Stage

MAX_NAME_BYTES = 256
MAX_MESSAGES = 100
MAX_MESSAGE_BYTES = 256 << 10  # For all the messages of a schedule.
MAX_SUB_AUTHORITIES = 100
MIN_GAS_LIMIT = 10_000
MAX_GAS_LIMIT = 1_000_000_000


class ScheduleExistsError(ChainError):
    codespace, code, summary = "cron", 2, "schedule already exists"

    def __init__(self, name: str) -> None:
        super().__init__(f"duplicate name {quoted(name)}")


def read_schedule(
    ctx: Context,
    schedule: cron_pb.Schedule | cron_pb.MsgAddSchedule | cronmod_pb.MsgUpdateSchedule,
    last_execute_height: int,
) -> tuple[Timing, tuple[Call, ...]]:
    check_name(schedule.name)
    if schedule.period == 0:
        raise InvalidRequestError("period is 0, and must be at least 1 block")
    if schedule.execution_stage not in (Stage.END_BLOCK, Stage.BEGIN_BLOCK):
        raise InvalidRequestError(
            f"execution_stage {schedule.execution_stage} is neither "
            "EXECUTION_STAGE_END_BLOCKER (0) nor EXECUTION_STAGE_BEGIN_BLOCKER (1)"
        )
    if not 0 < len(schedule.msgs) <= MAX_MESSAGES:
        raise InvalidRequestError(
            f"msgs must hold 1 to {MAX_MESSAGES} messages, not {len(schedule.msgs)}"
        )
    calls = []
    room = MAX_MESSAGE_BYTES
    for index, message in enumerate(schedule.msgs):
        with located(f"msgs[{index}].contract"):
            call = Call(ctx.chain.addresses.raw[message.contract], message.msg.encode())
        if (room := room - len(call.message)) < 0:
            raise InvalidRequestError(f"msgs hold more than {MAX_MESSAGE_BYTES} bytes of JSON")
        with located(f"msgs[{index}].msg"):
            check_json(call.message)
        calls.append(call)
    return Timing(schedule.period, schedule.execution_stage, last_execute_height), tuple(calls)


def check_name(name: str) -> None:
    if not 0 < (size := len(name.encode())) <= MAX_NAME_BYTES:
        raise InvalidRequestError(f"name must have 1 to {MAX_NAME_BYTES} bytes, not {size}")


def read_params(ctx: Context, params: cron_pb.Params) -> cron_pb.Params:
    if params.limit == 0:
        raise InvalidRequestError("limit is 0, and must be at least 1")
    with located("security_address"):
        address = params.security_address and ctx.chain.addresses.normalised(
            params.security_address
        )
    return cron_pb.Params(security_address=address, limit=params.limit)


def read_extra_params(ctx: Context, params: cronmod_pb.Params) -> cronmod_pb.Params:
    if not MIN_GAS_LIMIT <= params.schedule_gas_limit <= MAX_GAS_LIMIT:
        raise InvalidRequestError(
            f"schedule_gas_limit must be from {MIN_GAS_LIMIT} to {MAX_GAS_LIMIT}, "
            f"not {params.schedule_gas_limit}"
        )
    if len(params.sub_authorities) > MAX_SUB_AUTHORITIES:
        raise InvalidRequestError(f"sub_authorities lists more than {MAX_SUB_AUTHORITIES}")
    checked = cronmod_pb.Params(schedule_gas_limit=params.schedule_gas_limit)
    for index, address in enumerate(params.sub_authorities):
        with located(f"sub_authorities[{index}]"):
            if (normalised := ctx.chain.addresses.normalised(address)) in checked.sub_authorities:
                raise InvalidRequestError(f"{address} is listed twice")
        checked.sub_authorities.append(normalised)
    return checked
