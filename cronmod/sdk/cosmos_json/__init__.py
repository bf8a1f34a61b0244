"""Cosmos's JSON for protobuf messages: REST, genesis, proposal and job files, command output."""

from cronmod.sdk.cosmos_json.document import dump_document, load_document
from cronmod.sdk.cosmos_json.reader import from_json
from cronmod.sdk.cosmos_json.writer import to_json

__all__ = ["dump_document", "from_json", "load_document", "to_json"]
