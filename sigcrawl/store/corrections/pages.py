"""Corrections of a page, which change what the derivations are given."""

from sqlalchemy import Connection

from sigcrawl.output import as_json
from sigcrawl.records import Reading
from sigcrawl.store.corrections import rows
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.accounts import Origin
from sigcrawl.store.meetings.deriving import derive_meetings
from sigcrawl.store.reports import SiteKey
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


def derive_unhidden(journal: Journal, origin: Origin) -> None:
    """Crawls keep a hidden page's accounts up to date, but meetings are derived without them."""
    hidden = rows.hidden_pages(journal.connection, Turn.MEETINGS, origin.site_id)
    derive_meetings(journal, origin, hidden.values())


def derive_site(journal: Journal, site_id: int, site: SiteKey) -> None:
    """Where the corrections are off already. A shop's offers need no deriving."""
    if site.kind == "talks":
        derive_unhidden(journal, Origin(site_id, site.id, site.name, site.society))
