"""robots.txt as RFC 9309 has it. Scrapy's middleware crawls on when it fails, and ignores its delays."""

import asyncio
import re
from functools import lru_cache
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.httpobj import urlparse_cached

from sigcrawl import limits
from sigcrawl.crawling.downloads import download, host_in, site_of, site_request
from sigcrawl.crawling.failures import SLOW_DOWN, NotAskedError, status_error
from sigcrawl.crawling.problems import Cause, FetchError

_BYTES_READ = 512 << 10  # the RFC asks for 500 KiB at least
_IS_ABSENT = (Cause.REDIRECT, Cause.OFF_SITE, Cause.PRIVATE_ADDRESS)  # it redirects to where we do not go
# Owners copy a robot's name from their logs, with its version.
_VERSIONED_AGENT = re.compile(r"(user-agent[ \t]*:[ \t]*[\w-]+)/[^\r\n]*", re.IGNORECASE)
_PRODUCT = re.compile(
    r"""^[\w-]+                     # the first word
      | [\w-]+(?=/\d)               # a name with a version
      | (?<=compatible;\ )[\w-]+    # the name in a browser-like agent's brackets
      | sigcrawl""",
    re.VERBOSE,
)


class RobotsMiddleware:
    """Leaves `crawl_delay` and `sitemaps` in each request's meta."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._files: dict[str, asyncio.Task[Protego | FetchError]] = {}
        self._obeys = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._agent: str | None = crawler.settings["ROBOTSTXT_USER_AGENT"]

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        scheme = urlparse_cached(request).scheme
        is_off = not self._obeys and not site_of(request)  # the setting is for a user's own spiders
        if is_off or request.meta.get("dont_obey_robotstxt") or scheme not in ("http", "https"):
            return
        origin = f"{scheme}://{host_in(request.url)}"
        if origin not in self._files:
            self._files[origin] = asyncio.create_task(self._read(f"{origin}/robots.txt", request))
        reading = self._files[origin]
        rules = reading.result() if reading.done() else await asyncio.shield(reading)
        if isinstance(rules, FetchError):
            raise NotAskedError(rules.cause, str(rules))
        names = self._agent or robot_names(request.headers.get(b"User-Agent") or b"")
        delay = request.meta["crawl_delay"] = _delay_in(rules, names)
        request.meta["sitemaps"] = rules.sitemaps
        if delay > limits.WAIT_SECONDS:
            raise NotAskedError(
                Cause.ROBOTS,
                f"robots.txt has a Crawl-delay of {delay:g} s; the limit is {limits.WAIT_SECONDS} s",
            )
        if not rules.can_fetch(request.url, names):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise NotAskedError(Cause.ROBOTS, "refused: robots.txt forbids it")

    async def _read(self, url: str, first: Request) -> Protego | FetchError:
        """A file that is absent allows everything, and one that fails allows nothing."""
        meta = {"dont_obey_robotstxt": True, "download_timeout": first.meta.get("download_timeout")}
        meta["redirect_urls"] = [url]  # for a user's own spider, the guard trusts only the first of these
        if proxy := first.meta.get("given_proxy"):
            meta["proxy"] = proxy
        self._crawler.stats.inc_value("robotstxt/request_count")
        try:
            response = await download(self._crawler, site_request(self._crawler, site_of(first), url, meta))
            self._crawler.stats.inc_value(f"robotstxt/response_status_count/{response.status}")
            if response.status >= 500 or response.status in SLOW_DOWN:
                raise status_error(response.status)
        except FetchError as error:
            if error.cause in _IS_ABSENT:
                return Protego.parse("")
            if error.cause in (Cause.UNREACHABLE, Cause.CERTIFICATE):
                return error
            return FetchError(error.cause, f"its robots.txt cannot be read, so nothing may be: {error}")
        body = response.body[:_BYTES_READ] if 200 <= response.status < 300 else b""
        return Protego.parse(_VERSIONED_AGENT.sub(r"\1", body.decode("utf-8-sig", "replace")))


@lru_cache(maxsize=16)
def robot_names(user_agent: bytes) -> str:
    """The names in a User-Agent that a robots.txt may address. Its other words must match no group."""
    names = _PRODUCT.findall(user_agent.decode("latin-1").lower())
    return " ".join(name for name in names if name != "mozilla")


def _delay_in(rules: Protego, names: str) -> float:
    rate = rules.request_rate(names)
    return max(rules.crawl_delay(names) or 0, rate.seconds / max(rate.requests, 1) if rate else 0)
