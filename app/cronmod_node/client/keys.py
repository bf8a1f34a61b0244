"""secp256k1 keys, and signing transactions with them."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Self

from coincurve import PrivateKey
from google.protobuf.message import Message

from cronmod.proto import secp256k1_pb, signing_pb, tx_pb
from cronmod.sdk.addresses import DEFAULT_PREFIX, AddressCodec
from cronmod.sdk.coins import Coins, to_wire
from cronmod.sdk.wire import pack
from cronmod_node.modules.auth import key_address
from cronmod_node.tx.signatures import SIGNATURE_BYTES, direct_sign_doc


class Key:
    def __init__(self, secret: bytes, prefix: str = DEFAULT_PREFIX) -> None:
        self._private = PrivateKey(secret)
        self.public_key = self._private.public_key.format()
        self.address = AddressCodec(prefix).text[key_address(self.public_key)]

    @classmethod
    def for_testing(cls, name: str, prefix: str = DEFAULT_PREFIX) -> Self:
        """Anyone who knows the name has the key."""
        return cls(sha256(name.encode()).digest(), prefix)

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
        body = tx_pb.TxBody(messages=map(pack, messages), memo=memo, timeout_height=timeout_height)
        signer = tx_pb.SignerInfo(
            public_key=pack(secp256k1_pb.PubKey(key=self.public_key)),
            mode_info=tx_pb.ModeInfo(
                single=tx_pb.ModeInfo.Single(mode=signing_pb.SIGN_MODE_DIRECT)
            ),
            sequence=sequence,
        )
        auth_info = tx_pb.AuthInfo(
            signer_infos=[signer], fee=tx_pb.Fee(amount=to_wire(fee), gas_limit=gas_limit)
        )
        raw = tx_pb.TxRaw(
            body_bytes=body.SerializeToString(), auth_info_bytes=auth_info.SerializeToString()
        )
        raw.signatures.append(self.sign(direct_sign_doc(raw, chain_id, account_number)))
        return raw.SerializeToString()
