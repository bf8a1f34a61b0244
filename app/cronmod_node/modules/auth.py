"""Accounts: their numbers, sequences and public keys."""

from collections.abc import Mapping
from hashlib import sha256

from Crypto.Hash import RIPEMD160
from msgspec import Struct

from cronmod.proto import auth_pb, google_pb, secp256k1_pb
from cronmod.sdk.addresses import module_address
from cronmod.sdk.collections import BYTES, Schema, message, record
from cronmod.sdk.context import Context
from cronmod.sdk.errors import (
    InvalidPubKeyError,
    InvalidRequestError,
    NotFoundError,
    located,
    quoted,
)
from cronmod.sdk.module import Module, require_gov
from cronmod.sdk.pagination import paginate
from cronmod.sdk.wire import length_delimited, pack, parse_strictly, type_url

MODULE_ACCOUNTS = {module_address(name): name for name in ("gov", "cron", "job")}
PUBLIC_KEY_BYTES = 33

_MAX_COUNTER = 2**62
_PUBLIC_KEY_URL = type_url(secp256k1_pb.PubKey)
# Outside these, no transaction could pass, and so no proposal could mend the mistake.
_PARAM_RANGES = {
    "max_memo_characters": (1, 65_536),
    "tx_sig_limit": (1, 100),
    "tx_size_cost_per_byte": (1, 100),
    "sig_verify_cost_ed25519": (1, 100_000),
    "sig_verify_cost_secp256k1": (1, 100_000),
}


class Account(Struct, array_like=True, gc=False):
    number: int
    sequence: int = 0
    public_key: bytes = b""


_SCHEMA = Schema("auth")
PARAMS = _SCHEMA.item(1, message(auth_pb.Params).cached())
NEXT_NUMBER = _SCHEMA.counter(2)
ACCOUNTS = _SCHEMA.map(3, BYTES, record(Account))


def ensure_account(ctx: Context, address: bytes) -> None:
    if not ACCOUNTS.has(ctx, address):
        ACCOUNTS.set(ctx, address, Account(NEXT_NUMBER.add(ctx)))


def key_address(public_key: bytes) -> bytes:
    return RIPEMD160.new(sha256(public_key).digest()).digest()


def read_public_key(packed: google_pb.Any, address: bytes, known: bytes = b"") -> bytes:
    """`known` is the key that the account already has, which needs no hashing."""
    if packed.type_url != _PUBLIC_KEY_URL:
        raise InvalidPubKeyError(
            f"only {_PUBLIC_KEY_URL} signs here, not {quoted(packed.type_url)}"
        )
    value = packed.value
    key = value[-PUBLIC_KEY_BYTES:]
    if len(key) != PUBLIC_KEY_BYTES or value != length_delimited(1, key):
        raise InvalidPubKeyError(f"the key must be in compressed form, of {PUBLIC_KEY_BYTES} bytes")
    if key != known and key_address(key) != address:
        raise InvalidPubKeyError("the public key does not match the signer's address")
    return key


class Auth(Module[auth_pb.GenesisState]):
    name = "auth"

    def services(self) -> Mapping[str, object]:
        return {"cosmos.auth.v1beta1.Msg": _Messages(), "cosmos.auth.v1beta1.Query": _Queries()}

    def default_genesis(self, denom: str) -> auth_pb.GenesisState:
        params = auth_pb.Params(
            max_memo_characters=256,
            tx_sig_limit=7,
            tx_size_cost_per_byte=10,
            sig_verify_cost_ed25519=590,
            sig_verify_cost_secp256k1=1_000,
        )
        return auth_pb.GenesisState(params=params)

    def import_genesis(self, ctx: Context, section: auth_pb.GenesisState, /) -> None:
        _set_params(ctx, section.params)
        accounts: dict[bytes, Account] = {}
        for index, packed in enumerate(section.accounts):
            with located(f"accounts[{index}]"):
                address, account = _read_account(ctx, packed)
                if accounts.setdefault(address, account) is not account:
                    raise InvalidRequestError(
                        f"{ctx.chain.addresses.text[address]} is listed twice"
                    )
        NEXT_NUMBER.set(ctx, max((account.number + 1 for account in accounts.values()), default=0))
        taken = set()
        for address, account in accounts.items():
            # Files written by hand leave every number at 0. The SDK also renumbers those.
            if account.number in taken:
                account.number = NEXT_NUMBER.add(ctx)
            taken.add(account.number)
            ACCOUNTS.set(ctx, address, account)
        for address in MODULE_ACCOUNTS:
            ensure_account(ctx, address)

    def export_genesis(self, ctx: Context) -> auth_pb.GenesisState:
        accounts = [_packed(ctx, address, account) for address, account in ACCOUNTS.items(ctx)]
        return auth_pb.GenesisState(params=PARAMS.get(ctx), accounts=accounts)


class _Messages:
    def update_params(
        self, ctx: Context, update: auth_pb.MsgUpdateParams
    ) -> auth_pb.MsgUpdateParamsResponse:
        require_gov(ctx, update.authority)
        _set_params(ctx, update.params)
        return auth_pb.MsgUpdateParamsResponse()


class _Queries:
    def account(
        self, ctx: Context, request: auth_pb.QueryAccountRequest
    ) -> auth_pb.QueryAccountResponse:
        return auth_pb.QueryAccountResponse(account=_packed(ctx, *_load(ctx, request.address)))

    def account_info(
        self, ctx: Context, request: auth_pb.QueryAccountInfoRequest
    ) -> auth_pb.QueryAccountInfoResponse:
        return auth_pb.QueryAccountInfoResponse(info=_base(ctx, *_load(ctx, request.address)))

    def accounts(
        self, ctx: Context, request: auth_pb.QueryAccountsRequest
    ) -> auth_pb.QueryAccountsResponse:
        page, paging = paginate(ctx, ACCOUNTS, request.pagination)
        accounts = [_packed(ctx, address, account) for address, account in page]
        return auth_pb.QueryAccountsResponse(accounts=accounts, pagination=paging)

    def params(self, ctx: Context, _: auth_pb.QueryParamsRequest) -> auth_pb.QueryParamsResponse:
        return auth_pb.QueryParamsResponse(params=PARAMS.get(ctx))

    def module_accounts(
        self, ctx: Context, _: auth_pb.QueryModuleAccountsRequest
    ) -> auth_pb.QueryModuleAccountsResponse:
        accounts = [_module_account(ctx, name) for name in sorted(MODULE_ACCOUNTS.values())]
        return auth_pb.QueryModuleAccountsResponse(accounts=accounts)

    def module_account_by_name(
        self, ctx: Context, request: auth_pb.QueryModuleAccountByNameRequest
    ) -> auth_pb.QueryModuleAccountByNameResponse:
        return auth_pb.QueryModuleAccountByNameResponse(account=_module_account(ctx, request.name))

    def bech32_prefix(
        self, ctx: Context, _: auth_pb.Bech32PrefixRequest
    ) -> auth_pb.Bech32PrefixResponse:
        return auth_pb.Bech32PrefixResponse(bech32_prefix=ctx.chain.addresses.prefix)


def _set_params(ctx: Context, params: auth_pb.Params) -> None:
    for name, (least, most) in _PARAM_RANGES.items():
        if not least <= (value := getattr(params, name)) <= most:
            raise InvalidRequestError(f"params.{name} must be from {least} to {most}, not {value}")
    PARAMS.set(ctx, params)


def _read_account(ctx: Context, packed: google_pb.Any) -> tuple[bytes, Account]:
    if packed.type_url == type_url(auth_pb.ModuleAccount):
        base = parse_strictly(auth_pb.ModuleAccount, packed.value).base_account
    elif packed.type_url == type_url(auth_pb.BaseAccount):
        base = parse_strictly(auth_pb.BaseAccount, packed.value)
    else:
        raise InvalidRequestError(f"{quoted(packed.type_url)} is not a kind of account")
    if max(base.account_number, base.sequence) > _MAX_COUNTER:
        raise InvalidRequestError("account_number and sequence must be at most 2^62")
    address = ctx.chain.addresses.raw[base.address]
    key = read_public_key(base.pub_key, address) if base.HasField("pub_key") else b""
    return address, Account(base.account_number, base.sequence, key)


def _load(ctx: Context, text: str) -> tuple[bytes, Account]:
    address = ctx.chain.addresses.raw[text]
    if (account := ACCOUNTS.find(ctx, address)) is None:
        raise NotFoundError(f"account {text} not found; it exists once it has received coins")
    return address, account


def _module_account(ctx: Context, name: str) -> google_pb.Any:
    if (address := module_address(name)) not in MODULE_ACCOUNTS:
        raise NotFoundError(f"there is no module account named {quoted(name)}")
    return _packed(ctx, *_load(ctx, ctx.chain.addresses.text[address]))


def _base(ctx: Context, address: bytes, account: Account) -> auth_pb.BaseAccount:
    return auth_pb.BaseAccount(
        address=ctx.chain.addresses.text[address],
        pub_key=pack(secp256k1_pb.PubKey(key=account.public_key)) if account.public_key else None,
        account_number=account.number,
        sequence=account.sequence,
    )


def _packed(ctx: Context, address: bytes, account: Account) -> google_pb.Any:
    base = _base(ctx, address, account)
    name = MODULE_ACCOUNTS.get(address)
    return pack(auth_pb.ModuleAccount(base_account=base, name=name) if name else base)
