"""Routes messages and queries to modules, whoever sends them and by whatever transport."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from cronmod.proto import POOL, message_class
from cronmod.proto.options import is_msg_service, signer_field
from cronmod.sdk.context import Context
from cronmod.sdk.errors import (
    InvalidRequestError,
    TxDecodeError,
    UnauthorizedError,
    UnknownRequestError,
    quoted,
)
from cronmod.sdk.module import AnyModule
from cronmod.sdk.wire import parse, parse_strictly, type_url

MAX_MESSAGE_DEPTH = 100


class Route(NamedTuple):
    module: str
    method: MethodDescriptor
    request: type[Message]
    handle: Callable[[Context, Any], Message]
    url: str
    response_url: bytes


def handler_name(method: MethodDescriptor) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower()


def method_path(method: MethodDescriptor) -> str:
    return f"/{method.containing_service.full_name}/{method.name}"


class Router:
    def __init__(self) -> None:
        self.messages: dict[str, Route] = {}  # By type URL.
        self.queries: dict[str, Route] = {}  # By gRPC path.
        self._by_class: dict[type[Message], Route] = {}
        self._signer_fields: dict[type[Message], str] = {}

    def mount(self, modules: Iterable[AnyModule]) -> None:
        for module in modules:
            for service, handlers in module.services().items():
                for method in POOL.FindServiceByName(service).methods:
                    request = message_class(method.input_type.full_name)
                    handle = getattr(handlers, handler_name(method))
                    response_url = f"/{method.output_type.full_name}".encode()
                    url = type_url(request)
                    route = Route(module.name, method, request, handle, url, response_url)
                    if is_msg_service(method.containing_service):
                        self.messages[url] = self._by_class[request] = route
                        self._signer_fields[request] = signer_field(request.DESCRIPTOR)
                    else:
                        self.queries[method_path(method)] = route

    def decode(self, url: str, value: bytes) -> Message:
        if (route := self.messages.get(url)) is None:
            raise TxDecodeError(f"this chain has no message type {quoted(url)}")
        return parse_strictly(route.request, value)

    def route(self, message: Message) -> Route:
        return self._by_class[type(message)]

    def signer(self, ctx: Context, message: Message) -> bytes:
        """The one address on whose behalf the message acts."""
        signer = getattr(message, self._signer_fields[type(message)])
        if not isinstance(signer, str):  # The inputs of a MsgMultiSend.
            if len(signer) != 1:
                raise InvalidRequestError(f"a message needs exactly one input, not {len(signer)}")
            signer = signer[0].address
        return ctx.chain.addresses.raw[signer]

    def deliver(self, ctx: Context, message: Message) -> Message:
        """Run a message whose signer has agreed to it. The caller opens the branch."""
        if ctx.message_depth >= MAX_MESSAGE_DEPTH:
            raise InvalidRequestError(f"messages are nested more than {MAX_MESSAGE_DEPTH} deep")
        ctx.message_depth += 1
        try:
            return self._by_class[type(message)].handle(ctx, message)
        finally:
            ctx.message_depth -= 1

    def deliver_as(self, ctx: Context, sender: bytes, message: Message) -> Message:
        """Run a message for a contract, job or proposal, which can sign only as itself."""
        self.require_signer(ctx, sender, message)
        return self.deliver(ctx, message)

    def require_signer(self, ctx: Context, sender: bytes, message: Message) -> None:
        if (signer := self.signer(ctx, message)) != sender:
            text = ctx.chain.addresses.text
            raise UnauthorizedError(f"{text[sender]} cannot send a message as {text[signer]}")

    def query(self, ctx: Context, path: str, request: bytes) -> bytes:
        if (route := self.queries.get(path)) is None:
            raise UnknownRequestError(f"unknown query path {quoted(path)}")
        parsed = parse(route.request, request, InvalidRequestError)
        return route.handle(ctx, parsed).SerializeToString()
