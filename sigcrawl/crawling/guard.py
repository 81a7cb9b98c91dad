"""Keeps a site's links and redirects away from addresses that its user did not name."""

import asyncio
import ipaddress
import socket
import threading
from concurrent.futures import Future

from aiohttp.abc import AbstractResolver, ResolveResult

from sigcrawl.crawling.addresses import host_of, is_loopback, name_of
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.sites import Site

_LOOKUP_SECONDS = 10
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class AddressGuard(AbstractResolver):
    """Also the connections' resolver. It looks a name up once, so the addresses checked are those used."""

    def __init__(self) -> None:
        self._lookups: dict[str, asyncio.Future[list[str]]] = {}

    async def check(self, url: str, site: Site, proxied: bool = False) -> None:
        host = host_of(url)
        start_hosts = [host_of(start) for start in site.start]
        if host in start_hosts:
            return
        if all(map(is_loopback, start_hosts)):
            if is_loopback(host):
                return
            raise FetchError(Cause.OFF_SITE, "not fetched: a site on loopback never leaves loopback")
        try:
            addresses = await self._addresses(name_of(host))
        except OSError as error:
            if proxied and not is_loopback(host):
                return  # only the proxy can resolve outside names
            raise FetchError(Cause.UNREACHABLE, cannot_resolve(host, error)) from None
        for address in addresses:
            if not is_public(address):
                raise FetchError(
                    Cause.PRIVATE_ADDRESS,
                    f"not fetched: {address} is a loopback, private or link-local address",
                )

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in await self._addresses(host)
        ]

    async def close(self) -> None:
        for lookup in self._lookups.values():
            lookup.cancel()

    async def _addresses(self, name: str) -> list[str]:
        if name not in self._lookups:
            self._lookups[name] = asyncio.wrap_future(_look_up(name))
        lookup = self._lookups[name]
        if not lookup.done():
            await asyncio.wait([lookup], timeout=_LOOKUP_SECONDS)
        if not lookup.done():
            raise socket.gaierror(socket.EAI_AGAIN, f"no answer in {_LOOKUP_SECONDS} s")
        if lookup.exception():
            self._lookups.pop(name, None)
        return lookup.result()


def cannot_resolve(host: str, error: OSError) -> str:
    return f"cannot resolve the name {name_of(host)} (DNS: {error.strerror})"


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    if isinstance(parsed, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(parsed.packed[-4:]) if parsed in _NAT64 else None
        parsed = parsed.ipv4_mapped or parsed.sixtofour or translated or parsed
    return parsed.is_global and not parsed.is_multicast


def _look_up(name: str) -> Future[list[str]]:
    """In a daemon thread, not in a pool: a look-up that hangs must delay neither others nor the exit."""
    found: Future[list[str]] = Future()
    found.set_running_or_notify_cancel()

    def ask() -> None:
        try:
            answers = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)
            found.set_result(list(dict.fromkeys(str(answer[4][0]) for answer in answers)))
        except OSError as error:
            found.set_exception(error)
        except ValueError:
            found.set_exception(socket.gaierror(socket.EAI_NONAME, "not a host name"))

    threading.Thread(target=ask, daemon=True).start()
    return found
