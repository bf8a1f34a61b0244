"""The socket transport. Each of CometBFT's four connections has a thread."""

import logging
import socket
from contextlib import suppress
from threading import Thread

from google.protobuf.message import DecodeError

from cronmod.proto import abci_pb
from cronmod.sdk.wire import varint
from cronmod_node.abci.dispatch import Dispatch, StoppedError
from cronmod_node.abci.framing import FrameReader, FramingError, frame
from cronmod_node.address import Address

MAX_CONNECTIONS = 32
_READ_BYTES = 64 << 10
_LENGTH_DELIMITED = 2

# Wrapping a response by hand saves copying it into a `Response`.
_RESPONSE_TAGS = {
    field.name: varint(field.number << 3 | _LENGTH_DELIMITED)
    for field in abci_pb.Response.DESCRIPTOR.fields
}

logger = logging.getLogger("cronmod.abci")


class SocketServer:
    def __init__(self, dispatch: Dispatch, address: Address) -> None:
        self._dispatch = dispatch
        self._listener = address.listen()
        self._connections: set[socket.socket] = set()
        Thread(target=self._accept, name="abci-accept", daemon=True).start()

    def stop(self) -> None:
        for open_socket in (self._listener, *self._connections.copy()):
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                if len(self._connections) >= MAX_CONNECTIONS:
                    connection.close()
                    continue
                self._connections.add(connection)
                Thread(target=self._serve, args=[connection], name="abci", daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        frames = FrameReader()
        try:
            while data := connection.recv(_READ_BYTES):
                if payloads := frames.feed(data):
                    connection.sendall(b"".join(map(self._answer, payloads)))
        except (FramingError, DecodeError) as error:
            logger.warning("closed a connection that does not speak ABCI's socket form: %s", error)
        except (StoppedError, OSError):
            pass
        finally:
            self._connections.discard(connection)
            connection.close()

    def _answer(self, payload: bytes) -> bytes:
        request = abci_pb.Request.FromString(payload)
        if (method := request.WhichOneof("value")) is None:
            raise FramingError("a request names no method of ABCI 2.0")
        response = self._dispatch.call(method, getattr(request, method))
        return frame(_RESPONSE_TAGS[method] + frame(response.SerializeToString()))
