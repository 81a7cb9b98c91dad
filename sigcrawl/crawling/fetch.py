"""Single pages for `sigcrawl extract URL`, fetched with a crawl's settings and middlewares."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any

from scrapy import Spider
from scrapy.crawler import Crawler

from sigcrawl.crawling.downloads import download, site_request
from sigcrawl.crawling.problems import FetchError
from sigcrawl.crawling.reactor import reactor_loop
from sigcrawl.crawling.responses import content_type, page_body
from sigcrawl.crawling.run import start_logging
from sigcrawl.crawling.setup import load_settings, prepare_for_sites
from sigcrawl.crawling.sites import site_at
from sigcrawl.errors import ConfigError
from sigcrawl.page import Page


def fetch_pages(urls: Sequence[str], encoding: str | None = None) -> dict[str, Page | str]:
    """For each URL, the page that it leads to, or why there is none."""
    settings, loop = load_settings({"FEEDS": {}, "JOBDIR": None}), reactor_loop()
    prepare_for_sites(settings)
    start_logging(settings)
    pages: dict[str, Page | str] = dict.fromkeys(urls, "not fetched")
    loop.run_until_complete(Crawler(_PagesSpider, settings).crawl_async(pages=pages, encoding=encoding))
    return pages


class _PagesSpider(Spider):
    name = "pages"
    pages: dict[str, Page | str]
    encoding: str | None

    async def start(self) -> AsyncIterator[Any]:
        await asyncio.gather(*map(self._fetch, self.pages))
        yield None

    async def _fetch(self, url: str) -> None:
        try:
            site = site_at(url, "talks")
            response = await download(self.crawler, site_request(self.crawler, site, site.start[0]))
            charset = self.encoding or content_type(response.headers)[1]
            self.pages[url] = Page(page_body(response), response.url, charset)
        except (ConfigError, FetchError) as error:
            self.pages[url] = str(error)
