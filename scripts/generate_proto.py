"""Compile proto/ into cronmod/proto: a descriptor set, and a module and stub for each package."""

import argparse
import keyword
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
)

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "proto"
OUTPUT = ROOT / "cronmod" / "proto"
HEADER = "# Generated from proto/ by `make proto`. Do not edit.\n# ruff: noqa\n# fmt: off\n"

# Any other package is named after its last word: cosmos.bank.v1beta1 gives bank_pb.
MODULE_NAMES = {
    "cosmos.base.abci.v1beta1": "result_pb",
    "cosmos.base.query.v1beta1": "page_pb",
    "cosmos.base.tendermint.v1beta1": "comet_service_pb",
    "google.protobuf": "google_pb",
    "tendermint.crypto": "comet_crypto_pb",
    "tendermint.types": "comet_pb",
    "tendermint.version": "comet_version_pb",
}
OPTION_PACKAGES = {"amino", "cosmos.msg.v1", "cosmos_json", "cosmos_proto", "google.api"}
WELL_KNOWN_MIXINS = {"Any", "Duration", "Timestamp"}
# Every other scalar is an int: the chain has no floats.
SCALAR_TYPES = {
    FieldDescriptorProto.TYPE_BOOL: "bool",
    FieldDescriptorProto.TYPE_BYTES: "bytes",
    FieldDescriptorProto.TYPE_STRING: "str",
}
STUB_IMPORTS = """\
import builtins
from collections.abc import Iterable
from typing import Final
from google.protobuf.internal import containers, well_known_types
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper
from google.protobuf.message import Message as _Message
_Messages = containers.RepeatedCompositeFieldContainer
_Scalars = containers.RepeatedScalarFieldContainer
"""


def compile_sources() -> FileDescriptorSet:
    sources = sorted(path.relative_to(SOURCES).as_posix() for path in SOURCES.rglob("*.proto"))
    with tempfile.TemporaryDirectory() as scratch:
        target = Path(scratch, "descriptors")
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", "--include_imports"]
        subprocess.run([*protoc, f"-o{target}", *sources], cwd=SOURCES, check=True)
        return FileDescriptorSet.FromString(target.read_bytes())


def module_name(package: str) -> str:
    last_word = re.sub(r"\.v\d\w*$", "", package).rpartition(".")[2]
    return MODULE_NAMES.get(package, f"{last_word}_pb")


def render_module(package: str, files: list[FileDescriptorProto]) -> str:
    lines = [
        "from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper",
        "from cronmod.proto import POOL, message_class",
        f'_P = "{package}."',
    ]
    for file in files:
        for enum in file.enum_type:
            descriptor = f'POOL.FindEnumTypeByName(_P + "{enum.name}")'
            lines.append(f"{enum.name} = EnumTypeWrapper({descriptor})")
            lines += [f"{value.name} = {value.number}" for value in enum.value]
        lines += [f'{m.name} = message_class(_P + "{m.name}")' for m in file.message_type]
    return HEADER + "\n".join(lines) + "\n"


class Stub:
    """The type stub of one package."""

    def __init__(self, package: str) -> None:
        self._package = package
        self._imports: set[str] = set()

    def render(self, files: list[FileDescriptorProto]) -> str:
        lines: list[str] = []
        for file in files:
            lines += self._enums(file)
            for message in file.message_type:
                lines += self._class(message)
        imports = [f"from cronmod.proto import {name}" for name in sorted(self._imports)]
        return HEADER + STUB_IMPORTS + "\n".join(imports + lines) + "\n"

    def _enums(self, parent: FileDescriptorProto | DescriptorProto) -> Iterator[str]:
        for enum in parent.enum_type:
            yield f"{enum.name}: EnumTypeWrapper"
            yield from (f"{value.name}: Final[int]" for value in enum.value)

    def _class(self, message: DescriptorProto) -> Iterator[str]:
        has_mixin = self._package == "google.protobuf" and message.name in WELL_KNOWN_MIXINS
        mixin = f", well_known_types.{message.name}" if has_mixin else ""
        yield f"class {message.name}(_Message{mixin}):"
        yield from (f"    {line}" for line in self._enums(message))
        for nested in message.nested_type:
            yield from (f"    {line}" for line in self._class(nested))
        parameters = []
        for field in message.field:
            if not keyword.iskeyword(field.name):
                attribute, parameter = self._annotations(field, message)
                yield f"    {field.name}: {attribute}"
                parameters.append(f"{field.name}:{parameter}=...")
        signature = ", ".join(["self", "*", *parameters] if parameters else ["self"])
        yield from textwrap.wrap(
            f"def __init__({signature})->None:...",
            width=100,
            initial_indent=" " * 4,
            subsequent_indent=" " * 8,
            break_long_words=False,
            break_on_hyphens=False,
        )

    def _annotations(self, field: FieldDescriptorProto, owner: DescriptorProto) -> tuple[str, str]:
        """Type a field as an attribute and as an argument. Only plain scalars can be assigned."""
        is_message = field.type == field.TYPE_MESSAGE
        if is_message:
            item = self._reference(field.type_name)
        else:
            item = SCALAR_TYPES.get(field.type, "int")
            if any(sibling.name == item for sibling in owner.field):
                item = f"builtins.{item}"
        if field.label == field.LABEL_REPEATED:
            container = "_Messages" if is_message else "_Scalars"
            return f"Final[{container}[{item}]]", f"Iterable[{item}]|None"
        return f"Final[{item}]" if is_message else item, f"{item}|None"

    def _reference(self, type_name: str) -> str:
        package, name = re.split(r"\.(?=[A-Z])", type_name.removeprefix("."), maxsplit=1)
        if package == self._package:
            return name
        self._imports.add(module_name(package))
        return f"{module_name(package)}.{name}"


def generate() -> dict[str, bytes]:
    """Give the contents of every generated file, by name."""
    descriptors = compile_sources()
    packages: defaultdict[str, list[FileDescriptorProto]] = defaultdict(list)
    for file in descriptors.file:
        if file.package not in OPTION_PACKAGES and file.name != "google/protobuf/descriptor.proto":
            packages[file.package].append(file)
    generated = {"descriptors.binpb": descriptors.SerializeToString()}
    for package, files in packages.items():
        generated[f"{module_name(package)}.py"] = render_module(package, files).encode()
        generated[f"{module_name(package)}.pyi"] = Stub(package).render(files).encode()
    return generated


def stale_files(generated: dict[str, bytes]) -> list[str]:
    """Name the files that are missing, different or no longer generated."""
    paths = [*OUTPUT.glob("*.binpb"), *OUTPUT.glob("*_pb.py"), *OUTPUT.glob("*_pb.pyi")]
    present = {path.name: path.read_bytes() for path in paths}
    return sorted(name for name in present | generated if present.get(name) != generated.get(name))


def replace_file(path: Path, contents: bytes) -> None:
    # Renamed into place, so that a running test never imports half a file.
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(contents)
    draft.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if any file is out of date")
    check_only = parser.parse_args().check
    try:
        generated = generate()
    except subprocess.CalledProcessError:
        sys.exit("proto/ does not compile")
    stale = stale_files(generated)
    if check_only and stale:
        sys.exit(f"out of date, run `make proto`: {', '.join(stale)}")
    for name in stale:
        if name in generated:
            replace_file(OUTPUT / name, generated[name])
        else:
            (OUTPUT / name).unlink(missing_ok=True)


if __name__ == "__main__":
    main()
