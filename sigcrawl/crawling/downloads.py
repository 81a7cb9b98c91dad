"""Requests on a site's behalf, as the spiders and the middlewares send them."""

from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from sigcrawl import limits
from sigcrawl.crawling.failures import explained
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.responses import redirect_target
from sigcrawl.crawling.setup import page_bytes
from sigcrawl.crawling.sites import Site


def site_meta(crawler: Crawler, site: Site | None) -> dict[str, Any]:
    return {
        "site": site,
        "verbatim_url": True,
        "handle_httpstatus_all": True,  # an error or a redirect is for the caller to judge
        "dont_redirect": True,
        "download_maxsize": page_bytes(crawler.settings),
    }


def site_of(request: Request) -> Site | None:
    """None for a request of a user's own."""
    site = request.meta.get("site")
    return site if isinstance(site, Site) else None


def host_in(url: str) -> str:
    """The host and port of a request's address, which a user's code may have left with a login or no path."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


async def download(crawler: Crawler, url: str, meta: dict[str, Any]) -> Response:
    """Through the downloader middlewares, following redirects. Raises `FetchError`."""
    for _ in range(limits.REDIRECTS + 1):
        request = Request(url, NO_CALLBACK, meta=meta, dont_filter=True)
        try:
            response = await crawler.engine.download_async(request)
        except Exception as error:  # a user's middleware may raise anything
            raise explained(error, request) from error
        if not (target := redirect_target(response)):
            return response
        url = target
    raise FetchError(Cause.REDIRECT, f"redirects more than {limits.REDIRECTS} times, or in a loop")
