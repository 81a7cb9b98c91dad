"""One site in one run: storing its pages, and judging at the end what is gone."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sigcrawl.page import Page
from sigcrawl.records import Kind, Listing, Program, Reading
from sigcrawl.store import backlog, pages, runs
from sigcrawl.store.database import Database
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.revising import PageAccounts, Telling
from sigcrawl.store.meetings.spelling import settle_spelling
from sigcrawl.store.offers.history import PageOffers, bring_back, mark_gone
from sigcrawl.store.reports import Ending, Fetched, KnownPage, Problem, Saved, SiteReport
from sigcrawl.store.runs import Tally, VisitRow
from sigcrawl.store.sql import Row, turn_of_site
from sigcrawl.store.times import PATIENCE, Clock, before, stamp

_UNCHANGED_PAGES_A_TRANSACTION = 500
_INDEX_LAG_SECONDS = 1


def count_records(reading: Reading) -> int:
    content = reading.content
    return len(content.talks if isinstance(content, Program) else content.offers)


@dataclass(frozen=True, slots=True)
class Reread:
    """A stored source, read anew."""

    page_id: int
    url: str
    source_id: int
    fetched_at: str
    reading: Reading


class Visit:
    def __init__(self, database: Database, clock: Clock, row: VisitRow) -> None:
        self._database = database
        self._clock = clock
        self._row = row
        self.is_closed = False
        self._tally = Tally()
        self._index_due = time.monotonic() + _INDEX_LAG_SECONDS
        self._unchanged: dict[int, str] = {}  # page: when it was seen; not yet written
        self._confirmed: list[Row] = []
        self._distrusted: list[Problem] = []  # pages that held records
        self._dead_ends: list[Problem] = []  # pages that only led to them

    def known(self, url: str) -> KnownPage | None:
        with self._database.looking_up() as connection:
            return pages.find(connection, self._row.origin.site_id, url)

    def stored_page(self, known: KnownPage) -> Page | None:
        """The stored copy, to be read anew after a 304. None if another crawl has replaced it."""
        with self._database.looking_up() as connection:
            source = pages.load_source(connection, known.source_id)
        return source.page(known.url) if source else None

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
        with self._database.writing(turn_of_site(row.origin.site_id, row.kind)) as connection:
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

    def save(self, fetched: Fetched) -> Saved:
        """Store a page with its source and all that follows from it, in one transaction."""
        url = fetched.page.url
        assert url, "a stored page needs an address"
        with self._transaction() as journal:
            known = pages.find(journal.connection, journal.site_id, url)
            if known and known.has_body(fetched.page.body):
                saved = self._save_read_anew(journal, fetched, known)
            else:
                saved = self._save_changed(journal, fetched, url, known)
        self._tally.count(saved.records)
        return saved

    def _save_changed(self, journal: Journal, fetched: Fetched, url: str, known: KnownPage | None) -> Saved:
        connection, content = journal.connection, fetched.reading.content
        records = count_records(fetched.reading)
        moves_on = False
        if isinstance(content, Program):
            accounts = PageAccounts(journal, known.page_id if known else None)
            telling = Telling(content, self._row.origin, url, fetched.reading.extracted_by, journal.now)
            moves_on = known is not None and records < known.records and accounts.moves_on(telling)
        if known and (doubt := _doubt(fetched, known, moves_on)) and self._distrusts(journal, known, doubt):
            return Saved(0, doubt)
        source_id = pages.add_source(connection, fetched.page, journal.now)
        columns = pages.content(fetched, source_id, records)
        if known:
            pages.rewrite(connection, page_id := known.page_id, columns)
        else:
            page_id = pages.add(connection, journal.site_id, url, columns)
        unused = {known.source_id} if known else set()
        if isinstance(content, Listing):
            offers = PageOffers(journal, self._row.visit_id, page_id, is_new_page=not known)
            offers.revise(content.offers, self._row.has_history)
        else:
            unused |= accounts.source_ids
            accounts.revise(page_id, source_id, telling)
            unused -= accounts.source_ids
        pages.remove_sources(connection, unused)
        if known:
            pages.mark_seen(connection, self._row.visit_id, {page_id: journal.now})
            self._tally.archived += known.records - records if moves_on else 0
        else:
            pages.mark_first_seen(connection, page_id, self._row.visit_id, journal.now)
        return Saved(records)

    def _distrusts(self, journal: Journal, known: KnownPage, doubt: str) -> bool:
        """What a page said stands against a sudden loss, until the loss has lasted."""
        since = known.distrusted_since or journal.now
        if since < before(journal.now, PATIENCE):
            self._tally.archived += known.records if self._row.kind == "talks" else 0
            return False
        pages.distrust(journal.connection, known.page_id, since)
        (self._distrusted if known.records else self._dead_ends).append(
            Problem("distrusted", known.url, doubt)
        )
        return True

    def _save_read_anew(self, journal: Journal, fetched: Fetched, known: KnownPage) -> Saved:
        fetched_at = pages.relabel_source(journal.connection, known.source_id, fetched.page)
        reread = Reread(known.page_id, known.url, known.source_id, fetched_at, fetched.reading)
        records = count_records(fetched.reading) or known.records
        self._reread(journal, reread)
        pages.rewrite(journal.connection, known.page_id, pages.content(fetched, known.source_id, records))
        pages.mark_seen(journal.connection, self._row.visit_id, {known.page_id: journal.now})
        return Saved(records)

    def reread(self, rereads: list[Reread]) -> None:
        """Replace what stored sources were taken to say. This is no sighting of their pages."""
        with self._transaction() as journal:
            for each in rereads:
                if not pages.has_source(journal.connection, each.source_id, each.fetched_at):
                    continue  # a crawl has replaced it meanwhile
                self._reread(journal, each)
                records = count_records(each.reading)
                pages.note_reading(journal.connection, each.page_id, each.source_id, each.reading, records)
                self._tally.count(records)

    def _reread(self, journal: Journal, reread: Reread) -> None:
        """A reading that finds nothing never removes what an earlier one found."""
        content = reread.reading.content
        if isinstance(content, Program):
            telling = Telling(
                content, self._row.origin, reread.url, reread.reading.extracted_by, reread.fetched_at
            )
            PageAccounts(journal, reread.page_id).reread(reread.page_id, reread.source_id, telling)
        elif content.offers:
            offers = PageOffers(journal, self._row.visit_id, reread.page_id, is_new_page=False)
            offers.reread(content.offers, reread.fetched_at)

    def close(self, ending: Ending) -> SiteReport:
        with self._transaction(is_last=True) as journal:
            is_crawl = self._row.crawled and not ending.failed
            collapse = runs.collapse(journal, self._row, self._tally) if is_crawl else None
            doubts = [collapse] if collapse else []
            if self._row.kind == "talks":
                settle_spelling(journal, self._row.origin)
                doubts += self._distrusted
            else:
                is_healthy = is_crawl and ending.complete and not ending.attention and not collapse
                doubts += self._judge_offers(journal, is_healthy)
            journal.flush()
            report = runs.close_visit(journal, self._row, self._tally, ending, doubts)
        self.is_closed = True
        return report

    def abandon(self) -> None:
        """End without judging anything. The site shows as interrupted."""
        with self._transaction(is_last=True) as journal:
            runs.interrupt_visit(journal.connection, self._row.visit_id)

    def _judge_offers(self, journal: Journal, is_healthy: bool) -> list[Problem]:
        """A distrusted page matters only if offers are missing: they may all have moved to other pages."""
        missing = bring_back(journal, self._row.visit_id)
        doubts = [*self._distrusted, *self._dead_ends] if missing else []
        if is_healthy and not doubts:
            mark_gone(journal, missing)
            pages.forget_unlinked_listings(journal.connection, journal.site_id, journal.now)
        return doubts


def _doubt(fetched: Fetched, known: KnownPage, moves_on: bool) -> str | None:
    """Why a changed page looks like a fault rather than news."""
    records = count_records(fetched.reading)
    kind: Kind = "talks" if isinstance(fetched.reading.content, Program) else "offers"
    if not known.records:
        lost_its_links = kind == "offers" and not records and 2 * len(fetched.links) < len(known.links)
        return "has suddenly lost most of its links" if lost_its_links else None
    if not records:
        return None if moves_on else f"suddenly shows none of its {known.records} {kind}; they are kept"
    body = fetched.page.body
    may_lack_some = records < known.records or (records == known.records and not body.rstrip().endswith(b">"))
    if known.is_whole and may_lack_some and not pages.is_whole(body):
        return f"is cut short; its {known.records} {kind} are kept"
    return None
