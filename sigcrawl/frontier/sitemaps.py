"""Reading a sitemap."""

import zlib
from typing import NamedTuple

from parsel import Selector

from sigcrawl import limits
from sigcrawl.crawling.addresses import web_url

_GZIP = b"\x1f\x8b"


class Sitemap(NamedTuple):
    pages: list[str]
    sitemaps: list[str]  # of an index


def read_sitemap(body: bytes) -> Sitemap:
    """XML or a plain list, gzipped or not. A sitemap only adds to the links, so a broken one is empty."""
    try:
        if body.startswith(_GZIP):
            body = zlib.decompressobj(wbits=31).decompress(body, limits.PAGE_BYTES)
    except zlib.error:
        return Sitemap([], [])
    text = body.decode("utf-8-sig", "replace").strip()
    if not text.startswith("<"):
        return Sitemap(_addresses(text.splitlines()), [])
    locations = Selector(text=text, type="xml").xpath
    pages, sitemaps = (
        _addresses(locations(f"/*/*[local-name()='{entry}']/*[local-name()='loc']/text()").getall())
        for entry in ("url", "sitemap")
    )
    return Sitemap(pages, sitemaps)


def _addresses(texts: list[str]) -> list[str]:
    return [url for text in texts if (url := web_url(text.strip()))]
