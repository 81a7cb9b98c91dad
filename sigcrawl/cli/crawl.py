"""`sigcrawl crawl`: what `scrapy crawl` does, with no checkout."""

import click

from sigcrawl.cli.options import database_option, named_values, settings_option
from sigcrawl.config import locations
from sigcrawl.crawling.gc_tuning import collect_rarely


@click.command()
@click.argument("spider", metavar="sigpro|shops")
@click.option("--url", metavar="URL", help="Crawl this one site, with no site list.")
@click.option("--sites", metavar="FILE", help="Another site list.")
@click.option("--only", metavar="ID,ID", help="Only these of the list's sites.")
@click.option(
    "-a",
    "arguments",
    metavar="NAME=VALUE",
    multiple=True,
    callback=named_values,
    help="url, sites or only, as for Scrapy.",
)
@settings_option
@click.option(
    "-O", "output", metavar="FILE", help="Also write the records to FILE, such as out.csv or out.jsonl."
)
@database_option
def command(
    spider: str,
    arguments: dict[str, str],
    settings: dict[str, str],
    output: str | None,
    database: str,
    **chosen: str | None,
) -> None:
    """Crawl the SIGs (sigpro, or talks) or the shops (shops, or offers) into the database.

    Exits with 0 if all is well, 1 if the crawl failed, 2 on wrong usage, and 3 if a site needs attention.
    """
    collect_rarely()
    from sigcrawl.crawling.run import crawl_by_name
    from sigcrawl.crawling.setup import feeds_to

    arguments |= {name: value for name, value in chosen.items() if value is not None}
    given = {
        locations.DATABASE_VARIABLE: database,
        **settings,
        **({"FEEDS": feeds_to(output)} if output else {}),
    }
    raise SystemExit(crawl_by_name(spider, arguments, given).status)
