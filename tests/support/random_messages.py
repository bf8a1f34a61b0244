"""Seeded random protobuf messages, made from their descriptors."""

import random

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from cronmod.proto import POOL, message_class, options
from cronmod.sdk.wire import pack
from tests.support.toolchain import ROOT

_DESCRIPTORS = FileDescriptorSet.FromString((ROOT / "cronmod/proto/descriptors.binpb").read_bytes())
FILES = [
    POOL.FindFileByName(file.name)
    for file in _DESCRIPTORS.file
    if not file.package.startswith("google.")
]
MESSAGES = [message for file in FILES for message in file.message_types_by_name.values()]
SERVICES = [service for file in FILES for service in file.services_by_name.values()]
TX_MESSAGES = [
    method.input_type
    for service in SERVICES
    if options.is_msg_service(service)
    for method in service.methods
]

TEXTS = ["a", "neutron1abc", "12", '<&>"\\/', "\x00\b\f\n\x1f\x7f", "é\u2028\u2029\uffff😀"]
ODD_TEXTS = [
    *("", "0", "-1", "1.5", "0.000000000000000001", "1e9999", "NaN", "٣", "/a/0/~", "* * * * *"),
    *(str(2**128), str(2**256 - 1), str(2**256), "9" * 5_000, "x" * 300, "é" * 300),
    *("null", '{"a":1,"a":2}', r'"\ud800"', "[" * 128 + "]" * 128, "[" * 10_000),
]
CONTRACT_JSON = [
    b"{}",
    b'{"b":[1,-2.5,null,true],"a":{"z":"<\\n&>","y":{}}}',
    '{"9":1,"10":2,"01":3,"4294967294":4,"4294967295":5,"\uffff":6,"😀":7,"":8}'.encode(),
    b'"text"',
]
_INTEGERS = {
    "INT32": [1, -1, 2**31 - 1, -(2**31)],
    "UINT32": [1, 2**32 - 1],
    "INT64": [1, -1, 2**63 - 1, -(2**63)],
    "UINT64": [1, 2**53 + 1, 2**64 - 1],
}


def random_message(descriptor, rng: random.Random, *, fill=0.7, depth=0):
    """Set each field with probability `fill`, and always those that amino JSON requires."""
    kind = message_class(descriptor.full_name)
    if descriptor.full_name == "google.protobuf.Any":
        return pack(random_message(rng.choice(TX_MESSAGES), rng, fill=fill, depth=depth))
    if descriptor.full_name in ("google.protobuf.Timestamp", "google.protobuf.Duration"):
        return kind(seconds=rng.choice([0, 1, 2**31]), nanos=rng.choice([0, 1, 500_000_000]))
    values = {}
    for field in descriptor.fields:
        repeated = options.is_repeated(field)
        required = options.amino_keeps_default(field) and not repeated
        if required or (depth < 5 and rng.random() < fill):
            items = [_value(field, rng, fill, depth) for _ in range(1 + repeated)]
            values[field.name] = items[: rng.randint(1, 2)] if repeated else items[0]
    return kind(**values)


def _value(field, rng, fill, depth):
    if field.message_type:
        return random_message(field.message_type, rng, fill=fill, depth=depth + 1)
    if field.enum_type:
        return rng.choice(list(field.enum_type.values)).number
    if field.type == field.TYPE_BOOL:
        return True
    if field.type == field.TYPE_STRING:
        return str(rng.randrange(10**30)) if options.is_integer_text(field) else rng.choice(TEXTS)
    if field.type == field.TYPE_BYTES:
        inline = options.json_format(field) == "inline_json"
        return rng.choice(CONTRACT_JSON) if inline else rng.randbytes(rng.randint(1, 5))
    width = next(name for name in _INTEGERS if getattr(field, f"CPPTYPE_{name}") == field.cpp_type)
    return rng.choice(_INTEGERS[width])


def mutate(message, rng: random.Random, texts=()):
    """Change one field in place, at any depth. `texts` are strings that mean something."""
    if not (fields := message.DESCRIPTOR.fields):
        return
    present = [field for field, _ in message.ListFields()]
    field = rng.choice(present if present and rng.random() < 0.6 else fields)
    held, repeated = getattr(message, field.name), options.is_repeated(field)
    if rng.random() < 0.1:
        message.ClearField(field.name)
    elif repeated and held and rng.random() < 0.2:
        held.extend([held[0]] * rng.choice([1, 100]))
    elif field.message_type and repeated:
        mutate(rng.choice(held) if held else held.add(), rng, texts)
    elif field.message_type:
        mutate(held, rng, texts)
    elif repeated:
        held.append(_odd_value(field, rng, texts))
    else:
        setattr(message, field.name, _odd_value(field, rng, texts))


def _odd_value(field, rng, texts):
    if field.type in (field.TYPE_STRING, field.TYPE_BYTES) and rng.random() < 0.8:
        text = rng.choice(texts if texts and rng.random() < 0.5 else ODD_TEXTS)
        return text if field.type == field.TYPE_STRING else text.encode()
    if field.enum_type and rng.random() < 0.3:
        return rng.choice([-1, 99])
    if field.cpp_type in (field.CPPTYPE_INT64, field.CPPTYPE_UINT64) and rng.random() < 0.5:
        return rng.choice([0, 2, 3, 2**31, 2**62])
    return _value(field, rng, 0, 0)


def garble(data: bytes, rng: random.Random):
    """Cut, repeat or change a few bytes."""
    at = rng.randrange(len(data) + 1)
    middle = rng.choice([b"", rng.randbytes(1), b"\xff" * 10, data[at : at + 9] * 2])
    return data[:at] + middle + data[at + rng.choice([1, 1, 9, len(data)]) :]
