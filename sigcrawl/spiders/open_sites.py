"""A spider's sites: which are being crawled, and what each of their responses comes to."""

import asyncio
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from http import HTTPStatus
from time import monotonic

from scrapy.http import Response
from scrapy.settings import BaseSettings

from sigcrawl.crawling import responses
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.session import Session
from sigcrawl.crawling.sites import Site
from sigcrawl.errors import DatabaseError, SigcrawlError, UnreadablePageError
from sigcrawl.frontier import SiteCrawl, Target, Validators
from sigcrawl.page import Page
from sigcrawl.pipelines.item import PageItem, in_thread_if_large
from sigcrawl.records import Reading
from sigcrawl.spiders.fetches import Fetch
from sigcrawl.store.batches import WAIT_SECONDS
from sigcrawl.store.site_reader import SiteReader

_SITES_AT_ONCE = 64
_PERMANENT = (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT)
_LEAST_SECONDS = 0.001  # to Scrapy, a timeout of 0 is none


class OpenSites:
    def __init__(self, sites: Sequence[Site], session: Session, settings: BaseSettings) -> None:
        self.session = session
        self.fetches: set[Fetch] = set()  # those that have not ended
        self._count = len(sites)
        self._waiting = deque(sites)
        self._depths: dict[SiteCrawl, dict[str, int]] = {}  # for each open site, by stored address
        self._pages = self._records = 0  # of the closed sites
        self._site_seconds = settings.getfloat("SIGCRAWL_SITE_SECONDS")
        self._download_seconds = settings.getfloat("DOWNLOAD_TIMEOUT") or self._site_seconds
        self._depth_limit = settings.getint("DEPTH_LIMIT")
        self._has_feed = bool(settings["FEEDS"])

    @property
    def progress(self) -> tuple[int, int, int, int]:
        """Pages, records, finished sites and all sites."""
        pages = self._pages + sum(crawl.pages for crawl in self._depths)
        records = self._records + sum(crawl.records for crawl in self._depths)
        return pages, records, self._count - self._unfinished, self._count

    @property
    def crawls(self) -> list[SiteCrawl]:
        return list(self._depths)

    @property
    def _unfinished(self) -> int:
        return len(self._waiting) + len(self._depths)

    def take(self, crawl: SiteCrawl | None) -> Iterator[Fetch]:
        """What to fetch now for that site, and for sites that there is room to open."""
        try:
            if crawl:
                yield from self._take_from(crawl)
            while self._waiting and len(self._depths) < _SITES_AT_ONCE and not self.session.is_halted:
                site, session = self._waiting.popleft(), self.session
                visit = session.store.open_site(
                    session.run_id, site.key, reader=SiteReader(site.key, session.formats)
                )
                crawl = SiteCrawl(site, visit, session.formats, self._site_seconds)
                self._depths[crawl] = {}
                yield from self._take_from(crawl)
        except DatabaseError as error:
            self.session.halt(str(error))

    def _take_from(self, crawl: SiteCrawl) -> Iterator[Fetch]:
        while crawl in self._depths and not self.session.is_halted:
            if fetches := [self._begin(crawl, target) for target in crawl.take()]:
                for fetch in fetches:
                    if 0 < self._depth_limit < fetch.depth:
                        self.fail(
                            fetch, FetchError(Cause.LIMIT, f"deeper than DEPTH_LIMIT = {self._depth_limit}")
                        )
                    else:
                        yield fetch
            elif crawl.is_idle:
                self.session.finished.append(crawl.close())
                del self._depths[crawl]
                self._pages += crawl.pages
                self._records += crawl.records
            else:
                return

    def _begin(self, crawl: SiteCrawl, target: Target) -> Fetch:
        depths, first = self._depths[crawl], target.trail[0]
        depth = 0 if first.url in crawl.site.start else depths.get(first.found_on, 0) + 1
        depths[target.stored_url] = depth
        known, is_current = crawl.stored_copy(target)
        # A feed is to hold every page, so with one each page is read again.
        self.fetches.add(fetch := Fetch(crawl, target, depth, known, is_current and not self._has_feed))
        return fetch

    def seconds_for(self, fetch: Fetch) -> float:
        return max(min(self._download_seconds, fetch.crawl.deadline - monotonic()), _LEAST_SECONDS)

    async def read(self, fetch: Fetch, response: Response) -> PageItem | None:
        """The item for the pipelines, or None if the fetch has ended."""
        try:
            return await self._read(fetch, response) if fetch in self.fetches else None
        except (FetchError, SigcrawlError) as error:
            self.fail(fetch, error)
            return None

    async def _read(self, fetch: Fetch, response: Response) -> PageItem | None:
        crawl, target = fetch.crawl, fetch.target
        if not fetch.depth:
            crawl.add_sitemaps(response.meta.get("sitemaps", ()))
        for fault in fetch.drawing_faults:
            crawl.drawn_in_part(target, *fault)
        validators = Validators(
            *(responses.validator(response, name) for name in (b"ETag", b"Last-Modified"))
        )
        current = fetch.known if fetch.is_current else None
        if location := responses.redirect_target(response):
            crawl.redirected(target, location, response.status in _PERMANENT)
        elif target.is_sitemap:
            responses.check_status(response)
            crawl.sitemap(target, response.body)
        elif current and response.status == HTTPStatus.NOT_MODIFIED:
            crawl.unchanged(target, current, validators)
        else:
            responses.check_status(response)
            body = crawl.page_in_json(target, response.body) or responses.page_body(response)
            body = responses.with_header_links(body, response.headers)
            charset = responses.content_type(response.headers)[1]
            if not (current and current.has_body(body)):
                page = await in_thread_if_large(body, lambda: crawl.page(target, body, charset))
                return PageItem(page, crawl.site.kind, crawl.site.id, partial(self._save, fetch, validators))
            crawl.unchanged(target, current, validators)
        self.fetches.remove(fetch)
        return None

    def _save(self, fetch: Fetch, validators: Validators, page: Page, reading: Reading) -> None:
        if fetch in self.fetches:
            fetch.crawl.store(fetch.target, page, reading, validators)
            self.fetches.remove(fetch)
            if fetch.crawl.visit.waiting_pages == 1:  # the site may send no other for a long while
                asyncio.get_running_loop().call_later(WAIT_SECONDS, self._flush, fetch.crawl)
            if self.session.on_reading:
                self.session.on_reading(fetch.target.url, reading)

    def _flush(self, crawl: SiteCrawl) -> None:
        try:
            crawl.visit.flush()
        except DatabaseError as error:
            self.session.halt(str(error))

    def fail(self, fetch: Fetch, error: BaseException) -> None:
        """End a fetch with an error, unless it has ended already."""
        if fetch not in self.fetches:
            return
        self.fetches.remove(fetch)
        try:
            if isinstance(error, DatabaseError):
                raise error
            cause, message = _cause_of(error)
            if cause is Cause.LOST:
                self.session.fail(f"{fetch.target.stored_url} was {message}")
            fetch.crawl.failed(fetch.target, cause, message)
        except DatabaseError as trouble:
            self.session.halt(str(trouble))

    def close(self, reason: str) -> None:
        if reason == "shutdown" and not self.session.is_halted:
            self.session.interrupt()
        if self._unfinished:
            self.session.halt(
                f"the crawl stopped ({reason}) with {self._unfinished} of {self._count} sites unfinished"
            )


def _cause_of(error: BaseException) -> tuple[Cause, str]:
    message = str(error)
    if isinstance(error, FetchError):
        return error.cause, message
    if isinstance(error, UnreadablePageError):
        return Cause.NOT_A_PAGE if message.startswith("not a web page") else Cause.UNREADABLE, message
    return Cause.LOST, f"lost on its way to the database: {error!r}"
