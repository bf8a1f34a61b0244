"""The module's failures, with wasmd's codes, and how much of one a contract may see."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, Self

from cronmod.sdk.errors import ChainError, OutOfGasError, clip
from cronmod.sdk.gas import GasMeter
from cronmod_node.vm import WasmError

MAX_CONTRACT_ERROR_BYTES = 2_048


class ContractError(WasmError):
    """A contract returned an error, and `detail` holds its own words."""

    def __init__(self, detail: str) -> None:
        super().__init__(clip(detail, MAX_CONTRACT_ERROR_BYTES))
        self.verbatim = True

    def at(self, place: str) -> Self:
        self.verbatim = False
        return super().at(place)


class InstantiateFailedError(ContractError):
    code, summary = 4, "instantiate wasm contract failed"


class ExecuteFailedError(ContractError):
    code, summary = 5, "execute wasm contract failed"


class QueryFailedError(ContractError):
    code, summary = 9, "query wasm contract failed"


class MigrationFailedError(ContractError):
    code, summary = 11, "migrate wasm contract failed"


class InvalidMessageError(WasmError):
    code, summary = 10, "invalid CosmosMsg from the contract"


class EmptyError(WasmError):
    code, summary = 12, "empty"


class LimitError(WasmError):
    code, summary = 13, "exceeds limit"


class InvalidError(WasmError):
    code, summary = 14, "invalid"


class DuplicateError(WasmError):
    code, summary = 15, "duplicate"


class UnknownMessageError(WasmError):
    code, summary = 20, "unknown message from the contract"


class InvalidEventError(WasmError):
    code, summary = 21, "invalid event"


class NoSuchContractError(WasmError):
    code, summary = 22, "no such contract"

    def __init__(self, address: str) -> None:
        super().__init__(f"address {address}")
        self.address = address


class QueryDepthError(WasmError):
    code, summary = 27, "max query stack size exceeded"


class NoSuchCodeError(WasmError):
    code, summary = 28, "no such code"

    def __init__(self, code_id: int) -> None:
        super().__init__(f"code id {code_id}")
        self.code_id = code_id


class CallDepthError(WasmError):
    code, summary = 30, "max call depth exceeded"


@contextmanager
def relayed(place: Literal["reply", "dispatch"]) -> Iterator[None]:
    """Redact a failure from further down, as wasmd does.

    The place is named only once, or deep nesting would push the cause out of a clipped log.
    """
    try:
        yield
    except ChainError as error:
        error.detail = error.detail.removeprefix("reply: ").removeprefix("dispatch: ")
        error.at(place)
        raise


def redacted(error: ChainError) -> str:
    """What a contract sees. It can store that, so the chain's own wording must stay out."""
    if isinstance(error, ContractError) and error.verbatim:
        return str(error)
    return f"codespace: {error.codespace}, code: {error.code}"


def exhausts(error: ChainError, gas: GasMeter) -> bool:
    """Whether the caller's own gas ran out, as opposed to a smaller limit set for the callee."""
    return isinstance(error, OutOfGasError) and not gas.remaining
