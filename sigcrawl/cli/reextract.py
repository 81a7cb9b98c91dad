"""`sigcrawl reextract`."""

import sys
from typing import get_args

import click

from sigcrawl.cli.extract import warn
from sigcrawl.cli.options import check_site, database_option
from sigcrawl.config import locations
from sigcrawl.errors import Exit
from sigcrawl.records import Kind
from sigcrawl.store.reports import total
from sigcrawl.wrapper import load_formats


@click.command("reextract")
@click.argument("kind", type=click.Choice(get_args(Kind)), required=False)
@click.option("--site", metavar="ID", help="Only this site's pages.")
@click.option("--jobs", type=click.IntRange(1), help="How many pages to read at once. [default: one a core]")
@database_option
def command(kind: Kind | None, site: str | None, jobs: int | None, database: str) -> None:
    """Rebuild the records from the stored pages, with today's extractors and formats and no network.

    Records keep their ids and their history. A page in which nothing is found now keeps what it had.
    """
    from sigcrawl.store.database import Database
    from sigcrawl.store.rereading import reread_sites
    from sigcrawl.store.sources import stored_sites
    from sigcrawl.store.writing import Store

    formats = load_formats(locations.format_folders())
    with Store(Database.open(database, "update")) as store:
        with store.database.reading() as connection:
            sites = [each for each in stored_sites(connection) if kind in (None, each.kind)]
        if site is not None:
            check_site(site, (each.id for each in sites))
        chosen = [each for each in sites if site in (None, each.id)]
        read = total(reread_sites(store, chosen, formats, jobs))
    for doubt in read.doubts:
        warn(str(doubt))
    outcome = f"{read.added:,} new, {read.changed:,} changed, {read.lost:,} removed"
    click.echo(f"Read {read.records:,} records from {read.pages:,} stored page(s): {outcome}.")
    if read.doubts:
        sys.exit(Exit.ATTENTION)
