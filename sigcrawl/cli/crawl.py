"""`sigcrawl crawl`: what `scrapy crawl` does, with no checkout."""

import click

from sigcrawl.cli.options import database_option
from sigcrawl.config import locations
from sigcrawl.crawling.garbage import collect_rarely


def _pairs(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise click.BadParameter("write it as NAME=VALUE")
    return dict(text.split("=", 1) for text in given)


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
    callback=_pairs,
    help="url, sites or only, as for Scrapy.",
)
@click.option(
    "-s", "--set", "settings", metavar="NAME=VALUE", multiple=True, callback=_pairs, help="A Scrapy setting."
)
@click.option(
    "-O", "output", metavar="FILE", help="Also write each page's records to FILE, such as out.jsonl."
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
