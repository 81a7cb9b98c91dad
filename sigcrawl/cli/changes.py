"""`sigcrawl changes`."""

import json
import re
import unicodedata
from contextlib import suppress
from datetime import datetime, time, timedelta
from functools import lru_cache
from itertools import chain
from typing import Any

import click

from sigcrawl.cli.options import check_site, database_option
from sigcrawl.cli.piping import write_chunks
from sigcrawl.cli.tables import harmless
from sigcrawl.errors import FilterError
from sigcrawl.exports.offer_words import with_terms
from sigcrawl.store.times import local_minute, stamp, utc_now

_AGO = re.compile(r"(\d{1,4}) ?(h|d|w)(?:ours?|ays?|eeks?)?(?: ago)?", re.IGNORECASE)
_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}

_minute = lru_cache(maxsize=1)(local_minute)


def _moment(_context: click.Context, _option: click.Parameter, typed: str) -> str:
    """Dates and times with no zone are local."""
    from sigcrawl.store.search.filters import TalkFilter

    text = unicodedata.normalize("NFKC", typed).strip()
    if ago := _AGO.fullmatch(text):
        return stamp(utc_now() - int(ago[1]) * _UNITS[ago[2].lower()])
    with suppress(FilterError, ValueError, OverflowError):
        if day := TalkFilter.parse({"since": text}).since:
            return stamp(datetime.combine(day, time()))
    with suppress(ValueError, OverflowError):
        return stamp(datetime.fromisoformat(text))
    raise click.BadParameter(f'"{typed}" is no time; try 2024-03-15, "2024-03-15 09:00", 12h, 3d or 2w')


@click.command("changes")
@click.option(
    "--since",
    metavar="WHEN",
    default="7d",
    show_default=True,
    callback=_moment,
    help="A date, or 12h, 3d, 2w.",
)
@click.option("--site", metavar="ID", help="Only this site's.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, with the columns of the view.")
@database_option
def command(since: str, site: str | None, as_json: bool, database: str) -> None:
    """Show what is new, changed or lost, oldest first."""
    from sigcrawl.store.changes import changes_since, price_terms
    from sigcrawl.store.database import Database
    from sigcrawl.store.sources import stored_sites

    def in_words(change: dict[str, Any]) -> str:
        if change["field"] == "price" and (terms := price_terms(connection, change)):
            change["new"] = with_terms(change["new"], terms)
        return _describe(change)

    describe = json.JSONEncoder(ensure_ascii=False).encode if as_json else in_words
    with Database.open(database, "read") as opened, opened.reading() as connection:
        if site is not None:
            check_site(site, (each.id for each in stored_sites(connection)))
        changes = changes_since(connection, since, site)
        if first := next(changes, None):
            write_chunks(f"{describe(change)}\n".encode() for change in chain([first], changes))
        else:
            click.echo(f"Nothing has changed since {local_minute(since)}.", err=True)


def _describe(change: dict[str, Any]) -> str:
    line = f"{change['site']} {change['record']} {change['event']}: {change['name'] or change['old']}"
    if change["field"]:
        line += f" ({change['field']}: {change['old'] or 'none'} → {change['new'] or 'none'})"
    return f"{_minute(change['at'])} {harmless(line)}"
