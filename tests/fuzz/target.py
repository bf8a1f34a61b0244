"""What the fuzzer needs to know about a parser."""

from collections.abc import Callable
from contextlib import contextmanager, suppress
from typing import NamedTuple

from cronmod.sdk.context import Context
from cronmod.sdk.errors import ChainError
from cronmod.sdk.gas import GasMeter
from cronmod.sdk.store import Store

CALL_GAS = 1_000_000


class Target(NamedTuple):
    """`run` may raise ChainError. Any other exception is a fault, as is a hang."""

    run: Callable[[bytes], object]
    seeds: list[bytes]
    words: tuple[bytes, ...] = ()  # Pieces that are worth inserting whole.

    def accepts(self, data):
        with suppress(ChainError):
            self.run(data)
            return True
        return False


@contextmanager
def scratch(chain):
    """A context on the chain's state. Its writes are dropped, so each input stands alone."""
    with chain.app.read() as head:
        yield Context(
            Store(head.store), head.chain, head.height + 1, head.time_ns, GasMeter(CALL_GAS)
        )
