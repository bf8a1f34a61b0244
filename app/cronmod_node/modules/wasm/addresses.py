"""Contracts' addresses, derived as wasmd derives them."""

from cronmod.sdk.addresses import derived_address
from cronmod.sdk.collections import U64
from cronmod.sdk.context import Context
from cronmod_node.modules.wasm.errors import EmptyError, LimitError
from cronmod_node.modules.wasm.state import CONTRACTS, NEXT_INSTANCE_ID

MAX_SALT_BYTES = 64


def next_address(ctx: Context, code_id: int) -> bytes:
    # A genesis that brings in contracts from another chain may have taken some numbers.
    while True:
        address = derived_address(
            "wasm", U64.encode(code_id) + U64.encode(NEXT_INSTANCE_ID.add(ctx))
        )
        if not CONTRACTS.has(ctx, address):
            return address


def predictable_address(checksum: bytes, creator: bytes, salt: bytes, message: bytes) -> bytes:
    if not salt:
        raise EmptyError("the salt")
    if len(salt) > MAX_SALT_BYTES:
        raise LimitError(f"the salt has {len(salt)} bytes, and may have {MAX_SALT_BYTES}")
    parts = (checksum, creator, salt, message)
    return derived_address("wasm", b"".join([U64.encode(len(part)) + part for part in parts]))
