"""Corrections of a page, which change what the derivations are given."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from sigcrawl.output import as_json
from sigcrawl.records import Reading
from sigcrawl.store.corrections import rows
from sigcrawl.store.corrections.applying import uncorrected
from sigcrawl.store.corrections.overlay import Overlay, revert
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.accounts import Origin
from sigcrawl.store.meetings.deriving import derive_meetings
from sigcrawl.store.reports import SiteKey
from sigcrawl.store.schema.meetings import account, page_note
from sigcrawl.store.sql import Row, Turn, to_json

CORRECTED = "correction"  # in `extracted_by`


def printed(reading: Reading) -> Row:
    """What `extract` prints of the records."""
    whole = as_json(reading, "")
    return {name: whole[name] for name in ("meeting", "talks", "offers", "sold_out") if name in whole}


def corrected_reading(connection: Connection, turn: int, url: str, found: Reading) -> Reading:
    """The user's reading of a page's latest version, if there is one. Notes what the extractor found."""
    reading = found
    for fix in rows.of_page(connection, turn, url):
        if fix.action == "page":
            from sigcrawl.store.corrections.readings import corrected_content

            reading = Reading(corrected_content(fix.arguments["reading"], found.content, fix.name), CORRECTED)
            fix.says = {"reading": hash_text(to_json(printed(found)))}
            fix.said = fix.said or fix.says
            rows.save(connection, fix)
    return reading


@contextmanager
def without_hidden_pages(connection: Connection, site_id: int) -> Iterator[None]:
    """Crawls keep a hidden page's accounts up to date, but meetings are derived without them."""
    overlay = Overlay(connection)
    for page_id in rows.hidden_pages(connection, Turn.MEETINGS, site_id).values():
        for table in (account, page_note):
            overlay.replace(table, page_id=page_id)
    yield
    revert(connection, overlay.log)


def derive_corrected_meetings(journal: Journal, origin: Origin) -> None:
    with uncorrected(journal, Turn.MEETINGS), without_hidden_pages(journal.connection, origin.site_id):
        derive_meetings(journal, origin)


def derive_site(journal: Journal, site_id: int, site: SiteKey) -> None:
    """Where the corrections are off already. A shop's offers need no deriving."""
    if site.kind == "talks":
        with without_hidden_pages(journal.connection, site_id):
            derive_meetings(journal, Origin(site_id, site.id, site.name, site.society))
