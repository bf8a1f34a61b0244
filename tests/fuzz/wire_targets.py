"""What arrives on the wire: ABCI frames, transactions, and the amino JSON that they imply."""

import json
import re
from contextlib import suppress
from datetime import timedelta
from random import Random

from cronmod.proto import abci_pb, message_class, tx_pb, wasm_pb
from cronmod.sdk.errors import ChainError
from cronmod.sdk.wire import pack, type_url
from cronmod_node.abci.framing import FrameReader, FramingError, frame
from cronmod_node.client import messages, specs
from cronmod_node.testing import Chain
from cronmod_node.tx.amino import amino_sign_docs
from cronmod_node.tx.decoding import decode_tx
from tests.fuzz.contract_targets import JSON_WORDS
from tests.fuzz.target import CALL_GAS, Target, scratch
from tests.support.contracts import wasm
from tests.support.random_messages import TX_MESSAGES, random_message
from tests.vm.wat import contract

_ADDRESS_FIELD = re.compile("sender|owner|proposer|voter|editor|contract|.*admin|.*address")
_MAX_FRAME_BYTES = 1000
_WIDE_NUMBERS = (b"\xff" * 9 + b"\x01", b"\xff" * 8 + b"\x7f", b"\xff\xff\xff\xff\x0f")


def _frames(pieces):
    """The payloads, or None if the stream is refused, which only closes its connection."""
    reader = FrameReader(_MAX_FRAME_BYTES)
    with suppress(FramingError):
        return [payload for piece in pieces for payload in reader.feed(piece)]
    return None


def framing():
    """The first byte says where to cut the rest, which must make no difference."""

    def run(data):
        size, stream = 1 + sum(data[:1]), data[1:]
        payloads = _frames([stream])
        assert _frames(stream[at : at + size] for at in range(0, len(stream), size)) == payloads
        if payloads:
            assert _frames(map(frame, payloads)) == payloads

    requests = [abci_pb.Request(flush={}), abci_pb.Request(check_tx={"tx": bytes(200)})]
    stream = b"".join(frame(request.SerializeToString()) for request in requests * 2)
    yield Target(run, [bytes([size]) + stream for size in (0, 2, 150)], _WIDE_NUMBERS)


def _random_messages():
    return [random_message(descriptor, Random(descriptor.full_name)) for descriptor in TX_MESSAGES]


def _addressed(chain, message):
    """With addresses where they belong, so that the handler goes on to the other fields."""
    for field, value in message.ListFields():
        if field.name == "authority":
            message.authority = chain.gov_address
        elif isinstance(value, str) and _ADDRESS_FIELD.fullmatch(field.name):
            setattr(message, field.name, chain.alice.address)
    return message


def _sound_messages(chain):
    alice, bob, counter = chain.alice.address, chain.bob.address, chain.deploy(wasm("counter"))
    increment, ref = {"increment": {}}, {"id": 1}
    spec = {
        "trigger": {"cron": "*/5 * * * *", "max_runs": 3},
        "msgs": [specs.call(counter, increment), specs.pay(bob, "1untrn"), specs.stop()],
        "gas_limit": 100_000,
        "condition": specs.all_of(specs.check(counter, {"count": {}}, "/count", "<", 9)),
        "missed_ticks": specs.skip(timedelta(minutes=1)),
        "retries": specs.retry(2, timedelta(seconds=5)),
        "editors": [{"address": bob, "contracts": [counter]}],
    }
    chain.transact(messages.create_job(alice, "old", spec, fund="1000000untrn"))
    payment = messages.send(alice, bob, "5untrn")
    return [
        payment,
        wasm_pb.MsgStoreCode(sender=alice, wasm_byte_code=contract()),
        messages.store_code(alice, contract()),
        messages.instantiate(alice, 1, {}, label="counter", admin=bob, funds="1untrn"),
        messages.execute(alice, counter, increment, "1untrn"),
        messages.add_schedule(alice, "tick", 5, [(counter, increment)]),
        messages.remove_schedule(alice, "tick"),
        messages.proposal(alice, [messages.send(chain.gov_address, bob, "1untrn")], "Pay"),
        messages.create_job(alice, "new", spec, fund="1000000untrn", spend="5untrn"),
        messages.fund_job(alice, ref, "5untrn"),
        messages.withdraw_from_job(alice, ref, "5untrn"),
        messages.exec_as_job(
            alice, "old", [messages.send(chain.job_address("old"), bob, "1untrn")]
        ),
    ]


def transactions():
    """The input is tried as a whole transaction, and then as one message, signed or not.

    No changed byte survives a signature check, so the transaction is also simulated, which skips
    it. A message's first byte gives its kind: nested lengths would defeat most changes to an `Any`.
    """
    kinds = [message_class(descriptor.full_name) for descriptor in TX_MESSAGES]
    with Chain() as chain:
        sound, pipeline = _sound_messages(chain), chain.app.machine.txs

        def run(data):
            with scratch(chain) as ctx:
                pipeline.deliver_all(ctx, [data])
            with suppress(ChainError), scratch(chain) as ctx:
                return pipeline.simulate(ctx, data)
            router, kind = chain.app.machine.router, kinds[sum(data[:1]) % len(kinds)]
            message = router.decode(type_url(kind), data[1:])
            with scratch(chain) as ctx:
                router.signer(ctx, message)
                return router.deliver(ctx, message).SerializeToString()

        seeds = [chain.sign(message, gas=CALL_GAS) for message in sound[:6]]
        for message in sound + [_addressed(chain, each) for each in _random_messages()]:
            seeds.append(bytes([kinds.index(type(message))]) + message.SerializeToString())
        addresses = (chain.alice.address.encode(), chain.gov_address.encode())
        yield Target(run, seeds, (*_WIDE_NUMBERS, *JSON_WORDS, *addresses))


def amino():
    """The input is a transaction's body. Every spelling of it must be JSON."""
    fee = tx_pb.Fee(amount=[{"denom": "untrn", "amount": "5"}], gas_limit=CALL_GAS)
    with Chain() as chain:

        def run(data):
            raw = tx_pb.TxRaw(body_bytes=data).SerializeToString()
            body = decode_tx(chain.app.machine.router, raw).body
            for document in amino_sign_docs(body, fee, chain_id="c", account_number=1, sequence=2):
                assert json.loads(document)["sequence"] == "2"

        bodies = (
            tx_pb.TxBody(messages=[pack(message)], memo="<memo>", timeout_height=9)
            for message in _random_messages()
        )
        yield Target(run, [body.SerializeToString() for body in bodies], _WIDE_NUMBERS + JSON_WORDS)
