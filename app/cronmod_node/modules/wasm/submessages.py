"""Sends the messages of a contract's response, and tells it how they went."""

from collections.abc import Callable, Sequence

from google.protobuf.message import Message

from cronmod.sdk.coins import read_coins
from cronmod.sdk.context import Branch, Context
from cronmod.sdk.errors import ChainError
from cronmod.sdk.json_reader import write_json
from cronmod.sdk.router import MAX_MESSAGE_DEPTH, Router
from cronmod.sdk.wire import type_url
from cronmod_node.modules.bank import Bank
from cronmod_node.modules.wasm.errors import CallDepthError, EmptyError, exhausts, redacted, relayed
from cronmod_node.modules.wasm.events import describe_for_reply, drop_message_events
from cronmod_node.modules.wasm.shapes import CosmosMsg, SubMsg
from cronmod_node.modules.wasm.state import Contract
from cronmod_node.modules.wasm.translation import merged_coins, translate

SUBMESSAGE_GAS = 500


class Submessages:
    def __init__(
        self, bank: Bank, router: Router, reply: Callable[[Context, bytes, bytes], bytes | None]
    ) -> None:
        self._bank = bank
        self._router = router
        self._reply = reply

    def dispatch(self, ctx: Context, sender: Contract, messages: Sequence[SubMsg]) -> bytes | None:
        """Return the data of the last reply that set any."""
        # Raised here, no reply of this sender can catch it and send again.
        if ctx.message_depth >= MAX_MESSAGE_DEPTH:
            raise CallDepthError(f"messages and replies are nested {MAX_MESSAGE_DEPTH} deep")
        data = None
        for message in messages:
            ctx.gas.consume(SUBMESSAGE_GAS, "submessage")
            if (reply := self._send(ctx, sender, message)) is None:
                continue
            ctx.message_depth += 1
            try:
                with relayed("reply"):
                    reply_data = self._reply(ctx, sender.address, reply)
            finally:
                ctx.message_depth -= 1
            if reply_data is not None:
                data = reply_data
        return data

    def _send(self, ctx: Context, sender: Contract, message: SubMsg) -> bytes | None:
        """Return the `Reply`, if the contract wants one for this outcome."""
        first_event, gas_before = len(ctx.events), ctx.gas.used
        result: dict[str, object]
        try:
            with Branch(ctx, message.gas_limit):
                response = self._deliver(ctx, sender, message.msg)
        except ChainError as error:
            if message.reply_on in ("never", "success") or exhausts(error, ctx.gas):
                raise
            gas_used = ctx.gas.used - gas_before
            result = {"error": redacted(error)}
        else:
            gas_used = ctx.gas.used - gas_before
            drop_message_events(ctx, first_event)
            if message.reply_on in ("never", "error"):
                return None
            # Other modules' events are not part of consensus, so contracts must not see them.
            events = ctx.events[first_event:] if message.msg.wasm else []
            result = {"ok": _describe_success(describe_for_reply(ctx, events), response)}
        reply = {"gas_used": gas_used, "id": message.id, "result": result}
        return write_json(reply | {"payload": message.payload} if message.payload else reply)

    def _deliver(self, ctx: Context, sender: Contract, message: CosmosMsg) -> Message | None:
        if bank := message.bank:
            if bank.burn:
                if not (coins := read_coins(merged_coins(bank.burn.amount))):
                    raise EmptyError("the amount to burn")
                self._bank.burn(ctx, sender.address, coins)
                return None
            if bank.send and not bank.send.amount:
                return None
        translated = translate(self._router, sender.text, message)
        return self._router.deliver_as(ctx, sender.address, translated)


def _describe_success(events: list[object], response: Message | None) -> dict[str, object]:
    if response is None:
        return {"events": events, "data": None, "msg_responses": []}
    data = response.SerializeToString()
    responses = [{"type_url": type_url(response), "value": data}]
    return {"events": events, "data": data or None, "msg_responses": responses}
