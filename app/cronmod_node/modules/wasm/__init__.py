"""CosmWasm contracts, as wasmd's module of the same name runs them."""

from cronmod_node.modules.wasm.module import Wasm

__all__ = ["Wasm"]
