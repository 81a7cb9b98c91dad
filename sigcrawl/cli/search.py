"""`sigcrawl search`: a table on a terminal, otherwise JSON Lines."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import click

from sigcrawl.cli.filters import any_filter_options
from sigcrawl.cli.options import database_option
from sigcrawl.cli.piping import write_chunks
from sigcrawl.cli.tables import harmless, print_table
from sigcrawl.exports.offer_words import price_words, state_words
from sigcrawl.store.money import written_amount
from sigcrawl.store.search.filters import AnyFilter
from sigcrawl.store.times import utc_now

_TABLE_ROWS = 50
_SPIDERS = {"talks": "sigpro", "meetings": "sigpro", "offers": "shops"}

_Row = Mapping[str, Any]


@click.command("search")
@any_filter_options
@click.option(
    "--limit",
    type=click.IntRange(min=1, max=2**31),
    metavar="N",
    help=f"At most this many. A table has {_TABLE_ROWS} unless told; JSON Lines have every match.",
)
@click.option("--json", "as_json", is_flag=True, help="JSON Lines even on a terminal.")
@database_option
def command(query: AnyFilter, limit: int | None, as_json: bool, database: str) -> None:
    """Search the talks, the meetings or the offers. Every word and every option must match.

    A talk's WORD may lie in its title, its abstract, a name or an affiliation; a meeting's in its title, SIG,
    society or venue; an offer's in its name.
    """
    from sigcrawl.exports.formats import in_chunks, left_out
    from sigcrawl.exports.tabular import as_json_lines
    from sigcrawl.store.database import Database
    from sigcrawl.store.search.records import find_records
    from sigcrawl.store.search.subjects import has_records

    with Database.open(database, "read") as opened, opened.reading() as connection:
        if not has_records(connection, query.kind):
            click.echo(
                f"{opened.name} holds no {query.kind} yet: run `sigcrawl crawl {_SPIDERS[query.kind]}`.",
                err=True,
            )
        elif as_json or not sys.stdout.isatty():
            write_chunks(in_chunks(as_json_lines(islice(find_records(connection, query), limit))))
        else:
            show_matches(query, find_records(connection, query), limit or _TABLE_ROWS, "raise --limit")
        if note := left_out(connection, query, "jsonl"):
            click.echo(note, err=True)


def show_matches(query: AnyFilter, matches: Iterator[_Row], limit: int, for_more: str) -> None:
    rows = list(islice(matches, limit))
    if not rows:
        click.echo(f"No {query.kind} match {harmless(query.describe())}.")
    elif query.kind == "talks":
        headings: Sequence[str] = ("id", "date", "meeting", "title", "authors", "affiliations")
        print_table(headings, map(_talk_cells, rows), right=("id",))
    elif query.kind == "meetings":
        headings = ("id", "date", "meeting", "title", "venue", "talks", "")
        print_table(headings, map(_meeting_cells, rows), right=("id", "talks"))
    else:
        print_table(
            ("id", "shop", "name", "price", "was", ""), map(_offer_cells, rows), right=("id", "price", "was")
        )
    if next(matches, None):
        click.echo(f"These are the first {limit}: narrow the search, or {for_more}.")


def _talk_cells(talk: _Row) -> Sequence[object]:
    title = f"[withdrawn] {talk['title']}" if talk["status"] == "withdrawn" else talk["title"]
    day = talk["date"] or talk["meeting_start"] or talk["year"]
    return talk["talk_id"], day, _numbered(talk), title, talk["authors"], talk["affiliations"]


def _meeting_cells(meeting: _Row) -> Sequence[object]:
    state = "" if meeting["status"] == "scheduled" else meeting["status"]
    details = (meeting[name] for name in ("title", "venue", "talks"))
    return meeting["meeting_id"], meeting["start_date"], _numbered(meeting), *details, state


def _numbered(row: _Row) -> object:
    return f"{row['sig'] or ''} #{row['number']}" if row["number"] else row["sig"]


def _offer_cells(offer: _Row) -> Sequence[object]:
    was = None if offer["previous_price"] is None else written_amount(offer["previous_price"])
    return (
        offer["offer_id"],
        offer["shop"],
        offer["name"],
        price_words(offer),
        was,
        state_words(offer, utc_now()),
    )
