"""What an application asks of each module that it mounts."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import IntEnum
from typing import Any, ClassVar, Generic, TypeVar

from google.protobuf.message import Message

from cronmod.sdk.addresses import GOV_ADDRESS
from cronmod.sdk.context import Context
from cronmod.sdk.errors import UnauthorizedError
from cronmod.sdk.events import EventLog

G = TypeVar("G", bound=Message)


class Stage(IntEnum):
    """Numbered as `neutron.cron.ExecutionStage` is."""

    END_BLOCK = 0
    BEGIN_BLOCK = 1

    @property
    def mode(self) -> str:
        """The SDK's name for the stage in events."""
        return "BeginBlock" if self else "EndBlock"


class Module(ABC, Generic[G]):
    # The key of its section in genesis.
    name: ClassVar[str]

    @abstractmethod
    def services(self) -> Mapping[str, object]:
        """Handlers by protobuf service name: `rpc AddSchedule` calls `add_schedule(ctx, msg)`.

        Services with the option `cosmos.msg.v1.service` take messages, whose signer the caller has
        checked. The rest take queries.
        """

    @abstractmethod
    def default_genesis(self, denom: str) -> G:
        """The section for a new chain. Its `params` also stand in where a file has none."""

    @abstractmethod
    def import_genesis(self, ctx: Context, section: G, /) -> None:
        """Check the section as messages are checked, and write it, indexes included.

        `ctx.height` is the height before the first block. Errors name their place with `located`.
        """

    @abstractmethod
    def export_genesis(self, ctx: Context) -> G: ...

    def rebuild_indexes(self, ctx: Context) -> None:
        """Write what lies outside the app hash again, after state sync."""

    def run_stage(self, ctx: Context, stage: Stage, log: EventLog) -> None:
        """Work before or after a block's transactions. It must not raise.

        Events of no fixed size go to `log`, within the module's budget. The application adds
        those left in `ctx.events`.
        """


AnyModule = Module[Any]


def require_gov(ctx: Context, authority: str) -> None:
    if ctx.chain.addresses.raw[authority] != GOV_ADDRESS:
        expected = ctx.chain.addresses.text[GOV_ADDRESS]
        raise UnauthorizedError(
            f"only governance ({expected}) may do this, not {authority}; submit a proposal"
        )
