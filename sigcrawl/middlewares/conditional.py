"""Asks for a stored page only if it has changed."""

from http import HTTPStatus
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from sigcrawl.spiders.fetches import fetch_of

_CONDITIONS = ("If-None-Match", "If-Modified-Since")


class ConditionalMiddleware:
    """If an unchanged page must be read again, its 304 is replaced by the copy in the database."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured  # it would keep a 304, and serve that to a crawl with another database
        return cls()

    def process_request(self, request: Request) -> None:
        # A drawn page may change while its source stays the same.
        if (fetch := fetch_of(request)) and (known := fetch.known) and not fetch.crawl.site.browser:
            for name, value in zip(_CONDITIONS, (known.etag, known.last_modified), strict=True):
                if value:
                    request.headers.setdefault(name, value)

    def process_response(self, request: Request, response: Response) -> Response | Request:
        fetch = fetch_of(request)
        if response.status != HTTPStatus.NOT_MODIFIED or not fetch or not fetch.known or fetch.is_current:
            return response
        known = fetch.known
        if not (page := fetch.crawl.visit.stored_page(known)):
            fetch.known = None  # the copy is damaged, or another crawl has replaced it
            again = request.copy()
            for name in _CONDITIONS:
                again.headers.pop(name, None)
            return again
        headers = {
            "Content-Type": f"text/html; charset={page.charset}" if page.charset else "text/html",
            "ETag": known.etag,
            "Last-Modified": known.last_modified,
        }
        return HtmlResponse(response.url, headers=headers, body=page.body, flags=["stored"])
