"""One site in one run: storing its pages, and judging at the end what is gone."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from sigcrawl.page import Page
from sigcrawl.store import indexing, pages, runs
from sigcrawl.store.batches import Batch
from sigcrawl.store.corrections.applying import uncorrected
from sigcrawl.store.corrections.sites import follow_site_list
from sigcrawl.store.database import Database
from sigcrawl.store.doubts import Doubt
from sigcrawl.store.gaps import count_gaps
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.journal import Journal
from sigcrawl.store.late_finds import silence_late_finds
from sigcrawl.store.meetings.account_rows import has_own_talks
from sigcrawl.store.meetings.pacing import Pace, derive_if_stale
from sigcrawl.store.offers.deriving import VisitFacts, derive_seen
from sigcrawl.store.offers.missing import Listings, Verdict, missed_links, unmet_pages
from sigcrawl.store.offers.sightings import pages_left_behind
from sigcrawl.store.reports import Ending, Fetched, KnownPage, Problem, Saved, SiteKey, SiteReport
from sigcrawl.store.runs import Tally, VisitRow
from sigcrawl.store.saving import PageSaver, Reread
from sigcrawl.store.sql import Row
from sigcrawl.store.times import Clock, stamp

if TYPE_CHECKING:
    from sigcrawl.store.site_reader import SiteReader

_UNCHANGED_PAGES_A_TRANSACTION = 500


class Visit:
    def __init__(self, database: Database, clock: Clock, row: VisitRow, reader: "SiteReader | None") -> None:
        self._database = database
        self._clock = clock
        self._row = row
        self._reader = reader
        self.is_closed = False
        self._tally = Tally()
        self._pace = Pace()
        self._unchanged: dict[int, str] = {}  # page: when it was seen; not yet written
        self._confirmed: list[Row] = []
        self._saver = PageSaver(row, self._tally, reader)
        self._batch = Batch()
        self._unwritten: set[str] = set()  # the addresses in batches that failed
        with database.looking_up() as connection:
            self._url_hashes = pages.url_hashes(connection, row.origin.site_id)

    def follow_site_list(self, site: SiteKey) -> None:
        """What newly denied pages had is no loss of yield."""
        self._tally.archived += follow_site_list(self._database, self._row.origin.site_id, site)

    def known(self, url: str) -> KnownPage | None:
        """None too for a page that another process has added during this visit."""
        if url in self._batch:
            self.flush()
        if hash_text(url) not in self._url_hashes:
            return None
        with self._database.looking_up() as connection:
            return pages.find(connection, self._row.origin.site_id, url)

    def unmet_pages(self) -> dict[str, str]:
        with self._database.looking_up() as connection:
            return unmet_pages(connection, self._row.origin.site_id, self._row.visit_id)

    def missed_links(self) -> set[str]:
        with self._database.looking_up() as connection:
            return missed_links(connection, self._row.origin.site_id)

    def stored_page(self, known: KnownPage) -> Page | None:
        """The stored copy, to be read anew after a 304. None if it must be downloaded again."""
        with self._database.looking_up() as connection:
            return pages.stored_copy(connection, known)

    def keep(self, known: KnownPage, etag: str | None = None, last_modified: str | None = None) -> None:
        """The page is as it was, so its records count as seen."""
        self._tally.count(known.records, unchanged=True)
        self._unchanged[known.page_id] = stamp(self._clock())
        if not (etag or last_modified):
            etag, last_modified = known.etag, known.last_modified
        if known.distrusted_since or (etag, last_modified) != (known.etag, known.last_modified):
            copy = {"id": known.page_id, "source": known.source_id}
            self._confirmed.append(copy | {"etag": etag, "last_modified": last_modified})
        if len(self._unchanged) >= _UNCHANGED_PAGES_A_TRANSACTION:
            with self._transaction():
                pass

    @contextmanager
    def _transaction(self) -> Iterator[Journal]:
        """Writes the unchanged pages that are waiting, too."""
        row = self._row
        with self._database.writing(self._row.turn) as connection:
            pages.mark_seen(connection, row.visit_id, self._unchanged)
            pages.confirm(connection, self._confirmed)
            journal = Journal(connection, row.run_id, row.origin.site_id, stamp(self._clock()), row.is_news)
            yield journal
            journal.flush()
            indexing.refresh(connection, row.kind, sorted(journal.to_index))
        self._unchanged, self._confirmed = {}, []

    def save(self, fetched: Fetched, may_wait: bool = False) -> Saved:
        """Store a page with its source and all that follows from it, whole or not at all.

        With `may_wait`, a new page may stay in a batch until `flush` or the visit's end.
        """
        if not may_wait or fetched.url in self._batch or hash_text(fetched.url) in self._url_hashes:
            self.flush()
            return self._write([fetched])[0]
        self._batch.add(fetched)
        if self._batch.is_due:
            self.flush()
        return Saved(fetched.reading.record_count)

    @property
    def waiting_pages(self) -> int:
        return len(self._batch)

    def flush(self) -> None:
        """Write the pages that wait."""
        if batch := self._batch.take():
            urls = {each.url for each in batch}
            self._unwritten |= urls
            self._write(batch)
            self._unwritten -= urls

    def _write(self, batch: list[Fetched]) -> list[Saved]:
        with self._transaction() as journal:
            saved = self._saver.save(journal, batch)
            # Later crawls wait for the whole site, so that no passing state is news.
            if self._row.kind == "talks" and self._row.crawled and not self._row.is_news:
                self._pace.derive_if_due(journal, self._row.origin)
        self._url_hashes.update(hash_text(each.url) for each in batch)
        for each in saved:
            self._tally.count(each.records)
        return saved

    def reread(self, rereads: list[Reread]) -> set[str]:
        """Replace what stored sources were taken to say. This is no sighting of their pages.

        Returns the addresses of those whose earlier reading stands, as the new one has no records.
        """
        with self._transaction() as journal:
            return self._saver.reread(journal, rereads)

    def close(self, ending: Ending) -> SiteReport:
        self.flush()
        ending = replace(ending, failed=True) if self._unwritten else ending
        with self._transaction() as journal:
            is_crawl = self._row.crawled and not ending.failed
            has_trouble = ending.attention or bool(self._saver.doubts)
            collapse = runs.collapse(journal, self._row, self._tally, has_trouble) if is_crawl else None
            doubts = self._saver.doubts
            if self._row.kind == "talks":
                if is_crawl and ending.complete and not doubts:
                    pages.forget_unmet_without_meetings(journal.connection, journal.site_id, journal.now)
                self._derive(journal)
                doubts = _unless_archived(journal, doubts)
            elif not is_crawl:
                self._derive(journal)
            elif not self._judge_offers(journal, ending, bool(collapse)):
                # An emptied page is no trouble if its offers have all moved to other pages.
                doubts = {known: doubt for known, doubt in doubts.items() if not doubt.may_be_true}
            problems = [collapse] if collapse else []
            problems += [Problem("distrusted", known.url, doubt.message) for known, doubt in doubts.items()]
            problems += [Problem("lost", url, "could not be stored") for url in sorted(self._unwritten)]
            journal.flush()
            report = runs.close_visit(journal, self._row, self._tally, ending, problems)
            if self._row.kind == "talks":
                report = replace(report, gaps=count_gaps(journal.connection, self._row.origin.key))
        self.is_closed = True
        return report

    def abandon(self) -> None:
        """End without judging what was not seen. The site shows as interrupted."""
        self.flush()
        with self._transaction() as journal:
            self._derive(journal)
            runs.interrupt_visit(journal.connection, self._row.visit_id)

    def _derive(self, journal: Journal) -> None:
        if self._row.kind == "talks":
            derive_if_stale(journal, self._row.origin)
            if self._saver.has_new_reader:
                journal.flush()
                silence_late_finds(journal, self._saver.changed_pages)
        else:
            with uncorrected(journal, self._row.turn):
                self._derive_offers(journal)

    def _derive_offers(self, journal: Journal, read_pages: Collection[int] = ()) -> None:
        row, connection = self._row, journal.connection
        for url in pages_left_behind(connection, journal.site_id, row.visit_id) if self._reader else ():
            if known := pages.find(connection, journal.site_id, url):
                self._saver.reread_if_outdated(journal, known)
        derive_seen(
            journal, VisitFacts(row.visit_id, row.started_at, read_pages, self._saver.is_currency_corrected)
        )

    def _judge_offers(self, journal: Journal, ending: Ending, has_collapsed: bool) -> bool:
        """Returns whether any offer was missing."""
        verdicts = {
            known.page_id: Verdict.DROPPED_IF_LASTING if doubt.may_be_true else Verdict.NOTHING
            for known, doubt in self._saver.doubts.items()
        }
        is_complete = ending.complete and self._tally.records > 0
        listings = Listings(journal, self._row.visit_id, replace(ending, complete=is_complete), verdicts)
        with uncorrected(journal, self._row.turn):
            self._derive_offers(journal, listings.read_pages)
            return listings.judge(most_at_once=self._tally.records if has_collapsed else None)


def _unless_archived(journal: Journal, doubts: dict[KnownPage, Doubt]) -> dict[KnownPage, Doubt]:
    """An emptied program is no trouble if its talks have all moved to other pages."""
    return {
        known: doubt
        for known, doubt in doubts.items()
        if not doubt.may_be_true or has_own_talks(journal.connection, known.page_id)
    }
