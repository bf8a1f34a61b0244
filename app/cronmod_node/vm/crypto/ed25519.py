"""Ed25519 under the rules of ZIP 215, by which a batch passes exactly if each member does."""

from ed25519_zebra import ed_verify

from cronmod_node.vm.crypto import formats


def ed25519_verify(message: bytes, signature: bytes, key: bytes) -> int:
    if fault := _size_fault(signature, key):
        return fault
    return formats.VALID if ed_verify(signature, message, key) else formats.INVALID


def ed25519_batch_verify(message_list: bytes, signature_list: bytes, key_list: bytes) -> int:
    """Check one message and one key for each signature. Either, but not both, may be shared."""
    messages, signatures, keys = map(
        formats.split_sections, (message_list, signature_list, key_list)
    )
    count = len(signatures)
    if len(messages) == 1 and len(keys) == count:
        messages *= count
    elif len(keys) == 1 and len(messages) == count:
        keys *= count
    elif not len(messages) == len(keys) == count:
        return formats.BAD_BATCH_SHAPE
    # A malformed member outranks a wrong one, wherever each stands.
    if fault := next(filter(None, map(_size_fault, signatures, keys)), None):
        return fault
    return formats.VALID if all(map(ed_verify, signatures, messages, keys)) else formats.INVALID


def _size_fault(signature: bytes, key: bytes) -> int | None:
    if len(signature) != formats.SIGNATURE_BYTES:
        return formats.BAD_SIGNATURE_FORMAT
    if len(key) != formats.ED25519_KEY_BYTES:
        return formats.BAD_KEY_FORMAT
    return None
