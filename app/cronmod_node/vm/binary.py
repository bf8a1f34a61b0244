"""The primitives of the WebAssembly binary format."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import TypeVar

from cronmod_node.vm.errors import InvalidCodeError

T = TypeVar("T")

HEADER = b"\0asm\x01\0\0\0"
I32, I64, F32, F64 = NUMBER_TYPES = b"\x7f\x7e\x7d\x7c"
FUNCTION_KIND, MEMORY_KIND, GLOBAL_KIND = 0, 2, 3


class Section(IntEnum):
    """In the order in which they must appear."""

    CUSTOM = 0
    TYPE = 1
    IMPORT = 2
    FUNCTION = 3
    TABLE = 4
    MEMORY = 5
    GLOBAL = 6
    EXPORT = 7
    ELEMENT = 9
    DATA_COUNT = 12
    CODE = 10
    DATA = 11


def malformed() -> InvalidCodeError:
    return InvalidCodeError("the WebAssembly module is truncated or malformed")


def unsupported(feature: str) -> InvalidCodeError:
    return InvalidCodeError(f"the module uses {feature}, which contracts may not")


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InvalidCodeError(f"the module has {count} {what}; the limit is {limit}")


class Reader:
    """A cursor over bytes that nobody has validated yet."""

    __slots__ = ("data", "position")

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0

    def at_end(self) -> bool:
        return self.position >= len(self.data)

    def byte(self) -> int:
        try:
            value = self.data[self.position]
        except IndexError:
            raise malformed() from None
        self.position += 1
        return value

    def take(self, size: int) -> bytes:
        start = self.position
        self.position += size
        if self.position > len(self.data):
            raise malformed()
        return self.data[start : self.position]

    def rest(self) -> bytes:
        return self.take(len(self.data) - self.position)

    def number(self) -> int:
        """Read an unsigned LEB128."""
        value = shift = 0
        while (byte := self.byte()) > 0x7F:
            value |= (byte & 0x7F) << shift
            shift += 7
            if shift > 63:
                raise malformed()
        return value | byte << shift

    def sized(self) -> bytes:
        return self.take(self.number())

    def name(self) -> str:
        return self.sized().decode(errors="replace")

    def items(self, read: Callable[["Reader"], T], limit: int, what: str) -> list[T]:
        count = self.number()
        check_limit(count, limit, what)
        return [read(self) for _ in range(count)]


def unsigned(value: int) -> bytes:
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def signed(value: int) -> bytes:
    encoded = bytearray()
    while not -0x40 <= value < 0x40:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value & 0x7F)
    return bytes(encoded)


def sized(data: bytes) -> bytes:
    return unsigned(len(data)) + data


def vector(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return unsigned(len(listed)) + b"".join(listed)
