"""How loading or calling a contract fails. The codes are wasmd's."""

from cronmod.sdk.errors import ChainError


class WasmError(ChainError):
    codespace = "wasm"


class InvalidCodeError(WasmError):
    """The upload is not a contract that this chain can run."""

    code, summary = 2, "create wasm contract failed"


class VmError(WasmError):
    """The contract trapped, aborted, passed a limit or misused an import."""

    code, summary = 29, "wasmvm error"


class VmFaultError(RuntimeError):
    """This machine failed where another might not, so the outcome must not reach consensus."""
