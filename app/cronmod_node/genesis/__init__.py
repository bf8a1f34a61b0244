"""The genesis document: reading, editing, checking and export."""

from cronmod_node.genesis.document import Genesis
from cronmod_node.genesis.header import Validator

__all__ = ["Genesis", "Validator"]
