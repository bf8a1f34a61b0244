"""From a URL and a body to a gRPC method and its request, by the descriptors' http options."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote

from google.protobuf.descriptor import Descriptor, FieldDescriptor, MethodDescriptor
from google.protobuf.message import Message

from cronmod.proto import message_class, options
from cronmod.sdk.cosmos_json import from_json, load_document
from cronmod.sdk.cosmos_json.scalars import RAW_BYTES_KEY, suggestion
from cronmod.sdk.errors import InvalidRequestError, quoted

MAX_PARAMETERS = 100

_PLACEHOLDER = re.compile(r"\{(\w+)(=\*\*)?\}")


class Endpoint:
    def __init__(self, grpc_path: str, method: MethodDescriptor, rule: options.HttpRule) -> None:
        self.grpc_path = grpc_path
        self.rule = rule
        self.response = message_class(method.output_type.full_name)
        self._request = message_class(method.input_type.full_name)
        self._descriptor: Descriptor = method.input_type
        self.match = re.compile(_PLACEHOLDER.sub(self._group, rule.path) + "/?").fullmatch

    def read_request(self, path_values: Mapping[str, str], query: str, body: bytes) -> Message:
        if self.rule.body:
            return from_json(load_document(body), self._request)
        try:
            parameters = parse_qsl(query, errors="strict", max_num_fields=MAX_PARAMETERS)
            in_path = [(key, unquote(text, errors="strict")) for key, text in path_values.items()]
        except UnicodeError:
            raise InvalidRequestError("the URL's escapes are not UTF-8") from None
        except ValueError:
            raise InvalidRequestError(f"a URL has at most {MAX_PARAMETERS} parameters") from None
        members: dict[str, Any] = {}
        for name, text in (*in_path, *parameters):
            # Names such as "_" are how browsers' scripts defeat caches.
            if not name.startswith("_"):
                _place(members, self._descriptor, name, text)
        return from_json(members, self._request)

    def _group(self, placeholder: re.Match[str]) -> str:
        name, takes_rest = placeholder.groups()
        field = self._descriptor.fields_by_name[name]
        # cosmpy puts standard base64 in paths, slashes and all.
        return f"(?P<{name}>{'.+' if takes_rest or field.type == field.TYPE_BYTES else '[^/]+'})"


class Routes:
    def __init__(self, methods: Mapping[str, MethodDescriptor]) -> None:
        endpoints = [
            Endpoint(path, method, rule)
            for path, method in methods.items()
            for rule in options.http_rules(method)
        ]
        # So that blocks/latest is tried before blocks/{height}.
        self._endpoints = sorted(endpoints, key=lambda endpoint: endpoint.rule.path.count("{"))

    def find(self, verb: str, raw_path: str) -> tuple[Endpoint, dict[str, str]] | None:
        """The path is still percent-encoded, so an escaped slash stays within its segment."""
        for endpoint in self._endpoints:
            if endpoint.rule.verb == verb and (match := endpoint.match(raw_path)):
                return endpoint, match.groupdict()
        return None


def _place(members: dict[str, Any], descriptor: Descriptor, name: str, text: str) -> None:
    """Put a parameter such as `pagination.limit` where the message's JSON would have it."""
    key, dot, rest = name.partition(".")
    field = descriptor.fields_by_name.get(key) or descriptor.fields_by_camelcase_name.get(key)
    if field is None:
        hint = suggestion(key, descriptor.fields_by_name)
        raise InvalidRequestError(f"unknown parameter {quoted(key)} ({hint})")
    if bool(dot) != (field.message_type is not None):
        expected = "has no parts" if dot else f"has parts, as in {key}.NAME=VALUE"
        raise InvalidRequestError(f"the parameter {key} {expected}")
    if field.message_type is not None:
        _place(members.setdefault(field.name, {}), field.message_type, rest, text)
    elif options.is_repeated(field):
        members.setdefault(field.name, []).append(_as_json(field, text))
    elif members.setdefault(field.name, value := _as_json(field, text)) != value:
        raise InvalidRequestError(f"the parameter {key} is given twice")


def _as_json(field: FieldDescriptor, text: str) -> Any:
    if field.type == field.TYPE_BOOL:
        return text.lower()
    if field.type != field.TYPE_BYTES:
        return text
    # A "+" that was pasted unescaped has become a space.
    encoded = text.replace(" ", "+")
    return {RAW_BYTES_KEY: encoded} if options.json_format(field) == "inline_json" else encoded
