"""Running the page on waitress."""

import logging
import socket
from collections.abc import Callable
from ipaddress import ip_address

from waitress.server import create_server

from sigcrawl.errors import SigcrawlError
from sigcrawl.store.database import Database
from sigcrawl.web.app import create_app

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise SigcrawlError(
            f"cannot listen on {host}:{port}: {cause}; try another --port or --host"
        ) from None


def serve(database: Database, listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Answer requests until Ctrl-C. `announce` is given the page's address."""
    address, port = listener.getsockname()[:2]
    host = f"[{address}]" if ":" in address else address
    # Another site can point a name of its own at loopback, and then read this page through the browser.
    app = create_app(database, [host, *_LOOPBACK_NAMES] if ip_address(address).is_loopback else None)
    server = create_server(app, sockets=[listener], threads=8, ident="sigcrawl")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    announce(f"http://{host}:{port}/")
    server.run()
