"""How each transport reports a ChainError."""

from enum import Enum
from typing import NamedTuple

from cronmod.sdk import errors
from cronmod.sdk.errors import ChainError, clip
from cronmod_node.api.backend import UnavailableError
from cronmod_node.api.limits import MAX_ERROR_BYTES
from cronmod_node.app import InternalError
from cronmod_node.modules.wasm.errors import NoSuchCodeError, NoSuchContractError


class Spelling(NamedTuple):
    go_name: str
    http: int
    abci: int


class Status(Spelling, Enum):
    """Named as in `grpc.StatusCode`, with the SDK's equivalents in REST and in ABCI Query."""

    UNKNOWN = "Unknown", 500, errors.UnknownRequestError.code
    INVALID_ARGUMENT = "InvalidArgument", 400, errors.InvalidRequestError.code
    NOT_FOUND = "NotFound", 404, errors.NotFoundError.code
    RESOURCE_EXHAUSTED = "ResourceExhausted", 413, errors.UnknownRequestError.code
    UNIMPLEMENTED = "Unimplemented", 501, errors.UnknownRequestError.code
    INTERNAL = "Internal", 500, errors.UnknownRequestError.code
    UNAVAILABLE = "Unavailable", 503, errors.UnknownRequestError.code


_KINDS: dict[Status, tuple[type[ChainError], ...]] = {
    Status.INVALID_ARGUMENT: (
        errors.InvalidAddressError,
        errors.InvalidCoinsError,
        errors.InvalidHeightError,
        errors.InvalidJsonError,
        errors.InvalidRequestError,
        errors.TxDecodeError,
    ),
    Status.NOT_FOUND: (errors.NotFoundError, NoSuchCodeError, NoSuchContractError),
    Status.RESOURCE_EXHAUSTED: (errors.TooLargeError,),
    Status.UNIMPLEMENTED: (errors.UnknownRequestError, errors.NotSupportedError),
    Status.INTERNAL: (InternalError,),
    Status.UNAVAILABLE: (UnavailableError,),
}


def status_of(error: ChainError) -> Status:
    matches = (status for status, kinds in _KINDS.items() if isinstance(error, kinds))
    return next(matches, Status.UNKNOWN)


def message_of(error: ChainError) -> str:
    return clip(str(error), MAX_ERROR_BYTES)


def identity_of(error: ChainError) -> str:
    return f"{error.codespace}/{error.code}"
