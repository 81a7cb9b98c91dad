"""Making and undoing corrections. A refusal is a `ConfigError`, and changes nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from urllib.parse import unquote, urldefrag

from sqlalchemy import Connection, select

from sigcrawl.errors import ConfigError, UnreadablePageError
from sigcrawl.records import Reading
from sigcrawl.store import pages
from sigcrawl.store.corrections import rederiving, rows
from sigcrawl.store.corrections.applying import effect_of
from sigcrawl.store.corrections.changing import beneath_corrections, changing
from sigcrawl.store.corrections.overlay import RECORD_TABLES, Overlay
from sigcrawl.store.corrections.pages import derive_site, printed
from sigcrawl.store.corrections.readings import corrected_content
from sigcrawl.store.corrections.rederiving import SitePage
from sigcrawl.store.corrections.rows import Correction
from sigcrawl.store.corrections.values import read_values
from sigcrawl.store.database import Database
from sigcrawl.store.journal import Journal
from sigcrawl.store.people import decisions
from sigcrawl.store.people.spellings import SPELLINGS, Record
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.schema.pages import page
from sigcrawl.store.sources import sites_by_id
from sigcrawl.store.sql import Row, Turn

_PEOPLE: dict[str, Record] = {"person": "person", "institution": "institution"}


def set_fields(database: Database, record: str, record_id: int, typed: Mapping[str, str]) -> Correction:
    return _correct(database, "set", record, record_id, {"values": read_values(record, typed)})


def hide(database: Database, record: str, record_id: int) -> Correction:
    return _correct(database, "hide", record, record_id, {})


def merge(database: Database, record: str, record_id: int, other: int) -> Correction:
    if record_id == other:
        raise ConfigError(f"{record_id} and {other} are one {record} already")
    return _correct(database, "merge", record, record_id, {"other": other})


def split(database: Database, record: str, record_id: int, talk_ids: Sequence[int]) -> Correction:
    return _correct(database, "split", record, record_id, {"talks": sorted(set(talk_ids))})


def _correct(database: Database, action: str, record: str, record_id: int, arguments: Row) -> Correction:
    turn: int = Turn.MEETINGS
    if record == "offer":
        with database.looking_up() as connection:
            turn = Overlay(connection).find(offer, record_id)["site_id"]
    with changing(database, turn) as journal:
        fix = Correction(turn, journal.now, action, record, record_id, arguments=arguments)
        if record in _PEOPLE:
            _decide(journal.connection, _PEOPLE[record], fix)
        else:
            row = Overlay(journal.connection).find(RECORD_TABLES[record], record_id)
            fix.name = row.get("title") or row.get("name") or row["url"]
        _add_on_top(journal, fix)
    return fix


def _add_on_top(journal: Journal, fix: Correction) -> None:
    if effect := effect_of(fix):
        overlay = Overlay(journal.connection)
        fix.said = fix.says = effect(overlay, fix)
        fix.undo_log, fix.touched = overlay.log, sorted(overlay.touched)
        journal.to_index |= overlay.touched
    rows.add(journal.connection, fix)


def _decide(connection: Connection, record: Record, fix: Correction) -> None:
    if fix.action == "merge":
        fix.arguments["decision"] = decisions.merge(connection, record, fix.record_id, fix.arguments["other"])
    else:
        fix.arguments["decision"] = decisions.split_person(connection, fix.record_id, fix.arguments["talks"])
    spelling_id = SPELLINGS[record].spelling_id
    fix.name = connection.scalars(select(spelling_id.table.c.name).where(spelling_id == fix.record_id)).one()


def hide_page(database: Database, url: str) -> Correction:
    with database.reading() as connection:
        found = _pages_at(connection, url)
    return _correct_page(database, found[0], "hide", {})


def set_page(database: Database, url: str, typed: Row, file: str) -> Correction:
    """`typed` is corrected `extract` output, from `file`."""
    with database.reading() as connection:
        found = _pages_at(connection, url)
        at = next((each for each in found if each.site.kind in typed), found[0])
        reading = _extracted(connection, at)
    try:
        content = corrected_content(typed, reading.content, at.known.url)
    except ConfigError as error:
        raise ConfigError(f"{file}: {error}") from None
    # Of the two places that name the first SIG, the stored reading has the corrected one in both.
    if typed.get("meeting") and (said := printed(replace(reading, content=content)).get("meeting")):
        typed = typed | {"meeting": typed["meeting"] | said}
    return _correct_page(database, at, "page", {"reading": typed})


def _correct_page(database: Database, first: SitePage, action: str, arguments: Row) -> Correction:
    url, turn = first.known.url, first.turn
    with changing(database, turn) as journal:
        connection = journal.connection
        for earlier in rows.of_page(connection, turn, url):
            if earlier.action == action == "hide" and earlier.correction_id > 0:
                raise ConfigError(f"{url} is hidden already, by correction {earlier.correction_id}")
        fix = Correction(turn, journal.now, action, "page", 0, url, arguments)
        if effect_of(fix):
            with beneath_corrections(journal, turn):
                rows.add(connection, fix)
            return fix
        found = [each for each in _stored_at(connection, url) if each.turn == turn]
        with beneath_corrections(journal, turn):
            for at in found:  # what an upgrade or a killed crawl left underived
                derive_site(journal, at.site_id, at.site)
            rows.add(connection, fix)
            lost: rederiving.Records = []
            for at in found:
                with rederiving.keeping_lost(connection, at, lost):
                    _follow(journal, at, fix)
            fix = rows.of_page(connection, turn, url)[-1]
            fix.arguments["lost"] = lost
            rows.save(connection, fix)
    return fix


def _follow(journal: Journal, at: SitePage, fix: Correction) -> None:
    """Bring a site's records in line with a page's correction that has come or gone."""
    if fix.action == "page":
        rederiving.reread(journal, at, _extracted(journal.connection, at))
    derive_site(journal, at.site_id, at.site)


def _extracted(connection: Connection, at: SitePage) -> Reading:
    from sigcrawl.config import locations
    from sigcrawl.store.site_reader import SiteReader
    from sigcrawl.wrapper import load_formats

    source = pages.load_source(connection, at.known.source_id)
    assert source
    try:
        return SiteReader(at.site, load_formats(locations.format_folders())).read(source, at.known.url)
    except UnreadablePageError as error:
        raise ConfigError(f"{at.known.url}: {error}") from None


def _stored_at(connection: Connection, url: str) -> list[SitePage]:
    """Several sites may have a page. Those where it has records come first."""
    found = [
        SitePage(site_id, site, known)
        for site_id, site in sites_by_id(connection).items()
        if (known := pages.find(connection, site_id, url))
    ]
    return sorted(found, key=lambda each: not each.known.records)


def _pages_at(connection: Connection, typed: str) -> list[SitePage]:
    """The address may be spelt as a browser shows it."""

    def plain(url: str) -> str:
        return unquote(urldefrag(url.strip()).url).rstrip("/").removesuffix("/index.html")

    if found := _stored_at(connection, typed):
        return found
    urls = {url for url in connection.scalars(select(page.c.url)) if plain(url) == plain(typed)}
    if len(urls) == 1:
        return _stored_at(connection, urls.pop())
    raise ConfigError(
        f"no page is stored for {typed}: give its address as the views' `url` or `page_url` has it, "
        "or store it first with a crawl or `sigcrawl import`"
    )


def undo(database: Database, number: int) -> Correction:
    with database.reading() as connection:
        turn = _numbered(connection, number).turn
    with changing(database, turn) as journal:
        fix = _numbered(journal.connection, number)
        _remove(journal, fix)
    return fix


def _remove(journal: Journal, fix: Correction) -> None:
    connection = journal.connection
    if fix.record in _PEOPLE:
        decisions.undo(connection, fix.arguments["decision"])
    with beneath_corrections(journal, fix.turn):
        rows.remove(connection, fix)
        for at in _stored_at(connection, fix.name) if "lost" in fix.arguments else ():
            if at.turn == fix.turn:
                rederiving.restore_lost(journal, at, fix.arguments["lost"])
                _follow(journal, at, fix)


def _numbered(connection: Connection, number: int) -> Correction:
    for fix in rows.load(connection):
        if fix.correction_id == number > 0:
            return fix
    raise ConfigError(f"there is no correction {number}: `sigcrawl fix list` has their numbers")
