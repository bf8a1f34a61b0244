"""secp256k1 keys, and signing transactions with them."""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import Self

from bip32 import BIP32
from coincurve import PrivateKey
from google.protobuf.message import Message
from mnemonic import Mnemonic

from cronmod.proto import tx_pb
from cronmod.sdk.addresses import DEFAULT_PREFIX, AddressCodec
from cronmod.sdk.coins import Coins
from cronmod.sdk.errors import quoted
from cronmod_node.client.transactions import awaiting_signature, unsigned_tx
from cronmod_node.errors import UserError
from cronmod_node.modules.auth import key_address
from cronmod_node.tx.signatures import SIGNATURE_BYTES, direct_sign_doc

# Where Cosmos wallets keep their first account.
DEFAULT_HD_PATH = "m/44'/118'/0'/0/0"

_HD_PATH = re.compile(r"m(/(\d{1,9})['hH]?){1,10}", re.ASCII)
_MNEMONIC_LENGTHS = (12, 15, 18, 21, 24)


def new_mnemonic() -> str:
    return Mnemonic("english").generate(256)


class Key:
    def __init__(self, secret: bytes, prefix: str = DEFAULT_PREFIX) -> None:
        self._private = PrivateKey(secret)
        self.secret = secret
        self.public_key = self._private.public_key.format()
        self.raw_address = key_address(self.public_key)
        self.address = AddressCodec(prefix).text[self.raw_address]

    @classmethod
    def for_testing(cls, name: str, prefix: str = DEFAULT_PREFIX) -> Self:
        """Anyone who knows the name has the key."""
        return cls(sha256(name.encode()).digest(), prefix)

    @classmethod
    def from_mnemonic(
        cls, words: str, prefix: str = DEFAULT_PREFIX, *, path: str = DEFAULT_HD_PATH
    ) -> Self:
        """The key that wallets derive from these BIP-39 words."""
        if not _HD_PATH.fullmatch(path):
            raise UserError(f"{quoted(path)} is not a path such as {DEFAULT_HD_PATH}")
        seed = Mnemonic.to_seed(_checked_mnemonic(words))
        return cls(BIP32.from_seed(seed).get_privkey_from_path(path), prefix)

    def sign(self, document: bytes) -> bytes:
        return self._private.sign_recoverable(document)[:SIGNATURE_BYTES]

    def sign_tx(
        self,
        messages: Iterable[Message],
        *,
        chain_id: str,
        account_number: int,
        sequence: int,
        gas_limit: int,
        fee: Coins = (),
        memo: str = "",
        timeout_height: int = 0,
    ) -> bytes:
        tx = unsigned_tx(
            messages, gas_limit=gas_limit, fee=fee, memo=memo, timeout_height=timeout_height
        )
        return self.sign_prepared(tx, chain_id, account_number, sequence)

    def sign_prepared(
        self, tx: tx_pb.Tx, chain_id: str, account_number: int, sequence: int
    ) -> bytes:
        raw = awaiting_signature(tx, self.public_key, sequence)
        raw.signatures[0] = self.sign(direct_sign_doc(raw, chain_id, account_number))
        return raw.SerializeToString()


def _checked_mnemonic(text: str) -> str:
    """Wallets show the words numbered, and people add commas. No error repeats a word."""
    english = Mnemonic("english")
    words = re.findall(r"[^\W\d_]+", text.lower())
    if len(words) not in _MNEMONIC_LENGTHS:
        raise UserError(f"a mnemonic has 12, 15, 18, 21 or 24 words, not {len(words)}")
    for position, word in enumerate(words, 1):
        if word not in english.wordlist:
            raise UserError(f"word {position} of the mnemonic is not in BIP-39's English list")
    if not english.check(mnemonic := " ".join(words)):
        raise UserError("the mnemonic's checksum is wrong; check each word, and their order")
    return mnemonic
