"""The sample sites, served on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from sigcrawl.config import locations
from sigcrawl.crawling.sites import Site, load_sites
from sigcrawl.records import Kind

FOLDER = locations.shipped("data/samples")
_LISTED_PORT = 8947


def listed_sites(kind: Kind) -> list[Site]:
    return load_sites(FOLDER / Path(locations.SITE_LISTS[kind]).name, kind)


class SampleServer(ThreadingHTTPServer):
    """While `is_earlier` is set, the shops show the prices of an earlier day."""

    is_earlier = False

    def sites(self, kind: Kind) -> list[Site]:
        listed = listed_sites(kind)
        ports = f":{_LISTED_PORT}/", f":{self.server_port}/"
        return [replace(site, start=tuple(url.replace(*ports) for url in site.start)) for site in listed]


class _Handler(SimpleHTTPRequestHandler):
    server: SampleServer

    def translate_path(self, path: str) -> str:
        # A page and its earlier self may have been installed in either order, so their dates mean nothing.
        del self.headers["If-Modified-Since"]
        self.directory = str(FOLDER)
        current = super().translate_path(path)
        if not self.server.is_earlier:
            return current
        earlier = FOLDER / "earlier" / Path(current).relative_to(FOLDER)
        earlier = earlier / "index.html" if path.endswith("/") else earlier
        return str(earlier) if earlier.is_file() else current

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving_samples() -> Iterator[SampleServer]:
    """On the port that the sample lists name if it is free, so that addresses stay the same."""
    try:
        server = SampleServer(("127.0.0.1", _LISTED_PORT), _Handler)
    except OSError:
        server = SampleServer(("127.0.0.1", 0), _Handler)
    with server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
