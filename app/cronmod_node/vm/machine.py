"""Loads contracts and calls them."""

import hashlib
import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from struct import Struct
from typing import NamedTuple

from cronmod.sdk.errors import ChainError, OutOfGasError, quoted
from cronmod.sdk.gas import GasMeter
from cronmod.sdk.memo import Memo
from cronmod_node.vm import mailbox
from cronmod_node.vm.errors import VmError, VmFaultError
from cronmod_node.vm.host import Host
from cronmod_node.vm.instance import Instance, madvise
from cronmod_node.vm.limits import MAX_INPUT_BYTES, MIB
from cronmod_node.vm.mailbox import PAYLOAD, Status
from cronmod_node.vm.prices import CALL_SDK_GAS, CODE_WEIGHT_PER_SDK_GAS, VM_GAS_PER_SDK_GAS
from cronmod_node.vm.programs import CodeInfo, DiskCache, Program, compile_program
from cronmod_node.vm.server import GAS_PURPOSE, NESTING, sdk_gas, too_much_input

_MAX_IDLE_INSTANCES = 3
_MAX_KNOWN_PRICES = 100_000
# The price of a call grows with all that a program and its instance hold, so it serves as a size.
_MAX_CACHED_CALL_GAS = 96 * MIB // CODE_WEIGHT_PER_SDK_GAS

_log = logging.getLogger(__name__)
_DONE = int(Status.DONE)
_write_header = Struct(f"<{mailbox.SPENT}q").pack_into
_read_report = Struct(f"<q{(mailbox.SPENT - 1) * 8}x4q").unpack_from

# For VMs without a directory, such as those of the many chains that a test suite makes.
_shared_programs = Memo(
    compile_program, max_bytes=16 * MIB, size=lambda code, program: len(code) + 64 * 1024
)


class CallGas(NamedTuple):
    """VM gas, without the price of starting the call and without what the host charged."""

    total: int
    surcharge: int  # What CosmWasm would not charge. `prices.Extra` is not counted apart.


class Vm:
    """Calls may come from any thread, one at a time, and may nest through `Host.query`."""

    def __init__(
        self, cache_dir: Path | None = None, *, reuse_instances: bool = True, cache_size: int = 256
    ) -> None:
        """`cache_size` is the most contracts to keep in memory."""
        self._disk = None if cache_dir is None else DiskCache(cache_dir)
        self._reuse_instances = reuse_instances
        self._cache_size = cache_size
        self._programs: dict[bytes, Program] = {}
        self._cached_call_gas = 0
        self._prices: dict[bytes, int] = {}
        self._report: tuple[int, ...] = (0, 0, 0)

    @property
    def last_call_gas(self) -> CallGas:
        return CallGas(*self._report[1:3])

    def load(self, code: bytes) -> CodeInfo:
        """Check and compile a contract, or raise InvalidCodeError."""
        checksum = hashlib.sha256(code).digest()
        return (self._find(checksum) or self._compile(checksum, code)).info(checksum)

    def keep(self, checksums: Iterable[bytes], read_code: Callable[[bytes], bytes]) -> None:
        """Have contracts that the chain stores on disk for good, compiling them now if need be.

        A call pays for reading such a file. Compiling takes some sixty times as long.
        """
        if not self._disk:
            return
        missing = [each for each in dict.fromkeys(checksums) if not self._disk.keep(each)]
        for number, checksum in enumerate(missing, 1):
            _log.info("Compiling stored contract %d of %d", number, len(missing))
            self._compile_stored(checksum, read_code(checksum))

    def call(
        self,
        checksum: bytes,
        entry: str,
        args: tuple[bytes, ...],
        host: Host,
        gas: GasMeter,
        *,
        read_only: bool = False,
    ) -> bytes:
        """Run an entry point and return its result, unparsed. Every run pays for this path."""
        program = self._programs.get(checksum) or self._fetch(checksum, host, gas)
        used = gas.used + program.call_gas
        if used > gas.limit:
            _charge_start(gas, program.call_gas)
        gas.used = used
        if len(args) == 3:
            first, second, third = args
        else:
            (first, second), third = args, b""
        number, arity = program.entries.get(entry, (0, 0))
        payload = first + second + third
        stack_left = NESTING.stack_left
        if arity != len(args) or len(payload) > MAX_INPUT_BYTES or stack_left < 0:
            _check_call(entry, arity, len(args), len(payload), stack_left)

        try:
            instance = program.idle.pop() if self._reuse_instances else program.new_instance()
        except IndexError:
            instance = program.new_instance()
        instance.host, instance.gas, mail = host, gas, instance.mail
        _write_header(
            mail, 0, 0, number, arity, read_only, stack_left, gas.limit, used,
            len(first), len(second), len(third),
        )  # fmt: skip
        mail[PAYLOAD : PAYLOAD + len(payload)] = payload
        instance.run()
        status, spent, _, result_end, reusable = self._report = _read_report(mail)
        if status != _DONE:
            raise self._failure(program, instance, gas)
        result = mail[PAYLOAD:result_end].tobytes()
        self._release(program, instance, reusable)
        gas.consume(-(-spent // VM_GAS_PER_SDK_GAS), GAS_PURPOSE)
        return result

    def _release(self, program: Program, instance: Instance, reusable: int) -> None:
        del instance.host, instance.gas
        if instance.iterators:
            instance.iterators.clear()
        if reusable and self._reuse_instances and len(program.idle) < _MAX_IDLE_INSTANCES:
            for span in instance.cold_spans:
                if madvise(*span):
                    break
            else:
                program.idle.append(instance)
                return
        instance.close()

    def _failure(self, program: Program, instance: Instance, gas: GasMeter) -> BaseException:
        error = instance.recover()
        _, spent, _, _, reusable = self._report = _read_report(instance.mail)
        self._release(program, instance, reusable and isinstance(error, ChainError))
        if isinstance(error, ChainError):
            try:
                gas.consume(sdk_gas(spent), GAS_PURPOSE)
            except OutOfGasError as out_of_gas:
                return error if isinstance(error, OutOfGasError) else out_of_gas
        return error

    def _fetch(self, checksum: bytes, host: Host, gas: GasMeter) -> Program:
        # A caller that cannot pay fails just as it would after the fetch, but without causing one.
        price = self._prices.get(checksum, CALL_SDK_GAS)
        if price > gas.remaining:
            _charge_start(gas, price)
        return self._find(checksum) or self._compile_stored(checksum, host.code())

    def _compile_stored(self, checksum: bytes, code: bytes) -> Program:
        if hashlib.sha256(code).digest() != checksum:
            raise VmFaultError(f"the stored code does not match its checksum {checksum.hex()}")
        return self._compile(checksum, code)

    def _find(self, checksum: bytes) -> Program | None:
        program = self._programs.get(checksum)
        if not program and self._disk and (program := self._disk.read(checksum)):
            self._remember(checksum, program)
        return program

    def _compile(self, checksum: bytes, code: bytes) -> Program:
        if self._disk:
            program = compile_program(code)
            self._disk.write(checksum, program)
        else:
            program = _shared_programs[code]
        self._remember(checksum, program)
        return program

    def _remember(self, checksum: bytes, program: Program) -> None:
        """The oldest goes first: a hit then needs no bookkeeping, and a miss is paid for anyway."""
        if len(self._prices) >= _MAX_KNOWN_PRICES:
            self._prices.clear()
        self._prices[checksum] = program.call_gas
        if checksum not in self._programs:
            self._programs[checksum] = program
            self._cached_call_gas += program.call_gas
        while (
            len(self._programs) > self._cache_size or self._cached_call_gas > _MAX_CACHED_CALL_GAS
        ):
            oldest = self._programs.pop(next(iter(self._programs)))
            self._cached_call_gas -= oldest.call_gas


def _charge_start(gas: GasMeter, price: int) -> None:
    """In two parts, so that the error is the same whether or not the full price is known yet."""
    gas.consume(CALL_SDK_GAS, "wasm call")
    gas.consume(price - CALL_SDK_GAS, "wasm call")


def _check_call(entry: str, arity: int, given: int, input_bytes: int, stack_left: int) -> None:
    if not arity:
        raise VmError(f"the contract has no {quoted(entry)} entry point")
    # Before CosmWasm 2.2, migrate had no third argument.
    if arity != given and (entry, arity) != ("migrate", 2):
        raise VmError(f"the contract's {entry} entry point takes {arity} arguments, not {given}")
    if input_bytes > MAX_INPUT_BYTES:
        raise too_much_input(input_bytes)
    if stack_left < 0:
        raise VmError("the contract exhausted its call stack")
