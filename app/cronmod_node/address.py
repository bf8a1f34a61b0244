"""Where a server listens, as settings spell it and as CometBFT must be told."""

import errno
import re
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cronmod.sdk.errors import quoted
from cronmod_node.errors import UserError

_TCP = re.compile(r"(?:(?:tcp|http)://)?([\w.-]+|\[[0-9a-fA-F:.]+\]):(\d{1,5})/?", re.ASCII)
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}


@dataclass(frozen=True, slots=True)
class Address:
    """A host and port, or else the path of a Unix socket."""

    host: str = ""
    port: int = 0
    path: Path | None = None

    @classmethod
    def parse(cls, text: str, *, allow_unix: bool = False) -> Self:
        if allow_unix and text.startswith("unix://"):
            return cls(path=Path(text.removeprefix("unix://")).absolute())
        if not (match := _TCP.fullmatch(text.strip())) or int(match[2]) > 0xFFFF:
            raise UserError(f"{quoted(text)} is not an address such as 127.0.0.1:9090")
        return cls(match[1], int(match[2]))

    def __str__(self) -> str:
        return str(self.path or f"{self.host}:{self.port}")

    @property
    def local(self) -> str:
        """What a client on this machine dials."""
        return f"{_LOOPBACK_FOR.get(self.host, self.host)}:{self.port}"

    @property
    def socket_target(self) -> str:
        return f"{'unix' if self.path else 'tcp'}://{self}"

    @property
    def grpc_target(self) -> str:
        return self.socket_target if self.path else str(self)

    def is_open(self) -> bool:
        host, _, port = self.local.rpartition(":")
        try:
            socket.create_connection((host.strip("[]"), int(port))).close()
        except OSError:
            return False
        return True

    def listen(self) -> socket.socket:
        try:
            if self.path:
                _remove_dead_socket(self.path)
                return socket.create_server(str(self.path), family=socket.AF_UNIX)
            family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
            listener = socket.create_server((self.host.strip("[]"), self.port), family=family)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise UserError(f"{self} is in use; is another node running?") from error
            raise UserError(f"cannot listen on {self}: {error.strerror or error}") from error
        # Connections inherit it. Without it, a reply in two writes waits 40 ms for an ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        return listener


def _remove_dead_socket(path: Path) -> None:
    if path.is_socket():
        with socket.socket(socket.AF_UNIX) as probe:
            if probe.connect_ex(str(path)) == errno.ECONNREFUSED:
                path.unlink()
