"""Build a message from JSON, or say where and why the JSON is wrong."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from cronmod.proto import class_for_type_url, options
from cronmod.sdk.cosmos_json import scalars
from cronmod.sdk.cosmos_json.document import Step, join_path
from cronmod.sdk.cosmos_json.scalars import RAW_BYTES_KEY, mismatch, suggestion
from cronmod.sdk.errors import ChainError, InvalidRequestError, quoted

M = TypeVar("M", bound=Message)

MAX_MESSAGE_DEPTH = 64

# Takes a value and how many messages enclose it. Gives what a message's constructor accepts for
# the field: plain dicts and lists, so that protobuf builds the whole tree in one call.
_Read = Callable[[Any, int], Any]

_TIME_READERS = {
    "google.protobuf.Duration": scalars.read_duration,
    "google.protobuf.Timestamp": scalars.read_timestamp,
}


class _MisplacedError(Exception):
    """Collects the path on the way out, so that good input pays nothing for paths."""

    def __init__(self, cause: ChainError, steps: list[Step]) -> None:
        self.cause = cause
        self.steps = steps


def _under(step: Step, error: ChainError | _MisplacedError) -> _MisplacedError:
    if isinstance(error, ChainError):
        return _MisplacedError(error, [step])
    return _MisplacedError(error.cause, [step, *error.steps])


def from_json(value: object, kind: type[M], *, path: str = "", ignore_unknown: bool = False) -> M:
    """Read a message from what `load_document` gave. Errors name their place below `path`.

    `ignore_unknown` is for other chains' documents: it drops unknown keys, and keeps only the
    type of an `Any` that this chain does not know.
    """
    try:
        return kind(**_message_reader(kind.DESCRIPTOR, ignore_unknown)(value, 0))
    except _MisplacedError as error:
        raise InvalidRequestError(error.cause.detail).at(join_path(path, error.steps)) from None
    except ChainError as error:
        raise InvalidRequestError(error.detail).at(join_path(path, [])) from None


@cache
def _message_reader(descriptor: Descriptor, ignore_unknown: bool) -> _Read:
    if read_time := _TIME_READERS.get(descriptor.full_name):
        return lambda value, _: read_time(value)
    if descriptor.full_name == "google.protobuf.Any":
        return lambda value, depth: _read_any(value, depth, ignore_unknown)
    return _FieldsReader(descriptor, ignore_unknown).read


class _FieldsReader:
    def __init__(self, descriptor: Descriptor, ignore_unknown: bool) -> None:
        self._descriptor = descriptor
        self._ignore_unknown = ignore_unknown
        self._oneofs = [[field.name for field in oneof.fields] for oneof in descriptor.oneofs]
        self._fields = {key: field for field in descriptor.fields for key in _spellings(field)}
        # Filled as keys are met, because a message may contain itself.
        self._plan: dict[str, tuple[str, _Read]] = {}

    def read(self, value: Any, depth: int) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise mismatch("an object", value)
        if depth > MAX_MESSAGE_DEPTH:
            raise InvalidRequestError(f"messages are nested more than {MAX_MESSAGE_DEPTH} deep")
        plan = self._plan
        fields: dict[str, Any] = {}
        for key, item in value.items():
            try:
                if key not in plan and not self._learn(key):
                    continue
                name, read = plan[key]
                if name in fields:
                    raise InvalidRequestError(f'"{name}" is given twice, in two spellings')
                fields[name] = None if item is None else read(item, depth + 1)
            except (ChainError, _MisplacedError) as error:
                raise _under(key, error) from None
        for names in self._oneofs:
            if len(given := [name for name in names if fields.get(name) is not None]) > 1:
                raise InvalidRequestError(f"only one of {' and '.join(given)} may be given")
        return fields

    def _learn(self, key: str) -> bool:
        if field := self._fields.get(key):
            self._plan[key] = field.name, _field_reader(field, self._ignore_unknown)
        elif not self._ignore_unknown:
            hint = suggestion(key, (field.name for field in self._descriptor.fields))
            raise InvalidRequestError(f"unknown key ({hint})")
        return field is not None


def _spellings(field: FieldDescriptor) -> tuple[str, ...]:
    snake_case = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", field.name)
    return field.name, field.json_name, snake_case


def _field_reader(field: FieldDescriptor, ignore_unknown: bool) -> _Read:
    if field.message_type is not None:
        read = _message_reader(field.message_type, ignore_unknown)
    else:
        read_scalar = scalars.scalar_reader(field)

        def read(value: Any, _: int, /) -> Any:
            return read_scalar(value)

    def read_list(value: Any, depth: int) -> list[Any]:
        if not isinstance(value, list):
            raise mismatch("a list", value)
        items: list[Any] = []
        try:
            for item in value:
                items.append(read(item, depth))
        except (ChainError, _MisplacedError) as error:
            raise _under(len(items), error) from None
        return items

    return read_list if options.is_repeated(field) else read


def _read_any(value: Any, depth: int, ignore_unknown: bool) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise mismatch('an object with "@type"', value)
    members = dict(value)
    if not isinstance(type_url := members.pop("@type", None), str):
        raise InvalidRequestError('"@type" must name a type, as in "/cosmos.bank.v1beta1.MsgSend"')
    if scalars.is_raw_bytes(members):
        data = scalars.read_base64(members[RAW_BYTES_KEY])
        return {"type_url": scalars.read_string(type_url), "value": data}
    # Stock protobuf libraries put a host before the slash.
    cosmos_url = "/" + type_url.rpartition("/")[2]
    if kind := class_for_type_url(cosmos_url):
        message = kind(**_message_reader(kind.DESCRIPTOR, ignore_unknown)(members, depth + 1))
        return {"type_url": cosmos_url, "value": message.SerializeToString()}
    if ignore_unknown:
        return {"type_url": scalars.read_string(type_url)}
    raise _under("@type", InvalidRequestError(f"this chain has no type {quoted(type_url)}"))
