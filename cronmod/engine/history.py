"""The last runs of each entry, kept by the node outside the app hash."""

import msgspec

from cronmod.engine.runs import Run
from cronmod.proto import cronmod_pb
from cronmod.sdk.store import Store

RUNS_KEPT = 32
OUTCOMES_LISTED = 10

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(tuple[Run, str]).decode


class RunHistory:
    """A ring of slots for each entry, so that recording a run reads and deletes nothing."""

    def __init__(self, prefix: bytes) -> None:
        self._slot_key = prefix.replace(b"%", b"%%") + b"%b%c"

    def record(self, store: Store, entry: bytes, run: Run, reason: str) -> None:
        store.set(self._slot_key % (entry, run.number % RUNS_KEPT), _encode((run, reason)))

    def forget(self, store: Store, entry: bytes, last_run: Run | None) -> None:
        for number in _numbers(last_run, RUNS_KEPT):
            store.set(self._slot_key % (entry, number % RUNS_KEPT), None)

    def recent(
        self, store: Store, entry: bytes, last_run: Run | None, count: int = RUNS_KEPT
    ) -> list[tuple[Run, str]]:
        """Runs and their reasons, newest first. `last_run` comes from state, so it always shows."""
        runs = []
        for number in _numbers(last_run, count):
            raw = store.get(self._slot_key % (entry, number % RUNS_KEPT))
            # After a rollback, a slot may hold a run that has been undone.
            if raw and (kept := _decode(raw))[0].number == number:
                runs.append(kept)
        if last_run and (not runs or runs[0][0].number != last_run.number):
            runs.insert(0, (last_run, ""))
        return runs

    def recent_on_wire(
        self, store: Store, entry: bytes, last_run: Run | None
    ) -> list[cronmod_pb.Run]:
        return [run.to_wire(reason) for run, reason in self.recent(store, entry, last_run)]


def _numbers(last_run: Run | None, count: int) -> range:
    last = last_run.number if last_run else 0
    return range(last, max(last - count, 0), -1)
