"""The CosmWasm host. It knows wasm and gas, and nothing of the chain."""

from cronmod_node.vm.errors import InvalidCodeError, VmError, VmFaultError, WasmError
from cronmod_node.vm.host import Host
from cronmod_node.vm.instrument import compile_sdk_gas
from cronmod_node.vm.machine import CallGas, Vm
from cronmod_node.vm.programs import CodeInfo

__all__ = [
    "CallGas",
    "CodeInfo",
    "Host",
    "InvalidCodeError",
    "Vm",
    "VmError",
    "VmFaultError",
    "WasmError",
    "compile_sdk_gas",
]
