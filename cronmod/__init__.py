"""An on-chain scheduler, as a Cosmos-style module."""

__version__ = "0.1.0"
