"""CosmWasm's cryptographic imports, with its acceptance rules and return codes."""

from cronmod_node.vm.crypto.table import CRYPTO_IMPORTS, CryptoImport, Returns

__all__ = ["CRYPTO_IMPORTS", "CryptoImport", "Returns"]
