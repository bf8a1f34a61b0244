"""The events of recent runs. State has none of them, so they are kept in memory, up to a size."""

from itertools import dropwhile, takewhile
from threading import Lock

from cronmod.engine.runs import OUTCOME_WORDS
from cronmod.proto import abci_pb
from cronmod_node.app import CommittedBlock

MAX_KEPT_BYTES = 16 << 20

# The attribute that names the entry in a run's own event.
NAMING_KEYS = {"schedule": "name", "job": "job_id"}
_RUN_EVENT_KINDS = {
    f"{kind}_{word}": kind for kind in NAMING_KEYS for word in OUTCOME_WORDS.values()
}


class RunEvents:
    def __init__(self) -> None:
        # Encoded results by height, oldest first.
        self._results: dict[int, bytes] = {}
        self._size = 0
        self._lock = Lock()

    def observe(self, block: CommittedBlock) -> None:
        if not block.reports:
            return
        result = block.response.SerializeToString()
        with self._lock:
            self._results[block.height] = result
            self._size += len(result)
            while self._size > MAX_KEPT_BYTES:
                self._size -= len(self._results.pop(next(iter(self._results))))

    def find(self, height: int, kind: str, entry: str) -> list[abci_pb.Event] | None:
        """What the run's messages emitted, then its own event. None if they are not kept."""
        with self._lock:
            result = self._results.get(height, b"")
        events = abci_pb.ResponseFinalizeBlock.FromString(result).events[:]
        naming = NAMING_KEYS[kind], entry
        for index, event in enumerate(events):
            attributes = ((attribute.key, attribute.value) for attribute in event.attributes)
            if _RUN_EVENT_KINDS.get(event.type) == kind and naming in attributes:
                return [*_leading_up_to(event, events[:index]), event]
        return None


def _leading_up_to(closing: abci_pb.Event, earlier: list[abci_pb.Event]) -> list[abci_pb.Event]:
    """The events since the last run or proposal of the same stage.

    Contracts' own events begin with "wasm", so none can pass for a boundary.
    """
    stage = closing.attributes[-1]

    def is_within(event: abci_pb.Event) -> bool:
        is_boundary = event.type in _RUN_EVENT_KINDS or event.type == "active_proposal"
        return not is_boundary and event.attributes[-1] == stage

    since = reversed(list(takewhile(is_within, reversed(earlier))))
    # Between runs, the scheduler announces backlogs and other entries' changes of state.
    return list(dropwhile(lambda event: event.type.partition("_")[0] in NAMING_KEYS, since))
