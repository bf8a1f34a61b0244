"""The chain as one call of one contract sees it."""

from collections.abc import Callable, Iterator

from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidAddressError, quoted
from cronmod.sdk.gas import DELETE_GAS, READ_GAS, READ_GAS_PER_BYTE, WRITE_GAS, WRITE_GAS_PER_BYTE
from cronmod_node.modules.wasm.errors import EmptyError
from cronmod_node.modules.wasm.scans import Scans
from cronmod_node.modules.wasm.state import Contract, load_bytecode


class ContractHost:
    """Reads and writes go straight to the store: `STORAGE` would build the prefix for each."""

    __slots__ = ("_answer", "_contract", "_ctx", "_scans")

    def __init__(
        self, ctx: Context, contract: Contract, answer: Callable[[Context, bytes], bytes]
    ) -> None:
        self._ctx = ctx
        self._contract = contract
        self._answer = answer
        self._scans: Scans | None = None

    def read(self, key: bytes) -> bytes | None:
        ctx = self._ctx
        value = ctx.store.get(self._contract.storage_prefix + key)
        ctx.gas.consume(READ_GAS + READ_GAS_PER_BYTE * (len(key) + len(value or b"")), "read")
        return value

    def write(self, key: bytes, value: bytes | None) -> None:
        ctx = self._ctx
        if value is None:
            ctx.gas.consume(DELETE_GAS + READ_GAS_PER_BYTE * len(key), "delete")
        elif key:
            ctx.gas.consume(WRITE_GAS + WRITE_GAS_PER_BYTE * (len(key) + len(value)), "write")
        else:
            raise EmptyError("the key that the contract writes to")
        ctx.store.set(self._contract.storage_prefix + key, value)

    def scan(
        self, start: bytes | None, end: bytes | None, reverse: bool
    ) -> Iterator[tuple[bytes, bytes]]:
        if self._scans is None:
            self._scans = Scans(self._ctx, self._contract.address)
        return self._scans.open(start, end, reverse)

    def query(self, request: bytes) -> bytes:
        return self._answer(self._ctx, request)

    def validate_address(self, text: str) -> None:
        self._ctx.chain.addresses.raw[text]
        if not text.islower():
            raise InvalidAddressError(f"{quoted(text)} is not normalized: write it in lower case")

    def canonical_address(self, text: str) -> bytes:
        return self._ctx.chain.addresses.raw[text]

    def human_address(self, raw: bytes) -> str:
        return self._ctx.chain.addresses.text[raw]

    def code(self) -> bytes:
        return load_bytecode(self._ctx, self._contract.checksum)
