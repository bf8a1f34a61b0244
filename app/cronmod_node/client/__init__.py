"""Talking to a chain from Python. Names load on first use, so that commands start quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cronmod_node.client.keys import Key as Key
    from cronmod_node.client.remote import Client as Client
    from cronmod_node.client.remote import UnconfirmedError as UnconfirmedError
    from cronmod_node.client.remote import UnreachableError as UnreachableError
    from cronmod_node.client.results import RefusedError as RefusedError
    from cronmod_node.client.results import TxResult as TxResult

_MODULES = {
    "Client": "remote",
    "Key": "keys",
    "RefusedError": "results",
    "TxResult": "results",
    "UnconfirmedError": "remote",
    "UnreachableError": "remote",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
