"""What the options in `proto/` say about messages, fields and services."""

from functools import cache
from typing import Any, Literal, NamedTuple

from google.protobuf.descriptor import (
    Descriptor,
    EnumValueDescriptor,
    FieldDescriptor,
    MethodDescriptor,
    ServiceDescriptor,
)

from cronmod.proto import POOL, message_class

JsonFormat = Literal["base64", "hex", "inline_json", "json_text"]
_JSON_FORMATS: tuple[JsonFormat, ...] = ("base64", "hex", "inline_json", "json_text")


class HttpRule(NamedTuple):
    verb: str  # "GET" or "POST"
    path: str  # with {field} or {field=**} placeholders
    body: str  # "*" or empty


def _option(descriptor: Any, name: str) -> Any:
    # GetOptions answers with a class of the default pool, which does not know our extensions.
    extension: Any = POOL.FindExtensionByName(name)
    stock_options = descriptor.GetOptions()
    options_class = message_class(stock_options.DESCRIPTOR.full_name)
    return options_class.FromString(stock_options.SerializeToString()).Extensions[extension]


@cache
def signer_field(message: Descriptor) -> str:
    """Name the field that says who signs; empty if this is not a transaction's message.

    The field holds an address, except in MsgMultiSend, whose inputs each name their own.
    """
    return str(next(iter(_option(message, "cosmos.msg.v1.signer")), ""))


@cache
def is_msg_service(service: ServiceDescriptor) -> bool:
    return bool(_option(service, "cosmos.msg.v1.service"))


@cache
def http_rules(method: MethodDescriptor) -> tuple[HttpRule, ...]:
    first = _option(method, "google.api.http")
    return tuple(
        HttpRule(verb.upper(), getattr(rule, verb), rule.body)
        for rule in (first, *first.additional_bindings)
        if (verb := rule.WhichOneof("pattern"))
    )


@cache
def amino_name(message: Descriptor) -> str:
    """Give the message's type in an amino sign document; empty if it has none."""
    return str(_option(message, "amino.name"))


def amino_key(field: FieldDescriptor) -> str:
    return str(_option(field, "amino.field_name") or field.name)


def amino_encoding(field: FieldDescriptor) -> str:
    return str(_option(field, "amino.encoding"))


def amino_keeps_default(field: FieldDescriptor) -> bool:
    return bool(_option(field, "amino.dont_omitempty"))


def is_integer_text(field: FieldDescriptor) -> bool:
    return bool(_option(field, "cosmos_proto.scalar") == "cosmos.Int")


def json_format(field: FieldDescriptor) -> JsonFormat:
    return _JSON_FORMATS[int(_option(field, "cosmos_json.format"))]


def is_never_null(field: FieldDescriptor) -> bool:
    return bool(_option(field, "cosmos_json.never_null"))


def enum_spelling(value: EnumValueDescriptor) -> str:
    return str(_option(value, "cosmos_json.spelling") or value.name)


def is_repeated(field: FieldDescriptor) -> bool:
    # protobuf 5 has only `label`, and protobuf 7 only `is_repeated`; both have the default value.
    return bool(field.default_value == [])
