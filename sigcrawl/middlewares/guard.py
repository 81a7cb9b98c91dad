"""Keeps a site's links and redirects away from addresses that its user did not name."""

import ipaddress
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.utils.httpobj import urlparse_cached

from sigcrawl.crawling.addresses import host_of, is_loopback, name_of
from sigcrawl.crawling.downloads import host_in, site_of
from sigcrawl.crawling.failures import NotAskedError, cannot_resolve
from sigcrawl.crawling.problems import Cause
from sigcrawl.crawling.resolver import Lookup, pin

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class AddressGuardMiddleware:
    """A name is looked up once in a crawl, so the addresses that were checked are those that are used."""

    def __init__(self) -> None:
        self._lookups: dict[str, Lookup] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        guard = cls()
        crawler.signals.connect(guard._forget, signals.spider_closed)
        return guard

    async def process_request(self, request: Request) -> None:
        if urlparse_cached(request).scheme not in ("http", "https"):
            return  # it has no download handler, unless the user has given it one
        host, start_hosts = host_in(request.url), _start_hosts(request)
        name = name_of(host)
        lookup = self._lookups.get(name) or self._lookups.setdefault(name, pin(name))
        if host in start_hosts:
            return
        if all(map(is_loopback, start_hosts)):
            if is_loopback(host):
                return
            raise NotAskedError(Cause.OFF_SITE, "not fetched: a site on loopback never leaves loopback")
        try:
            addresses = await lookup.addresses()
        except OSError:
            if request.meta.get("proxy") and not is_loopback(host):
                return  # only the proxy can resolve outside names
            raise NotAskedError(Cause.UNREACHABLE, cannot_resolve(name)) from None
        for address in addresses:
            if not is_public(address):
                raise NotAskedError(
                    Cause.PRIVATE_ADDRESS,
                    f"not fetched: {address} is a loopback, private or link-local address",
                )

    def _forget(self) -> None:
        self._lookups.clear()


def _start_hosts(request: Request) -> list[str]:
    """A user's own spider names its addresses itself, so only its redirects are checked."""
    if site := site_of(request):
        return [host_of(url) for url in site.start]
    return [host_in(request.meta.get("redirect_urls", [request.url])[0])]


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    if isinstance(parsed, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(parsed.packed[-4:]) if parsed in _NAT64 else None
        parsed = parsed.ipv4_mapped or parsed.sixtofour or translated or parsed
    return parsed.is_global and not parsed.is_multicast
