"""One site in one run: storing its pages, and judging at the end what is gone."""

import time
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sigcrawl.errors import UnreadablePageError
from sigcrawl.page import Page
from sigcrawl.records import Listing, Program, Reading
from sigcrawl.store import backlog, pages, runs
from sigcrawl.store.corrections import rows as corrections
from sigcrawl.store.corrections.applying import uncorrected
from sigcrawl.store.corrections.pages import corrected_reading
from sigcrawl.store.corrections.sites import follow_site_list
from sigcrawl.store.database import Database
from sigcrawl.store.doubts import Doubt, doubt_about
from sigcrawl.store.gaps import count_gaps
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.journal import Journal
from sigcrawl.store.late_finds import silence_late_finds
from sigcrawl.store.meetings.pacing import Pace, derive_if_stale
from sigcrawl.store.meetings.revising import PageAccounts, PageVersion
from sigcrawl.store.offers.deriving import VisitFacts, derive_seen
from sigcrawl.store.offers.missing import Listings, Verdict
from sigcrawl.store.offers.sightings import PageOffers, pages_left_behind
from sigcrawl.store.reports import Ending, Fetched, KnownPage, Problem, Saved, SiteKey, SiteReport
from sigcrawl.store.runs import Tally, VisitRow
from sigcrawl.store.sql import Row, turn_of_site
from sigcrawl.store.times import PATIENCE, Clock, before, stamp

if TYPE_CHECKING:
    from sigcrawl.store.site_reader import SiteReader

_UNCHANGED_PAGES_A_TRANSACTION = 500
_INDEX_LAG_SECONDS = 1


def count_records(reading: Reading) -> int:
    content = reading.content
    return len(content.talks) if isinstance(content, Program) else len(content.offers) + len(content.sold_out)


@dataclass(frozen=True, slots=True)
class Reread:
    """A stored source, read anew."""

    page_id: int
    url: str
    source_id: int
    fetched_at: str
    reading: Reading


class Visit:
    def __init__(self, database: Database, clock: Clock, row: VisitRow, reader: "SiteReader | None") -> None:
        self._database = database
        self._clock = clock
        self._row = row
        self._reader = reader
        self.is_closed = False
        self._turn = turn_of_site(row.origin.site_id, row.kind)
        self._tally = Tally()
        self._pace = Pace()
        self._index_due = time.monotonic() + _INDEX_LAG_SECONDS
        self._unchanged: dict[int, str] = {}  # page: when it was seen; not yet written
        self._confirmed: list[Row] = []
        self._doubts: dict[KnownPage, Doubt] = {}
        self._is_currency_corrected = False
        self._has_new_reader = False
        self._changed_pages: set[int] = set()
        with database.looking_up() as connection:
            self._url_hashes = pages.url_hashes(connection, row.origin.site_id)

    def follow_site_list(self, site: SiteKey) -> None:
        """What newly denied pages had is no loss of yield."""
        self._tally.archived += follow_site_list(self._database, self._row.origin.site_id, site)

    def known(self, url: str) -> KnownPage | None:
        """None too for a page that another process has added during this visit."""
        if hash_text(url) not in self._url_hashes:
            return None
        with self._database.looking_up() as connection:
            return pages.find(connection, self._row.origin.site_id, url)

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
    def _transaction(self, is_last: bool = False) -> Iterator[Journal]:
        """Writes the unchanged pages that are waiting, too."""
        row = self._row
        with self._database.writing(self._turn) as connection:
            pages.mark_seen(connection, row.visit_id, self._unchanged)
            pages.confirm(connection, self._confirmed)
            journal = Journal(connection, row.run_id, row.origin.site_id, stamp(self._clock()), row.is_news)
            yield journal
            journal.flush()
            if is_last or time.monotonic() > self._index_due:
                backlog.catch_up(connection, journal.site_id, row.kind, journal.to_index)
                self._index_due = time.monotonic() + _INDEX_LAG_SECONDS
            else:
                backlog.add(connection, journal.site_id, journal.to_index)
        self._unchanged, self._confirmed = {}, []

    def _uncorrected_offers(self, journal: Journal) -> AbstractContextManager[None]:
        """A SIG's pages touch no row that a correction does, until its meetings are derived."""
        return uncorrected(journal, self._turn) if self._row.kind == "offers" else nullcontext()

    def save(self, fetched: Fetched) -> Saved:
        """Store a page with its source and all that follows from it, in one transaction."""
        url = fetched.page.url
        assert url, "a stored page needs an address"
        with self._transaction() as journal:
            known = pages.find(journal.connection, journal.site_id, url)
            self._is_currency_corrected |= bool(known and known.currency != fetched.page.currency)
            if corrections.any_in(journal.connection, self._turn):
                reading = corrected_reading(journal.connection, self._turn, url, fetched.reading)
                with self._uncorrected_offers(journal):
                    saved = self._save(journal, replace(fetched, reading=reading), url, known)
            else:
                saved = self._save(journal, fetched, url, known)
            # Later crawls wait for the whole site, so that no passing state is news.
            if self._row.kind == "talks" and self._row.crawled and not self._row.is_news:
                self._pace.derive_if_due(journal, self._row.origin)
        self._url_hashes.add(hash_text(url))
        self._tally.count(saved.records)
        return saved

    def _save(self, journal: Journal, fetched: Fetched, url: str, known: KnownPage | None) -> Saved:
        self._has_new_reader |= bool(known and known.reader != fetched.reader)
        if known and known.has_body(fetched.page.body):
            return self._save_read_anew(journal, fetched, known)
        connection, content = journal.connection, fetched.reading.content
        records = count_records(fetched.reading)
        moves_on = False
        if isinstance(content, Program):
            accounts = PageAccounts(journal, known.page_id if known else None)
            version = PageVersion(content, url, fetched.reading.extracted_by, journal.now)
            moves_on = known is not None and records < known.records and accounts.moves_on(version)
        if known and (records or not moves_on) and (doubt := self._doubt(journal, fetched, known)):
            return Saved(0, doubt.message)
        if known and isinstance(content, Listing):
            self._reread_if_outdated(journal, known)
        source_id = pages.add_source(connection, fetched.page, journal.now)
        columns = pages.content(fetched, source_id, records)
        if known:
            pages.rewrite(connection, page_id := known.page_id, columns)
            self._changed_pages.add(page_id)
        else:
            page_id = pages.add(connection, journal.site_id, url, columns)
        unused = {known.source_id} if known else set()
        if isinstance(content, Listing):
            offers = PageOffers(journal, self._row.visit_id, page_id, url, is_new_page=not known)
            offers.revise(content, is_read_otherwise=bool(known and known.reader != fetched.reader))
        else:
            unused |= accounts.source_ids
            accounts.revise(page_id, source_id, version)
            unused -= accounts.source_ids
        pages.remove_sources(connection, unused)
        if known:
            pages.mark_seen(connection, self._row.visit_id, {page_id: journal.now})
            self._tally.archived += known.records - records if moves_on else 0
        else:
            pages.mark_first_seen(connection, page_id, self._row.visit_id, journal.now)
        return Saved(records)

    def _doubt(self, journal: Journal, fetched: Fetched, known: KnownPage) -> Doubt | None:
        """What a page said stands against a sudden loss, unless the loss may be true and has lasted."""
        doubt = doubt_about(
            fetched.page,
            self._row.kind,
            count_records(fetched.reading),
            known,
            lambda: pages.stored_copy(journal.connection, known) or Page(b"<html></html>"),
        )
        if not doubt:
            return None
        since = (known.distrusted_since or journal.now) if doubt.may_be_true else None
        if since and since < before(journal.now, PATIENCE):
            self._tally.archived += known.records if self._row.kind == "talks" else 0
            return None
        pages.distrust(journal.connection, known.page_id, since)
        self._doubts[known] = doubt
        return doubt

    def _save_read_anew(self, journal: Journal, fetched: Fetched, known: KnownPage) -> Saved:
        fetched_at = pages.rewrite_source(journal.connection, known.source_id, fetched.page)
        reread = Reread(known.page_id, known.url, known.source_id, fetched_at, fetched.reading)
        records = count_records(fetched.reading) or known.records
        self._reread(journal, reread)
        pages.rewrite(journal.connection, known.page_id, pages.content(fetched, known.source_id, records))
        pages.mark_seen(journal.connection, self._row.visit_id, {known.page_id: journal.now})
        return Saved(records)

    def _reread_if_outdated(self, journal: Journal, known: KnownPage) -> None:
        """Otherwise a price that a newer extractor reads differently would pass for the shop's change."""
        connection, reader = journal.connection, self._reader
        if not reader or known.reader == (fingerprint := reader.fingerprint(known.url)):
            return
        source = pages.load_source(connection, known.source_id)
        fixes = corrections.of_page(connection, self._turn, known.url)
        if source and not any(fix.action == "page" for fix in fixes):
            with suppress(UnreadablePageError):
                reading = reader.read(source, known.url)
                self._reread(
                    journal, Reread(known.page_id, known.url, known.source_id, source.fetched_at, reading)
                )
        pages.note_reader(connection, known.page_id, fingerprint)

    def reread(self, rereads: list[Reread]) -> None:
        """Replace what stored sources were taken to say. This is no sighting of their pages."""
        with self._transaction() as journal, self._uncorrected_offers(journal):
            for each in rereads:
                if not pages.has_source(journal.connection, each.source_id, each.fetched_at):
                    continue  # a crawl has replaced it meanwhile
                latest = pages.find(journal.connection, journal.site_id, each.url)
                if latest and latest.source_id == each.source_id:
                    reading = corrected_reading(journal.connection, self._turn, each.url, each.reading)
                    each = replace(each, reading=reading)
                self._reread(journal, each)
                records = count_records(each.reading)
                pages.note_reading(journal.connection, each.page_id, each.source_id, each.reading, records)
                self._tally.count(records)

    def _reread(self, journal: Journal, reread: Reread) -> None:
        """A reading that finds nothing never removes what an earlier one found."""
        content = reread.reading.content
        if isinstance(content, Program):
            version = PageVersion(content, reread.url, reread.reading.extracted_by, reread.fetched_at)
            PageAccounts(journal, reread.page_id).reread(reread.page_id, reread.source_id, version)
        elif count_records(reread.reading):
            quiet = replace(journal, is_news=False, _rows=[])  # the shop has changed nothing
            offers = PageOffers(quiet, self._row.visit_id, reread.page_id, reread.url, is_new_page=False)
            offers.reread(content, reread.fetched_at)
            quiet.flush()

    def close(self, ending: Ending) -> SiteReport:
        with self._transaction(is_last=True) as journal:
            is_crawl = self._row.crawled and not ending.failed
            has_trouble = ending.attention or bool(self._doubts)
            collapse = runs.collapse(journal, self._row, self._tally, has_trouble) if is_crawl else None
            doubts = self._doubts
            if not is_crawl or self._row.kind == "talks":
                if is_crawl and ending.complete and not doubts:
                    pages.forget_unmet_without_meetings(journal.connection, journal.site_id, journal.now)
                self._derive(journal)
            elif not self._judge_offers(journal, ending, bool(collapse)):
                # An emptied page is no trouble if its offers have all moved to other pages.
                doubts = {known: doubt for known, doubt in doubts.items() if not doubt.may_be_true}
            problems = [collapse] if collapse else []
            problems += [Problem("distrusted", known.url, doubt.message) for known, doubt in doubts.items()]
            journal.flush()
            report = runs.close_visit(journal, self._row, self._tally, ending, problems)
            if self._row.kind == "talks":
                report = replace(report, gaps=count_gaps(journal.connection, self._row.origin.key))
        self.is_closed = True
        return report

    def abandon(self) -> None:
        """End without judging what was not seen. The site shows as interrupted."""
        with self._transaction(is_last=True) as journal:
            self._derive(journal)
            runs.interrupt_visit(journal.connection, self._row.visit_id)

    def _derive(self, journal: Journal) -> None:
        if self._row.kind == "talks":
            derive_if_stale(journal, self._row.origin)
            if self._has_new_reader:
                journal.flush()
                silence_late_finds(journal, self._changed_pages)
        else:
            with uncorrected(journal, self._turn):
                self._derive_offers(journal)

    def _derive_offers(self, journal: Journal, read_pages: Collection[int] = ()) -> None:
        row, connection = self._row, journal.connection
        for url in pages_left_behind(connection, journal.site_id, row.visit_id) if self._reader else ():
            if known := pages.find(connection, journal.site_id, url):
                self._reread_if_outdated(journal, known)
        derive_seen(
            journal, VisitFacts(row.visit_id, row.started_at, read_pages, self._is_currency_corrected)
        )

    def _judge_offers(self, journal: Journal, ending: Ending, has_collapsed: bool) -> bool:
        """Returns whether any offer was missing."""
        verdicts = {
            known.page_id: Verdict.DROPPED_IF_LASTING if doubt.may_be_true else Verdict.NOTHING
            for known, doubt in self._doubts.items()
        }
        is_complete = ending.complete and self._tally.records > 0
        listings = Listings(journal, self._row.visit_id, replace(ending, complete=is_complete), verdicts)
        with uncorrected(journal, self._turn):
            self._derive_offers(journal, listings.read_pages)
            return listings.judge(most_at_once=self._tally.records if has_collapsed else None)
