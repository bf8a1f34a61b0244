"""Transactions before they are signed. Nothing here needs a key."""

from collections.abc import Iterable

from google.protobuf.message import Message

from cronmod.proto import secp256k1_pb, signing_pb, tx_pb
from cronmod.sdk.coins import Coins, to_wire
from cronmod.sdk.wire import pack


def unsigned_tx(
    messages: Iterable[Message],
    *,
    gas_limit: int = 0,
    fee: Coins = (),
    memo: str = "",
    timeout_height: int = 0,
) -> tx_pb.Tx:
    return tx_pb.Tx(
        body=tx_pb.TxBody(messages=map(pack, messages), memo=memo, timeout_height=timeout_height),
        auth_info=tx_pb.AuthInfo(fee=tx_pb.Fee(amount=to_wire(fee), gas_limit=gas_limit)),
    )


def awaiting_signature(tx: tx_pb.Tx, public_key: bytes, sequence: int) -> tx_pb.TxRaw:
    """With one signer and an empty signature. A simulation needs no more, nor even the key."""
    signer = tx_pb.SignerInfo(
        public_key=pack(secp256k1_pb.PubKey(key=public_key)) if public_key else None,
        mode_info=tx_pb.ModeInfo(single=tx_pb.ModeInfo.Single(mode=signing_pb.SIGN_MODE_DIRECT)),
        sequence=sequence,
    )
    auth_info = tx_pb.AuthInfo(signer_infos=[signer], fee=tx.auth_info.fee)
    return tx_pb.TxRaw(
        body_bytes=tx.body.SerializeToString(),
        auth_info_bytes=auth_info.SerializeToString(),
        signatures=[b""],
    )
