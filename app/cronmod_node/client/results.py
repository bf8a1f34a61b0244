"""What a chain answers: results, events and refusals."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from google.protobuf.message import Message

from cronmod.proto import abci_pb, result_pb

M = TypeVar("M", bound=Message)


class Event(NamedTuple):
    type: str
    # Where a key is repeated, the last value.
    attributes: dict[str, str]


def read_events(events: Iterable[abci_pb.Event]) -> list[Event]:
    return [Event(event.type, {a.key: a.value for a in event.attributes}) for event in events]


class RefusedError(Exception):
    """The chain refused a query or a transaction, or the transaction failed in its block."""

    def __init__(self, codespace: str, code: int, log: str) -> None:
        super().__init__(log)
        self.codespace = codespace
        self.code = code
        self.log = log


@dataclass(frozen=True, slots=True)
class TxResult:
    hash: str
    height: int
    gas_used: int
    events: list[Event]
    data: bytes

    def response(self, kind: type[M], index: int = 0) -> M:
        """What one of the transaction's messages returned."""
        return kind.FromString(result_pb.TxMsgData.FromString(self.data).msg_responses[index].value)
