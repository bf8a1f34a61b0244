"""Opening a server's port, with an error that names it."""

import os
import socket


def listen(address: str, purpose: str) -> socket.socket:
    """`address` is host:port, with an IPv6 host in brackets. Port 0 picks a free one."""
    host, _, port = address.rpartition(":")
    if not (host and port.isascii() and port.isdigit() and int(port) < 2**16):
        raise OSError(f"cannot serve {purpose} on {address}: expected host:port")
    family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), int(port)), family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise OSError(f"cannot serve {purpose} on {address}: {reason}") from error
    # Connections inherit it. Without it, a reply in two writes waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
