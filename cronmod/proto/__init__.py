"""The messages of `proto/`, one generated module for each package: `bank_pb.MsgSend(...)`.

They live in a pool of their own, because cosmpy claims the same names in protobuf's default pool.
Their Any, Timestamp and Duration are therefore those of `google_pb`, not protobuf's stock classes.
"""

from functools import cache
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass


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
