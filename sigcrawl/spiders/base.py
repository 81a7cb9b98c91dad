"""What the two spiders share: they fetch what each site's frontier asks for, and pass the pages on."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, DropItem
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from sigcrawl.crawling.downloads import site_request
from sigcrawl.crawling.failures import explained
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.responses import skip_large_files
from sigcrawl.crawling.session import Session
from sigcrawl.crawling.setup import prepare_for_sites
from sigcrawl.crawling.sites import Site, choose_sites, site_at
from sigcrawl.errors import SigcrawlError
from sigcrawl.extensions.run import run_of
from sigcrawl.frontier import SiteCrawl
from sigcrawl.pipelines.item import PageItem
from sigcrawl.records import Kind
from sigcrawl.spiders.fetches import Fetch, fetch_of
from sigcrawl.spiders.open_sites import OpenSites

_DROPPED = FetchError(Cause.LIMIT, "left out by a spider middleware")


class SiteSpider(Spider):
    """Takes `url`, or `sites` and `only`. sigcrawl's own commands pass `chosen` sites and a `session`."""

    kind: ClassVar[Kind]

    def __init__(
        self,
        url: str | None = None,
        sites: str | None = None,
        only: str | None = None,
        *,
        chosen: Sequence[Site] = (),
        session: Session | None = None,
        **attributes: Any,
    ) -> None:
        super().__init__(**attributes)
        # `scrapy shell` and `scrapy parse` need no site list, so the usual one is read only at the start.
        self._chosen = choose_sites(self.kind, url, sites, only) if url or sites or only else chosen
        self._given_session = session
        self._is_streaming = False  # whether the spider middlewares are known to pass things on at once
        self._stopping: asyncio.Task[None] | None = None

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        prepare_for_sites(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(skip_large_files, signals.headers_received)
        crawler.signals.connect(spider._item_scraped, signals.item_scraped)
        crawler.signals.connect(spider._item_dropped, signals.item_dropped)
        crawler.signals.connect(spider._item_failed, signals.item_error)
        crawler.signals.connect(spider._callback_failed, signals.spider_error)
        crawler.signals.connect(spider._idle, signals.spider_idle)
        crawler.signals.connect(spider._closed, signals.spider_closed)
        return spider

    @cached_property
    def _sites(self) -> OpenSites:
        run = run_of(self.crawler)
        if self._given_session:
            run.join(self._given_session)
        return OpenSites(self._chosen or choose_sites(self.kind), run.session, self.settings)

    @property
    def _has_started(self) -> bool:
        return "_sites" in vars(self)

    @property
    def sigcrawl_progress(self) -> tuple[int, int, int, int] | None:
        return self._sites.progress if self._has_started and not self._sites.session.is_quiet else None

    async def start(self) -> AsyncIterator[Request]:
        if not self.settings.getbool("ROBOTSTXT_OBEY"):
            self.logger.warning("ROBOTSTXT_OBEY has no effect: this spider always obeys robots.txt")
        for request in self._next_requests():
            yield request

    async def parse(self, response: Response) -> AsyncIterator[PageItem | Request]:
        if not (fetch := fetch_of(response)):  # from `scrapy parse` or `scrapy shell`
            yield PageItem.from_response(response, self.kind, site_at(response.url, self.kind).id)
            return
        if item := await self._sites.read(fetch, response):
            yield item
            # What the page held decides what is asked for next.
            if fetch.is_page_passed_on:
                self._is_streaming = True
                if fetch.items_in_pipelines:
                    fetch.through_pipelines = asyncio.Event()
                    await fetch.through_pipelines.wait()
            elif self._is_streaming:
                self._sites.fail(fetch, _DROPPED)
        for request in self._yield_next(fetch.crawl):
            yield request

    def _download_failed(self, failure: Failure) -> Iterator[Request]:
        request: Request = failure.request  # type: ignore[attr-defined]
        assert failure.value
        if (fetch := fetch_of(request)) and self.crawler.engine.running:
            error = failure.value
            self._sites.fail(fetch, error if isinstance(error, SigcrawlError) else explained(error, request))
            return self._yield_next(fetch.crawl)
        return iter(())

    def _next_requests(self, crawl: SiteCrawl | None = None) -> Iterator[Request]:
        if self.crawler.engine.running:
            yield from map(self._request, self._sites.take(crawl))
        if self._sites.session.is_halted:
            self._stopping = self._stopping or asyncio.create_task(self.crawler.stop_async(mode="fast"))

    def _yield_next(self, crawl: SiteCrawl) -> Iterator[Request]:
        """A request that a spider middleware drops ends at once, so that the next takes its place."""
        for request in self._next_requests(crawl):
            fetch: Fetch = request.meta["fetch"]
            yield request
            self._is_streaming |= fetch.is_sent
            if self._is_streaming and not fetch.is_sent:
                self._sites.fail(fetch, _DROPPED)

    def _request(self, fetch: Fetch) -> Request:
        meta = {
            "fetch": fetch,
            "download_timeout": self._sites.seconds_for(fetch),
            # The response at hand is seldom the page that has the link, so it gives no depth and no Referer.
            "depth_reset": True,
            "referrer_policy": "no-referrer",
        }
        self.crawler.stats.max_value("request_depth_max", fetch.depth)
        return site_request(
            self.crawler, fetch.crawl.site, fetch.target.url, meta, errback=self._download_failed
        )

    def _schedule_next(self, crawl: SiteCrawl | None = None) -> None:
        """For when no callback is left to yield them."""
        for request in self._next_requests(crawl):
            self.crawler.engine.crawl(request)

    def _item_scraped(self, item: object, response: Response | None) -> None:
        self._item_ended(item, response, DropItem("no pipeline stored it"))

    def _item_dropped(self, item: object, response: Response | None, exception: DropItem) -> None:
        self._item_ended(item, response, exception.__cause__ or exception)

    def _item_failed(self, item: object, response: Response | None, failure: Failure) -> None:
        assert failure.value
        self._item_ended(item, response, failure.value)

    def _item_ended(self, item: object, response: Response | None, error: BaseException) -> None:
        if not (fetch := fetch_of(response)):
            return
        fetch.items_in_pipelines -= 1
        is_last = fetch.is_page_passed_on and not fetch.items_in_pipelines
        if is_last or isinstance(item, PageItem):
            self._sites.fail(fetch, error)  # unless it has been stored
        if not is_last:
            return
        if fetch.through_pipelines:
            fetch.through_pipelines.set()
        else:
            self._schedule_next(fetch.crawl)

    def _callback_failed(self, failure: Failure, response: Response | Failure | None) -> None:
        assert failure.value
        if fetch := fetch_of(response):
            self._sites.fail(fetch, failure.value)
            self._schedule_next(fetch.crawl)
        elif self._has_started:
            self._sites.session.fail(f"a fault in the spider or in a spider middleware: {failure.value!r}")

    def _idle(self) -> None:
        """Nothing is on its way, so whatever an open site still waits for was dropped."""
        if not self._has_started or self._sites.session.is_halted or not (crawls := self._sites.crawls):
            return
        for fetch in list(self._sites.fetches):
            self._sites.fail(fetch, _DROPPED)
        for crawl in crawls:
            self._schedule_next(crawl)
        if self._sites.fetches:
            raise DontCloseSpider

    def _closed(self, reason: str) -> None:
        if self._has_started:
            self._sites.close(reason)
