"""Turns a contract's attributes and events into the chain's, at wasmd's prices."""

from collections.abc import Sequence

from cronmod.sdk.context import Context
from cronmod.sdk.errors import quoted
from cronmod.sdk.events import Attribute, Event
from cronmod.sdk.memo import Memo
from cronmod_node.modules.wasm import shapes
from cronmod_node.modules.wasm.errors import InvalidEventError
from cronmod_node.modules.wasm.state import Contract

ATTRIBUTE_GAS = 10
CUSTOM_EVENT_GAS = 20
FREE_ATTRIBUTE_CHARS = 100
MIN_EVENT_TYPE_BYTES = 3

# What Go trims. Python's own idea of white space differs, and follows its Unicode tables.
WHITE_SPACE = " \t\n\v\f\r\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)


def _check_key(key: str) -> str:
    key = key.strip(WHITE_SPACE)
    if not key:
        raise InvalidEventError("an attribute's key is empty")
    if key.startswith("_"):
        raise InvalidEventError(f"attribute key {quoted(key)} starts with _, which is reserved")
    return key


_KEYS = Memo(_check_key, max_bytes=1 << 20, size=lambda key, _: 8 * len(key))


def emit_response_events(ctx: Context, contract: Contract, response: shapes.Response) -> None:
    """The work comes before the charge, since the result's bytes have been paid for."""
    gas = chars = 0
    if attributes := response.attributes:
        gas = ATTRIBUTE_GAS * len(attributes)
        chars = _emit(ctx, "wasm", contract, attributes)
    for event in response.events or ():
        kind = event.type.strip(WHITE_SPACE)
        if len(kind.encode()) < MIN_EVENT_TYPE_BYTES:
            raise InvalidEventError(
                f"event type {quoted(kind)} is shorter than {MIN_EVENT_TYPE_BYTES} bytes"
            )
        gas += CUSTOM_EVENT_GAS + len(event.type) + ATTRIBUTE_GAS * len(event.attributes)
        chars += _emit(ctx, f"wasm-{kind}", contract, event.attributes)
    if chars > FREE_ATTRIBUTE_CHARS:
        gas += chars - FREE_ATTRIBUTE_CHARS
    ctx.gas.consume(gas, "contract events")


def _emit(ctx: Context, kind: str, contract: Contract, given: Sequence[shapes.Attribute]) -> int:
    attributes: list[Attribute] = [contract.attribute]
    chars = 0
    for attribute in given:
        key, value = attribute.key, attribute.value
        chars += len(key) + len(value)
        attributes.append((_KEYS[key], value.strip(WHITE_SPACE)))
    ctx.events.append((kind, attributes))
    return chars


def drop_message_events(ctx: Context, start: int) -> None:
    """Clients take a `message` event for one of the transaction's own, so inner ones must go."""
    ctx.gas.consume(len(ctx.events) - start, "submessage events")
    ctx.events[start:] = [event for event in ctx.events[start:] if event[0] != "message"]


def describe_for_reply(ctx: Context, events: Sequence[Event]) -> list[object]:
    described: list[object] = []
    for kind, attributes in events:
        chars = sum([len(key) + len(value) for key, value in attributes])
        ctx.gas.consume(len(kind) + ATTRIBUTE_GAS * len(attributes) + chars, "reply events")
        ordered = sorted(attributes, key=lambda attribute: attribute[0])
        described.append(shapes.Event(kind, tuple([shapes.Attribute(*pair) for pair in ordered])))
    return described
