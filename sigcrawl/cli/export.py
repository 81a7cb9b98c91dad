"""`sigcrawl export`: a search's matches as a file for another program."""

import click

from sigcrawl.cli.filters import any_filter_options
from sigcrawl.cli.options import database_option
from sigcrawl.cli.piping import write_chunks
from sigcrawl.exports import FORMS
from sigcrawl.store.search.filters import AnyFilter


@click.command("export")
@any_filter_options
@click.option(
    "--to",
    "form",
    type=click.Choice(FORMS["talks"], case_sensitive=False),
    default="csv",
    show_default=True,
    help="The format. bibtex and text are for talks; ics is for talks and meetings.",
)
@database_option
def command(query: AnyFilter, form: str, database: str) -> None:
    """Write the talks, meetings or offers that match, or all of them, to standard output."""
    if form not in FORMS[query.kind]:
        raise click.UsageError(
            f"--to {form} is not for {query.kind}: give one of {', '.join(FORMS[query.kind])}."
        )

    from sigcrawl.exports.formats import export, left_out
    from sigcrawl.store.database import Database

    with Database.open(database, "read") as opened, opened.reading() as connection:
        write_chunks(export(connection, query, form))
        if note := left_out(connection, query, form):
            click.echo(note, err=True)
