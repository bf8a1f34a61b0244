"""The 24 functions that a contract may import: what each reads, and its fixed price."""

from enum import Enum, auto
from typing import NamedTuple

from cronmod_node.vm import prices
from cronmod_node.vm.binary import I32, I64
from cronmod_node.vm.crypto import CRYPTO_IMPORTS, CryptoImport, Returns
from cronmod_node.vm.limits import KIB, MAX_KEY_BYTES, MAX_VALUE_BYTES, MIB
from cronmod_node.vm.module import Signature


class Kind(Enum):
    NUMBER = auto()
    REGION = auto()
    OPTIONAL_REGION = auto()  # Python sees an absent one as starting at 0, where none may start.
    TEXT = auto()  # A region that also pays for a UTF-8 check.
    ADDRESS = auto()  # The same, except when it is empty.
    OUTPUT = auto()


class Parameter(NamedTuple):
    kind: Kind
    max_bytes: int = 0


class Import(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    result: int | None = I32
    gas: int = 0
    surcharge: int = 0
    writes: bool = False

    @property
    def signature(self) -> Signature:
        results = bytes([self.result] if self.result else [])
        return Signature(bytes([I32]) * len(self.parameters), results)


_NUMBER, _OUTPUT = Parameter(Kind.NUMBER), Parameter(Kind.OUTPUT)
_KEY = Parameter(Kind.REGION, MAX_KEY_BYTES)
_BOUND = Parameter(Kind.OPTIONAL_REGION, MAX_KEY_BYTES)
_ADDRESS = Parameter(Kind.ADDRESS, 256)


def _address(name: str, gas: int, *parameters: Parameter) -> Import:
    return Import(name, parameters, gas=gas, surcharge=prices.ADDRESS_SURCHARGE)


def _crypto(name: str, spec: CryptoImport) -> Import:
    inputs = tuple(
        _NUMBER if most is None else Parameter(Kind.REGION, most) for most in spec.inputs
    )
    output = (_OUTPUT,) if spec.returns is Returns.WRITTEN else ()
    return Import(name, inputs + output, I64 if spec.returns is Returns.ALLOCATED else I32)


IMPORTS = (
    Import("db_read", (_KEY,)),
    Import("db_write", (_KEY, Parameter(Kind.REGION, MAX_VALUE_BYTES)), None, writes=True),
    Import("db_remove", (_KEY,), None, writes=True),
    Import("db_scan", (_BOUND, _BOUND, _NUMBER)),
    *(
        Import(name, (_NUMBER,), surcharge=prices.NEXT_SURCHARGE)
        for name in ("db_next", "db_next_key", "db_next_value")
    ),
    _address("addr_validate", prices.VALIDATE_GAS, _ADDRESS),
    _address("addr_canonicalize", prices.CANONICALIZE_GAS, _ADDRESS, _OUTPUT),
    _address("addr_humanize", prices.HUMANIZE_GAS, Parameter(Kind.REGION, 64), _OUTPUT),
    Import("query_chain", (Parameter(Kind.REGION, 64 * KIB),), surcharge=prices.QUERY_SURCHARGE),
    Import("debug", (Parameter(Kind.REGION, 2 * MIB),), None),
    Import("abort", (Parameter(Kind.TEXT, 2 * MIB),), None),
    *(_crypto(name, spec) for name, spec in CRYPTO_IMPORTS.items()),
)
IMPORT_NUMBERS = {spec.name: number for number, spec in enumerate(IMPORTS)}
