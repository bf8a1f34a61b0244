"""The sizes, return codes and list encoding that contracts are compiled against."""

from typing import Final

from cronmod_node.vm.errors import VmError

HASH_BYTES: Final = 32
SIGNATURE_BYTES: Final = 64
COMPRESSED_KEY_BYTES: Final = 33
UNCOMPRESSED_KEY_BYTES: Final = 65
ED25519_KEY_BYTES: Final = 32
G1_BYTES: Final = 48
G2_BYTES: Final = 96
SECTION_LENGTH_BYTES: Final = 4
MAX_PRICED_RECOVERY_ID: Final = 255

VALID: Final = 0
INVALID: Final = 1
BAD_HASH_FORMAT: Final = 3
BAD_SIGNATURE_FORMAT: Final = 4
BAD_KEY_FORMAT: Final = 5
BAD_RECOVERY_ID: Final = 6
BAD_BATCH_SHAPE: Final = 7
BAD_POINT: Final = 8
UNKNOWN_HASH_FUNCTION: Final = 9
GENERIC_FAILURE: Final = 10
RAGGED_G1_LIST: Final = 11
RAGGED_G2_LIST: Final = 12
UNEQUAL_LISTS: Final = 13
NOTHING_TO_AGGREGATE: Final = 14
RAGGED_AGGREGATE: Final = 15


def split_sections(data: bytes, *, stop_after: int | None = None) -> list[bytes]:
    """Read a list whose items are each followed by their length, so from its end."""
    sections: list[bytes] = []
    end = len(data)
    while end and len(sections) != stop_after:
        length_at = end - SECTION_LENGTH_BYTES
        if length_at < 0:
            raise VmError("Got an invalid section: extra data outside of any section")
        end = length_at - int.from_bytes(data[length_at:end])
        if end < 0:
            raise VmError("Got an invalid section: section length overflow")
        sections.append(data[end:length_at])
    sections.reverse()
    return sections
