"""Who holds power over the scheduler."""

from cronmod.schedules.state import EXTRA_PARAMS, PARAMS
from cronmod.sdk.addresses import GOV_ADDRESS
from cronmod.sdk.context import Context


def is_authority(ctx: Context, address: bytes) -> bool:
    """Governance, or a sub-authority."""
    return (
        address == GOV_ADDRESS
        or ctx.chain.addresses.text[address] in EXTRA_PARAMS.get(ctx).sub_authorities
    )


def is_security_address(ctx: Context, address: bytes) -> bool:
    return ctx.chain.addresses.text[address] == PARAMS.get(ctx).security_address
