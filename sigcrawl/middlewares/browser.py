"""Has the pages of a site with `browser = true` drawn, once they are downloaded."""

from http import HTTPStatus
from importlib.util import find_spec
from typing import TYPE_CHECKING, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.responses import content_type, page_body
from sigcrawl.frontier.refusals import refusal
from sigcrawl.page import Page
from sigcrawl.spiders.fetches import Fetch, fetch_of

if TYPE_CHECKING:
    from sigcrawl.browser.chromium import Chromium


class BrowserMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._chromium: Chromium | None = None
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        fetch = fetch_of(request)
        if not fetch or not fetch.crawl.site.browser or not _is_to_be_drawn(fetch, response):
            return response
        if not self._chromium:
            if not find_spec("scrapy_playwright"):
                raise FetchError(
                    Cause.SCRIPTED,
                    "`browser = true` needs scrapy-playwright: install sigcrawl's `browser` extra",
                )
            from sigcrawl.browser.chromium import Chromium

            self._chromium = Chromium(self._crawler)
        return await self._chromium.draw(fetch, request, response)

    async def _close(self) -> None:
        if self._chromium:
            await self._chromium.close()


def _is_to_be_drawn(fetch: Fetch, response: Response) -> bool:
    """A challenge's scripts are never run, since they might pass it."""
    if fetch.target.is_sitemap or response.status != HTTPStatus.OK:
        return False
    charset = fetch.crawl.site.encoding or content_type(response.headers)[1]
    page = Page(page_body(response), response.url, charset)
    return not page.is_pdf and not (
        (error := refusal(page, has_records=False)) and error.cause is Cause.CHALLENGE
    )
