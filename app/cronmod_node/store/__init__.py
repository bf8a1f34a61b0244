"""Committed state in LevelDB, under a Merkle commitment."""

from cronmod_node.store.database import Checkpoint, Database, Staged, View
from cronmod_node.store.leveldb import StoreError

__all__ = ["Checkpoint", "Database", "Staged", "StoreError", "View"]
