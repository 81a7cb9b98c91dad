"""`sigcrawl import`."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, get_args
from urllib.parse import quote, urljoin

import click

from sigcrawl.cli.extract import warn
from sigcrawl.cli.options import database_option
from sigcrawl.cli.pages import Opened, encoding_option, is_address, open_pages, url_option
from sigcrawl.config import locations
from sigcrawl.crawling.addresses import without_password
from sigcrawl.errors import Exit, SigcrawlError, UnreadablePageError
from sigcrawl.extraction import fingerprint, read_page
from sigcrawl.output import drift_message
from sigcrawl.page import Page
from sigcrawl.records import Kind
from sigcrawl.store.hashes import hash_bytes
from sigcrawl.store.reports import IMPORTED, Ending, Fetched, SiteKey, SiteReport, total
from sigcrawl.wrapper import load_formats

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
    offer as gone.
    """
    from sigcrawl.store.writing import Store

    url = url and without_password(url)
    reader = _Reader(kind, shared_url=url if len(names) > 1 else None)
    pages = reader.read_all(open_pages(names, url, encoding))
    # No database is made until there is something to put in it.
    if not (first := next(pages, None)):
        raise SigcrawlError("nothing was imported")
    with Store.open(database) as store:
        stored = _Filing(store, kind, site).save_all(chain([first], pages))
    for doubt in stored.doubts:
        warn(str(doubt))
    records = f"{stored.records:,} {kind} ({stored.added:,} new)"
    click.echo(f"Stored {records} from {stored.pages:,} page(s) in {store.database.name}.")
    if not stored.records:
        warn(f"no {kind} were found; `sigcrawl extract {kind} FILE --explain` shows why")
    if reader.had_trouble or not stored.records or stored.doubts:
        sys.exit(Exit.ATTENTION)


class _Reader:
    def __init__(self, kind: Kind, shared_url: str | None) -> None:
        self._kind = kind
        self._shared_url = shared_url
        self._formats = load_formats(locations.format_folders())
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
        reading = read_page(page, self._kind, self._formats)
        if reading.drift:
            self._warn(drift_message(reading.drift, self._kind, opened.name))
        stored = Page(page.body, self._address(opened.name, page), page.charset)
        return Fetched(stored, reading, fingerprint(page.url, self._kind, self._formats))

    def _address(self, name: str, page: Page) -> str:
        """Several files under one --url are several pages, not versions that replace one another."""
        if page.url:
            return f"{page.url}#{quote(bytes(Path(name)))}" if page.url == self._shared_url else page.url
        return f"stdin:{hash_bytes(page.body) % 2**64:016x}" if name == "-" else Path(name).resolve().as_uri()

    def _warn(self, message: str) -> None:
        warn(message)
        self.had_trouble = True


@dataclass(frozen=True)
class _Filing:
    store: "Store"
    kind: Kind
    site: str | None

    def save_all(self, pages: Iterator[Fetched]) -> SiteReport:
        run_id = self.store.start_run("import")
        site_of_root: dict[str, str] = {}
        visits: dict[str, Visit] = {}
        for fetched in pages:
            url = fetched.page.url or ""
            root = urljoin(url, "/") if is_address(url) else IMPORTED
            if root not in site_of_root:
                site_of_root[root] = self.site or self._site_for(root)
            if (site := site_of_root[root]) not in visits:
                visits[site] = self.store.open_site(run_id, SiteKey(self.kind, site), crawled=False)
            visits[site].save(fetched)
        report = total(visit.close(Ending(complete=False)) for visit in visits.values())
        self.store.finish_run(run_id)
        return report

    def _site_for(self, root: str) -> str:
        """A shop that is crawled too has one history. Meetings find each other across sites anyway."""
        from sigcrawl.store.sources import site_with_pages_under

        if self.kind == "talks" or root == IMPORTED:
            return root
        with self.store.database.reading() as connection:
            return site_with_pages_under(connection, self.kind, root) or root
