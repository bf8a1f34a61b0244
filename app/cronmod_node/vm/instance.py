"""A contract linked to the glue, which can be reset exactly and so used again."""

import ctypes
import mmap
import sys
from ctypes import c_size_t, c_void_p
from functools import partial
from typing import cast

from _cffi_backend import FFI

from cronmod.sdk.errors import clip, printable
from cronmod_node.vm import engine, glue, limits, mailbox
from cronmod_node.vm.errors import VmError, VmFaultError
from cronmod_node.vm.instrument import Manifest, real_pages
from cronmod_node.vm.limits import KIB, PAGE_BYTES
from cronmod_node.vm.mailbox import Status
from cronmod_node.vm.server import Server

# Rust keeps its stack just below its data, and its heap just above. Most calls stay this close.
_WARM_STACK_BYTES = 16 * KIB
_MAX_WARM_HEAP_BYTES = 128 * KIB

_FFI = FFI()
madvise = ctypes.PyDLL(None).madvise

_STACK_OVERFLOW_TRAP = 0
_TRAPS = {
    1: "accessed memory out of bounds",
    **dict.fromkeys((3, 4, 5), "made an invalid indirect call"),
    **dict.fromkeys((6, 7, 8), "divided by zero or overflowed an integer"),
    9: "reached an unreachable instruction",
}
_MISUSES = {
    Status.STACK_EXHAUSTED: "exhausted its call stack",
    Status.BAD_REGION: "gave an invalid memory region",
    Status.REGION_TOO_LONG: "passed {} bytes to an import whose limit is {}",
    Status.REGION_TOO_SMALL: "gave a memory region too small for the data",
    Status.RESULT_TOO_LONG: "returned {} bytes; the limit is {}",
    Status.NULL_ALLOCATION: "allocated a null pointer",
    Status.IMPORT_IN_ALLOCATE: "called an import from allocate or deallocate",
    Status.WRITE_IN_QUERY: "tried to write to storage in a query",
}


class Instance(Server):
    """After a call the glue has restored the warm part of memory; the rest must become zero again.

    Dropping those `cold_spans` costs next to nothing when they were not touched, and is exact
    whatever the contract did.
    """

    __slots__ = ("_callback", "_error", "_finish", "_store", "_trap", "cold_spans", "run")

    def __init__(self, native: engine.NativeModule, manifest: Manifest) -> None:
        self._error: BaseException | None = None
        self._trap = c_void_p()
        # Unlike ctypes, cffi returns a defined value when a callback raises.
        callback = _FFI.callback("intptr_t()", self.serve, onerror=self._record_error)
        self._callback = cast("FFI.CData", callback)
        self._store = store = engine.Store()
        relay = store.instantiate(glue.relay(), [])
        contract = store.instantiate(native, [relay(name) for name in manifest.imports])
        serve = store.host_function(int(_FFI.cast("uintptr_t", self._callback)))
        linked = [serve, relay("mailbox"), relay("imports"), *map(contract, glue.CONTRACT_EXPORTS)]
        exports = store.instantiate(glue.glue(), linked)
        call = engine.function("wasmtime_func_call_unchecked")
        self.run = partial(call, *store.call_arguments(exports("run"), self._trap))
        self._finish = partial(call, *store.call_arguments(exports("finish"), self._trap))
        memory, mail = (store.memory_address(linked[at]) for at in (3, 1))
        self.attach(memory, mail)
        self._prepare_reset(manifest, memory, mail)

    def _prepare_reset(self, manifest: Manifest, memory: int, mail: int) -> None:
        start, end = manifest.data_start, manifest.data_end
        ctypes.memmove(mail + mailbox.SNAPSHOT, memory + start, end - start)
        size = real_pages(manifest.initial_pages) * PAGE_BYTES
        warm_start, warm_end = 0, size
        if sys.platform == "linux":  # Elsewhere, dropped pages need not come back as zeros.
            first_heap_page_end = (manifest.initial_pages + 1) * PAGE_BYTES
            warm_start = max(0, start - _WARM_STACK_BYTES) & -mmap.PAGESIZE
            warm_end = min(size, first_heap_page_end, end + _MAX_WARM_HEAP_BYTES) & -mmap.PAGESIZE
        self.cold_spans = [
            (c_void_p(memory + low), c_size_t(high - low), mmap.MADV_DONTNEED)
            for low, high in ((0, warm_start), (warm_end, size))
            if low < high
        ]
        layout = (manifest.initial_pages, warm_start, start, end, warm_end)
        for at, value in enumerate(layout, mailbox.INITIAL_PAGES):
            self.words[at] = value

    def _record_error(self, kind: object, error: BaseException, traceback: object) -> None:
        self._error = error

    def recover(self) -> BaseException:
        """Wind up a call that trapped, and say why it did."""
        trap = engine.take_trap_code(self._trap) if self._trap else None
        if trap is None or trap == _STACK_OVERFLOW_TRAP or self._finish() or self._trap:
            return VmFaultError(f"wasmtime failed with trap code {trap}")
        error, self._error = self._error, None
        status, words = Status(self.words[mailbox.STATUS]), self.words
        if error:
            return error
        if status is Status.ABORTED:
            message = bytes(self.mail[mailbox.PAYLOAD : words[mailbox.RESULT_END]])
            text = clip(message.decode(errors="replace"), limits.MAX_ABORT_MESSAGE_BYTES)
            return VmError(f"the contract aborted: {printable(text)}")
        if status in _MISUSES:
            sizes = words[mailbox.OPERANDS], words[mailbox.OPERANDS + 1]
            return VmError(f"the contract {_MISUSES[status].format(*sizes)}")
        if status is Status.RUNNING and trap in _TRAPS:
            return VmError(f"the contract {_TRAPS[trap]}")
        return VmFaultError(f"the call ended in {status.name}, with trap code {trap}")

    def close(self) -> None:
        """Free the memory now, without waiting for the cycle collector."""
        del self._callback, self.run, self._finish, self.memory, self.mail, self.words
        self._store.close()
