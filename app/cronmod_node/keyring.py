"""Named keys in a home. Each has a file with its public key, so only signing unlocks anything."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import scrypt
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from cronmod.sdk.addresses import DEFAULT_PREFIX
from cronmod.sdk.errors import quoted
from cronmod_node.errors import UserError
from cronmod_node.files import write_atomically

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

    from cronmod_node.client.keys import Key

BACKENDS = ("os", "file", "test")
MIN_PASSPHRASE_CHARS = 8

_NAME = re.compile(r"\w[\w.@+-]{0,63}", re.ASCII)
_OS_SERVICE = "cronmod"
# The keyring library would also pick a plug-in that stores plain text, or one that stores nothing.
_LOWEST_SAFE_PRIORITY = 1


class _Record(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    public_key: bytes
    address: bytes
    # `test`: the private key. `file`: the same, encrypted. `os`: its label in the system's store.
    secret: bytes
    salt: bytes = b""


def _no_passphrase(is_new: bool) -> str:
    raise UserError("the file keyring needs a passphrase")


class Keyring:
    """`os` uses the system's credential store, `file` a passphrase, and `test` plain text.

    `ask_passphrase` is told whether the passphrase is a new one.
    """

    def __init__(
        self,
        home: Path,
        backend: str = "os",
        ask_passphrase: Callable[[bool], str] = _no_passphrase,
    ) -> None:
        if backend not in BACKENDS:
            raise UserError(f"keyring backend {quoted(backend)} is unknown; use os, file or test")
        self.backend = backend
        self.directory = home / f"keyring-{backend}"
        self._ask_passphrase = ask_passphrase

    def __contains__(self, name: str) -> bool:
        return bool(_NAME.fullmatch(name)) and self._path(name).exists()

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.directory.glob("*.key") if path.stem in self)

    def check_free(self, name: str) -> None:
        if self._path(name).exists():
            raise UserError(f"a key named {quoted(name)} exists; delete it or choose another name")

    def add(self, name: str, key: "Key") -> None:
        """Never replaces a key."""
        self.check_free(name)
        record = _Record(key.public_key, key.raw_address, *self._lock(name, key))
        self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(self._path(name), msgspec.json.encode(record), 0o600, replace=False)

    def public_key(self, name: str) -> bytes:
        return self._read(name).public_key

    def address(self, name: str) -> bytes:
        return self._read(name).address

    def key(self, name: str, prefix: str = DEFAULT_PREFIX) -> "Key":
        from cronmod_node.client.keys import Key

        record = self._read(name)
        secret = self._unlock(name, record)
        if len(secret) != 32 or (key := Key(secret, prefix)).raw_address != record.address:
            raise self._damaged(name)
        return key

    def delete(self, name: str) -> None:
        record = self._read(name)
        if self.backend == "os":
            with _system_store() as store:
                if store.get_password(_OS_SERVICE, label := record.secret.decode()):
                    store.delete_password(_OS_SERVICE, label)
        self._path(name).unlink()

    def _path(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise UserError(
                f"key name {quoted(name)} must be 1 to 64 letters, digits or _ . @ + -, "
                "and start with a letter or digit"
            )
        return self.directory / f"{name}.key"

    def _read(self, name: str) -> _Record:
        if name not in self:
            raise UserError(f"no key named {quoted(name)} in {self.directory}")
        try:
            return msgspec.json.decode(self._path(name).read_bytes(), type=_Record)
        except msgspec.DecodeError:
            raise self._damaged(name) from None

    def _damaged(self, name: str) -> UserError:
        return UserError(
            f"{self._path(name)} is damaged; move it away and recover the key from its mnemonic"
        )

    def _lock(self, name: str, key: "Key") -> tuple[bytes, bytes]:
        """The record's secret and salt."""
        if self.backend == "test":
            return key.secret, b""
        if self.backend == "os":
            # Homes share the system's store, so a name alone could replace another home's key.
            label = f"{name} ({os.urandom(8).hex()})"
            with _system_store() as store:
                store.set_password(_OS_SERVICE, label, key.secret.hex())
            return label.encode(), b""
        passphrase = self._ask_passphrase(True)
        if len(passphrase) < MIN_PASSPHRASE_CHARS:
            raise UserError(f"the passphrase needs at least {MIN_PASSPHRASE_CHARS} characters")
        salt = os.urandom(16)
        return _crypt(key.secret, passphrase, salt, encrypt=True), salt

    def _unlock(self, name: str, record: _Record) -> bytes:
        if self.backend == "test":
            return record.secret
        if self.backend == "file":
            return _crypt(record.secret, self._ask_passphrase(False), record.salt, encrypt=False)
        with _system_store() as store:
            secret = store.get_password(_OS_SERVICE, record.secret.decode())
        if secret is None:
            raise UserError(
                f"the system's credential store no longer holds {quoted(name)}; "
                "delete the key and recover it from its mnemonic"
            )
        return bytes.fromhex(secret)


def _crypt(data: bytes, passphrase: str, salt: bytes, *, encrypt: bool) -> bytes:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

    stretched = scrypt(
        os.fsencode(passphrase), salt=salt, n=2**17, r=8, p=1, maxmem=256 << 20, dklen=32
    )
    cipher = ChaCha20Poly1305(stretched)
    nonce = bytes(12)  # Each salt, and so each cipher key, encrypts once.
    try:
        return (cipher.encrypt if encrypt else cipher.decrypt)(nonce, data, None)
    except InvalidTag:
        raise UserError("the passphrase is wrong") from None


@contextmanager
def _system_store() -> Iterator["KeyringBackend"]:
    import keyring
    from keyring.errors import KeyringError

    chosen = keyring.get_keyring()
    store: KeyringBackend = getattr(chosen, "backends", [chosen])[0]  # The best of a chain.
    if store.priority < _LOWEST_SAFE_PRIORITY:
        raise UserError(
            "this system has no credential store; "
            "use --keyring-backend file, which encrypts keys with a passphrase"
        )
    try:
        yield store
    except KeyringError as error:
        raise UserError(f"the system's credential store refused: {error}") from error
