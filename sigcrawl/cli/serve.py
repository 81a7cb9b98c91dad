"""`sigcrawl serve`: the search page."""

from functools import partial

import click

from sigcrawl.cli.options import database_option


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    metavar="N",
    help="0 takes a free one.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Where to listen. Any address but loopback shows the database to that network, with no password.",
)
@click.option("--edit", is_flag=True, help="Put forms for corrections on each record's page. Loopback only.")
@database_option
def command(port: int, host: str, edit: bool, database: str) -> None:
    """Serve the search page. It works during a crawl, and without --edit only reads the database."""
    from sigcrawl.store.database import Database
    from sigcrawl.web.server import listen, serve

    with Database.open(database, "read") as opened, listen(host, port, is_editable=edit) as listener:
        doing = f"Searching{' and editing' * edit} {opened.name}"
        serve(
            opened,
            listener,
            lambda url: click.echo(f"{doing} at {url} (Ctrl-C stops it)"),
            open_for_writing=partial(Database.open, database, "update") if edit else None,
        )
