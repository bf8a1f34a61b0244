"""What one request may ask of the node. docs/api.md states each of these."""

from cronmod.sdk.errors import InvalidHeightError, quoted
from cronmod_node.headers import HEIGHT_HEADER

# The largest transaction fits, in base64 too.
MAX_REQUEST_BYTES = 2 << 20
MAX_URL_BYTES = 64 << 10
MAX_HEADER_BYTES = 16 << 10
# For gRPC and for REST, each.
MAX_CONCURRENT_REQUESTS = 128
# Well under the usual 1,024 open files, since the database needs its share.
MAX_CONNECTIONS = 256
MAX_REFLECTION_STREAMS = 16
REQUEST_READ_SECONDS = 30
GRPC_CONNECTION_SECONDS = 600

# These two are CometBFT's own.
MAX_SEARCH_BYTES = 512
MAX_SEARCH_RESULTS = 100
MAX_SEARCH_PAGE_BYTES = 8 << 20

# Percent-encoded, this stays under the 8 KiB of metadata that gRPC clients accept.
MAX_ERROR_BYTES = 2_400


def read_height(header: str) -> int:
    """0, or no header, stands for the last block."""
    if not header:
        return 0
    if not (header.isascii() and header.isdigit() and len(header) < 20):
        raise InvalidHeightError(f"{HEIGHT_HEADER} must be a whole number, not {quoted(header)}")
    return int(header)
