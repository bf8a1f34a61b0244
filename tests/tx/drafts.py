"""Transactions built part by part, so that a test can spoil any part."""

from cronmod.proto import abci_pb, secp256k1_pb, signing_pb, tx_pb
from cronmod.sdk.wire import pack
from cronmod_node.client.messages import coins, send
from cronmod_node.tx.amino import amino_sign_docs
from cronmod_node.tx.signatures import direct_sign_doc
from tests.support.chains import ALICE, BOB

DIRECT, AMINO = signing_pb.SIGN_MODE_DIRECT, signing_pb.SIGN_MODE_LEGACY_AMINO_JSON
PAYMENT = send(ALICE, BOB, "1untrn")


class Draft:
    """By default alice pays bob, at exactly the minimum gas price."""

    def __init__(self, chain, *messages, signers=None, mode=DIRECT, gas=200_000, fee=None, ahead=0):
        self.chain_id = chain.chain_id
        self.keys = signers or [chain.alice]
        accounts = [chain.account(key.address) for key in self.keys]
        self.numbers = [account.account_number for account in accounts]
        self.body = tx_pb.TxBody(messages=map(pack, messages or [PAYMENT]))
        amount = coins(f"{-(-gas // 400)}untrn" if fee is None else fee)
        self.auth_info = tx_pb.AuthInfo(fee=tx_pb.Fee(amount=amount, gas_limit=gas))
        for key, account in zip(self.keys, accounts, strict=True):
            info = self.auth_info.signer_infos.add(
                public_key=pack(secp256k1_pb.PubKey(key=key.public_key)),
                sequence=account.sequence + ahead,
            )
            info.mode_info.single.mode = mode
        self.fee, self.signer = self.auth_info.fee, self.auth_info.signer_infos[0]

    def raw(self):
        raw = tx_pb.TxRaw(
            body_bytes=self.body.SerializeToString(),
            auth_info_bytes=self.auth_info.SerializeToString(),
        )
        infos = self.auth_info.signer_infos
        for key, number, info in zip(self.keys, self.numbers, infos, strict=False):
            if info.mode_info.single.mode == AMINO:
                context = {"account_number": number, "sequence": info.sequence}
                document = next(
                    amino_sign_docs(self.body, self.fee, chain_id=self.chain_id, **context)
                )
            else:
                document = direct_sign_doc(raw, self.chain_id, number)
            raw.signatures.append(key.sign(document))
        return raw

    def signed(self):
        return self.raw().SerializeToString()


def check(chain, tx, kind=abci_pb.NEW):
    return chain.app.check_tx(abci_pb.RequestCheckTx(tx=tx, type=kind))


def deliver(chain, *txs):
    """The results of a block whose proposer did not check its transactions."""
    return chain.make_block(list(txs)).response.tx_results
