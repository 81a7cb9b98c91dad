"""`sigcrawl export`: a search's matches as a file for another program."""

import click

from sigcrawl.cli.filters import filter_options
from sigcrawl.cli.options import database_option
from sigcrawl.cli.piping import write_chunks
from sigcrawl.exports import FORMS
from sigcrawl.store.search.filters import Filter


@click.command("export")
@filter_options
@click.option(
    "--to",
    "form",
    type=click.Choice(FORMS["talks"], case_sensitive=False),
    default="csv",
    show_default=True,
    help="The format. BibTeX and iCalendar are for talks.",
)
@database_option
def command(query: Filter, form: str, database: str) -> None:
    """Write the talks or offers that match, or all of them, to standard output."""
    if form not in FORMS[query.kind]:
        raise click.UsageError(f"--to {form} is for talks: give one of {', '.join(FORMS[query.kind])}.")

    from sigcrawl.exports.formats import export
    from sigcrawl.store.database import Database

    with Database.open(database, "read") as opened, opened.reading() as connection:
        write_chunks(export(connection, query, form))
