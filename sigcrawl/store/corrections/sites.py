"""Retiring or purging a site, and following its entry in the site list."""

from sqlalchemy import Connection, bindparam, delete, exists, select, update

from sigcrawl.config.url_patterns import UrlPatterns
from sigcrawl.errors import ConfigError
from sigcrawl.store import pages
from sigcrawl.store.corrections import rows
from sigcrawl.store.corrections.applying import effect_of
from sigcrawl.store.corrections.changing import beneath_corrections, changing
from sigcrawl.store.corrections.offers import OFFER_TABLES
from sigcrawl.store.corrections.pages import derive_site
from sigcrawl.store.corrections.rows import Correction
from sigcrawl.store.database import Database
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.account_rows import mark_stale
from sigcrawl.store.offers import history
from sigcrawl.store.reports import SiteKey
from sigcrawl.store.schema.corrections import correction
from sigcrawl.store.schema.meetings import account, page_note
from sigcrawl.store.schema.offers import offer, sighting
from sigcrawl.store.schema.pages import page
from sigcrawl.store.schema.runs import change, run, site, visit
from sigcrawl.store.sql import Sql, Turn, among, integers, turn_of_site

_c = correction.c
_OF_SITE = Sql(
    select(*_c["action", "name"]).where(
        _c.record_id == bindparam("site_id"), (_c.record == "site") | (_c.record == "page")
    )
)
_PAGES = Sql(select(*page.c["url", "page_id", "records"]).where(page.c.site_id == bindparam("site_id")))
_on_pages = among(sighting.c.page_id, "pages")
_of_offer = sighting.c.offer_id == offer.c.offer_id
_END_OFFERS = Sql(
    update(offer)
    .where(offer.c.offer_id.in_(select(sighting.c.offer_id).where(_on_pages)), offer.c.status == "listed")
    .where(~exists().where(_of_offer, ~_on_pages))
    .values(status="gone")
    .returning(offer.c.offer_id)
)
_FORGET_SIGHTINGS = Sql(delete(sighting).where(_on_pages))


def retire(database: Database, site_id: int, key: SiteKey) -> Correction:
    """Its offers are gone and its health is of no account, until it is crawled again."""
    turn = turn_of_site(site_id, key.kind)
    with changing(database, turn) as journal, beneath_corrections(journal, turn):
        if ("remove", key.id) in _OF_SITE.rows(journal.connection, site_id=site_id):
            raise ConfigError(f"{key.id} is removed already: to delete all that it gave, add --purge")
        fix = Correction(turn, journal.now, "remove", "site", site_id, key.id)
        rows.add(journal.connection, fix)
    return fix


def purge(database: Database, site_id: int, key: SiteKey) -> None:
    """Delete a site's pages, records and runs, and their corrections. What other sites say too stays."""
    turn = turn_of_site(site_id, key.kind)
    with changing(database, turn) as journal:
        connection = journal.connection
        fitting = {fix.correction_id for fix in rows.load(connection, turn) if fix.says is not None}
        urls = {url: page_id for url, page_id, _ in _PAGES.rows(connection, site_id=site_id)}
        with beneath_corrections(journal, turn):
            _delete_records(journal, site_id, key)
            pages.forget(connection, urls.values())
        for fix in rows.load(connection, turn):
            if fix.record in ("page", "site"):
                is_elsewhere = connection.scalar(select(exists().where(page.c.url == fix.name)))
                is_its = fix.record_id == site_id or (fix.name in urls and not is_elsewhere)
            else:
                is_its = bool(effect_of(fix)) and fix.says is None and fix.correction_id in fitting
            if is_its or key.kind == "offers":
                rows.remove(connection, fix)
        _delete_site(connection, site_id)


def _delete_records(journal: Journal, site_id: int, key: SiteKey) -> None:
    connection = journal.connection
    derive_site(journal, site_id, key)  # an upgraded database learns here which meetings are the site's
    own_pages = select(page.c.page_id).where(page.c.site_id == site_id)
    sources = set(connection.scalars(select(account.c.source_id).where(account.c.page_id.in_(own_pages))))
    for table in (account, page_note):
        connection.execute(delete(table).where(table.c.page_id.in_(own_pages)))
    derive_site(journal, site_id, key)
    latest = connection.scalars(select(page.c.source_id).where(page.c.site_id == site_id))
    pages.remove_sources(connection, sources - set(latest))
    own_offers = select(offer.c.offer_id).where(offer.c.site_id == site_id)
    journal.to_index.update(connection.scalars(own_offers))
    for table in reversed(OFFER_TABLES):
        connection.execute(delete(table).where(table.c.offer_id.in_(own_offers.correlate(None))))


def _delete_site(connection: Connection, site_id: int) -> None:
    mark_stale(connection, site_id)
    run_ids = connection.scalars(select(visit.c.run_id).where(visit.c.site_id == site_id)).all()
    for table in (change, visit, site):
        connection.execute(delete(table).where(table.c.site_id == site_id))
    is_empty = ~exists().where(visit.c.run_id == run.c.run_id)
    connection.execute(delete(run).where(run.c.run_id.in_(run_ids), run.c.finished_at.is_not(None), is_empty))


def follow_site_list(database: Database, site_id: int, key: SiteKey) -> int:
    """A site is about to be crawled: it is no longer retired, and the pages that it denies stop counting.

    Returns how many records the newly denied pages had.
    """
    patterns = UrlPatterns(key.deny)
    with database.looking_up() as connection:
        standing = set(_OF_SITE.rows(connection, site_id=site_id))
        stored = _PAGES.rows(connection, site_id=site_id) if key.deny else []
    denied = {url: (page_id, records) for url, page_id, records in stored if patterns.match(url)}
    if standing == {("hide", url) for url in denied}:
        return 0
    newly = {url: each for url, each in denied.items() if ("hide", url) not in standing}
    turn = turn_of_site(site_id, key.kind)
    with changing(database, turn) as journal, beneath_corrections(journal, turn):
        connection = journal.connection
        derive_site(journal, site_id, key)
        for fix in rows.load(connection, turn):
            if fix.record in ("site", "page") and fix.record_id == site_id and fix.name not in denied:
                rows.remove(connection, fix)
        if turn == Turn.MEETINGS:
            for url in newly:
                unlisted = -abs(hash_text(f"{site_id} {url}"))
                rows.add(
                    connection,
                    Correction(turn, journal.now, "hide", "page", site_id, url, correction_id=unlisted),
                )
            derive_site(journal, site_id, key)
        else:
            _forget_shop_pages(journal, [page_id for page_id, _ in newly.values()])
    return sum(records for _, records in newly.values())


def _forget_shop_pages(journal: Journal, page_ids: list[int]) -> None:
    """Offers that no other page shows are gone, and keep their history."""
    connection = journal.connection
    ended = _END_OFFERS.rows(connection, pages=integers(page_ids))
    history.start_absences(connection, "gone", {offer_id: journal.now for (offer_id,) in ended})
    _FORGET_SIGHTINGS.run(connection, pages=integers(page_ids))
    pages.forget(connection, page_ids)
