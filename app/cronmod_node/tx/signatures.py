"""secp256k1 signatures over a transaction, in the direct and amino JSON modes."""

from collections.abc import Iterable
from hashlib import sha256

from coincurve import PublicKey
from coincurve.ecdsa import cdata_to_der, deserialize_compact

from cronmod.proto import signing_pb, tx_pb
from cronmod.sdk.errors import NotSupportedError, UnauthorizedError
from cronmod.sdk.memo import Memo
from cronmod_node.modules.auth import Account
from cronmod_node.tx.amino import amino_sign_docs
from cronmod_node.tx.decoding import Tx

SIGNATURE_BYTES = 64

# Decompressing a key is an eighth of checking a signature.
_PUBLIC_KEYS: Memo[bytes, PublicKey] = Memo(PublicKey, max_bytes=16 << 20, size=lambda *_: 200)


def direct_sign_doc(raw: tx_pb.TxRaw, chain_id: str, account_number: int) -> bytes:
    return tx_pb.SignDoc(
        body_bytes=raw.body_bytes,
        auth_info_bytes=raw.auth_info_bytes,
        chain_id=chain_id,
        account_number=account_number,
    ).SerializeToString()


def _is_valid(claim: tuple[bytes, bytes, bytes]) -> bool:
    public_key, digest, signature = claim
    try:
        # libsecp256k1 refuses a high S, as the SDK does.
        der = cdata_to_der(deserialize_compact(signature))
        return _PUBLIC_KEYS[public_key].verify(der, digest, hasher=None)
    except ValueError:
        return False


class SignatureChecker:
    """Remembers verdicts, so that a block does not check again what the mempool has checked."""

    def __init__(self) -> None:
        self._verdicts = Memo(_is_valid, max_bytes=16 << 20, size=lambda claim, verdict: 200)

    def verify(self, tx: Tx, mode: int, signature: bytes, account: Account, chain_id: str) -> None:
        documents: Iterable[bytes]
        if mode == signing_pb.SIGN_MODE_DIRECT:
            documents = (direct_sign_doc(tx.raw, chain_id, account.number),)
        elif mode == signing_pb.SIGN_MODE_LEGACY_AMINO_JSON:
            documents = amino_sign_docs(
                tx.body,
                tx.auth_info.fee,
                chain_id=chain_id,
                account_number=account.number,
                sequence=account.sequence,
            )
        else:
            raise NotSupportedError(f"sign mode {mode}; use direct (1) or amino JSON (127)")
        if len(signature) == SIGNATURE_BYTES:
            for document in documents:
                if self._verdicts[account.public_key, sha256(document).digest(), signature]:
                    return
        raise UnauthorizedError(
            f"signature verification failed; check the key, the account number ({account.number}) "
            f"and the chain id ({chain_id})"
        )
