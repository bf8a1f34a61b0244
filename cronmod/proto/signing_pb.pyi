# Generated from proto/ by `make proto`. Do not edit.
# ruff: noqa
# fmt: off
import builtins
from collections.abc import Iterable
from typing import Final
from google.protobuf.internal import containers, well_known_types
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from google.protobuf.message import Message as _Message
_Messages = containers.RepeatedCompositeFieldContainer
_Scalars = containers.RepeatedScalarFieldContainer
SignMode: EnumTypeWrapper
SIGN_MODE_UNSPECIFIED: Final[int]
SIGN_MODE_DIRECT: Final[int]
SIGN_MODE_TEXTUAL: Final[int]
SIGN_MODE_DIRECT_AUX: Final[int]
SIGN_MODE_LEGACY_AMINO_JSON: Final[int]
SIGN_MODE_EIP_191: Final[int]
