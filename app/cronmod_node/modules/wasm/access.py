"""Who may upload code, instantiate it and change a contract. Governance always may."""

from cronmod.proto import wasm_pb
from cronmod.sdk.addresses import GOV_ADDRESS
from cronmod.sdk.context import Context
from cronmod.sdk.errors import UnauthorizedError, located
from cronmod_node.modules.wasm.errors import DuplicateError, EmptyError, InvalidError, LimitError
from cronmod_node.modules.wasm.state import PARAMS, Contract

MAX_LISTED_ADDRESSES = 50

NOBODY = wasm_pb.ACCESS_TYPE_NOBODY
LISTED = wasm_pb.ACCESS_TYPE_ANY_OF_ADDRESSES
EVERYBODY = wasm_pb.ACCESS_TYPE_EVERYBODY
# Narrowest first.
PERMISSION_NAMES = {NOBODY: "Nobody", LISTED: "AnyOfAddresses", EVERYBODY: "Everybody"}
_BREADTH = {permission: breadth for breadth, permission in enumerate(PERMISSION_NAMES)}


def _check_permission(permission: int) -> None:
    if permission not in PERMISSION_NAMES:
        raise InvalidError("the permission must be Nobody, AnyOfAddresses or Everybody")


def checked_config(ctx: Context, config: wasm_pb.AccessConfig) -> wasm_pb.AccessConfig:
    _check_permission(config.permission)
    if config.permission != LISTED:
        if config.addresses:
            raise InvalidError("only the permission AnyOfAddresses takes addresses")
    elif not config.addresses:
        raise EmptyError("the addresses of AnyOfAddresses")
    if len(config.addresses) > MAX_LISTED_ADDRESSES:
        raise LimitError(f"a permission lists at most {MAX_LISTED_ADDRESSES} addresses")
    addresses = [ctx.chain.addresses.normalised(address) for address in config.addresses]
    if len(set(addresses)) != len(addresses):
        raise DuplicateError("an address is listed twice")
    return wasm_pb.AccessConfig(permission=config.permission, addresses=addresses)


def set_params(ctx: Context, params: wasm_pb.Params) -> None:
    with located("code_upload_access"):
        upload = checked_config(ctx, params.code_upload_access)
    default = params.instantiate_default_permission
    with located("instantiate_default_permission"):
        _check_permission(default)
    checked = wasm_pb.Params(code_upload_access=upload, instantiate_default_permission=default)
    PARAMS.set(ctx, checked)


def default_config(ctx: Context, creator: str) -> wasm_pb.AccessConfig:
    permission = PARAMS.get(ctx).instantiate_default_permission
    addresses = [creator] if permission == LISTED else []
    return wasm_pb.AccessConfig(permission=permission, addresses=addresses)


def is_broader(config: wasm_pb.AccessConfig, bound: wasm_pb.AccessConfig) -> bool:
    return _BREADTH[config.permission] > _BREADTH[bound.permission]


def is_within(config: wasm_pb.AccessConfig, bound: wasm_pb.AccessConfig) -> bool:
    if config.permission == bound.permission == LISTED:
        return set(config.addresses) <= set(bound.addresses)
    return not is_broader(config, bound)


def allows(config: wasm_pb.AccessConfig, actor: str) -> bool:
    return config.permission == EVERYBODY or actor in config.addresses


def require(ctx: Context, actor: str, allowed: bool, refusal: str) -> None:
    if not allowed and ctx.chain.addresses.raw[actor] != GOV_ADDRESS:
        raise UnauthorizedError(f"{actor} {refusal}")


def require_admin(ctx: Context, actor: str, contract: Contract) -> None:
    admin = contract.info.admin
    reason = f"its admin is {admin}" if admin else "it has no admin"
    require(ctx, actor, actor == admin, f"may not change contract {contract.text}: {reason}")
