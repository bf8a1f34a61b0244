"""Talking to a chain from Python. Names load on first use, so that commands start quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cronmod.sdk.module import Stage as Stage
    from cronmod_node.client.jobs import Job as Job
    from cronmod_node.client.jobs import JobState as JobState
    from cronmod_node.client.jobs import Reason as Reason
    from cronmod_node.client.keys import Key as Key
    from cronmod_node.client.remote import Client as Client
    from cronmod_node.client.remote import UnconfirmedError as UnconfirmedError
    from cronmod_node.client.remote import UnreachableError as UnreachableError
    from cronmod_node.client.results import RefusedError as RefusedError
    from cronmod_node.client.results import RehearsalError as RehearsalError
    from cronmod_node.client.results import Simulation as Simulation
    from cronmod_node.client.results import TxResult as TxResult
    from cronmod_node.client.runs import NoRunError as NoRunError
    from cronmod_node.client.runs import Outcome as Outcome
    from cronmod_node.client.runs import Run as Run
    from cronmod_node.client.schedules import Schedule as Schedule
    from cronmod_node.client.session import Session as Session
    from cronmod_node.client.specs import Priority as Priority
    from cronmod_node.client.specs import all_of as all_of
    from cronmod_node.client.specs import any_of as any_of
    from cronmod_node.client.specs import call as call
    from cronmod_node.client.specs import check as check
    from cronmod_node.client.specs import insert as insert
    from cronmod_node.client.specs import merge as merge
    from cronmod_node.client.specs import pay as pay
    from cronmod_node.client.specs import remove as remove
    from cronmod_node.client.specs import replace as replace
    from cronmod_node.client.specs import replay as replay
    from cronmod_node.client.specs import retry as retry
    from cronmod_node.client.specs import skip as skip
    from cronmod_node.client.specs import stop as stop
    from cronmod_node.client.triggers import At as At
    from cronmod_node.client.triggers import Cron as Cron
    from cronmod_node.client.triggers import Every as Every
    from cronmod_node.client.triggers import EveryBlocks as EveryBlocks

_NAMES = {
    "jobs": "Job JobState Reason",
    "keys": "Key",
    "remote": "Client UnconfirmedError UnreachableError",
    "results": "RefusedError RehearsalError Simulation TxResult",
    "runs": "NoRunError Outcome Run",
    "schedules": "Schedule",
    "session": "Session",
    "specs": "Priority Stage all_of any_of call check insert merge pay "
    "remove replace replay retry skip stop",
    "triggers": "At Cron Every EveryBlocks",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(_MODULES)
