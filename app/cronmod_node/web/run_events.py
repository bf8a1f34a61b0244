"""The events of recent runs. State has none of them, so they are kept in memory, up to a size."""

from threading import Lock

from cronmod.engine.runs import OUTCOME_WORDS
from cronmod.proto import abci_pb
from cronmod_node.app import CommittedBlock

MAX_KEPT_BYTES = 16 << 20

# The attribute that names the entry in a run's own event.
NAMING_KEYS = {"schedule": "name", "job": "job_id"}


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
        closing = {f"{kind}_{word}" for word in OUTCOME_WORDS.values()}
        naming = NAMING_KEYS[kind], entry
        events: list[abci_pb.Event] = []
        for event in abci_pb.ResponseFinalizeBlock.FromString(result).events:
            events.append(event)
            if event.type in closing and naming in ((a.key, a.value) for a in event.attributes):
                return events
            # Contracts' events begin with "wasm", so none can pass for the scheduler's.
            if event.type.partition("_")[0] in NAMING_KEYS:
                events.clear()
        return None
