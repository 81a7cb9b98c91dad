"""One polite, guarded download. The spiders and `sigcrawl extract` both fetch through it."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import aiohttp
from protego import Protego
from w3lib.http import basic_auth_header
from yarl import URL

from sigcrawl import limits
from sigcrawl.crawling.addresses import host_of, is_loopback, origin_of
from sigcrawl.crawling.answers import Answer, BusyError, explained, read_answer
from sigcrawl.crawling.guard import AddressGuard
from sigcrawl.crawling.manners import Host, Hosts, Manners
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.sites import Site

_CONNECT_SECONDS = 10
_FIRST_BACKOFF_SECONDS = 0.5
_HEADER_BYTES = 1 << 16
_PASSING = (Cause.BROKEN, Cause.SERVER_ERROR, Cause.UNREACHABLE)


class Client:
    """Create it on a running event loop."""

    def __init__(self, manners: Manners) -> None:
        self._hosts = Hosts(manners)
        self._manners = manners
        self._guard = AddressGuard()
        self._proxies = getproxies()
        self._robots: dict[str, asyncio.Task[Protego | FetchError]] = {}
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                resolver=self._guard, limit=0, ssl=manners.verify_certificates, keepalive_timeout=4
            ),
            cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False),
            headers={"User-Agent": manners.user_agent, "Accept": "text/html,application/xhtml+xml,*/*;q=0.1"},
            timeout=aiohttp.ClientTimeout(total=manners.timeout, connect=_CONNECT_SECONDS),
            middlewares=[_no_hasty_retry],
            max_line_size=_HEADER_BYTES,
            max_field_size=_HEADER_BYTES,
        )

    async def aclose(self) -> None:
        for task in self._robots.values():
            task.cancel()
        await self._session.close()
        await self._guard.close()

    async def get(self, url: str, site: Site, headers: Mapping[str, str]) -> Answer:
        """`url` is a `web_url`. A redirect is returned, not followed. Raises `FetchError`."""
        await self._guard.check(url, site, proxied=bool(self._proxy_for(url)))
        origin = origin_of(url)
        if origin not in self._robots:
            self._robots[origin] = asyncio.create_task(self._read_robots(origin, site))
        reading = self._robots[origin]
        rules = reading.result() if reading.done() else await asyncio.shield(reading)
        if isinstance(rules, FetchError):
            raise FetchError(rules.cause, str(rules))
        if not rules.can_fetch(url, self._robot_name):
            raise FetchError(Cause.ROBOTS, "refused: robots.txt forbids it")
        return await self._get_patiently(url, site, headers)

    @property
    def _robot_name(self) -> str:
        return self._manners.user_agent.partition(" (")[0]

    async def _read_robots(self, origin: str, site: Site) -> Protego | FetchError:
        """As in RFC 9309: a file that is absent allows everything, and one that fails allows nothing."""
        url, text = f"{origin}/robots.txt", ""
        try:
            for _ in range(limits.REDIRECTS):
                answer = await self._get_patiently(url, site, {}, is_page=False)
                if not answer.location:
                    text = answer.body.decode("utf-8-sig", "replace")
                    break
                url = answer.location
                await self._guard.check(url, site, proxied=bool(self._proxy_for(url)))
        except FetchError as error:
            if error.cause in (Cause.UNREACHABLE, Cause.CERTIFICATE):
                return error
            if error.cause in _PASSING or isinstance(error, BusyError):
                return FetchError(error.cause, f"its robots.txt cannot be read, so nothing may be: {error}")
        rules = Protego.parse(text)
        rate = rules.request_rate(self._robot_name)
        delay = max(
            rules.crawl_delay(self._robot_name) or 0, rate.seconds / max(rate.requests, 1) if rate else 0
        )
        if delay > limits.WAIT_SECONDS:
            return FetchError(
                Cause.ROBOTS,
                f"robots.txt has a Crawl-delay of {delay:g} s; the limit is {limits.WAIT_SECONDS} s",
            )
        self._hosts.serving(f"{origin}/", site).slow_to(delay)
        return rules

    async def _get_patiently(
        self, url: str, site: Site, headers: Mapping[str, str], is_page: bool = True
    ) -> Answer:
        host = self._hosts.serving(url, site)
        attempt = 0
        while True:
            try:
                async with host.turn():
                    answer = await self._get_once(url, site, headers, is_page)
            except FetchError as error:
                backoff = min(max(host.delay, _FIRST_BACKOFF_SECONDS) * 2**attempt, limits.WAIT_SECONDS)
                if isinstance(error, BusyError):
                    host.pause(max(error.wait, backoff), error)
                if host.given_up or attempt >= self._retries_after(error):
                    if host.seems_down_after(error):
                        await self._probe(host, site, error)
                    raise
                attempt += 1
                await asyncio.sleep(backoff)
            else:
                if is_page:
                    host.answered(url)
                return answer

    async def _probe(self, host: Host, site: Site, error: FetchError) -> None:
        """Many failures in a row may be one closed folder. The host is left only if a good page fails too."""
        url = host.last_good_url
        with suppress(FetchError):
            if url:
                async with host.turn():
                    await self._get_once(url, site, {}, is_page=True)
                host.answered(url)
                return
        host.give_up(error)

    def _retries_after(self, error: FetchError) -> int:
        if error.cause is Cause.UNREACHABLE:
            return min(self._manners.retries, 1)  # so that a run with no network ends within 30 seconds
        return self._manners.retries if error.cause in _PASSING or isinstance(error, BusyError) else 0

    async def _get_once(self, url: str, site: Site, headers: Mapping[str, str], is_page: bool) -> Answer:
        if login := site.logins.get(origin_of(url)):
            user, _, password = map(unquote, login.partition(":"))
            headers = {**headers, "Authorization": basic_auth_header(user, password, "utf-8").decode()}
        try:
            async with self._session.get(
                URL(url, encoded=True), headers=headers, allow_redirects=False, proxy=self._proxy_for(url)
            ) as response:
                return await read_answer(response, url, self._manners.page_bytes if is_page else None)
        except (aiohttp.ClientError, OSError) as error:
            raise explained(error, url, self._manners.timeout) from None

    def _proxy_for(self, url: str) -> str | None:
        proxy = self._proxies.get(url.partition(":")[0])
        if not proxy or _is_direct(host_of(url)):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


async def _no_hasty_retry(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp repeats a request at once when its connection drops, whatever the host's delay."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise aiohttp.ClientConnectionError from error


def _is_direct(host: str) -> bool:
    return is_loopback(host) or bool(proxy_bypass(host))
