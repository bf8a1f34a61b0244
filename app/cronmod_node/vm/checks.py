"""Decides whether a module is a CosmWasm contract that this chain can run."""

import re

from cronmod.sdk.errors import quoted
from cronmod_node.vm import limits
from cronmod_node.vm.binary import I32, check_limit
from cronmod_node.vm.errors import InvalidCodeError
from cronmod_node.vm.imports import IMPORTS
from cronmod_node.vm.module import Module, Signature

ENTRY_POINTS = (
    *("execute", "query", "sudo", "reply", "instantiate", "migrate"),
    *("ibc_channel_open", "ibc_channel_connect", "ibc_channel_close"),
    *("ibc_packet_receive", "ibc_packet_ack", "ibc_packet_timeout"),
    *("ibc_source_callback", "ibc_destination_callback"),
    *("ibc2_packet_receive", "ibc2_packet_timeout", "ibc2_packet_ack", "ibc2_packet_send"),
)

_POINTER = bytes([I32])
ALLOCATOR = {"allocate": Signature(_POINTER, _POINTER), "deallocate": Signature(_POINTER, b"")}
_ENTRY_SIGNATURES = (Signature(_POINTER * 2, _POINTER), Signature(_POINTER * 3, _POINTER))
_IMPORT_SIGNATURES = {f"env.{spec.name}": spec.signature for spec in IMPORTS}


def check_contract(module: Module) -> None:
    _check_exports(module)
    _check_imports(module)
    _check_segments(module)
    parameters = sum(len(signature.parameters) for signature in module.defined)
    check_limit(parameters, limits.MAX_TOTAL_PARAMETERS, "parameters in all")
    if missing := sorted(required_capabilities(module) - limits.CAPABILITIES):
        names = quoted(", ".join(missing))
        raise InvalidCodeError(f"the contract requires capabilities that this chain lacks: {names}")


def required_capabilities(module: Module) -> frozenset[str]:
    markers = (name for name in module.exports if name.startswith("requires_"))
    return frozenset(name.removeprefix("requires_") for name in markers) - {""}


def migrate_version(module: Module) -> int | None:
    text = module.custom_sections.get("cw_migrate_version")
    if text is None:
        return None
    if not re.fullmatch(rb"\+?[0-9]{1,20}", text) or int(text) >= 2**64:
        raise InvalidCodeError("the cw_migrate_version section is not an unsigned 64-bit number")
    return int(text)


def _check_exports(module: Module) -> None:
    markers = [name for name in module.exports if name.startswith("interface_version_")]
    if markers != ["interface_version_8"]:
        found = f", but has {quoted(', '.join(markers))}" if markers else ""
        raise InvalidCodeError(
            f"not a contract for CosmWasm 1.0 or later: it must export interface_version_8{found}"
        )
    for name, signature in ALLOCATOR.items():
        if name not in module.exports:
            raise InvalidCodeError(f"not a CosmWasm contract: it does not export {name}")
        if module.signatures[module.exports[name]] != signature:
            raise InvalidCodeError(f"the export {name} has the wrong signature")
    for name in ENTRY_POINTS:
        index = module.exports.get(name)
        if index is not None and module.signatures[index] not in _ENTRY_SIGNATURES:
            raise InvalidCodeError(f"the export {name} has the wrong signature")


def _check_imports(module: Module) -> None:
    for name, signature in module.imports:
        if name not in _IMPORT_SIGNATURES:
            raise InvalidCodeError(f"the import {quoted(name)} is not part of CosmWasm")
        if signature != _IMPORT_SIGNATURES[name]:
            raise InvalidCodeError(f"the import {quoted(name)} has the wrong signature")


def _check_segments(module: Module) -> None:
    """With these checks, only a fault of the machine can make instantiation fail."""
    if not module.memories:
        raise InvalidCodeError("not a CosmWasm contract: it has no memory")
    if any(span.stop > module.memories[0] * limits.PAGE_BYTES for span in module.data):
        raise InvalidCodeError("a data segment lies outside the initial memory")
    if any(span.stop > module.table_size for span in module.elements):
        raise InvalidCodeError("a table segment lies outside the table")
    check_limit(sum(map(len, module.elements)), limits.MAX_TABLE_ENTRIES, "table entries")
