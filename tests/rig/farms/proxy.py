"""An HTTP proxy in front of one local server, which can spoil any request or its reply."""

import contextlib
import http.client
import re
import ssl
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# The server never sees the request.
BEFORE = ("503", "hang up", "silence")
# The server acts, and the client is left in doubt.
AFTER = ("504", "lost reply", "cut reply", "garbled reply")


@dataclass
class Request:
    method: str
    path: str
    headers: dict[str, str]  # names in lower case
    body: bytes

    @property
    def name(self) -> str:
        """The operation on AWS, and otherwise the method and the path."""
        target = self.headers.get("x-amz-target")
        return target.split(".")[1] if target else f"{self.method} {self.path.split('?')[0]}"


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict[str, str] | None = None


Fault = str | Reply | None


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def serve(self) -> None:
        self.close_connection = True
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.answer(Request(self.command, self.path, headers, body))
        if reply:
            self.send_response(reply.status)
            for name, value in (
                {"Content-Length": len(reply.body)} | (reply.headers or {})
            ).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def log_message(self, *arguments: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    """Calls `answer` for each request; None hangs up."""

    request_queue_size = 64

    def __init__(self, answer: Callable[[Request], Reply | None]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer = answer
        self.tls: ssl.SSLContext | None = None
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    @property
    def url(self) -> str:
        return f"{'https' if self.tls else 'http'}://127.0.0.1:{self.server_port}"

    def finish_request(self, connection: object, address: object) -> None:
        # Clients give up on silences and refuse certificates.
        with contextlib.suppress(OSError):
            if self.tls:
                with self.tls.wrap_socket(connection, server_side=True) as secured:
                    return super().finish_request(secured, address)
            super().finish_request(connection, address)

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class Proxy(Server):
    def __init__(self, upstream_port: int) -> None:
        super().__init__(self.relay)
        self.upstream_port = upstream_port
        self.requests: list[Request] = []
        self.rules: list[Callable[[int, Request], Fault]] = []
        self.lock = threading.Lock()
        self.closing = threading.Event()

    def at(self, number: int, action: Callable[[], Fault]) -> None:
        """Calls `action` before the request of that number, counted from 0."""
        self.rules.append(lambda n, request: action() if n == number else None)

    def on(self, pattern: str, action: Callable[[], Fault], times: int = 10**9) -> None:
        """Calls `action` before each request whose name matches."""
        left = iter(range(times))

        def rule(number: int, request: Request) -> Fault:
            matches = re.search(pattern, request.name) and next(left, None) is not None
            return action() if matches else None

        self.rules.append(rule)

    def seen(self, pattern: str) -> list[Request]:
        return [request for request in self.requests if re.search(pattern, request.name)]

    def forward(self, request: Request) -> Reply:
        with contextlib.closing(
            http.client.HTTPConnection("127.0.0.1", self.upstream_port)
        ) as link:
            headers = {name: value for name, value in request.headers.items() if name != "expect"}
            link.request(request.method, request.path, request.body or None, headers)
            response = link.getresponse()
            return Reply(response.status, response.read())

    def relay(self, request: Request) -> Reply | None:
        with self.lock:
            number = len(self.requests)
            self.requests.append(request)
        fault = next(filter(None, [rule(number, request) for rule in list(self.rules)]), None)
        if isinstance(fault, Reply):
            return fault
        if fault == "silence":
            self.closing.wait()
        if fault in BEFORE:
            return Reply(503, b"<html>upstream is restarting</html>") if fault == "503" else None
        reply = self.forward(request)
        half = reply.body[: len(reply.body) // 2]
        return {
            None: reply,
            "504": Reply(504, b"<html>upstream timed out</html>"),
            "lost reply": None,
            "cut reply": Reply(reply.status, half, {"Content-Length": len(reply.body) + 1}),
            "garbled reply": Reply(reply.status, half),
        }[fault]

    def use_tls(self, folder: Path, name: str = "IP:127.0.0.1") -> Path:
        """Serves a new self-signed certificate, and returns its file."""
        certificate, key = folder / "authority.pem", folder / "authority.key"
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
        )
        details = ["-subj", "/CN=test farm", "-addext", f"subjectAltName={name}"]
        files = ["-keyout", key, "-out", certificate]
        subprocess.run([*command.split(), *details, *files], check=True, capture_output=True)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(certificate, key)
        return certificate

    def close(self) -> None:
        self.closing.set()
        super().close()
