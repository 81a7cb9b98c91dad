"""A crawl's run in the database, and its exit status."""

from typing import NamedTuple, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from twisted.python.failure import Failure

from sigcrawl.config import locations
from sigcrawl.crawling.outcome import SiteOutcome
from sigcrawl.crawling.problems import Cause
from sigcrawl.crawling.session import Session
from sigcrawl.crawling.sites import Site
from sigcrawl.errors import DatabaseError, UnreadablePageError
from sigcrawl.extensions.report import print_summary
from sigcrawl.pipelines.item import PageItem
from sigcrawl.records import Kind
from sigcrawl.store.reports import Ending, Problem
from sigcrawl.store.site_reader import SiteReader
from sigcrawl.store.visiting import Visit

EXIT_STATUS = "sigcrawl/exit_status"


class _SinglePages(NamedTuple):
    """A site's pages that come from a user's own spider or from `scrapy parse`, and not from its crawl."""

    site: Site
    visit: Visit
    problems: list[Problem]


class RunExtension:
    """The database is opened on first use, so that `scrapy shell` and unrelated spiders leave it alone."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._session: Session | None = None
        self._owns_session = False
        self._single_pages: dict[tuple[Kind, str], _SinglePages] = {}
        crawler.signals.connect(self._item_dropped, signals.item_dropped)
        crawler.signals.connect(self._item_failed, signals.item_error)
        crawler.signals.connect(self._close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def join(self, session: Session) -> None:
        """Work in the caller's session, which the caller closes."""
        self._session = session

    @property
    def session(self) -> Session:
        if self._session is None:
            settings = self._crawler.settings
            self._session = Session.open(locations.database(settings[locations.DATABASE_VARIABLE]), settings)
            self._session.is_quiet, self._owns_session = False, True
        return self._session

    def visit_for(self, item: PageItem) -> Visit:
        return self._single_pages_like(item).visit

    def _single_pages_like(self, item: PageItem) -> _SinglePages:
        """Pages that name no site make one called after their spider, whose health is tracked."""
        assert self._crawler.spider
        key = item.kind, item.site or self._crawler.spider.name
        if key not in self._single_pages:
            site = Site(key[1], item.kind, (item.page.url or "",))
            session, reader = self.session, SiteReader(site.key, self.session.formats)
            visit = session.store.open_site(session.run_id, site.key, not item.site, reader)
            self._single_pages[key] = _SinglePages(site, visit, [])
        return self._single_pages[key]

    def _item_dropped(self, item: object, exception: DropItem) -> None:
        if (
            isinstance(item, PageItem)
            and not item.save
            and isinstance(exception.__cause__, UnreadablePageError)
        ):
            self._single_pages_like(item).problems.append(
                Problem(Cause.UNREADABLE, item.page.url, str(exception))
            )

    def _item_failed(self, item: object, failure: Failure) -> None:
        if isinstance(item, PageItem) and not item.save and self._session:
            self._session.fail(f"{item.page.url} was lost on its way to the database: {failure.value!r}")

    def _close(self) -> None:
        if not (session := self._session):
            return
        try:
            for site, visit, problems in self._single_pages.values():
                report = visit.close(Ending(complete=False, attention=bool(problems), problems=problems))
                session.finished.append(SiteOutcome(site, report, (*problems, *report.doubts), ()))
        except DatabaseError as error:
            session.halt(str(error))
        stats = self._crawler.stats
        written = sum(
            count for name, count in stats.get_stats().items() if "feedexport/success_count" in name
        )
        if written < len(self._crawler.settings["FEEDS"]):
            session.fail("the output file could not be written")
        if self._owns_session:
            session.close()
            print_summary(session.outcome, session.store.database.name)
        stats.set_value(EXIT_STATUS, int(session.outcome.status))


def run_of(crawler: Crawler) -> RunExtension:
    run = crawler.get_extension(RunExtension)
    assert run, "sigcrawl's spiders and pipelines need sigcrawl.extensions.run.RunExtension"
    return run
