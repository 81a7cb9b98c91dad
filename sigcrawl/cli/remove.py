"""`sigcrawl remove`: retire a site, or delete all that it gave."""

import click

from sigcrawl.cli.options import database_option
from sigcrawl.cli.tables import harmless
from sigcrawl.errors import ConfigError
from sigcrawl.records import Kind


@click.command("remove")
@click.argument("site")
@click.option("--purge", "purges", is_flag=True, help="Delete its pages, records and history for good.")
@click.option(
    "--kind",
    type=click.Choice(["talks", "offers"]),
    help="Which to remove, if a SIG and a shop share the id.",
)
@database_option
def command(site: str, purges: bool, kind: Kind | None, database: str) -> None:
    """Retire a site: its offers are gone, and `status` no longer minds it. Its talks and prices stay.

    Take it off its site list too, since a crawl brings it back.
    """
    from sigcrawl.config.tomlfile import unknown_name
    from sigcrawl.store.corrections.sites import purge, retire
    from sigcrawl.store.database import Database
    from sigcrawl.store.sources import sites_by_id

    with Database.open(database, "update") as opened:
        with opened.reading() as connection:
            stored = {
                number: key for number, key in sites_by_id(connection).items() if kind in (None, key.kind)
            }
        found = [(number, key) for number, key in stored.items() if key.id.rstrip("/") == site.rstrip("/")]
        if not found:
            known = [key.id for key in stored.values()]
            raise ConfigError(f"the database has no site {unknown_name(site, known) if known else 'at all'}")
        if len(found) > 1:
            raise ConfigError(f"{site} is both a SIG and a shop: add --kind talks or --kind offers")
        if purges:
            purge(opened, *found[0])
            click.echo(f"Deleted all that {harmless(site)} gave.")
        else:
            number = retire(opened, *found[0]).correction_id
            click.echo(f"Retired {harmless(site)}. To take it back: sigcrawl fix undo {number}")
    click.echo("Take it off its site list if it is still there, or the next crawl brings it back.")
