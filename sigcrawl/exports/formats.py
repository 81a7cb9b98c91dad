"""A search as a file of any format, for `export` and for the web page."""

from collections.abc import Iterable, Iterator
from itertools import islice

from sqlalchemy import Connection

from sigcrawl.exports.bibtex import as_bibtex
from sigcrawl.exports.ical import talks_as_calendar
from sigcrawl.exports.tabular import as_csv, as_json_array, as_json_lines
from sigcrawl.store.search.filters import Filter, TalkFilter
from sigcrawl.store.search.records import find_records, find_talks, view_columns

_PIECES_A_CHUNK = 200


def export(connection: Connection, query: Filter, form: str) -> Iterator[bytes]:
    """`form` is one of `exports.FORMS[query.kind]`."""
    if isinstance(query, TalkFilter) and form in ("bibtex", "ics"):
        return in_chunks(
            (as_bibtex if form == "bibtex" else talks_as_calendar)(find_talks(connection, query))
        )
    rows = find_records(connection, query)
    if form == "csv":
        return in_chunks(as_csv(view_columns(connection, query.kind), rows))
    return in_chunks(as_json_array(rows) if form == "json" else as_json_lines(rows))


def in_chunks(pieces: Iterable[str]) -> Iterator[bytes]:
    remaining = iter(pieces)
    while chunk := "".join(islice(remaining, _PIECES_A_CHUNK)):
        yield chunk.encode()
