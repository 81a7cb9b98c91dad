"""A search as a file of any format, for `export` and for the web page."""

from collections.abc import Iterable, Iterator
from itertools import islice

from sqlalchemy import Connection

from sigcrawl.exports.bibtex import as_bibtex
from sigcrawl.exports.ical import meetings_as_calendar, talks_as_calendar
from sigcrawl.exports.plain import as_text
from sigcrawl.exports.tabular import as_csv, as_json_array, as_json_lines
from sigcrawl.store.search.events import find_events
from sigcrawl.store.search.filters import AnyFilter, MeetingFilter, OfferFilter, TalkFilter
from sigcrawl.store.search.offers import rival_currencies
from sigcrawl.store.search.records import count_undated, find_meetings, find_records, find_talks, view_columns

_PIECES_A_CHUNK = 200


def export(connection: Connection, query: AnyFilter, form: str) -> Iterator[bytes]:
    """`form` is one of `exports.FORMS[query.kind]`."""
    match query, form:
        case TalkFilter() as talks, "bibtex":
            pieces = as_bibtex(find_talks(connection, talks))
        case TalkFilter() as talks, "text":
            pieces = as_text(find_talks(connection, talks))
        case TalkFilter() as talks, "ics":
            pieces = talks_as_calendar(find_events(connection, talks), left_out(connection, query, form))
        case MeetingFilter() as meetings, "ics":
            pieces = meetings_as_calendar(
                find_meetings(connection, meetings), left_out(connection, query, form)
            )
        case _, "csv":
            pieces = as_csv(view_columns(connection, query.kind), find_records(connection, query))
        case _:
            pieces = (as_json_array if form == "json" else as_json_lines)(find_records(connection, query))
    return in_chunks(pieces)


def left_out(connection: Connection, query: AnyFilter, form: str) -> str | None:
    """A sentence on the records that this search or format cannot hold, if there are any."""
    if isinstance(query, OfferFilter):
        return _other_currencies(connection, query)
    if form != "ics" or not (count := count_undated(connection, query)):
        return None
    subject = f"1 {query.kind.removesuffix('s')} has" if count == 1 else f"{count:,} {query.kind} have"
    return f"{subject} no date, and could not be put in the calendar."


def _other_currencies(connection: Connection, query: OfferFilter) -> str | None:
    names = [code or "an unknown currency" for code in rival_currencies(connection, query)]
    if len(names) < 2 or not query.limits_price:
        return None
    others = ", ".join(names[1:])
    return f"The price is taken to be in {names[0]}, so offers in {others} are left out: see --currency."


def in_chunks(pieces: Iterable[str]) -> Iterator[bytes]:
    remaining = iter(pieces)
    while chunk := "".join(islice(remaining, _PIECES_A_CHUNK)):
        yield chunk.encode()
