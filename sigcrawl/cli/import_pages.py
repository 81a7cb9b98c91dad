"""`sigcrawl import`."""

import os
import sys
from collections.abc import Iterator
from itertools import chain, takewhile
from operator import eq
from pathlib import Path
from typing import TYPE_CHECKING, get_args
from urllib.parse import quote, urljoin, urlsplit

import click

from sigcrawl.cli.extract import warn
from sigcrawl.cli.options import database_option
from sigcrawl.cli.pages import Opened, encoding_option, is_address, open_pages, url_option
from sigcrawl.config import locations
from sigcrawl.crawling.addresses import host_of, web_url, without_password
from sigcrawl.crawling.sites import Site, load_sites
from sigcrawl.errors import Exit, SigcrawlError, UnreadablePageError
from sigcrawl.extraction import fingerprint, read_page
from sigcrawl.output import drift_message
from sigcrawl.page import Page
from sigcrawl.page.selectors import narrow
from sigcrawl.records import Kind
from sigcrawl.store.hashes import hash_bytes
from sigcrawl.store.reports import IMPORTED, Ending, Fetched, SiteKey, SiteReport, total
from sigcrawl.wrapper import Formats, load_formats

if TYPE_CHECKING:
    from sigcrawl.store.visiting import Visit
    from sigcrawl.store.writing import Store


@click.command("import")
@click.argument("kind", type=click.Choice(get_args(Kind)))
@click.argument("names", metavar="FILE-OR-FOLDER...", nargs=-1, required=True)
@url_option
@click.option("--site", metavar="ID", help="The site to file the pages under. [default: by --url]")
@encoding_option
@database_option
def command(
    kind: Kind, names: tuple[str, ...], url: str | None, site: str | None, encoding: str | None, database: str
) -> None:
    """Store saved pages, for sites that refuse crawlers or are gone.

    A page imported again under the same path or --url is a newer version of it. An import never marks an
    offer as gone. A page from the host of a listed shop joins that shop.
    """
    from sigcrawl.store.writing import Store

    url = url and without_password(url)
    sites = _Sites(kind, site)
    reader = _Importer(kind, sites, shared_url=url if len(names) > 1 else None)
    pages = reader.read_all(open_pages(names, url, encoding))
    # No database is made until there is something to put in it.
    if not (first := next(pages, None)):
        raise SigcrawlError("nothing was imported")
    with Store.open(database) as store:
        stored = _save_all(store, sites, chain([first], pages), reader.formats)
    for doubt in stored.doubts:
        warn(str(doubt))
    records = f"{stored.records:,} {kind} ({stored.added:,} new)"
    click.echo(f"Stored {records} from {stored.pages:,} page(s) in {store.database.name}.")
    if not stored.records:
        warn(f"no {kind} were found; `sigcrawl extract {kind} FILE --explain` shows why")
    if reader.had_trouble or not stored.records or stored.doubts:
        sys.exit(Exit.ATTENTION)


class _Sites:
    """Where pages are filed. A crawled shop keeps one history; meetings match across sites anyway."""

    def __init__(self, kind: Kind, named: str | None) -> None:
        self._kind = kind
        self._named = named
        self._list = load_sites(locations.site_list(kind), kind) if named or kind == "offers" else []
        self._of_root: dict[str, str] = {}

    def listed(self, url: str | None) -> Site | None:
        if self._named:
            return next((site for site in self._list if site.id == self._named), None)
        return _nearest(self._list, url)

    def key(self, store: "Store", url: str) -> SiteKey:
        if site := self.listed(url):
            return site.key
        root = urljoin(url, "/") if is_address(url) else IMPORTED
        if root not in self._of_root:
            self._of_root[root] = self._named or self._stored_shop(store, root) or root
        return SiteKey(self._kind, self._of_root[root])

    def _stored_shop(self, store: "Store", root: str) -> str | None:
        """One with pages on this host, or one that was crawled by its address and gave none."""
        from sigcrawl.store.sources import site_with_pages_under, stored_sites

        if self._kind == "talks" or root == IMPORTED:
            return None
        with store.database.reading() as connection:
            ids = (site.id for site in stored_sites(connection) if site.kind == self._kind)
            by_address = next((id for id in ids if id.startswith(root)), None)
            return site_with_pages_under(connection, self._kind, root) or by_address


def _nearest(sites: list[Site], url: str | None) -> Site | None:
    """Of the sites that start on an address's host, the one whose start is most like it."""
    if not (address := web_url(url or "")):
        return None

    def likeness(site: Site) -> int:
        return max(_shared_folders(start, address) for start in site.start)

    return max((site for site in sites if site.starts_on(host_of(address))), key=likeness, default=None)


def _shared_folders(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, urlsplit(one).path.split("/"), urlsplit(other).path.split("/"))))


class _Importer:
    def __init__(self, kind: Kind, sites: _Sites, shared_url: str | None) -> None:
        self._kind = kind
        self._sites = sites
        self._shared_url = shared_url
        self.formats = load_formats(locations.format_folders())
        self.had_trouble = False

    def read_all(self, opened_pages: Iterator[Opened]) -> Iterator[Fetched]:
        for opened in opened_pages:
            try:
                yield self._read(opened)
            except UnreadablePageError as error:
                self._warn(f"{opened.name}: {error}")

    def _read(self, opened: Opened) -> Fetched:
        if not (page := opened.page):
            raise UnreadablePageError(opened.error)
        if site := self._sites.listed(page.url):
            page = Page(page.body, page.url, page.charset, site.currency)
            if site.within and not page.is_pdf:
                narrow(page, site.within)
        reading = read_page(page, self._kind, self.formats)
        if reading.drift:
            self._warn(drift_message(reading.drift, self._kind, opened.name))
        stored = Page(page.body, self._address(opened.name, page), page.charset, page.currency)
        return Fetched(stored, reading, fingerprint(page.url, self._kind, self.formats))

    def _address(self, name: str, page: Page) -> str:
        """Several files under one --url are several pages, not versions that replace one another."""
        if page.url:
            return (
                f"{page.url}#{quote(os.fsencode(Path(name).as_posix()))}"
                if page.url == self._shared_url
                else page.url
            )
        return f"stdin:{hash_bytes(page.body) % 2**64:016x}" if name == "-" else Path(name).resolve().as_uri()

    def _warn(self, message: str) -> None:
        warn(message)
        self.had_trouble = True


def _save_all(store: "Store", sites: _Sites, pages: Iterator[Fetched], formats: Formats) -> SiteReport:
    from sigcrawl.store.site_reader import SiteReader

    run_id = store.start_run("import")
    visits: dict[SiteKey, Visit] = {}
    for fetched in pages:
        if (site := sites.key(store, fetched.page.url or "")) not in visits:
            visits[site] = store.open_site(run_id, site, crawled=False, reader=SiteReader(site, formats))
        visits[site].save(fetched, may_wait=True)
    report = total(visit.close(Ending(complete=False)) for visit in visits.values())
    store.finish_run(run_id)
    return report
