"""A crawl's run in the database, and its exit status."""

from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from sigcrawl.config import locations
from sigcrawl.crawling.outcome import SiteOutcome
from sigcrawl.crawling.session import Session
from sigcrawl.crawling.sites import Site
from sigcrawl.errors import DatabaseError
from sigcrawl.extensions.report import print_summary
from sigcrawl.records import Kind
from sigcrawl.store.reports import Ending
from sigcrawl.store.visiting import Visit

EXIT_STATUS = "sigcrawl/exit_status"


class RunExtension:
    """The database is opened on first use, so that `scrapy shell` and unrelated spiders leave it alone."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._session: Session | None = None
        self._owns_session = False
        self._visits: dict[Site, Visit] = {}
        crawler.signals.connect(self._fail_for_item, signals.item_error)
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

    def visit_for(self, kind: Kind, site_id: str | None) -> Visit:
        """For single pages. With no id they make a site named after the spider, whose health is tracked."""
        assert self._crawler.spider
        site = Site(site_id or self._crawler.spider.name, kind, start=())
        if site not in self._visits:
            self._visits[site] = self.session.store.open_site(self.session.run_id, site.key, not site_id)
        return self._visits[site]

    def _fail_for_item(self, failure: Failure) -> None:
        if self._visits:
            self.session.fail(f"a page was lost on its way to the database: {failure.value!r}")

    def _close(self) -> None:
        if not (session := self._session):
            return
        try:
            for site, visit in self._visits.items():
                report = visit.close(Ending(complete=False))
                session.finished.append(SiteOutcome(site, report, report.doubts, ()))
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
