"""What a message, query or block hook runs in, and the branch that makes it all-or-nothing."""

from dataclasses import dataclass, field

from cronmod.sdk.addresses import AddressCodec
from cronmod.sdk.events import Attribute, Event
from cronmod.sdk.gas import GasMeter
from cronmod.sdk.store import Store


@dataclass(frozen=True, slots=True)
class ChainIdentity:
    """What genesis fixes for good."""

    chain_id: str
    addresses: AddressCodec
    denom: str


@dataclass(slots=True)
class Context:
    store: Store
    chain: ChainIdentity
    height: int
    time_ns: int
    gas: GasMeter = field(default_factory=GasMeter)
    events: list[Event] = field(default_factory=list)
    # The transaction's place in its block. None in block hooks, genesis and queries.
    tx_index: int | None = None
    # How deeply messages, and contracts' queries, are nested now.
    message_depth: int = 0
    query_depth: int = 0
    # The scheduled run in progress, if its module has something to tell the contracts it calls.
    run: object = None

    def emit(self, kind: str, *attributes: Attribute) -> None:
        self.events.append((kind, attributes))


class Branch:
    """Keeps its body's writes and events, or drops both if the body raises.

    With a gas limit, the body runs on its own meter, `gas`, which never holds more than the
    parent has left. The parent pays for what was used either way.
    """

    __slots__ = ("_ctx", "_event_count", "_journal_length", "_parent_gas", "gas")

    def __init__(self, ctx: Context, gas_limit: int | None = None) -> None:
        self._ctx = ctx
        self._journal_length = len(ctx.store.journal)
        self._event_count = len(ctx.events)
        parent = self._parent_gas = self.gas = ctx.gas
        if gas_limit is not None:
            left = parent.limit - parent.used
            self.gas = GasMeter(gas_limit if gas_limit < left else left)

    def __enter__(self) -> None:
        self._ctx.gas = self.gas

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        parent = self._ctx.gas = self._parent_gas
        if parent is not self.gas:
            parent.used += self.gas.used
        if error is not None:
            self.discard()

    def discard(self) -> None:
        """Drop the body's writes and events though it succeeded, as a rehearsal does."""
        self._ctx.store.revert(self._journal_length)
        del self._ctx.events[self._event_count :]
