"""The messages of `proto/`, one generated module for each package: `bank_pb.MsgSend(...)`.

They live in a pool of their own, because cosmpy claims the same names in protobuf's default pool.
Their Any, Timestamp and Duration are therefore those of `google_pb`, not protobuf's stock classes.
"""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

_TYPE_URL = re.compile(r"/\w[\w.]{0,200}", re.ASCII)


def _load_pool() -> DescriptorPool:
    pool = DescriptorPool()
    descriptors = Path(__file__).with_name("descriptors.binpb").read_bytes()
    for file in FileDescriptorSet.FromString(descriptors).file:
        pool.AddSerializedFile(file.SerializeToString())
    return pool


POOL = _load_pool()


@cache
def message_class(full_name: str) -> type[Message]:
    """Find a class by a name such as "cosmos.bank.v1beta1.MsgSend", or raise KeyError."""
    return GetMessageClass(POOL.FindMessageTypeByName(full_name))


def class_for_type_url(type_url: str) -> type[Message] | None:
    """Find the class that an `Any` names. Only Cosmos's spelling counts: "/" and the full name."""
    if _TYPE_URL.fullmatch(type_url) and not type_url.startswith("/google."):
        with suppress(KeyError):
            return message_class(type_url[1:])
    return None
