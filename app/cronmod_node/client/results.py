"""What a chain answers: results, events and refusals."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from google.protobuf.message import Message

from cronmod.proto import abci_pb, cronmod_pb, result_pb
from cronmod.sdk.errors import ChainError
from cronmod_node.errors import UserError

M = TypeVar("M", bound=Message)


class Event(NamedTuple):
    type: str
    # Where a key is repeated, the last value.
    attributes: dict[str, str]


def read_events(events: Iterable[abci_pb.Event]) -> list[Event]:
    return [Event(event.type, {a.key: a.value for a in event.attributes}) for event in events]


class RefusedError(UserError):
    """The chain refused a query or a transaction, or the transaction failed in its block."""

    def __init__(self, codespace: str, code: int, log: str) -> None:
        super().__init__(log)
        self.codespace = codespace
        self.code = code
        self.log = log

    def is_a(self, kind: type[ChainError]) -> bool:
        return (self.codespace, self.code) == (kind.codespace, kind.code)


class RehearsalError(RefusedError):
    """A job was not created, because its trial run failed."""

    def __init__(self, run: cronmod_pb.Run, setting: str) -> None:
        failure = run.failure
        super().__init__(
            failure.codespace,
            failure.code,
            f"the job failed its rehearsal, in message {failure.message_index} ({run.reason}); "
            f"mend that, or give {setting} to create it anyway",
        )


class _Responses:
    __slots__ = ()
    data: bytes

    def response(self, kind: type[M], index: int = 0) -> M:
        """What one of the transaction's messages returned."""
        return kind.FromString(result_pb.TxMsgData.FromString(self.data).msg_responses[index].value)


@dataclass(frozen=True, slots=True)
class TxResult(_Responses):
    hash: str
    height: int
    gas_used: int
    events: list[Event]
    data: bytes


@dataclass(frozen=True, slots=True)
class Simulation(_Responses):
    gas_used: int
    # With a margin.
    gas_limit: int
    events: list[Event]
    data: bytes
