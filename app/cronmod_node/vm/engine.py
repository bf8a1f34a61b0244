"""The parts of wasmtime's C API that we use.

The `wasmtime` package supplies the library, but its Python layer takes over 100 ms to import and
ten times our whole budget to make a call. `PyDLL` keeps the GIL: giving it up at each crossing
would let any busy thread stretch a call to milliseconds.
"""

import ctypes
import weakref
from collections.abc import Callable, Sequence
from ctypes import byref, c_bool, c_char_p, c_size_t, c_uint8, c_uint64, c_void_p
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cronmod_node.vm.errors import VmFaultError
from cronmod_node.vm.limits import MIB, STACK_BUDGET_BYTES

# Frames are counted after they are entered, and leaves and the glue not at all, hence the margin.
NATIVE_STACK_BYTES = STACK_BUDGET_BYTES + MIB // 2

_WINCH = 2
_SETTINGS = {
    "cranelift_nan_canonicalization": True,  # Winch obeys this too.
    "memory_init_cow": False,
    "native_unwind_info": False,
    "parallel_compilation": False,
    "wasm_multi_memory": True,
    **dict.fromkeys(("wasm_relaxed_simd", "wasm_simd", "wasm_threads", "wasm_tail_call"), False),
}


class RejectedError(Exception):
    """wasmtime refused its input. The text is for logs, and must not reach consensus."""


class _Bytes(ctypes.Structure):
    _fields_ = (("size", c_size_t), ("data", c_void_p))


class Extern(ctypes.Structure):
    """wasmtime_extern_t: a handle to a function, global, table or memory."""

    _fields_ = (("kind", c_uint8), ("of", c_uint64 * 3))

    def handle(self) -> object:
        return byref(self, Extern.of.offset)


@cache
def _library() -> ctypes.PyDLL:
    package = find_spec("wasmtime")
    if package is None or package.origin is None:
        raise VmFaultError("the wasmtime package is not installed")
    return ctypes.PyDLL(str(next(Path(package.origin).parent.glob("*/_libwasmtime.*"))))


@cache
def function(name: str, returns: type[Any] | None = c_void_p) -> Callable[..., Any]:
    """Arguments go unconverted, for speed: pass pointers and sizes as ctypes objects."""
    bound = _library()[name]
    bound.restype = returns
    return bound


def _new(name: str, *arguments: object) -> c_void_p:
    pointer = function(name)(*arguments)
    if not pointer:
        raise VmFaultError(f"{name} failed")
    return c_void_p(pointer)


def _take(owned: _Bytes) -> bytes:
    data = ctypes.string_at(owned.data, owned.size)
    function("wasm_byte_vec_delete")(byref(owned))
    return data


def check(error: int | None) -> None:
    if error:
        message = _Bytes()
        function("wasmtime_error_message")(c_void_p(error), byref(message))
        function("wasmtime_error_delete")(c_void_p(error))
        raise RejectedError(_take(message).decode(errors="replace"))


@cache
def _engine() -> c_void_p:
    config = _new("wasm_config_new")
    function("wasmtime_config_strategy_set")(config, c_uint8(_WINCH))
    for setting, value in _SETTINGS.items():
        function(f"wasmtime_config_{setting}_set")(config, c_bool(value))
    for setting in ("async_stack_size", "max_wasm_stack"):  # The first must cover the second.
        function(f"wasmtime_config_{setting}_set")(config, c_size_t(NATIVE_STACK_BYTES))
    return _new("wasm_engine_new_with_config", config)


def _buffer(data: bytes) -> tuple[c_char_p, c_size_t]:
    return c_char_p(data), c_size_t(len(data))


def assemble(text: str) -> bytes:
    """Translate WebAssembly text, without validating it."""
    wasm = _Bytes()
    check(function("wasmtime_wat2wasm")(*_buffer(text.encode()), byref(wasm)))
    return _take(wasm)


def validate(wasm: bytes) -> None:
    check(function("wasmtime_module_validate")(_engine(), *_buffer(wasm)))


def take_trap_code(trap: c_void_p) -> int | None:
    code = c_uint8()
    known = function("wasmtime_trap_code", c_bool)(trap, byref(code))
    function("wasm_trap_delete")(trap)
    trap.value = None
    return code.value if known else None


class NativeModule:
    """Machine code. Instances keep their own reference to it."""

    def __init__(self, constructor: str, source: bytes) -> None:
        self.pointer = c_void_p()
        check(function(constructor)(_engine(), *_buffer(source), byref(self.pointer)))
        _free_with(self, "wasmtime_module_delete", self.pointer)

    @classmethod
    def compile(cls, wasm: bytes) -> "NativeModule":
        return cls("wasmtime_module_new", wasm)

    @classmethod
    def deserialize(cls, image: bytes) -> "NativeModule":
        """Refuses the work of another version, configuration or processor, but trusts the rest."""
        return cls("wasmtime_module_deserialize", image)

    def serialize(self) -> bytes:
        image = _Bytes()
        check(function("wasmtime_module_serialize")(self.pointer, byref(image)))
        return _take(image)


def _free_with(owner: object, destructor: str, pointer: c_void_p) -> Callable[[], object]:
    finalizer = weakref.finalize(owner, function(destructor), pointer)
    finalizer.atexit = False  # Another thread may still be in a call.
    return finalizer


@cache
def _empty_signature() -> c_void_p:
    return _new("wasm_functype_new", byref(_Bytes()), byref(_Bytes()))


class Store:
    """Owns instances and their memories."""

    def __init__(self) -> None:
        pointer = _new("wasmtime_store_new", _engine(), None, None)
        self.context = _new("wasmtime_store_context", pointer)
        self.close = _free_with(self, "wasmtime_store_delete", pointer)

    def host_function(self, address: int) -> Extern:
        """Wrap a C function that takes and returns no wasm values."""
        extern = Extern()
        function("wasmtime_func_new_unchecked")(
            self.context, _empty_signature(), c_void_p(address), None, None, extern.handle()
        )
        return extern

    def instantiate(
        self, module: NativeModule, imports: Sequence[Extern]
    ) -> Callable[[str], Extern]:
        """Return a way to look up the new instance's exports."""
        instance, trap = (c_uint64 * 2)(), c_void_p()
        listed = (Extern * len(imports))(*imports), c_size_t(len(imports))
        create = function("wasmtime_instance_new")
        check(create(self.context, module.pointer, *listed, instance, byref(trap)))
        if trap:
            raise VmFaultError(f"instantiation ended in trap {take_trap_code(trap)}")
        find, context = function("wasmtime_instance_export_get", c_bool), self.context

        def export(name: str) -> Extern:
            extern = Extern()
            if not find(context, instance, name.encode(), c_size_t(len(name)), byref(extern)):
                raise VmFaultError(f"the instance has no export {name}")
            return extern

        return export

    def memory_address(self, memory: Extern) -> int:
        """It never changes, since wasmtime reserves a memory's whole address range."""
        address: int = function("wasmtime_memory_data")(self.context, memory.handle())
        return address

    def call_arguments(self, callee: Extern, trap: c_void_p) -> tuple[object, ...]:
        """What wasmtime_func_call_unchecked needs for a function with no parameters or results."""
        return self.context, callee.handle(), byref(c_uint64()), None, byref(trap)
