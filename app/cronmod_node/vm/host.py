"""What the VM asks of the chain during one call."""

from collections.abc import Iterator
from typing import Protocol


class Host(Protocol):
    """Methods charge SDK gas to the call's own meter. A ChainError ends the call and is re-raised.

    The three address methods may instead raise InvalidAddressError, whose text the contract gets.
    """

    def read(self, key: bytes) -> bytes | None: ...

    def write(self, key: bytes, value: bytes | None) -> None:
        """Store a value, or remove the key for None."""

    def scan(
        self, start: bytes | None, end: bytes | None, reverse: bool
    ) -> Iterator[tuple[bytes, bytes]]: ...

    def query(self, request: bytes) -> bytes:
        """Answer with the JSON of a SystemResult."""

    def validate_address(self, text: str) -> None: ...

    def canonical_address(self, text: str) -> bytes: ...

    def human_address(self, raw: bytes) -> str: ...

    def code(self) -> bytes:
        """The original wasm. Only a cache miss asks for it, so it must cost no gas."""
