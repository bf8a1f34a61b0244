"""Takes in uploaded code."""

import zlib

from cronmod.sdk.context import Context
from cronmod.sdk.gas import GasMeter
from cronmod_node.modules.wasm.errors import EmptyError, LimitError
from cronmod_node.modules.wasm.state import BYTECODE, MIGRATE_VERSIONS
from cronmod_node.vm import InvalidCodeError, Vm, compile_sdk_gas
from cronmod_node.vm.limits import MAX_CODE_BYTES

# These pay for checking, instrumenting, compiling and keeping the code.
UPLOAD_GAS = 100_000
UPLOAD_GAS_PER_BYTE = 8
UNZIP_GAS_PER_BYTE = 1

_GZIP_MAGIC = b"\x1f\x8b\x08"
_GZIP_FORMAT = 16 + zlib.MAX_WBITS


def install_code(ctx: Context, vm: Vm, upload: bytes) -> bytes:
    """Check and keep plain or gzipped code, and return its checksum."""
    code = unpack_code(upload, ctx.gas)
    ctx.gas.consume(compile_sdk_gas(code), "upload")
    info = vm.load(code)
    BYTECODE.poke(ctx, info.checksum, code)
    if info.migrate_version is not None:
        MIGRATE_VERSIONS.poke(ctx, info.checksum, info.migrate_version)
    return info.checksum


def unpack_code(upload: bytes, gas: GasMeter) -> bytes:
    """Charge for an upload before any work on it. A gzip file ends with its unzipped size."""
    if not upload:
        raise EmptyError("the code")
    zipped = upload.startswith(_GZIP_MAGIC)
    size = int.from_bytes(upload[-4:], "little") if zipped else len(upload)
    if size > MAX_CODE_BYTES:
        found = "the gzip file is cut short or holds" if zipped else "the code has"
        raise LimitError(f"{found} {size} bytes, and the limit is {MAX_CODE_BYTES}")
    gas.consume(UPLOAD_GAS + UPLOAD_GAS_PER_BYTE * size, "upload")
    if not zipped:
        return upload
    gas.consume(UNZIP_GAS_PER_BYTE * len(upload), "unzip")
    # One error for every fault, since builds of zlib may notice them in a different order.
    damaged = InvalidCodeError("the gzip file is damaged, cut short or followed by other data")
    stream = zlib.decompressobj(_GZIP_FORMAT)
    try:
        code = stream.decompress(upload, size + 1)
    except zlib.error:
        raise damaged from None
    if not stream.eof or stream.unused_data:
        raise damaged
    return code
