"""The sold-out notes that a format has no item for: beside a price, or in its place."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from sigcrawl.offers import checks
from sigcrawl.offers.stock import availability_in
from sigcrawl.wrapper.applying import Application
from sigcrawl.wrapper.matching import Match, find_records
from sigcrawl.wrapper.notation import Pattern, Row
from sigcrawl.wrapper.source import Source, Span, uncovered
from sigcrawl.wrapper.unread import RecordExtents, gaps_between_records, own_elements

_IDENTITY = ("url", "name")
_CARD_BYTES = 2_000  # on either side of a match
_CARD_DEPTH = 8
_FIRST_TAG = re.compile(r"\s*</?\w+>|[^<]+(?=<)|.+", re.DOTALL)
_SHORT_TEXT = re.compile(rb">\s*+([^<]{2,120}+)(?=<)")
_ALT = re.compile(r""" alt=["']([^"'<>]+)""")


def rows_with_notes(application: Application) -> list[Row]:
    """The rows, with `availability` from a card's note. One on all of a pattern's cards may be hidden."""
    source, records, rows = application.source, application.records, application.fields.rows
    if len(records) < 2:
        return rows
    start, end = max(records[0].start - _CARD_BYTES, 0), records[-1].end + _CARD_BYTES
    texts = b"\n".join(set(_SHORT_TEXT.findall(source.data, start, end))).decode(errors="ignore")
    if availability_in(texts) != "out_of_stock":
        return rows
    cards = RecordExtents(application)
    notes = [_note_in(cards.span(at), source, row.get("name", "")) for at, row in enumerate(rows)]
    varying = {record.pattern for record, note in zip(records, notes, strict=True) if not note}
    return [
        {"availability": note} | row if note and record.pattern in varying else row
        for record, row, note in zip(records, rows, notes, strict=True)
    ]


def find_sold_out(application: Application) -> dict[Span, Row]:
    """The row of each product with a note and no price, by the stretch of source that it takes up."""
    source = application.source
    read = list(zip(application.records, application.fields.rows, strict=True))
    unpriced = [(match, row) for match, row in read if not checks.is_record(row)]
    known = {_identity(row) for _, row in read}  # a card may name its product twice
    rows = ((match, match.row(source)) for match in _without_price_element(application))
    cut_short = [(match, row) for match, row in rows if _identity(row) not in known]
    places = [-1, *sorted(match.first_value for match, _ in (*read, *cut_short)), -1]
    neighbours = {place: (places[at], places[at + 2]) for at, place in enumerate(places[1:-1])}
    found = {}
    for match, row in (*unpriced, *cut_short):
        for span in _spans_outwards(match, *neighbours[match.first_value], source) if "name" in row else ():
            if note := _note_in(span, source, row["name"]):
                if not checks.selling_prices(source.text(*span)):
                    found[span] = {"name": row["name"], "url": row.get("url", ""), "availability": note}
                break
        else:
            if row.keys() >= {"name", "url", "price"}:  # "price on request": listed, but not to be bought
                span = Span(match.start, match.end)
                found[span] = {"name": row["name"], "url": row["url"], "availability": "sold out"}
    return dict(sorted(found.items()))


def _identity(row: Row) -> tuple[str | None, ...]:
    return tuple(map(row.get, _IDENTITY))


def _note_in(span: Span, source: Source, name: str = "") -> str | None:
    """It may be a picture. A name's own words, such as 説明書欠品, are no note."""
    text = "\n".join([source.text(*span), *_ALT.findall(source.written(*span))])
    return checks.sold_out_note(text.replace(name, ""))


def _spans_outwards(match: Match, before: int, after: int, source: Source) -> Iterator[Span]:
    """The match with the rest of its line, then each element around it that holds no other product."""
    line_end = source.line_end(match.end, after if after > 0 else len(source.data))
    yield Span(match.start, max(match.end, line_end))
    values = Span(match.first_value, match.last_value_end)
    for element in islice(own_elements(source.containers, values, before, after), _CARD_DEPTH):
        yield Span(element.start, element.end)


def _without_price_element(application: Application) -> Iterator[Match]:
    """Between the records and near a note, what the patterns match when they stop before the price."""
    source, patterns = application.source, list(filter(None, map(_up_to_price, application.format.patterns)))
    others = [Span(match.start, match.end) for match in application.other_matches]
    for gap in uncovered(gaps_between_records(application), others):
        if any(all(each.search(source.folded, *gap) for each in pattern.delimiters) for pattern in patterns):
            for match in find_records(patterns, source, gap, ("name",)):
                near = Span(max(gap.start, match.start - _CARD_BYTES), min(gap.end, match.end + _CARD_BYTES))
                if _note_in(near, source):
                    yield match


@cache
def _up_to_price(pattern: Pattern) -> Pattern | None:
    """The pattern as far as its name and its link. None if the price stands before them."""
    count = 1 + max(at for at, item in enumerate(pattern.items) if item in _IDENTITY)
    closing = _FIRST_TAG.match(pattern.literals[count])
    if "price" in pattern.items[:count] or not pattern.literals[0] or not closing:
        return None
    kept = zip(pattern.literals, pattern.items[:count], strict=False)
    return Pattern("".join(f"{literal}{{{item}}}" for literal, item in kept) + closing[0])
