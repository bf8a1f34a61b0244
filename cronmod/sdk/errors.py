"""Failures that every node sees alike. Any other exception in a block stops the node."""

from typing import ClassVar, Self

MAX_QUOTED_CHARS = 120


class ChainError(Exception):
    """Fails one transaction, run or query. Codes reach consensus, so never renumber one."""

    codespace: ClassVar[str] = "sdk"
    code: ClassVar[int]
    summary: ClassVar[str]

    def __init__(self, detail: str = "") -> None:
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.detail}: {self.summary}" if self.detail else self.summary

    def at(self, place: str) -> Self:
        """Say where the failure arose, such as a message index or a JSON path."""
        self.detail = f"{place}: {self.detail}" if self.detail else place
        return self


class located:  # noqa: N801 (used like a function, as contextlib's classes are)
    """Name a place in any ChainError that the body raises."""

    __slots__ = ("_place",)

    def __init__(self, place: str) -> None:
        self._place = place

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, ChainError):
            error.at(self._place)


def clip(text: str, max_bytes: int) -> str:
    """Cut text to a size in UTF-8, marking the cut."""
    raw = text.encode(errors="replace")
    if len(raw) > max_bytes:
        raw = raw[: max_bytes - 3] + b"..."
    return raw.decode(errors="ignore")


_CONTROL_ESCAPES = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))}


def printable(text: str) -> str:
    """Escape control characters, so that users' text cannot forge log lines or steer terminals."""
    return text.translate(_CONTROL_ESCAPES)


def quoted(text: str) -> str:
    """Show a user's value inside an error. `repr` would vary with Python's Unicode tables."""
    return f'"{printable(clip(text, MAX_QUOTED_CHARS))}"'


class TxDecodeError(ChainError):
    code, summary = 2, "tx parse error"


class UnauthorizedError(ChainError):
    code, summary = 4, "unauthorized"


class InsufficientFundsError(ChainError):
    code, summary = 5, "insufficient funds"


class UnknownRequestError(ChainError):
    code, summary = 6, "unknown request"


class InvalidAddressError(ChainError):
    code, summary = 7, "invalid address"


class InvalidPubKeyError(ChainError):
    code, summary = 8, "invalid pubkey"


class UnknownAddressError(ChainError):
    code, summary = 9, "unknown address"


class InvalidCoinsError(ChainError):
    code, summary = 10, "invalid coins"


class OutOfGasError(ChainError):
    code, summary = 11, "out of gas"


class MemoTooLargeError(ChainError):
    code, summary = 12, "memo too large"


class InsufficientFeeError(ChainError):
    code, summary = 13, "insufficient fee"


class TooManySignaturesError(ChainError):
    code, summary = 14, "maximum number of signatures exceeded"


class NoSignaturesError(ChainError):
    code, summary = 15, "no signatures supplied"


class InvalidJsonError(ChainError):
    code, summary = 17, "invalid JSON"


class InvalidRequestError(ChainError):
    code, summary = 18, "invalid request"


class TxInMempoolError(ChainError):
    code, summary = 19, "tx already in mempool"


class MempoolFullError(ChainError):
    code, summary = 20, "mempool is full"


class TooLargeError(ChainError):
    code, summary = 21, "too large"


class NotFoundError(ChainError):
    code, summary = 22, "not found"


class InvalidHeightError(ChainError):
    code, summary = 26, "invalid height"


class TxTimeoutHeightError(ChainError):
    code, summary = 30, "tx timeout height"


class UnknownExtensionError(ChainError):
    code, summary = 31, "unknown extension options"


class WrongSequenceError(ChainError):
    code, summary = 32, "incorrect account sequence"


class NotSupportedError(ChainError):
    code, summary = 37, "feature not supported"


class InvalidGasLimitError(ChainError):
    code, summary = 41, "invalid gas limit"
