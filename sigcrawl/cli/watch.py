"""`sigcrawl watch`: the saved searches that `nightly` reports on."""

from dataclasses import replace

import click

from sigcrawl.cli.filters import filter_options
from sigcrawl.cli.options import database_option
from sigcrawl.cli.search import show_matches
from sigcrawl.cli.tables import harmless, print_table
from sigcrawl.config.tomlfile import unknown_name
from sigcrawl.errors import ConfigError
from sigcrawl.store.search.filters import Filter

_MATCHES_SHOWN = 10


@click.group("watch")
def command() -> None:
    """Save searches whose new matches `nightly` reports."""


@command.command("add")
@filter_options
@click.option("--name", help="What to call it in the news. [default: the search itself]")
@database_option
def add(query: Filter, name: str | None, database: str) -> None:
    """Save a search. It takes the filters of `sigcrawl search`.

    It shows what matches now. From then on `nightly` reports new matches, price drops and returns to stock.
    To follow one product, give its id with --offer.
    """
    from sigcrawl.nightly.watches import default_name, settled, watch_for
    from sigcrawl.store.database import Database
    from sigcrawl.store.search.records import find_records
    from sigcrawl.store.watches import add_watch

    if query.status not in ("", "listed"):
        raise click.BadParameter("a watch reports only listed records", param_hint="--status")
    with Database.open(database) as opened:
        with opened.reading() as connection:
            name = harmless(name) or harmless(default_name(connection, query))
            query = settled(connection, query)
        with opened.writing() as connection:
            add_watch(connection, watch_for(name, query))
        news = "new matches" if query.kind == "talks" else "new matches, price drops and returns to stock"
        click.echo(f"Watching “{name}”. `sigcrawl nightly` will report {news}.\nWhat matches now:")
        with opened.reading() as connection:
            matches = find_records(connection, replace(query, status="listed"))
            show_matches(query, matches, _MATCHES_SHOWN, "use `sigcrawl search`")


@command.command("list")
@database_option
def list_(database: str) -> None:
    """Show the saved searches."""
    from sigcrawl.nightly.watches import query_of
    from sigcrawl.store.database import Database
    from sigcrawl.store.watches import list_watches

    with Database.open(database, "read") as opened, opened.reading() as connection:
        watches = list_watches(connection)
    if not watches:
        click.echo("No searches are saved. Save one with `sigcrawl watch add talks|offers WORD`.")
        return
    rows = [
        (number, each.name, each.kind, query_of(each).describe()) for number, each in enumerate(watches, 1)
    ]
    print_table(("number", "name", "kind", "search"), rows, right=("number",))


@command.command("remove")
@click.argument("name")
@database_option
def remove(name: str, database: str) -> None:
    """Forget a saved search, by its name or by its number in `watch list`."""
    from sigcrawl.store.database import Database
    from sigcrawl.store.watches import list_watches, remove_watch

    with Database.open(database, "update") as opened, opened.writing() as connection:
        names = [watch.name for watch in list_watches(connection)]
        if name not in names and name.isdecimal() and 0 < int(name) <= len(names):
            name = names[int(name) - 1]
        if not remove_watch(connection, name):
            hint = unknown_name(name, names) if names else f'"{name}": no searches are saved'
            raise ConfigError(f"unknown watch {hint}")
    click.echo(f"Removed “{name}”.")
