"""What a transaction must pass before its messages run: limits, signers, sequences and the fee."""

from enum import Enum, auto

from cronmod.sdk.addresses import GOV_ADDRESS
from cronmod.sdk.coins import Coins, format_coins, read_coins
from cronmod.sdk.context import Context
from cronmod.sdk.errors import (
    ChainError,
    InsufficientFeeError,
    InvalidCoinsError,
    InvalidPubKeyError,
    MemoTooLargeError,
    NoSignaturesError,
    NotSupportedError,
    TooManySignaturesError,
    TxTimeoutHeightError,
    UnauthorizedError,
    UnknownAddressError,
    WrongSequenceError,
)
from cronmod.sdk.gas import GasMeter
from cronmod.sdk.router import Router
from cronmod_node.gas_price import GasPrice
from cronmod_node.modules.auth import ACCOUNTS, PARAMS, PUBLIC_KEY_BYTES, read_public_key
from cronmod_node.modules.bank import Bank
from cronmod_node.tx.decoding import Tx
from cronmod_node.tx.signatures import SignatureChecker

# Flat and always charged, so that a simulation without a fee still covers it.
FEE_TRANSFER_GAS = 8_000
MAX_FEE_COINS = 4
# What a simulated transaction may lack for each signer: signature, public key, fee and gas limit.
_UNSIGNED_BYTES = 200


class Mode(Enum):
    CHECK = auto()
    RECHECK = auto()
    SIMULATE = auto()
    DELIVER = auto()


class Admission:
    def __init__(self, router: Router, bank: Bank) -> None:
        self._router = router
        self._bank = bank
        self._signatures = SignatureChecker()

    def admit(self, ctx: Context, tx: Tx, mode: Mode, min_price: GasPrice | None = None) -> None:
        """Take the fee and advance the sequences. The caller opens the branch."""
        params, body, fee = PARAMS.get(ctx), tx.body, tx.auth_info.fee
        if 0 < body.timeout_height < ctx.height:
            raise TxTimeoutHeightError(
                f"block height: {ctx.height}, timeout height: {body.timeout_height}"
            )
        if (memo_bytes := len(body.memo.encode())) > params.max_memo_characters:
            raise MemoTooLargeError(
                f"the memo has {memo_bytes} bytes; the limit is {params.max_memo_characters}"
            )
        signers = self._signers(ctx, tx, params.tx_sig_limit)
        size = tx.size + (_UNSIGNED_BYTES * len(signers) if mode is Mode.SIMULATE else 0)
        ctx.gas.consume(params.tx_size_cost_per_byte * size, "txSize")
        coins = read_coins(fee.amount)
        if min_price:
            _require_fee(coins, min_price, fee.gas_limit)
        for index, signer in enumerate(signers):
            ctx.gas.consume(params.sig_verify_cost_secp256k1, "ante verify: secp256k1")
            self._authenticate(ctx, tx, index, signer, mode)
        payer = ctx.chain.addresses.raw[fee.payer] if fee.payer else signers[0]
        if fee.granter and ctx.chain.addresses.raw[fee.granter] != payer:
            raise NotSupportedError("fee grants")
        self._collect_fee(ctx, payer, coins)

    def _signers(self, ctx: Context, tx: Tx, limit: int) -> list[bytes]:
        addresses = [self._router.signer(ctx, message) for message in tx.messages]
        if payer := tx.auth_info.fee.payer:
            addresses.append(ctx.chain.addresses.raw[payer])
        signers = list(dict.fromkeys(addresses))
        signature_count = len(tx.raw.signatures)
        if not signature_count:
            raise NoSignaturesError("the transaction is not signed")
        if len(signers) > limit:
            raise TooManySignaturesError(f"signatures: {len(signers)}, limit: {limit}")
        if not len(signers) == signature_count == len(tx.auth_info.signer_infos):
            raise UnauthorizedError(
                f"wrong number of signers; expected {len(signers)}, got {signature_count} "
                f"signatures and {len(tx.auth_info.signer_infos)} signer infos"
            )
        return signers

    def _authenticate(self, ctx: Context, tx: Tx, index: int, signer: bytes, mode: Mode) -> None:
        info = tx.auth_info.signer_infos[index]
        text = ctx.chain.addresses.text[signer]
        if (account := ACCOUNTS.find(ctx, signer)) is None:
            raise UnknownAddressError(f"account {text} does not exist; send it some coins first")
        if mode is Mode.SIMULATE:
            # A dry run may know only the address, and storing the key will cost gas.
            account.public_key = account.public_key or bytes(PUBLIC_KEY_BYTES)
        elif info.HasField("public_key"):
            # Even if it is known: amino JSON leaves it unsigned, for anyone to pad or replace.
            account.public_key = read_public_key(info.public_key, signer, account.public_key)
        elif not account.public_key:
            raise InvalidPubKeyError(f"the first transaction of {text} must carry its key")
        if info.sequence != account.sequence:
            raise WrongSequenceError(
                f"account sequence mismatch, expected {account.sequence}, got {info.sequence}"
            )
        if mode is Mode.DELIVER or mode is Mode.CHECK:
            signature, sign_mode = tx.raw.signatures[index], info.mode_info.single.mode
            self._signatures.verify(tx, sign_mode, signature, account, ctx.chain.chain_id)
        ctx.emit("tx", ("acc_seq", f"{text}/{account.sequence}"))
        account.sequence += 1
        ACCOUNTS.set(ctx, signer, account)

    def _collect_fee(self, ctx: Context, payer: bytes, coins: Coins) -> None:
        if len(coins) > MAX_FEE_COINS:
            raise InvalidCoinsError(f"a fee has at most {MAX_FEE_COINS} denominations")
        gas = ctx.gas
        gas.consume(FEE_TRANSFER_GAS * (len(coins) or 1), "fee")
        ctx.gas = GasMeter()
        try:
            self._bank.send(ctx, payer, GOV_ADDRESS, coins)
        except ChainError as error:
            raise error.at("paying the fee") from None
        finally:
            ctx.gas = gas
        ctx.emit("tx", ("fee", format_coins(coins)), ("fee_payer", ctx.chain.addresses.text[payer]))


def _require_fee(coins: Coins, price: GasPrice, gas_limit: int) -> None:
    denom, required = price.fee(gas_limit)
    if dict(coins).get(denom, 0) < required:
        raise InsufficientFeeError(
            f"insufficient fees; got: {format_coins(coins[:MAX_FEE_COINS])} "
            f"required: {required}{denom}"
        )
