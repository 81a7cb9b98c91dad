"""What the two spiders share: they fetch what each site's frontier asks for, and pass the pages on."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, ClassVar, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, DropItem
from scrapy.http import Response
from twisted.python.failure import Failure

from sigcrawl.crawling.addresses import lasting_url
from sigcrawl.crawling.answers import Answer
from sigcrawl.crawling.frontier import Target
from sigcrawl.crawling.leads import Leads, Rank, followable, stand_ins
from sigcrawl.crawling.manners import Manners
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.session import Session
from sigcrawl.crawling.site_crawl import SiteCrawl
from sigcrawl.crawling.sites import Site
from sigcrawl.errors import DatabaseError, UnreadablePageError
from sigcrawl.extraction import fingerprint
from sigcrawl.page import Page, selectors
from sigcrawl.pipelines.item import PageItem, working_on
from sigcrawl.records import Kind
from sigcrawl.store.reports import KnownPage

_SITES_AT_ONCE = 64
_PERMANENT = (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT)


@dataclass(slots=True)
class Errand:
    """One request, from the frontier until its page is stored or has failed."""

    crawl: SiteCrawl
    target: Target
    known: KnownPage | None
    reader: str
    leads: Leads | None  # the stored ones, if an unchanged page need not be read again
    item: PageItem | None = None


class SiteSpider(Spider):
    kind: ClassVar[Kind]

    def __init__(self, sites: Sequence[Site], session: Session, manners: Manners) -> None:
        super().__init__()
        self.manners = manners
        self._session = session
        self._waiting = deque(sites)
        self._open: set[SiteCrawl] = set()
        self._stopping: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._stored, signals.item_scraped)
        crawler.signals.connect(spider._dropped, signals.item_dropped)
        crawler.signals.connect(spider._lost, signals.item_error)
        crawler.signals.connect(spider._lost, signals.spider_error)
        return spider

    def links_on(self, page: Page, target: Target) -> Iterable[tuple[str, int]]:
        """The links to take and their ranks, where the site list has no `follow`."""
        raise NotImplementedError

    def next_of(self, page: Page) -> list[str]:
        """The next page, where the site list has no `next`."""
        return []

    def may_fetch(self, url: str) -> bool:
        return True

    async def start(self) -> AsyncIterator[Request]:
        with self._halting_on_database_trouble():
            for request in self._first_requests():
                yield request

    async def parse(self, response: Response, errand: Errand) -> AsyncIterator[PageItem]:
        answer: Answer = response.meta["answer"]
        crawl, known = errand.crawl, errand.known
        if answer.location:
            with self._ending(errand):
                if self.may_fetch(answer.location):
                    crawl.redirected(errand.target, answer.location, answer.status in _PERMANENT)
                else:
                    crawl.failed(errand.target, Cause.OFF_SITE, "redirects to a login or a cart")
        elif known and errand.leads and (answer.is_unchanged or known.has_body(answer.body)):
            with self._ending(errand):
                crawl.visit.keep(known, answer.etag, answer.last_modified)
                crawl.read(errand.target, errand.leads, known.records, known.drift)
        else:
            site = crawl.site
            page = Page(
                answer.body, lasting_url(errand.target.url), site.encoding or answer.charset, site.currency
            )
            try:
                leads = await working_on(page, lambda: self._leads_of(page, errand))
            except DropItem as error:
                self._dropped(response, error)
                return
            errand.item = PageItem(
                page,
                self.kind,
                self._session.formats,
                crawl.visit,
                known,
                leads,
                answer.etag,
                answer.last_modified,
            )
            yield errand.item

    def _leads_of(self, page: Page, errand: Errand) -> Leads:
        site = errand.crawl.site
        if site.follow:
            links = [(href, int(Rank.BEST)) for href in selectors.selected_links(page, site.follow)]
        else:
            links = [*self.links_on(page, errand.target), *((href, Rank.BEST) for href in stand_ins(page))]
        following = selectors.selected_links(page, site.next) if site.next else self.next_of(page)
        found = followable(page, [*links, *((href, Rank.NEXT) for href in following)])
        if site.within:
            selectors.narrow(page, site.within)
        return Leads(errand.reader, {url: rank for url, rank in found.items() if self.may_fetch(url)})

    def _stored(self, response: Response) -> None:
        errand: Errand = response.cb_kwargs["errand"]
        item = errand.item
        if not (item and item.saved and item.reading):
            self._fail(errand, DropItem("no pipeline stored it"))
            return
        with self._ending(errand):
            leads = item.leads
            if self._session.on_reading:
                self._session.on_reading(errand.target.url, item.reading)
            if item.saved.distrusted and errand.known:
                leads.links |= Leads.from_text(errand.known.links).links
            errand.crawl.read(errand.target, leads, item.saved.records, item.reading.drift)

    def _dropped(self, response: Response, exception: BaseException) -> None:
        cause = exception.__cause__ if isinstance(exception, DropItem) else None
        self._fail(response.cb_kwargs["errand"], cause or exception)

    def _lost(self, response: Response | Failure | None, failure: Failure) -> None:
        assert failure.value
        if isinstance(response, Response):
            self._dropped(response, failure.value)
        else:
            self._halt(f"a fault in sigcrawl: {failure.value!r}")

    def _download_failed(self, failure: Failure) -> None:
        assert failure.value
        if not isinstance(failure.value, DownloadCancelledError | asyncio.CancelledError):
            self._fail(failure.request.cb_kwargs["errand"], failure.value)  # type: ignore[attr-defined]

    def _fail(self, errand: Errand, error: BaseException) -> None:
        if isinstance(error, DatabaseError):
            self._halt(str(error))
            return
        if isinstance(error, FetchError):
            cause, message = error.cause, str(error)
        elif isinstance(error, UnreadablePageError):
            message = str(error)
            cause = Cause.NOT_A_PAGE if message.startswith("not a web page") else Cause.UNREADABLE
        else:
            cause, message = Cause.LOST, f"lost on its way to the database: {error!r}"
            self._session.failure = self._session.failure or f"{lasting_url(errand.target.url)} was {message}"
        with self._ending(errand):
            errand.crawl.failed(errand.target, cause, message)

    @contextmanager
    def _ending(self, errand: Errand) -> Iterator[None]:
        """Around what an errand came to. Then its site goes on, or closes and makes room for another."""
        with self._halting_on_database_trouble():
            yield
            errand.item = None
            errand.crawl.frontier.done(errand.target)
            if not self._session.is_halted and self.crawler.engine.running:
                for request in (*self._next_requests(errand.crawl), *self._first_requests()):
                    self.crawler.engine.crawl(request)

    def _first_requests(self) -> Iterator[Request]:
        while self._waiting and len(self._open) < _SITES_AT_ONCE:
            crawl = SiteCrawl(self._waiting.popleft(), self._session, self.manners.site_seconds)
            self._open.add(crawl)
            yield from self._next_requests(crawl)

    def _next_requests(self, crawl: SiteCrawl) -> list[Request]:
        requests = [self._request(crawl, target) for target in crawl.frontier.take()]
        if crawl.frontier.is_idle:
            self._open.remove(crawl)
            self._session.finished.append(crawl.close())
        return requests

    def _request(self, crawl: SiteCrawl, target: Target) -> Request:
        known = crawl.known(target.url)
        code = fingerprint(lasting_url(target.url), self.kind, self._session.formats)
        reader = f"{code}{crawl.options_digest}"
        leads = Leads.from_text(known.links) if known else None
        headers = {}
        # A feed is to hold every page, so with one each page is read again.
        if known and leads and leads.found_by == reader and not self.settings["FEEDS"]:
            validators = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
            headers = {name: value for name, value in validators.items() if value}
        else:
            leads = None
        return Request(
            target.url,
            headers=headers,
            errback=self._download_failed,
            cb_kwargs={"errand": Errand(crawl, target, known, reader, leads)},
            meta={"verbatim_url": True},
            dont_filter=True,
        )

    @contextmanager
    def _halting_on_database_trouble(self) -> Iterator[None]:
        try:
            yield
        except DatabaseError as error:
            self._halt(str(error))

    def _halt(self, reason: str) -> None:
        self._session.halt(reason)
        self._stopping = self._stopping or asyncio.create_task(self.crawler.stop_async(mode="fast"))
