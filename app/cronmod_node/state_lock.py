"""One thread in the state machine at a time, and a block ahead of every waiting query."""

from threading import Lock


class StateLock:
    """`with lock.for_block:` waits for at most the one query that is running."""

    def __init__(self) -> None:
        turnstile, state = Lock(), Lock()
        self.for_block = _BlockAccess(turnstile, state)
        self.for_query = _QueryAccess(turnstile, state)
        # CometBFT waits for CheckTx before it commits, so that has a line of its own.
        self.for_mempool = _QueryAccess(turnstile, state)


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
    def __init__(self, turnstile: Lock, state: Lock) -> None:
        self._line = Lock()
        self._turnstile = turnstile
        self._state = state

    def __enter__(self) -> None:
        # Only the head of the line competes with a block, and not once the block is waiting.
        self._line.acquire()
        with self._turnstile:
            self._state.acquire()

    def __exit__(self, *_: object) -> None:
        self._state.release()
        self._line.release()
