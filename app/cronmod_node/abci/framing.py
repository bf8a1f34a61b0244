"""The socket transport's frames: a length as an unsigned varint, then that many bytes."""

from cronmod.sdk.wire import varint

# InitChain carries the whole genesis state, and protobuf cannot hold a larger message.
MAX_REQUEST_BYTES = 2**31 - 1
_MAX_LENGTH_BYTES = 5


class FramingError(Exception):
    """The stream is not ABCI, and nothing more can be read from it."""


def frame(payload: bytes) -> bytes:
    return varint(len(payload)) + payload


class FrameReader:
    """Holds only the bytes that have arrived, whatever length they announce."""

    def __init__(self, max_bytes: int = MAX_REQUEST_BYTES) -> None:
        self._max_bytes = max_bytes
        self._pieces: list[bytes] = []
        self._missing = 0

    def feed(self, data: bytes) -> list[bytes]:
        """Take the stream's next bytes, cut anywhere, and return the payloads they complete."""
        if self._pieces:
            self._pieces.append(data)
            self._missing -= len(data)
            if self._missing > 0:
                return []
            data = b"".join(self._pieces)
            self._pieces.clear()
        payloads = []
        position, available = 0, len(data)
        while position < available:
            start, end = self._bounds(data, position)
            if end > available:
                self._pieces.append(data[position:])
                self._missing = end - available
                break
            payloads.append(data[start:end])
            position = end
        return payloads

    def _bounds(self, data: bytes, position: int) -> tuple[int, int]:
        """Where the payload lies. If its length is cut short, it ends one byte past the data."""
        length = shift = 0
        for byte in data[position : position + _MAX_LENGTH_BYTES]:
            position += 1
            length |= (byte & 0x7F) << shift
            if length > self._max_bytes:
                raise FramingError(f"a request is over the limit of {self._max_bytes} bytes")
            if byte < 0x80:
                return position, position + length
            shift += 7
        if shift == 7 * _MAX_LENGTH_BYTES:
            raise FramingError(f"a request's length takes more than {_MAX_LENGTH_BYTES} bytes")
        return position, position + 1
