"""Options that several commands share."""

import click

from sigcrawl import locations

database_option = click.option(
    "--db",
    "database",
    metavar="PATH-OR-URL",
    callback=lambda _context, _option, given: locations.database(given),
    help=f"The database. [default: ${locations.DATABASE_VARIABLE}, else data/sigcrawl.sqlite]",
)
