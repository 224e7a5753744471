"""Stands between the program and a test's PostgreSQL, to count round trips or to fail at one."""

import select
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

GOODBYE = b"X\0\0\0\4"


class Proxy:
    """A round trip begins whenever the client speaks after the server, or first of all.

    At round trip `fail_at`, the fault "request" drops the connection before the server hears it,
    "answer" does so in place of the answer, and "silence" keeps the connection and passes nothing.
    """

    def __init__(self, url: str, listener: socket.socket) -> None:
        self.server_port = urlsplit(url).port
        own = url.replace(f":{self.server_port}/", f":{listener.getsockname()[1]}/")
        self.url = f"{own}?sslmode=disable&gssencmode=disable"
        self.reset()

    def reset(self, fail_at: int = 0, fault: str | None = None) -> None:
        self.trips, self.fail_at, self.fault = 0, fail_at, fault
        self.sent = bytearray()
        self.failed = threading.Event()

    @property
    def statements(self) -> list[bytes]:
        """The Query and Parse messages. A connection's first message has no letter."""
        found, at = [], 0
        while at < len(self.sent):
            kind = self.sent[at]
            at += kind != 0
            length = int.from_bytes(self.sent[at : at + 4], "big")
            if kind in b"QP":
                found.append(bytes(self.sent[at + 4 : at + length]))
            at += length
        return found

    def relay(self, client: socket.socket, server: socket.socket) -> None:
        speaker = server
        while True:
            source = select.select([client, server], [], [])[0][0]
            data = source.recv(1 << 16)
            if data in (b"", GOODBYE):
                return
            self.trips += source is client and speaker is server
            speaker = source
            if self.trips == self.fail_at and (self.fault != "answer" or source is server):
                self.failed.set()
                while self.fault == "silence" and client.recv(1 << 16):
                    pass
                return
            if source is client:
                self.sent += data
            (server if source is client else client).sendall(data)

    def serve(self, listener: socket.socket) -> None:
        with suppress(OSError):  # until the listener is shut down
            while client := listener.accept()[0]:
                address = ("127.0.0.1", self.server_port)
                with client, socket.create_connection(address) as server, suppress(OSError):
                    for end in client, server:
                        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self.relay(client, server)


@contextmanager
def proxy_to(url: str) -> Iterator[Proxy]:
    """It serves one connection at a time."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        proxy = Proxy(url, listener)
        thread = threading.Thread(target=proxy.serve, args=[listener], daemon=True)
        thread.start()
        try:
            yield proxy
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join()
