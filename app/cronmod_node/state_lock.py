"""One thread in the state machine at a time, and a block ahead of every waiting query."""

from collections.abc import Callable
from threading import Event, Lock

# Should Commit never come, clients are not kept waiting for it.
_MAX_PAUSE_SECONDS = 1


class StateLock:
    """`with lock.for_block:` waits for at most the one query that is running."""

    def __init__(self) -> None:
        turnstile, state = Lock(), Lock()
        self._between_blocks = Event()
        self._between_blocks.set()
        self.for_block = _BlockAccess(turnstile, state)
        self.for_query = _QueryAccess(turnstile, state, self.give_way)
        # CometBFT waits for CheckTx before it commits, so that has a line of its own.
        self.for_mempool = _QueryAccess(turnstile, state, lambda: None)

    def pause_clients(self) -> None:
        """For a whole block, from FinalizeBlock to Commit."""
        self._between_blocks.clear()

    def resume_clients(self) -> None:
        self._between_blocks.set()

    def give_way(self) -> None:
        """Wait out the block in progress. Servers do too, as even parsing takes the GIL from it."""
        if not self._between_blocks.is_set() and not self._between_blocks.wait(_MAX_PAUSE_SECONDS):
            self.resume_clients()


class _BlockAccess:
    def __init__(self, turnstile: Lock, state: Lock) -> None:
        self._turnstile = turnstile
        self._state = state

    def __enter__(self) -> None:
        self._turnstile.acquire()
        self._state.acquire()

    def __exit__(self, *_: object) -> None:
        self._state.release()
        self._turnstile.release()


class _QueryAccess:
    def __init__(self, turnstile: Lock, state: Lock, give_way: Callable[[], None]) -> None:
        self._line = Lock()
        self._turnstile = turnstile
        self._state = state
        self._give_way = give_way

    def __enter__(self) -> None:
        # Only the head of the line competes with a block, and not once the block is waiting.
        self._line.acquire()
        self._give_way()
        with self._turnstile:
            self._state.acquire()

    def __exit__(self, *_: object) -> None:
        self._state.release()
        self._line.release()
