"""Compiled contracts, and their copies on disk. No result or price depends on what is cached."""

import hashlib
import json
import logging
import os
import tempfile
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cronmod_node.vm import engine
from cronmod_node.vm.binary import HEADER
from cronmod_node.vm.errors import InvalidCodeError
from cronmod_node.vm.instance import Instance
from cronmod_node.vm.instrument import Manifest, instrument

MAX_UNKEPT_BYTES = 2**30

_CRC_BYTES = 4
_log = logging.getLogger(__name__)


class CodeInfo(NamedTuple):
    checksum: bytes
    entry_points: frozenset[str]
    capabilities: frozenset[str]
    migrate_version: int | None
    call_gas: int  # The SDK gas that each call costs before it runs anything.


class Program:
    """Machine code, and instances of it that are ready for a call."""

    __slots__ = ("call_gas", "entries", "idle", "manifest", "native")

    def __init__(self, native: engine.NativeModule, manifest: Manifest) -> None:
        self.native = native
        self.manifest = manifest
        self.entries = manifest.entries
        self.call_gas = manifest.call_sdk_gas
        self.idle: list[Instance] = []

    def __del__(self) -> None:
        for instance in self.idle:
            instance.close()

    def new_instance(self) -> Instance:
        return Instance(self.native, self.manifest)

    def info(self, checksum: bytes) -> CodeInfo:
        capabilities, version = frozenset(self.manifest.capabilities), self.manifest.migrate_version
        return CodeInfo(checksum, frozenset(self.entries), capabilities, version, self.call_gas)


def compile_program(code: bytes) -> Program:
    wasm, manifest = instrument(code)
    try:
        return Program(engine.NativeModule.compile(wasm), manifest)
    except engine.RejectedError as error:
        raise InvalidCodeError("the module cannot be compiled") from error


@cache
def _fingerprint() -> bytes:
    """Changes with this package's source, so that no edit can leave stale metering in use.

    An empty module's image adds wasmtime's version, its configuration and the processor's features.
    """
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources + engine.NativeModule.compile(HEADER).serialize()).digest()


def _file_name(checksum: bytes) -> str:
    return f"{checksum.hex()}.{_fingerprint()[:8].hex()}"


def _crc(checksum: bytes, manifest: bytes, image: bytes) -> bytes:
    crc = zlib.crc32(image, zlib.crc32(checksum + manifest))
    return crc.to_bytes(_CRC_BYTES)


class DiskCache:
    """One file a contract: a CRC, a line of JSON, and wasmtime's image."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._room = 0
        self._kept: set[str] = set()

    def keep(self, checksum: bytes) -> bool:
        """Never remove this contract's file to make room, and say whether there is one."""
        name = _file_name(checksum)
        self._kept.add(name)
        return os.access(self._directory / name, os.F_OK)

    def read(self, checksum: bytes) -> Program | None:
        try:
            with (self._directory / _file_name(checksum)).open("rb") as file:
                crc, manifest = file.read(_CRC_BYTES), file.readline()
                image = file.read(os.fstat(file.fileno()).st_size)
            if crc == _crc(checksum, manifest, image):
                native = engine.NativeModule.deserialize(image)
                return Program(native, Manifest(*json.loads(manifest)))
        except FileNotFoundError:
            return None
        except (OSError, engine.RejectedError) as error:
            _log.info("Cannot use the compiled contract %s: %s", checksum.hex(), error)
        _log.info("Compiling contract %s again: its cached copy is damaged", checksum.hex())
        return None

    def write(self, checksum: bytes, program: Program) -> None:
        """There is no sync, since the CRC catches whatever a crash leaves."""
        manifest, image = json.dumps(program.manifest).encode() + b"\n", program.native.serialize()
        try:
            self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._make_room(len(image))
            with tempfile.NamedTemporaryFile(dir=self._directory, delete=False) as file:
                file.writelines((_crc(checksum, manifest, image), manifest, image))
            Path(file.name).replace(self._directory / _file_name(checksum))
        except OSError as error:
            _log.warning("Cannot save the compiled contract %s: %s", checksum.hex(), error)

    def _make_room(self, size: int) -> None:
        """Simulated uploads cost nothing, so without a bound they could fill the disk."""
        if self._room < size:
            unkept = (path for path in self._directory.iterdir() if path.name not in self._kept)
            files = [(path.stat(), path) for path in unkept]
            self._room = MAX_UNKEPT_BYTES - sum(status.st_size for status, _ in files)
            for status, path in sorted(files, key=lambda file: file[0].st_mtime_ns):
                if self._room >= size + MAX_UNKEPT_BYTES // 16:
                    break
                path.unlink()
                self._room += status.st_size
        self._room -= size
