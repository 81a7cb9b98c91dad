"""`sigcrawl demo`: a real crawl of the sample sites, and what to try next."""

import shlex
import shutil
import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sigcrawl.cli.tables import harmless, print_table
from sigcrawl.config import locations
from sigcrawl.errors import ConfigError, SigcrawlError

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from sigcrawl.crawling.outcome import Outcome
    from sigcrawl.store.database import Database

_ROWS_SHOWN = 4


@click.command("demo")
@click.option("--db", "database", metavar="PATH-OR-URL", help="The database. [default: data/demo.sqlite]")
def command(database: str | None) -> None:
    """Crawl the sample sites on this machine and show what was found.

    The sites are invented, and are served on loopback while the crawl lasts. $SIGCRAWL_DATABASE is not used,
    so that no sample gets among your own records.
    """
    from sigcrawl.store.database import Database
    from sigcrawl.store.search.subjects import has_records

    database = database or locations.demo_database()
    with Database.open(database) as opened:
        with opened.reading() as connection:
            _refuse_real_records(connection, opened.name)
            is_new = not has_records(connection, "offers")
        outcome = _crawl_samples(database, is_new)
        if not outcome.failure:
            with opened.reading() as connection:
                _show_records(connection)
            _suggest(opened)
    sys.exit(outcome.status)


def _refuse_real_records(connection: "Connection", name: str) -> None:
    from sigcrawl.crawling.samples import listed_sites
    from sigcrawl.store.health import site_health

    samples = {site.id for kind in locations.SITE_LISTS for site in listed_sites(kind)}
    if others := [each.site for each in site_health(connection) if each.site not in samples]:
        raise ConfigError(
            f"{name} holds a site that is no sample ({harmless(others[0])}), and the demo would mix invented "
            "records with it: name another database with --db"
        )


def _crawl_samples(database: str, is_new: bool) -> "Outcome":
    from sigcrawl.crawling.run import CrawlOptions, crawl
    from sigcrawl.crawling.samples import serving_samples

    with serving_samples() as server:
        click.echo(f"Crawling the sample sites at http://127.0.0.1:{server.server_port}/", err=True)
        if is_new:
            click.echo("The shops are crawled twice, and change some prices in between.", err=True)
            server.is_earlier = True
            earlier = crawl(server.sites("offers"), database, CrawlOptions(quiet=True, command="demo"))
            if earlier.failure:
                raise SigcrawlError(earlier.failure)
            server.is_earlier = False
        sites = [*server.sites("talks"), *server.sites("offers")]
        return crawl(sites, database, CrawlOptions(command="demo"))


def _show_records(connection: "Connection") -> None:
    from sigcrawl.store.search.filters import OfferFilter, TalkFilter
    from sigcrawl.store.search.records import find_records

    talks = find_records(connection, TalkFilter(words="並列"))
    drops = sorted(
        find_records(connection, OfferFilter(sort="dropped")),
        key=lambda offer: offer["price"] / offer["previous_price"],
    )
    for title, found, columns in (
        ("Some talks on 並列", talks, ("date", "title", "authors")),
        ("The largest price drops", drops, ("name", "previous_price", "price", "currency")),
    ):
        rows = [[record[column] for column in columns] for record in islice(found, _ROWS_SHOWN)]
        click.echo()
        print_table(columns, rows, right=("previous_price", "price"), title=title)


def _suggest(database: "Database") -> None:
    program = _as_typed()
    where = f"--db {shlex.quote(_nearby(database.path) if database.path else database.name)}"
    page = shlex.quote(_nearby(locations.shipped("data/samples/sig-heiretsu/prog08.html")))
    click.echo(
        f"\nTry next:\n"
        f"  {program} serve {where}\n"
        f"  {program} search talks --author 森 {where}\n"
        f"  {program} search offers --max-price 1000円 {where}\n"
        f"  {program} extract talks {page} --explain\n"
        f"Then on a site of your own:\n"
        f"  {program} add talks URL\n"
        f"  {program} add offers URL"
    )


def _as_typed() -> str:
    """What starts this program from the user's shell, where its environment may not be active."""
    script, on_path = Path(sys.executable).with_name("sigcrawl"), shutil.which("sigcrawl")
    if not script.exists() or (on_path and script.samefile(on_path)):
        return "sigcrawl"
    return shlex.quote(_nearby(script))


def _nearby(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
