"""The SDK's paging of list queries."""

from collections.abc import Callable
from typing import TypeVar

from cronmod.proto import page_pb
from cronmod.sdk.collections import Map
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidRequestError, OutOfGasError

K = TypeVar("K")
V = TypeVar("V")

DEFAULT_PAGE_ENTRIES = 100
MAX_PAGE_ENTRIES = 1_000
# A page and the entry after it, read to learn its key, must both fit in a query's gas.
MAX_PAGE_BYTES = 256 << 10


def paginate(
    ctx: Context,
    entries: Map[K, V],
    request: page_pb.PageRequest,
    within: bytes = b"",
    *,
    total: int | None = None,
    keep: Callable[[V], bool] | None = None,
) -> tuple[list[tuple[K, V]], page_pb.PageResponse]:
    """One page of `entries.items(ctx, within)`. Pass `total` if known: counting costs gas."""
    if request.key and request.offset:
        raise InvalidRequestError("give either a page key or an offset, not both")
    try:
        return _read_page(ctx, entries, request, within, total, keep)
    except OutOfGasError as error:
        if request.offset or request.count_total:
            error.at("too many entries to skip or count; follow next_key, without count_total")
        raise


def _read_page(
    ctx: Context,
    entries: Map[K, V],
    request: page_pb.PageRequest,
    within: bytes,
    total: int | None,
    keep: Callable[[V], bool] | None,
) -> tuple[list[tuple[K, V]], page_pb.PageResponse]:
    limit = min(request.limit or DEFAULT_PAGE_ENTRIES, MAX_PAGE_ENTRIES)
    start = end = None
    if request.key:
        start, end = (None, request.key + b"\0") if request.reverse else (request.key, None)
    scan = entries.scan(ctx, within, start, end, request.reverse)
    if keep:
        scan = (entry for entry in scan if keep(entries.value.decode(entry[1])))

    page: list[tuple[K, V]] = []
    seen = page_bytes = 0
    next_key = b""
    for seen, (key, raw) in enumerate(scan, 1):
        if seen <= request.offset:
            continue
        page_bytes += len(key) + len(raw)
        # An empty key, last in reverse, would read as "no more pages", so its entry joins this one.
        if key and (len(page) == limit or (page and page_bytes > MAX_PAGE_BYTES)):
            next_key = key
            break
        page.append((entries.key.decode(within + key), entries.value.decode(raw)))

    if request.key or (request.limit and not request.count_total):
        total = 0
    elif total is None:
        total = seen + sum(1 for _ in scan) if request.count_total or not next_key else 0
    return page, page_pb.PageResponse(next_key=next_key, total=total)
