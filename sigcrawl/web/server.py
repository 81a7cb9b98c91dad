"""Running the page on waitress."""

import logging
import socket
from collections.abc import Callable
from ipaddress import ip_address

from waitress.server import create_server

from sigcrawl.errors import ConfigError, SigcrawlError
from sigcrawl.store.database import Database
from sigcrawl.web.app import create_app

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


def listen(host: str, port: int, is_editable: bool = False) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        if is_editable:
            host = str(socket.getaddrinfo(host, port, family)[0][4][0])
            if not ip_address(host).is_loopback:
                raise ConfigError(
                    f"--edit works on loopback only, as the page has no password: not on {host}"
                )
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise SigcrawlError(
            f"cannot listen on {host}:{port}: {cause}; try another --port or --host"
        ) from None


def serve(
    database: Database,
    listener: socket.socket,
    announce: Callable[[str], None],
    open_for_writing: Callable[[], Database] | None = None,
) -> None:
    """Answer requests until Ctrl-C. `announce` is given the page's address."""
    address, port = listener.getsockname()[:2]
    host = f"[{address}]" if ":" in address else address
    # Another site can point a name of its own at loopback, and then read this page through the browser.
    hosts = [host, *_LOOPBACK_NAMES] if ip_address(address).is_loopback else None
    app = create_app(database, hosts, open_for_writing=open_for_writing)
    server = create_server(app, sockets=[listener], threads=8, ident="sigcrawl")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    announce(f"http://{host}:{port}/")
    server.run()
