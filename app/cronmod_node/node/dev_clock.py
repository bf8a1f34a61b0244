"""Makes a development chain's blocks: on a timer, on demand, and after a jump in time."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, Thread

from cronmod.sdk.errors import InvalidRequestError
from cronmod.sdk.times import MAX_TIME_NS, MILLISECOND, SECOND, format_time
from cronmod_node.driver import Block, BlockDriver

MAX_BLOCKS_MINED = 100_000
_MEMPOOL_POLL_SECONDS = 0.01


class StoppingError(InvalidRequestError):
    def __init__(self) -> None:
        super().__init__("the node is stopping")


class DevClock:
    """The chain's time is the wall clock's, plus all that mining and warps have added.

    With a block time of 0, a block is made only for a transaction or on demand.
    """

    def __init__(
        self,
        driver: BlockDriver,
        block_time_ns: int,
        on_block: Callable[[Block], None],
        on_failure: Callable[[str, Exception], None],
    ) -> None:
        self._driver = driver
        self._block_time_ns = block_time_ns
        self._on_block = on_block
        self._on_failure = on_failure
        self._ahead_ns = max(driver.app.head.time_ns - time.time_ns(), 0)
        self._turn = Lock()
        self._stopping = Event()

    def start(self) -> None:
        """Return once there is a block, since clients expect one."""
        first = Thread(target=self._tick, name="blocks")  # For its stack.
        first.start()
        first.join()
        Thread(target=self._run, name="blocks", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        with self._turn:
            pass

    def mine(self, count: int) -> Block:
        """Each block is one block time after the last, as if the chain had run that long."""
        if not 1 <= count <= MAX_BLOCKS_MINED:
            raise InvalidRequestError(f"blocks must be from 1 to {MAX_BLOCKS_MINED}, not {count}")
        step_ns = self._block_time_ns or SECOND
        with self._turn:
            _check_time(self._now_ns() + count * step_ns)
            for _ in range(count):
                block = self._make_block(self._driver.app.head.time_ns + step_ns)
            self._ahead_ns = max(self._ahead_ns, block.time_ns - time.time_ns())
            return block

    def warp(self, span_ns: int) -> Block:
        """One block, as after a halt of that length."""
        with self._turn:
            _check_time(self._now_ns() + span_ns)
            self._ahead_ns += span_ns
            return self._make_block(self._now_ns())

    def _now_ns(self) -> int:
        return max(time.time_ns() + self._ahead_ns, self._driver.app.head.time_ns + MILLISECOND)

    def _run(self) -> None:
        interval = self._block_time_ns / SECOND or _MEMPOOL_POLL_SECONDS
        due = time.monotonic() + interval
        while not self._stopping.wait(due - time.monotonic()):
            if self._block_time_ns or self._driver.mempool:
                self._tick()
            # A slow block is followed by a pause, in which queries get their turn.
            due = max(due + interval, time.monotonic() + min(interval, _MEMPOOL_POLL_SECONDS))

    def _tick(self) -> None:
        with self._turn, suppress(StoppingError):
            self._make_block(self._now_ns())

    def _make_block(self, time_ns: int) -> Block:
        if self._stopping.is_set():
            raise StoppingError
        try:
            with self._driver.lock:
                block = self._driver.make_block(time_ns)
                self._on_block(block)
        except Exception as error:
            self._stopping.set()
            self._on_failure("making a block", error)
            raise StoppingError from error
        return block


def _check_time(time_ns: int) -> None:
    if time_ns >= MAX_TIME_NS:
        raise InvalidRequestError(f"a chain's time ends at {format_time(MAX_TIME_NS)}")
