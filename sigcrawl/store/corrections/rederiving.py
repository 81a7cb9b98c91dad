"""Deriving a site's records anew when the user has changed what one of its pages counts for."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection, Table, select, update

from sigcrawl.records import Program, Reading
from sigcrawl.store import pages
from sigcrawl.store.corrections import rows
from sigcrawl.store.corrections.offers import OFFER_TABLES, offers_on_page
from sigcrawl.store.corrections.overlay import Overlay
from sigcrawl.store.corrections.pages import corrected_reading
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings import account_rows
from sigcrawl.store.meetings.revising import PageAccounts, PageVersion
from sigcrawl.store.offers.sightings import PageOffers
from sigcrawl.store.reports import KnownPage, SiteKey
from sigcrawl.store.schema.meetings import account, meeting, meeting_host, talk, talk_author
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.schema.pages import page, page_seen
from sigcrawl.store.sql import Row, insert_rows, turn_of_site

# The rows of whole records, by table. Their ids come back if they are put in place before deriving.
Records = list[dict[str, list[Row]]]

_TABLES = {table.name: table for table in (meeting, meeting_host, talk, talk_author, *OFFER_TABLES)}


@dataclass(frozen=True, slots=True)
class SitePage:
    site_id: int
    site: SiteKey
    known: KnownPage

    @property
    def turn(self) -> int:
        return turn_of_site(self.site_id, self.site.kind)


def reread(journal: Journal, at: SitePage, found: Reading) -> None:
    """Unlike `reextract`, it believes a reading that has no records."""
    connection, known = journal.connection, at.known
    reading = corrected_reading(connection, at.turn, known.url, found)
    source = pages.load_source(connection, known.source_id)
    assert source
    if isinstance(reading.content, Program):
        for each in account_rows.accounts_of_page(connection, known.page_id):
            if each.source_id == known.source_id and each.entries and not reading.content.talks:
                account_rows.remove_account(connection, each)
        version = PageVersion(reading.content, known.url, reading.extracted_by, source.fetched_at)
        PageAccounts(journal, known.page_id).reread(known.page_id, known.source_id, version)
    else:
        visit_id = connection.scalar(select(page_seen.c.visit_id).where(page_seen.c.page_id == known.page_id))
        PageOffers(journal, visit_id or 0, known.page_id, known.url, reading.content).reread(
            source.fetched_at
        )
    columns = {"records": reading.record_count, "extracted_by": reading.extracted_by, "drift": None}
    connection.execute(update(page).where(page.c.page_id == known.page_id).values(columns))


@contextmanager
def keeping_lost(connection: Connection, at: SitePage, lost: Records) -> Iterator[None]:
    """Adds to `lost` the page's records that are removed within."""
    reader = Overlay(connection)

    def record(key: int, *tables: Table) -> dict[str, list[Row]]:
        return {table.name: reader.rows(table, **{f"{tables[0].name}_id": key}) for table in tables}

    records = [record(key, *OFFER_TABLES) for key in offers_on_page(connection, at.known.page_id)]
    for key in {each["meeting_id"] for each in reader.rows(account, page_id=at.known.page_id)} - {None}:
        if reader.rows(meeting, meeting_id=key):
            records.append(record(key, meeting, meeting_host))
            records += [
                record(each["talk_id"], talk, talk_author) for each in reader.rows(talk, meeting_id=key)
            ]
    yield
    lost += [each for each in records if not _exists(reader, each)]


def _exists(reader: Overlay, record: dict[str, list[Row]]) -> bool:
    name, [row] = next(iter(record.items()))
    return bool(reader.rows(_TABLES[name], **{f"{name}_id": row[f"{name}_id"]}))


def restore_lost(journal: Journal, at: SitePage, lost: Records) -> None:
    """Those that the page can claim again. Deriving then rewrites them, or removes them once more."""
    connection, reader = journal.connection, Overlay(journal.connection)
    is_hidden = at.known.url in rows.hidden_pages(connection, at.turn, at.site_id)
    claimed = {each["meeting_id"] for each in reader.rows(account, page_id=at.known.page_id) if not is_hidden}
    for record in lost:
        name, [row] = next(iter(record.items()))
        is_offer = name == offer.name
        if (is_offer or row["meeting_id"] in claimed) and not _exists(reader, record):
            for table, stored in record.items():
                insert_rows(connection, _TABLES[table], stored)
            journal.to_index.add(row["offer_id" if is_offer else "meeting_id"])
    # A new revision has the meetings derived anew, even if the page reads as it did.
    connection.execute(
        update(account).where(account.c.page_id == at.known.page_id).values(revision=account.c.revision + 1)
    )
