"""Governance by a council, speaking `cosmos.gov.v1`."""

from cronmod_node.modules.gov.council import CouncilModule
from cronmod_node.modules.gov.module import Gov

__all__ = ["CouncilModule", "Gov"]
