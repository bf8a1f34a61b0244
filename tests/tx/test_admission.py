"""What a transaction must pass before its messages run."""

import pytest

from cronmod.proto import abci_pb, bank_pb, google_pb, secp256k1_pb
from cronmod.sdk.wire import length_delimited, pack
from cronmod_node.client.keys import Key
from cronmod_node.client.messages import coins, send
from cronmod_node.client.results import read_events
from cronmod_node.testing import STARTING_BALANCE
from cronmod_node.tx.decoding import MAX_TX_BYTES
from cronmod_node.vm.crypto.ecdsa import K1_ORDER
from tests.support.chains import ALICE, BOB, CAROL
from tests.tx.drafts import AMINO, DIRECT, PAYMENT, Draft, check, deliver

each_mode = pytest.mark.parametrize("mode", [DIRECT, AMINO])
UNKNOWN_FIELD = length_delimited(15, b"?")
DAVE = Key.for_testing("dave")


def expect_refusal(chain, tx, code, cause):
    """The mempool and a block refuse it alike, and it changes nothing."""
    before = chain.export_state()
    for result in (check(chain, tx), *deliver(chain, tx)):
        assert cause in result.log
        assert (result.codespace, result.code) == ("sdk", code)
    assert chain.export_state() == before
    assert chain.broadcast(Draft(chain).signed())


def assign(part, **fields):
    def spoil(draft):
        for name, value in fields.items():
            setattr(getattr(draft, part) if part else draft, name, value)

    return spoil


def with_key(**fields):
    return lambda draft: draft.signer.public_key.MergeFrom(google_pb.Any(**fields))


def with_message(packed):
    return lambda draft: draft.body.messages[0].CopyFrom(packed)


BAD_DRAFTS = {
    "check the key, the account number": (4, assign("", numbers=[99])),
    "and the chain id (cronmod-test)": (4, assign("", chain_id="other")),
    "signature verification failed": (4, assign("", keys=[DAVE])),
    "account sequence mismatch, expected 0, got 1": (32, assign("signer", sequence=1)),
    "the memo has 258 bytes": (12, assign("body", memo="é" * 129)),
    "out of gas in location: txSize": (11, assign("fee", gas_limit=0)),
    "exceeds block max gas 20000000": (41, assign("fee", gas_limit=2**64 - 1)),
    "fee grants": (37, assign("fee", granter=BOB)),
    "wrong number of signers; expected 2": (4, assign("fee", payer=BOB)),
    "unordered transactions": (37, assign("body", unordered=True)),
    "sign mode 2": (37, lambda draft: setattr(draft.signer.mode_info.single, "mode", 2)),
    "is not signed": (15, assign("", keys=[])),
    "must carry its key": (8, lambda draft: draft.signer.ClearField("public_key")),
    "does not match": (8, with_key(value=length_delimited(1, DAVE.public_key))),
    "compressed form": (8, with_key(value=length_delimited(1, bytes(65)))),
    "signs here": (8, with_key(type_url="/cosmos.crypto.ed25519.PubKey")),
    "paying the fee": (5, lambda draft: draft.fee.amount.extend(coins("1uatom"))),
    "appears twice": (10, lambda draft: draft.fee.amount.extend(coins("1untrn"))),
    "at most 4 denominations": (10, lambda d: d.fee.amount.extend(coins("1aaa,1bbb,1ccc,1ddd"))),
    "1 to 1000 messages, not 0": (18, lambda draft: draft.body.ClearField("messages")),
    "not 1001": (18, lambda draft: draft.body.messages.extend([pack(PAYMENT)] * 1_000)),
    "this chain has none": (31, lambda draft: draft.body.extension_options.add()),
    "TxBody has an unknown field": (2, lambda draft: draft.body.MergeFromString(UNKNOWN_FIELD)),
    "AuthInfo has an unknown field": (2, lambda draft: draft.fee.MergeFromString(UNKNOWN_FIELD)),
    'no message type "/x.Msg"': (2, with_message(google_pb.Any(type_url="/x.Msg"))),
    "message 0: the bytes are not a whole": (
        2,
        with_message(google_pb.Any(type_url=pack(PAYMENT).type_url, value=b"\n\1\xff")),
    ),
    "the address is empty": (7, with_message(pack(bank_pb.MsgSend()))),
    "send it some coins first": (9, with_message(pack(send(DAVE.address, BOB, "1untrn")))),
}


@pytest.mark.parametrize("cause", BAD_DRAFTS)
def test_a_bad_transaction_gets_the_sdks_code_and_its_cause(chain, cause):
    code, spoil = BAD_DRAFTS[cause]
    spoil(draft := Draft(chain))
    expect_refusal(chain, draft.signed(), code, cause)


@pytest.mark.parametrize(
    ("spoil", "code", "cause"),
    [
        (lambda tx: b"", 2, "is empty"),
        (lambda tx: b"garbage", 2, "not a whole"),
        (lambda tx: tx[:-1], 2, "not a whole"),
        (lambda tx: tx + UNKNOWN_FIELD, 2, "unknown field"),
        (lambda tx: length_delimited(1, b"padding") + tx, 2, "canonical"),
        (lambda tx: tx + length_delimited(3, bytes(64)), 4, "wrong number of signers"),
        (lambda tx: tx[:-64] + bytes(64), 4, "signature verification failed"),
        (lambda tx: tx[:-64] + b"\xff" * 64, 4, "signature verification failed"),
        (lambda tx: tx[:-66] + length_delimited(3, tx[-64:] + b"\0"), 4, "verification failed"),
        # The other S that fits the signature would give the transaction a second hash.
        (lambda tx: tx[:-32] + (K1_ORDER - int.from_bytes(tx[-32:])).to_bytes(32), 4, "signature"),
        (lambda tx: bytes(MAX_TX_BYTES + 1), 21, "the limit is 1048576"),
    ],
)
def test_damaged_bytes_get_a_code_and_a_cause(chain, spoil, code, cause):
    expect_refusal(chain, spoil(Draft(chain).signed()), code, cause)


@each_mode
def test_a_transaction_works_once(chain, mode):
    tx = Draft(chain, mode=mode).signed()
    assert [result.code for result in deliver(chain, tx, tx)] == [0, 32]
    assert chain.balance(BOB) == STARTING_BALANCE + 1
    expect_refusal(chain, tx, 32, "expected 1, got 0")


@each_mode
@pytest.mark.parametrize(
    "tamper",
    [
        assign("body", memo="changed"),
        assign("body", timeout_height=99),
        assign("fee", gas_limit=199_999),
        lambda draft: setattr(draft.fee.amount[0], "amount", "501"),
        with_message(pack(send(ALICE, CAROL, "1untrn"))),
    ],
)
def test_a_signature_fits_nothing_else_though_the_mempool_accepted_it(chain, mode, tamper):
    draft = Draft(chain, mode=mode)
    original = draft.raw()
    assert check(chain, original.SerializeToString()).code == 0
    chain.make_block([])
    tamper(draft)
    forged = draft.raw()
    forged.signatures[0] = original.signatures[0]
    expect_refusal(chain, forged.SerializeToString(), 4, "signature verification failed")


def test_a_known_key_may_be_left_out_but_not_replaced_or_padded(chain):
    chain.broadcast(Draft(chain).signed())
    draft = Draft(chain, mode=AMINO)
    draft.signer.public_key.value += length_delimited(15, bytes(10_000))
    expect_refusal(chain, draft.signed(), 8, "compressed form")
    draft = Draft(chain, mode=AMINO)
    draft.signer.public_key.CopyFrom(pack(secp256k1_pb.PubKey(key=DAVE.public_key)))
    expect_refusal(chain, draft.signed(), 8, "does not match")
    draft = Draft(chain)
    draft.signer.ClearField("public_key")
    assert chain.broadcast(draft.signed())


def test_a_transaction_is_valid_up_to_its_timeout_height(chain):
    chain.advance()
    draft = Draft(chain)
    draft.body.timeout_height = chain.height + 1
    assert chain.broadcast(draft.signed()).height == draft.body.timeout_height
    draft.signer.sequence += 1
    expect_refusal(chain, draft.signed(), 30, "timeout height: 2")


@pytest.mark.parametrize("fee", ["500untrn", ""])
def test_the_minimum_gas_price_rounds_up_and_binds_only_the_mempool(chain, fee):
    tx = Draft(chain, gas=200_001, fee=fee).signed()
    refusal = check(chain, tx)
    assert refusal.code == 13
    assert f"insufficient fees; got: {fee} required: 501untrn" in refusal.log
    assert check(chain, Draft(chain, gas=200_001, fee="501untrn").signed()).gas_wanted == 200_001
    assert deliver(chain, tx)[0].code == 0


def test_signers_sign_in_order_each_in_its_own_mode_and_the_named_payer_pays(chain):
    def draft(*signers):
        messages = PAYMENT, send(BOB, ALICE, "10untrn"), PAYMENT
        built = Draft(chain, *messages, signers=signers)
        built.auth_info.signer_infos[1].mode_info.single.mode = AMINO
        built.fee.payer = CAROL
        return built

    result = chain.broadcast(draft(chain.alice, chain.bob, chain.carol).signed())
    assert [chain.balance(one) - STARTING_BALANCE for one in (ALICE, BOB, CAROL)] == [8, -8, -500]
    assert [event.attributes for event in result.events if event.type == "tx"] == [
        *[{"acc_seq": f"{address}/0"} for address in (ALICE, BOB, CAROL)],
        {"fee": "500untrn", "fee_payer": CAROL},
    ]
    expect_refusal(chain, draft(chain.bob, chain.alice, chain.carol).signed(), 8, "does not match")
    forged = draft(chain.alice, chain.bob, chain.carol)
    forged.keys = [chain.alice, chain.bob, chain.bob]
    expect_refusal(chain, forged.signed(), 4, "signature verification failed")


def test_at_most_seven_sign(chain):
    keys = [Key.for_testing(str(number)) for number in range(8)]
    chain.transact(*[send(ALICE, key.address, "9000untrn") for key in keys])
    seven, eight = (
        Draft(chain, *[send(key.address, BOB, "1untrn") for key in some], signers=some, gas=10**6)
        for some in (keys[:7], keys)
    )
    expect_refusal(chain, eight.signed(), 14, "signatures: 8, limit: 7")
    assert chain.broadcast(seven.signed())


def test_the_mempool_counts_pending_sequences_and_fees(chain):
    half = f"{STARTING_BALANCE // 2}untrn"
    txs = [Draft(chain, fee=half, ahead=ahead).signed() for ahead in range(3)]
    assert [check(chain, txs[index]).code for index in (1, 0, 0, 1, 2)] == [32, 0, 32, 0, 5]


def test_a_recheck_drops_what_the_last_block_made_invalid(chain):
    stale, following = (Draft(chain, ahead=ahead).signed() for ahead in range(2))
    expiring = Draft(chain, send(BOB, ALICE, "1untrn"), signers=[chain.bob])
    expiring.body.timeout_height = 1
    for tx in (stale, following, expiring.signed()):
        assert chain.driver.submit(tx).code == 0
    [rival] = deliver(chain, Draft(chain, send(ALICE, CAROL, "1untrn")).signed())
    assert rival.code == 0
    assert list(chain.driver.mempool) == [following]
    assert check(chain, Draft(chain, ahead=1).signed()).code == 0


def test_a_recheck_skips_only_the_signature(chain):
    raw = Draft(chain).raw()
    raw.signatures[0] = bytes(64)
    tx = raw.SerializeToString()
    assert [check(chain, tx, abci_pb.RECHECK).code for _ in range(2)] == [0, 32]
    [result] = deliver(chain, tx)
    assert (result.code, read_events(result.events)) == (4, [])
