"""Scrapy's download handler for the two spiders."""

import asyncio
from time import monotonic

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from sigcrawl.crawling.client import Client
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.spiders.base import Errand, SiteSpider


class PoliteDownloadHandler(BaseDownloadHandler):
    """Scrapy's own cannot check the address that it connects to, and ignore Crawl-delay and Retry-After."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        assert isinstance(crawler.spider, SiteSpider)
        self._client = Client(crawler.spider.manners)

    async def download_request(self, request: Request) -> Response:
        errand: Errand = request.cb_kwargs["errand"]
        headers = {name.decode(): values[-1].decode() for name, values in request.headers.items()}
        try:
            async with asyncio.timeout(errand.crawl.deadline - monotonic()):
                answer = await self._client.get(errand.target.url, errand.crawl.site, headers)
        except TimeoutError:
            raise FetchError(Cause.LIMIT, "the site's time is up") from None
        request.meta["answer"] = answer
        return Response(request.url, answer.status, body=answer.body)

    async def close(self) -> None:
        await self._client.aclose()
