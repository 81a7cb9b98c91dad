"""`sigcrawl reextract`."""

import sys
from typing import get_args

import click

from sigcrawl import locations
from sigcrawl.cli.extract import warn
from sigcrawl.cli.options import check_site, database_option
from sigcrawl.errors import Exit
from sigcrawl.records import Kind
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
    from sigcrawl.cli.rereading import reread_sites
    from sigcrawl.store.database import Database
    from sigcrawl.store.sources import stored_sites
    from sigcrawl.store.writing import Store

    formats = load_formats(locations.format_folders())
    reports = []
    with Store(Database.open(database, "update")) as store:
        with store.database.reading() as connection:
            sites = [each for each in stored_sites(connection) if kind in (None, each.kind)]
        if site is not None:
            check_site(site, (each.id for each in sites))
        for report, problems in reread_sites(
            store, [each for each in sites if site in (None, each.id)], formats, jobs
        ):
            reports.append(report)
            for problem in problems:
                warn(str(problem))
    pages, records, added, changed, lost = (
        sum(getattr(report, name) for report in reports)
        for name in ("pages", "records", "added", "changed", "lost")
    )
    outcome = f"{added:,} new, {changed:,} changed, {lost:,} removed"
    click.echo(f"Read {records:,} records from {pages:,} stored page(s): {outcome}.")
    if any(report.status != "ok" for report in reports):
        sys.exit(Exit.ATTENTION)
