"""Writing one page, with its source and its records, inside a visit's transaction."""

from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from sigcrawl.errors import UnreadablePageError
from sigcrawl.records import Listing, Program, Reading
from sigcrawl.store import pages
from sigcrawl.store.corrections import rows as corrections
from sigcrawl.store.corrections.applying import uncorrected
from sigcrawl.store.corrections.pages import corrected_reading
from sigcrawl.store.doubts import Doubt, doubt_about
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.revising import PageAccounts, PageVersion
from sigcrawl.store.offers.sightings import PageOffers, add_new_pages
from sigcrawl.store.reports import Fetched, KnownPage, Saved
from sigcrawl.store.runs import Tally, VisitRow
from sigcrawl.store.times import PATIENCE, before

if TYPE_CHECKING:
    from sigcrawl.store.site_reader import SiteReader


@dataclass(frozen=True, slots=True)
class Reread:
    """A stored source, read anew."""

    page_id: int
    url: str
    source_id: int
    fetched_at: str
    reading: Reading


_Read = TypeVar("_Read", Fetched, Reread)


class PageSaver:
    """It keeps what the end of the visit must know of the pages that it wrote."""

    def __init__(self, row: VisitRow, tally: Tally, reader: "SiteReader | None") -> None:
        self.doubts: dict[KnownPage, Doubt] = {}
        self.changed_pages: set[int] = set()
        self.has_new_reader = False
        self.is_currency_corrected = False
        self._row = row
        self._tally = tally
        self._reader = reader

    def save(self, journal: Journal, batch: list[Fetched]) -> list[Saved]:
        if not corrections.any_in(journal.connection, self._row.turn):
            return self._save(journal, batch)
        with self._uncorrected_offers(journal):
            return self._save(journal, [self._corrected(journal, each) for each in batch])

    def reread(self, journal: Journal, rereads: list[Reread]) -> set[str]:
        refused = set()
        with self._uncorrected_offers(journal):
            for each in rereads:
                if not pages.has_source(journal.connection, each.source_id, each.fetched_at):
                    continue  # a crawl has replaced it meanwhile
                latest = pages.find(journal.connection, journal.site_id, each.url)
                if latest and latest.source_id == each.source_id:
                    each = self._corrected(journal, each)
                if self._reread(journal, each):
                    pages.note_reading(journal.connection, each.page_id, each.source_id, each.reading)
                else:
                    refused.add(each.url)
                self._tally.count(each.reading.record_count)
        return refused

    def reread_if_outdated(self, journal: Journal, known: KnownPage) -> None:
        """Otherwise a price that a newer extractor reads differently would pass for the shop's change."""
        connection, reader = journal.connection, self._reader
        if not reader or known.reader == (fingerprint := reader.fingerprint(known.url)):
            return
        source = pages.load_source(connection, known.source_id)
        fixes = corrections.of_page(connection, self._row.turn, known.url)
        if source and not any(fix.action == "page" for fix in fixes):
            with suppress(UnreadablePageError):
                reading = reader.read(source, known.url)
                self._reread(
                    journal, Reread(known.page_id, known.url, known.source_id, source.fetched_at, reading)
                )
        pages.note_reader(connection, known.page_id, fingerprint)

    def _corrected(self, journal: Journal, page: _Read) -> _Read:
        reading = corrected_reading(journal.connection, self._row.turn, page.url, page.reading)
        return replace(page, reading=reading)

    def _uncorrected_offers(self, journal: Journal) -> AbstractContextManager[None]:
        """A SIG's pages touch no row that a correction does, until its meetings are derived."""
        return uncorrected(journal, self._row.turn) if self._row.kind == "offers" else nullcontext()

    def _save(self, journal: Journal, batch: list[Fetched]) -> list[Saved]:
        known = pages.find_each(journal.connection, journal.site_id, [each.url for each in batch])
        self._save_new(journal, [each for each in batch if each.url not in known])
        return [
            self._save_known(journal, each, known[each.url])
            if each.url in known
            else Saved(each.reading.record_count)
            for each in batch
        ]

    def _save_new(self, journal: Journal, batch: list[Fetched]) -> None:
        visit_id, listings = self._row.visit_id, []
        ids = pages.add(journal.connection, journal.site_id, visit_id, batch, journal.now)
        for fetched, (page_id, source_id) in zip(batch, ids, strict=True):
            if isinstance(content := fetched.reading.content, Listing):
                listings.append(PageOffers(journal, visit_id, page_id, fetched.url, content, is_new=True))
            else:
                version = _version(fetched, content, journal.now)
                PageAccounts(journal, None).revise(page_id, source_id, version)
        if listings:
            add_new_pages(journal, listings)

    def _save_known(self, journal: Journal, fetched: Fetched, known: KnownPage) -> Saved:
        self.is_currency_corrected |= known.currency != fetched.page.currency
        self.has_new_reader |= known.reader != fetched.reader
        if known.has_body(fetched.page.body):
            return self._save_read_anew(journal, fetched, known)
        return self._save_changed(journal, fetched, known)

    def _save_changed(self, journal: Journal, fetched: Fetched, known: KnownPage) -> Saved:
        connection, content = journal.connection, fetched.reading.content
        records = fetched.reading.record_count
        moves_on = False
        if isinstance(content, Program):
            accounts, version = PageAccounts(journal, known.page_id), _version(fetched, content, journal.now)
            moves_on = records < known.records and accounts.moves_on(version)
        if (records or not moves_on) and (doubt := self._doubt(journal, fetched, known)):
            return Saved(0, doubt.message)
        if isinstance(content, Listing):
            self.reread_if_outdated(journal, known)
        source_id = pages.add_source(connection, fetched.page, journal.now)
        pages.rewrite(connection, known.page_id, pages.content(fetched, source_id, records))
        unused = {known.source_id}
        if isinstance(content, Listing):
            offers = PageOffers(journal, self._row.visit_id, known.page_id, known.url, content)
            offers.revise(is_read_otherwise=known.reader != fetched.reader)
        else:
            unused |= accounts.source_ids
            accounts.revise(known.page_id, source_id, version)
            unused -= accounts.source_ids
        pages.remove_sources(connection, unused)
        pages.mark_seen(connection, self._row.visit_id, {known.page_id: journal.now})
        self.changed_pages.add(known.page_id)
        self._tally.archived += known.records - records if moves_on else 0
        return Saved(records)

    def _doubt(self, journal: Journal, fetched: Fetched, known: KnownPage) -> Doubt | None:
        """What a page said stands against a sudden loss, unless the loss may be true and has lasted."""
        records = fetched.reading.record_count
        doubt = doubt_about(journal.connection, fetched.page, self._row.kind, records, known)
        if not doubt:
            return None
        since = (known.distrusted_since or journal.now) if doubt.may_be_true else None
        if since and since < before(journal.now, PATIENCE):
            self._tally.archived += known.records if self._row.kind == "talks" else 0
            return None
        pages.distrust(journal.connection, known.page_id, since)
        self.doubts[known] = doubt
        return doubt

    def _save_read_anew(self, journal: Journal, fetched: Fetched, known: KnownPage) -> Saved:
        fetched_at = pages.rewrite_source(journal.connection, known.source_id, fetched.page)
        reread = Reread(known.page_id, known.url, known.source_id, fetched_at, fetched.reading)
        records = fetched.reading.record_count if self._reread(journal, reread) else known.records
        pages.rewrite(journal.connection, known.page_id, pages.content(fetched, known.source_id, records))
        pages.mark_seen(journal.connection, self._row.visit_id, {known.page_id: journal.now})
        return Saved(records)

    def _reread(self, journal: Journal, reread: Reread) -> bool:
        """Returns False if the earlier reading stands, because this one has lost all its records."""
        content = reread.reading.content
        if isinstance(content, Program):
            version = _version(reread, content, reread.fetched_at)
            return PageAccounts(journal, reread.page_id).reread(reread.page_id, reread.source_id, version)
        if reread.reading.record_count:
            quiet = replace(journal, is_news=False, _rows=[])  # the shop has changed nothing
            offers = PageOffers(quiet, self._row.visit_id, reread.page_id, reread.url, content)
            offers.reread(reread.fetched_at)
            quiet.flush()
        return reread.reading.record_count > 0


def _version(page: Fetched | Reread, program: Program, fetched_at: str) -> PageVersion:
    return PageVersion(program, page.url, page.reading.extracted_by, fetched_at)
