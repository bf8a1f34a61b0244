"""Addresses: bytes in state, bech32 text at the edges."""

import re
from base64 import b32encode
from functools import cache, reduce
from hashlib import sha256
from operator import getitem, xor

from bech32 import CHARSET, bech32_hrp_expand, bech32_polymod

from cronmod.sdk.errors import InvalidAddressError, quoted
from cronmod.sdk.memo import Memo

DEFAULT_PREFIX = "neutron"
MAX_PREFIX_CHARS = 31  # With a 32-byte address, that makes the 90 characters that bech32 allows.

_CHECKSUM_CHARS = 6
_BYTES_BY_CHARS = {32 + _CHECKSUM_CHARS: 20, 52 + _CHECKSUM_CHARS: 32}
_FROM_BASE32 = bytes.maketrans(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", CHARSET.encode())
_TO_DIGITS = bytes.maketrans(CHARSET.encode(), b"0123456789abcdefghijklmnopqrstuv")
_DATA = re.compile(f"[{CHARSET}]*")


def module_address(name: str) -> bytes:
    return sha256(name.encode()).digest()[:20]


def derived_address(module: str, key: bytes) -> bytes:
    """An address that a module controls and no private key does (the SDK's ADR-028)."""
    return sha256(sha256(b"module").digest() + module.encode() + b"\0" + key).digest()


# The main DAO: the only account that may change parameters.
GOV_ADDRESS = module_address("gov")


@cache
def _checksum_shares(chars_after: int) -> dict[int, int]:
    """What each character adds to the checksum when that many more follow it.

    The checksum is linear, so look-ups replace the library's loop, which alone takes longer than
    a contract call.
    """
    padding = [0] * chars_after
    blank = bech32_polymod([0, *padding])
    shares = [0]
    for bit in range(5):
        share = bech32_polymod([1 << bit, *padding]) ^ blank
        shares += [known ^ share for known in shares]
    return dict(zip(CHARSET.encode(), shares, strict=True))


class AddressCodec:
    """Converts the 20- and 32-byte addresses of one chain. `raw` and `text` are cached."""

    def __init__(self, prefix: str) -> None:
        if not re.fullmatch(f"[a-z][a-z0-9]{{0,{MAX_PREFIX_CHARS - 1}}}", prefix):
            raise InvalidAddressError(
                f"prefix {quoted(prefix)} must be 1 to {MAX_PREFIX_CHARS} lower-case letters "
                "and digits"
            )
        self.prefix = prefix
        self.raw: Memo[str, bytes] = Memo(self._decode, max_bytes=16 << 20)
        self.text: Memo[bytes, str] = Memo(self._encode, max_bytes=16 << 20)
        self._checksum_tables = Memo(self._build_checksum_tables, max_bytes=1 << 20)

    def normalised(self, text: str) -> str:
        """Check an address and return its lower-case spelling."""
        self.raw[text]
        return text.lower()

    def _build_checksum_tables(self, chars: int) -> tuple[int, list[dict[int, int]]]:
        blank = bech32_polymod(bech32_hrp_expand(self.prefix) + [0] * chars)
        return blank ^ 1, [_checksum_shares(after) for after in reversed(range(chars))]

    def _checksum_residue(self, data: bytes) -> int:
        start, tables = self._checksum_tables[len(data)]
        return reduce(xor, map(getitem, tables, data), start)

    def _encode(self, address: bytes) -> str:
        if len(address) not in _BYTES_BY_CHARS.values():
            raise InvalidAddressError(f"an address has 20 or 32 bytes, not {len(address)}")
        data = b32encode(address).rstrip(b"=").translate(_FROM_BASE32)
        residue = self._checksum_residue(data + b"q" * _CHECKSUM_CHARS)
        checksum = "".join([CHARSET[residue >> shift & 31] for shift in (25, 20, 15, 10, 5, 0)])
        return f"{self.prefix}1{data.decode()}{checksum}"

    def _decode(self, text: str) -> bytes:
        if not text:
            raise InvalidAddressError("the address is empty")
        lowered = text.lower()
        prefix, _, tail = lowered.rpartition("1")
        size = _BYTES_BY_CHARS.get(len(tail))
        if not text.isascii() or not _DATA.fullmatch(tail) or not prefix:
            problem = "is not a bech32 address"
        elif text != lowered and text != text.upper():
            problem = "mixes upper and lower case"
        elif prefix != self.prefix:
            problem = f'has prefix {quoted(prefix)}, but this chain\'s is "{self.prefix}"'
        elif size is None:
            problem = "is too long or too short: an address has 20 or 32 bytes"
        elif self._checksum_residue(data := tail.encode()):
            problem = "has a wrong checksum"
        else:
            number = int(data[:-_CHECKSUM_CHARS].translate(_TO_DIGITS), 32)
            padding_bits = -size * 8 % 5
            if not number & ((1 << padding_bits) - 1):
                return (number >> padding_bits).to_bytes(size)
            problem = "has stray bits at its end"
        raise InvalidAddressError(f"{quoted(text)} {problem}")
