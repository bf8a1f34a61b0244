import pytest

from cronmod.proto import bank_pb
from cronmod.sdk.errors import InvalidRequestError, UnauthorizedError, UnknownRequestError
from cronmod.sdk.router import MAX_MESSAGE_DEPTH, Router
from tests.support.chains import ALICE, BOB


class Relay:
    """A module whose every send delivers itself again, `times` times."""

    name, times = "relay", 0

    def __init__(self):
        self.router = Router()
        self.router.mount([self])

    def services(self):
        return {"cosmos.bank.v1beta1.Msg": self}

    def send(self, ctx, message):
        self.times -= 1
        return self.router.deliver(ctx, message) if self.times >= 0 else ctx.message_depth

    multi_send = update_params = send


def test_messages_nest_up_to_a_limit_and_the_depth_unwinds(ctx):
    relay = Relay()
    relay.times = MAX_MESSAGE_DEPTH
    with pytest.raises(InvalidRequestError, match="nested more than 100"):
        relay.router.deliver(ctx, bank_pb.MsgSend())
    relay.times = MAX_MESSAGE_DEPTH - 1
    assert relay.router.deliver(ctx, bank_pb.MsgSend()) == MAX_MESSAGE_DEPTH


@pytest.mark.parametrize(
    "message",
    [
        bank_pb.MsgSend(from_address=ALICE.upper(), to_address=BOB),
        bank_pb.MsgMultiSend(inputs=[bank_pb.Input(address=ALICE)]),
    ],
)
def test_a_sender_can_sign_only_as_itself(ctx, message):
    router, raw = Relay().router, ctx.chain.addresses.raw
    assert router.deliver_as(ctx, raw[ALICE], message) == 1
    with pytest.raises(UnauthorizedError, match=f"{BOB} cannot send a message as {ALICE}"):
        router.deliver_as(ctx, raw[BOB], message)


def test_a_message_cannot_be_sent_as_a_query(ctx):
    with pytest.raises(UnknownRequestError, match="unknown query path"):
        Relay().router.query(ctx, "/cosmos.bank.v1beta1.Msg/Send", b"")
