"""The Python half of the imports. The glue has checked their regions and charged fixed prices."""

import ctypes
import threading
from collections.abc import Iterator
from struct import Struct
from typing import Any

from cronmod.sdk.errors import InvalidAddressError
from cronmod.sdk.gas import GasMeter
from cronmod_node.vm import limits, prices
from cronmod_node.vm.crypto import CRYPTO_IMPORTS, CryptoImport, Returns
from cronmod_node.vm.errors import VmError
from cronmod_node.vm.host import Host
from cronmod_node.vm.imports import IMPORT_NUMBERS, IMPORTS, Import
from cronmod_node.vm.mailbox import (
    FILL_REGION,
    GAS_USED,
    IMPORT,
    OPERANDS,
    PAYLOAD,
    PAYLOAD_END,
    REPLY,
    REPLY_SHIFT,
    RETURN_NUMBER,
    RETURN_REGION,
    SPENT,
    STACK_LEFT,
    SURCHARGE,
)
from cronmod_node.vm.prices import VM_GAS_PER_SDK_GAS

GAS_PURPOSE = "wasm contract"

_READ, _WRITE, _VALIDATE = (IMPORT_NUMBERS[n] for n in ("db_read", "db_write", "addr_validate"))
_ASCENDING, _DESCENDING = 1, 2
_read_request = Struct(f"<{IMPORT * 8}x5q").unpack_from


class _Nesting(threading.local):
    """What the calls in progress on this thread leave of the stack budget."""

    stack_left = limits.STACK_BUDGET_BYTES


NESTING = _Nesting()


def sdk_gas(vm_gas: int) -> int:
    """Rounds up, so that the meter runs out exactly when the VM's counter does."""
    return -(-vm_gas // VM_GAS_PER_SDK_GAS)


def too_much_input(size: int) -> VmError:
    return VmError(f"cannot pass {size} bytes to a contract; the limit is {limits.MAX_INPUT_BYTES}")


class Server:
    """Answers the requests of one instance. Each method returns the mailbox's reply word."""

    __slots__ = ("gas", "host", "iterators", "mail", "memory", "words")

    host: Host
    gas: GasMeter

    def attach(self, memory_address: int, mailbox_address: int) -> None:
        # Slicing a ctypes array gives bytes in one step. Only checked regions are ever read.
        most = limits.MAX_PAGES * limits.PAGE_BYTES
        self.memory: Any = (ctypes.c_char * most).from_address(memory_address)
        self.mail = memoryview((ctypes.c_char * PAYLOAD_END).from_address(mailbox_address)).cast(
            "B"
        )
        self.words = self.mail.cast("q")
        self.iterators: list[Iterator[tuple[bytes, bytes]]] = []

    def serve(self) -> int:
        """The one callback. If it raises, the reply stays unset and the glue ends the call."""
        number, start, end, second_start, second_end = _read_request(self.mail)
        words = self.words
        if number == _READ:
            value = self.host.read(self.memory[start:end])
            reply = 0 if value is None else self._payload(value)
        elif number == _WRITE:
            self.host.write(self.memory[start:end], self.memory[second_start:second_end])
            reply = 0
        elif number == _VALIDATE:
            reply = self._convert_address(IMPORTS[number], self.memory[start:end])
        else:
            reply = self._serve_other(IMPORTS[number])
        words[GAS_USED] = self.gas.used
        words[REPLY] = reply
        return 0

    def _serve_other(self, spec: Import) -> int:
        name = spec.name
        if name.startswith("db_next"):
            return self._next(name, self._number(0))
        if name == "db_scan":
            start, end = (self._region(at) if self._number(at) else None for at in (0, 1))
            return self._scan(start, end, self._number(2))
        if name == "db_remove":
            self.host.write(self._region(0), None)
            return 0
        if name == "query_chain":
            return self._query(self._region(0))
        if name in CRYPTO_IMPORTS:
            return self._crypto(CRYPTO_IMPORTS[name])
        return self._convert_address(spec, self._region(0))

    def _number(self, at: int) -> int:
        return self.words[OPERANDS + 2 * at]

    def _region(self, at: int) -> bytes:
        slot = OPERANDS + 2 * at
        region: bytes = self.memory[self.words[slot] : self.words[slot + 1]]
        return region

    def _payload(self, data: bytes, action: int = RETURN_REGION) -> int:
        size = len(data)
        if size > limits.MAX_INPUT_BYTES:
            raise too_much_input(size)
        self.mail[PAYLOAD : PAYLOAD + size] = data
        return size << REPLY_SHIFT | action

    def _charge(self, vm_gas: int) -> None:
        self.words[SPENT] += vm_gas
        owed = sdk_gas(self.words[SPENT])
        if owed > self.gas.remaining:
            self.gas.consume(owed, GAS_PURPOSE)

    def _surcharge(self, vm_gas: int) -> None:
        self.words[SURCHARGE] += vm_gas
        self._charge(vm_gas)

    def _convert_address(self, spec: Import, source: bytes) -> int:
        try:
            if spec.name == "addr_humanize":
                return self._payload(self.host.human_address(source).encode(), FILL_REGION)
            try:
                text = source.decode()
            except UnicodeDecodeError:
                text = ""
            if not text:
                self.words[SURCHARGE] += spec.gas  # CosmWasm answers these without that price.
                return self._payload(b"Input is not valid UTF-8" if source else b"Input is empty")
            if spec.name == "addr_validate":
                self.host.validate_address(text)
                return 0
            return self._payload(self.host.canonical_address(text), FILL_REGION)
        except InvalidAddressError as error:
            return self._payload(str(error).encode())

    def _scan(self, start: bytes | None, end: bytes | None, order: int) -> int:
        if order not in (_ASCENDING, _DESCENDING):
            raise VmError(f"the contract asked for the unknown iteration order {order}")
        if len(self.iterators) >= limits.MAX_ITERATORS:
            raise VmError(f"the contract opened more than {limits.MAX_ITERATORS} iterators")
        self.iterators.append(self.host.scan(start, end, order == _DESCENDING))
        return len(self.iterators) - 1 << REPLY_SHIFT | RETURN_NUMBER

    def _next(self, name: str, iterator: int) -> int:
        if iterator >= len(self.iterators):
            raise VmError(f"the contract used iterator {iterator}, which does not exist")
        pair = next(self.iterators[iterator], None)
        if name == "db_next":
            key, value = pair or (b"", b"")
            return self._payload(key + len(key).to_bytes(4) + value + len(value).to_bytes(4))
        return 0 if pair is None else self._payload(pair[name == "db_next_value"])

    def _query(self, request: bytes) -> int:
        """While it lasts, the meter and the stack budget show what this call has already taken."""
        self._surcharge(len(request) * prices.QUERY_SURCHARGE_PER_BYTE)
        owed, stack_left = sdk_gas(self.words[SPENT]), NESTING.stack_left
        self.gas.used += owed
        NESTING.stack_left = self.words[STACK_LEFT] - limits.NESTED_CALL_STACK_BYTES
        try:
            return self._payload(self.host.query(request))
        finally:
            NESTING.stack_left = stack_left
            self.gas.used -= owed

    def _crypto(self, spec: CryptoImport) -> int:
        inputs = [
            self._number(at) if most is None else self._region(at)
            for at, most in enumerate(spec.inputs)
        ]
        self._surcharge(spec.surcharge(*inputs))
        self._charge(spec.cosmwasm_gas(*inputs))
        result = spec.run(*inputs)
        if isinstance(result, int):
            return result << REPLY_SHIFT | RETURN_NUMBER
        return self._payload(
            result, FILL_REGION if spec.returns is Returns.WRITTEN else RETURN_REGION
        )
