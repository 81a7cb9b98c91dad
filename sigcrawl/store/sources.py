"""Finding stored pages, to read them anew or to add saved ones to them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection, case, select, union

from sigcrawl.records import Kind
from sigcrawl.store.corrections.pages import CORRECTED
from sigcrawl.store.database import Database
from sigcrawl.store.pages import StoredSource, load_source
from sigcrawl.store.reports import SiteKey
from sigcrawl.store.schema.meetings import account
from sigcrawl.store.schema.pages import page
from sigcrawl.store.schema.runs import site

_PAGES_A_BATCH = 16


@dataclass(frozen=True, slots=True)
class StoredPage:
    page_id: int
    url: str
    source_id: int
    records: int  # that the extractors found; none, if the user has corrected the page
    source: StoredSource


def sites_by_id(connection: Connection) -> dict[int, SiteKey]:
    rows = connection.execute(
        select(*site.c["site_id", "kind", "key", "name", "society", "within"]).order_by(site.c.site_id)
    )
    return {
        site_id: SiteKey(kind, key, name, society, tuple(json.loads(within)))
        for site_id, kind, key, name, society, within in rows
    }


def stored_sites(connection: Connection) -> list[SiteKey]:
    return list(sites_by_id(connection).values())


def stored_pages(database: Database, of: SiteKey) -> Iterator[list[StoredPage]]:
    """Each page's latest source, and those of the meetings that its address has moved on from."""
    of_site = (site.c.kind == of.kind, site.c.key == of.id)
    extracted = case((page.c.extracted_by == CORRECTED, 0), else_=page.c.records)
    latest = select(*page.c["page_id", "url", "source_id"], extracted).join(site).where(*of_site)
    earlier = select(*page.c["page_id", "url"], account.c.source_id, extracted).select_from(
        account.join(page).join(site)
    )
    with database.reading() as connection:
        rows = iter(connection.execute(union(latest, earlier.where(*of_site)).order_by("source_id")).all())
    while batch := list(islice(rows, _PAGES_A_BATCH)):
        with database.looking_up() as connection:
            found = [
                StoredPage(page_id, url, source_id, records, source)
                for page_id, url, source_id, records in batch
                if (source := load_source(connection, source_id))
            ]
        yield found


def site_with_pages_under(connection: Connection, kind: Kind, prefix: str) -> str | None:
    query = (
        select(site.c.key)
        .join(page)
        .where(site.c.kind == kind, page.c.url.startswith(prefix, autoescape=True))
    )
    key: str | None = connection.scalar(query.order_by(site.c.site_id).limit(1))
    return key
