"""Child processes that cannot outlive this one, and the wait for a reason to stop."""

import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from types import FrameType

from cronmod_node.errors import UserError

# It leads the child's process group. Its input ends when this process does, by whatever cause.
_WATCHDOG = 'read -r _; [ -z "$2" ] || rm -rf -- "$2"; kill -s "$1" 0'
_MAX_LINE_BYTES = 64 << 10


class Child:
    """`on_line` gets each line of its output, and `on_exit` how it ended, from another thread.

    If this process dies, the child gets `orphan_signal`, and `scratch` is removed.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        on_line: Callable[[str], None],
        on_exit: Callable[[int], None],
        *,
        orphan_signal: str,
        environment: Mapping[str, str] | None = None,
        scratch: Path | None = None,
    ) -> None:
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "watchdog", orphan_signal, scratch or ""],
            stdin=subprocess.PIPE,
            process_group=0,
        )
        try:
            self._process = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                process_group=self._watchdog.pid,
            )
        except OSError:
            self._watchdog.communicate()
            raise
        self.pid = self._process.pid
        self._reader = Thread(target=self._read, args=[on_line, on_exit], daemon=True)
        self._reader.start()

    def terminate(self) -> None:
        self._process.terminate()

    def stop(self, grace_seconds: float) -> None:
        self.terminate()
        try:
            self._process.wait(grace_seconds)
        except subprocess.TimeoutExpired:
            self._process.kill()
        self._watchdog.communicate()
        self._reader.join()

    def _read(self, on_line: Callable[[str], None], on_exit: Callable[[int], None]) -> None:
        if output := self._process.stdout:
            with output:
                while line := output.readline(_MAX_LINE_BYTES):
                    on_line(line.decode(errors="replace").rstrip("\n"))
        on_exit(self._process.wait())


def describe_exit(status: int) -> str:
    if status < 0:
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


class Ending:
    """Why the process stops. Any thread may give a reason, and the first one counts."""

    def __init__(self) -> None:
        self._reasons: SimpleQueue[str | UserError] = SimpleQueue()  # Safe in a signal handler.
        self.has_begun = False

    def stop(self, reason: str) -> None:
        self._reasons.put(reason)
        self.has_begun = True

    def fail(self, cause: str) -> None:
        self._reasons.put(UserError(cause))
        self.has_begun = True

    def wait(self) -> str:
        """Return the reason for a clean stop, or raise the failure."""
        while self._reasons.empty():
            # The system may hand a signal to any thread, which would not end an untimed wait.
            time.sleep(0.05)
        if isinstance(reason := self._reasons.get(), UserError):
            raise reason
        return reason

    def heed_signals(self) -> None:
        """For good, since `make` and `timeout` send a second signal while the node stops."""

        def handle(number: int, _: FrameType | None) -> None:
            self.stop(f"received {signal.Signals(number).name}")

        signal.signal(signal.SIGINT, handle)
        signal.signal(signal.SIGTERM, handle)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As nohup leaves it.
            signal.signal(signal.SIGHUP, handle)
