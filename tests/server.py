"""A web server on loopback that can fail on request, and a resolver that knows only loopback."""

import hashlib
import json
import os
import socket
import struct
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.stub_resolver.sitecustomize import NAMES_VARIABLE, stub_lookup


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    fault: str | None = None  # "reset", "stall" (until the server stops) or "truncate"


@dataclass
class Hit:
    path: str
    headers: Message
    time: float
    status: int | None = None


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def in_turn(*replies):
    """A page that gives each reply once, then the last for ever."""
    waiting = list(replies)
    return lambda hit: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class Server:
    """Serves `pages`, which may change at any time. Use it in a `with` block.

    A key is a path with its query, or "*" for every other. A value is text, bytes, a `Reply`, or a function
    from a `Hit` to one of those or to None for a 404. Pages carry an ETag unless `etags` is false.
    """

    def __init__(self, pages=None, host="127.0.0.1", etags=True, tls=None):
        self.pages = {} if pages is None else pages
        self.etags = etags
        self.hits = []
        self.stopping = threading.Event()
        self._listener = _Listener((host, 0), _Handler)
        self._listener.owner = self
        if tls:
            self._listener.socket = tls.wrap_socket(self._listener.socket, server_side=True)
        self.host, self.port = self._listener.server_address
        self.scheme = "https" if tls else "http"

    def __enter__(self):
        threading.Thread(target=self._listener.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._listener.shutdown()
        self._listener.server_close()

    def url(self, path="/", name=None):
        """`name` is a host name that the stub resolver gives this server's address for."""
        return f"{self.scheme}://{name or self.host}:{self.port}{path}"

    @property
    def paths(self):
        """What was asked for, in order, robots.txt aside."""
        return [hit.path for hit in self.hits if hit.path != "/robots.txt"]

    def reply_to(self, hit):
        page = self.pages.get(hit.path, None if hit.path == "/robots.txt" else self.pages.get("*"))
        page = page(hit) if callable(page) else page
        if page is None:
            return Reply("Not found", 404)
        return page if isinstance(page, Reply) else Reply(page)


class _Listener(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Crawls are killed in mid-request on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server = self.server.owner
        hit = Hit(self.path, self.headers, time.monotonic())
        server.hits.append(hit)
        reply = server.reply_to(hit)
        self.close_connection |= reply.fault is not None
        if reply.fault == "stall":
            server.stopping.wait()
        elif reply.fault == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.rfile.close()
            self.connection.close()
        else:
            self._send(reply, hit, server.etags)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.do_GET()

    def _send(self, reply, hit, etags):
        is_text = isinstance(reply.body, str)
        body = reply.body.encode() if is_text else reply.body
        headers = {"Content-Type": "text/html; charset=utf-8" if is_text else "text/html"}
        hit.status = reply.status
        if etags and reply.status == 200 and not reply.fault:
            headers["ETag"] = f'"{hashlib.sha1(body).hexdigest()}"'
            if self.headers["If-None-Match"] == headers["ETag"]:
                hit.status, body = 304, b""
        self.send_response(hit.status)
        for name, value in (headers | {"Content-Length": len(body)} | reply.headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if reply.fault == "truncate" else body)

    def log_message(self, *_):
        pass


def offline_environment(names=None):
    """The environment for a child process in which only `names` (name: loopback address) resolve."""
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    paths = [str(Path(__file__).parent / "stub_resolver"), environment.get("PYTHONPATH")]
    return environment | {
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        NAMES_VARIABLE: json.dumps(names or {}),
    }


def go_offline(monkeypatch, names=None):
    """The same as `offline_environment`, for this process."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(socket, "getaddrinfo", stub_lookup({} if names is None else names))
