"""`sigcrawl gaps`."""

import json

import click

from sigcrawl.cli.options import check_site, database_option
from sigcrawl.cli.tables import print_table


@click.command("gaps")
@click.option("--site", metavar="ID", help="Only this site.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, one gap a line.")
@database_option
def command(site: str | None, as_json: bool, database: str) -> None:
    """List what the SIGs' sites seem to have and the database lacks.

    These are holes in a SIG's numbering, pages that look like programs but gave no talks, and meetings with
    no date. A missing number is shown with the address of the meeting before it.
    """
    from sigcrawl.store.database import Database
    from sigcrawl.store.gaps import list_gaps
    from sigcrawl.store.sources import stored_sites

    with Database.open(database, "read") as opened, opened.reading() as connection:
        if site:
            check_site(site, (stored.id for stored in stored_sites(connection)))
        gaps = list_gaps(connection, site)
    if as_json:
        for gap in gaps:
            click.echo(json.dumps(gap._asdict(), ensure_ascii=False))
    elif gaps:
        rows = [(gap.site, gap.sig, gap.number, gap.meeting_id, gap.detail, gap.url) for gap in gaps]
        print_table(("site", "SIG", "number", "id", "gap", "address"), rows, right=("number", "id"))
    else:
        click.echo("No gaps were found.")
