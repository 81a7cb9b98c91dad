"""`sigcrawl serve`: the search page."""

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
@database_option
def command(port: int, host: str, database: str) -> None:
    """Serve the search page. It only reads the database, and works during a crawl."""
    from sigcrawl.store.database import Database
    from sigcrawl.web.server import listen, serve

    with Database.open(database, "read") as opened, listen(host, port) as listener:
        serve(opened, listener, lambda url: click.echo(f"Searching {opened.name} at {url} (Ctrl-C stops it)"))
