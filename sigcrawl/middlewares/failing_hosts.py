"""Leaves a host alone once it only fails or refuses."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from sigcrawl.crawling.downloads import download, site_of, site_request
from sigcrawl.crawling.failures import NotAskedError, explained, status_error
from sigcrawl.crawling.problems import Cause, FetchError

_FAILURES_IN_A_ROW = 20
_TROUBLE = (Cause.UNREACHABLE, Cause.BROKEN, Cause.SERVER_ERROR, Cause.REFUSED)


@dataclass(slots=True)
class _HostHealth:
    failures: int = 0
    good_request: Request | None = None
    left_for: FetchError | None = None


class FailingHostsMiddleware:
    """It stands outside the retries, so it counts only pages that failed for good."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._hosts: defaultdict[str, _HostHealth] = defaultdict(_HostHealth)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if (host := self._host_of(request)) and (error := host.left_for):
            message = f"not asked for, after {_FAILURES_IN_A_ROW} failures in a row on its host: {error}"
            raise NotAskedError(error.cause, message)

    async def process_response(self, request: Request, response: Response) -> Response:
        if host := self._host_of(request):
            if response.status < 400:
                host.failures = 0
                host.good_request = request if request.method == "GET" else host.good_request
            else:
                await self._count(host, status_error(response.status))
        return response

    async def process_exception(self, request: Request, exception: Exception) -> None:
        if (host := self._host_of(request)) and not isinstance(exception, IgnoreRequest):
            await self._count(host, explained(exception, request))

    def _host_of(self, request: Request) -> _HostHealth | None:
        is_page = site_of(request) and not request.meta.get("dont_obey_robotstxt")
        return (
            self._hosts[request.meta["download_slot"]]
            if is_page and "download_slot" in request.meta
            else None
        )

    async def _count(self, host: _HostHealth, error: FetchError) -> None:
        """Many failures in a row may be one closed folder. The host is left only if a good page fails too."""
        host.failures = host.failures + 1 if error.cause in _TROUBLE else 0
        if host.failures != _FAILURES_IN_A_ROW:
            return
        if good := host.good_request:
            again = site_request(
                self._crawler, site_of(good), good.url, {"dont_retry": True, "dont_cache": True}
            )
            with suppress(FetchError):
                if (await download(self._crawler, again)).status < 400:
                    return
        host.left_for = error
