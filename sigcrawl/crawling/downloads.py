"""Requests on a site's behalf, as the spiders and the middlewares send them."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sigcrawl import limits
from sigcrawl.crawling.failures import explained
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.responses import redirect_target
from sigcrawl.crawling.setup import page_bytes
from sigcrawl.crawling.sites import Site


def site_request(
    crawler: Crawler, site: Site | None, url: str, meta: dict[str, Any] | None = None, **options: Any
) -> Request:
    usual = {
        "site": site,
        "verbatim_url": True,
        "handle_httpstatus_all": True,  # an error or a redirect is for the caller to judge
        "dont_redirect": True,
        "download_maxsize": page_bytes(crawler.settings),
    }
    return Request(url, meta=usual | (meta or {}), dont_filter=True, **options)


def site_of(request: Request) -> Site | None:
    """None for a request of a user's own."""
    site = request.meta.get("site")
    return site if isinstance(site, Site) else None


def host_in(url: str) -> str:
    """The host and port of a request's address, which a user's code may have left with a login or no path."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


async def download(crawler: Crawler, first: Request, check: Callable[[str], None] | None = None) -> Response:
    """Through the downloader middlewares, following redirects that pass `check`. Raises `FetchError`."""
    request = first.copy()
    for _ in range(limits.REDIRECTS + 1):
        try:
            response = await crawler.engine.download_async(request)
        except Exception as error:  # a user's middleware may raise anything
            raise explained(error, request) from error
        if not (url := redirect_target(response)):
            return response
        if check:
            check(url)
        # Of the first request's headers, only the harmless Accept may go to another address.
        request = first.replace(
            url=url, method="GET", body=b"", headers={"Accept": request.headers.get("Accept")}
        )
    raise FetchError(Cause.REDIRECT, f"redirects more than {limits.REDIRECTS} times, or in a loop")
