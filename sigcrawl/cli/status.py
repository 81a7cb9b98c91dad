"""`sigcrawl status`."""

import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from sigcrawl.cli.options import database_option
from sigcrawl.cli.tables import harmless, print_table
from sigcrawl.errors import Exit
from sigcrawl.store.times import local_minute

if TYPE_CHECKING:
    from sigcrawl.store.health import RunSummary, SiteHealth

_HEADINGS = ("kind", "site", "status", "pages", "records", "stored", "last run", "last success")


@click.command("status")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, one site a line.")
@database_option
def command(as_json: bool, database: str) -> None:
    """Show each site's health: its latest crawl, its last success and what went wrong.

    Exits with 3 if a site needs attention, unless the latest night or week of crawls left that site out.
    """
    from sigcrawl.store.corrections.listing import list_corrections
    from sigcrawl.store.database import Database
    from sigcrawl.store.health import current_since, latest_crawl, site_health

    with Database.open(database, "read") as opened, opened.reading() as connection:
        sites, run, since = site_health(connection), latest_crawl(connection), current_since(connection)
        outdated = [each for each in list_corrections(connection) if each.note]
    if as_json:
        for site in sites:
            click.echo(json.dumps(asdict(site), ensure_ascii=False))
    else:
        _print_health(sites, run)
    for each in outdated:
        click.echo(harmless(f"Correction {each.number} ({each.summary}): {each.note}."), err=as_json)
    if any(site.trouble_since and (site.last_run or "") >= since for site in sites):
        sys.exit(Exit.ATTENTION)


def _print_health(sites: list["SiteHealth"], run: "RunSummary | None") -> None:
    if not sites:
        click.echo("Nothing has been crawled yet: run `sigcrawl crawl sigpro` or `sigcrawl crawl shops`.")
        return
    rows = [
        (
            *(site.kind, site.site, site.status, site.pages, site.records, site.stored),
            *(local_minute(site.last_run), local_minute(site.last_success)),
        )
        for site in sites
    ]
    print_table(_HEADINGS, rows, right=("pages", "records", "stored"))
    for site in sites:
        if site.trouble_since:
            click.echo(f"\nSince {local_minute(site.trouble_since)}, {harmless(site.site)}:")
            for line in (site.problem or "its crawl did not finish").splitlines():
                click.echo(f"  {harmless(line)}")
    if run:
        end = f"ended {local_minute(run.finished_at)}" if run.finished_at else "has not ended"
        click.echo(
            f"\nRun {run.run_id} ({run.command}) began {local_minute(run.started_at)} and {end}.\n"
            f"Sites: {run.sites:,}; pages: {run.pages:,}; records: {run.records:,} "
            f"({run.added:,} new, {run.changed:,} changed, {run.lost:,} lost)."
        )
