"""The sold-out notes that a format has no item for: beside a price, or in its place."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from sigcrawl.offers import checks
from sigcrawl.offers.stock import UNPRICED
from sigcrawl.wrapper.cards import RecordCards
from sigcrawl.wrapper.matching import Match, find_records
from sigcrawl.wrapper.notation import Pattern, Row
from sigcrawl.wrapper.source import Source, Span

_IDENTITY = ("url", "name")
_NEARBY = 2_000  # characters on either side of a match
_CARD_DEPTH = 8
_FIRST_TAG = re.compile(r"\s*</?\w+>|[^<]+(?=<)|.+", re.DOTALL)
_ALT = re.compile(r"""alt=(?<=\salt=)["']([^"'<>]+)""")


def rows_with_notes(cards: RecordCards) -> list[Row]:
    """The rows, with `availability` from a card's note. One on all of a pattern's cards may be hidden."""
    source, records, rows = cards.application.source, cards.application.records, cards.application.fields.rows
    if len(records) < 2:
        return rows
    possible = checks.possible_notes(_texts(Span(cards.spans[0].start, cards.spans[-1].end), source))
    if not possible:
        return rows
    notes = [
        None if possible.isdisjoint(_texts(span, source)) else _note_in(span, source, row.get("name", ""))
        for span, row in zip(cards.spans, rows, strict=True)
    ]
    varying = {record.pattern for record, note in zip(records, notes, strict=True) if not note}
    return [
        {"availability": note} | row if note and record.pattern in varying else row
        for record, row, note in zip(records, rows, notes, strict=True)
    ]


def find_sold_out(cards: RecordCards) -> dict[Span, Row]:
    """The row of each product with a note and no price, by the stretch of source that it takes up."""
    application, source = cards.application, cards.application.source
    read = list(zip(application.records, application.fields.rows, strict=True))
    unpriced = [(match, row) for match, row in read if not checks.is_record(row)]
    known = {_identity(row) for _, row in read}  # a card may name its product twice
    rows = ((match, match.row(source)) for match in _without_price_element(cards))
    cut_short = [(match, row) for match, row in rows if _identity(row) not in known]
    if not unpriced and not cut_short:
        return {}
    places = [-1, *sorted(match.first_value for match, _ in (*read, *cut_short)), -1]
    neighbours = {place: (places[at], places[at + 2]) for at, place in enumerate(places[1:-1])}
    found = {}
    for match, row in (*unpriced, *cut_short):
        for span in _spans_outwards(match, *neighbours[match.first_value], cards) if "name" in row else ():
            if note := _note_in(span, source, row["name"]):
                if not checks.selling_prices(source.text(*span)):
                    found[span] = {"name": row["name"], "url": row.get("url", ""), "availability": note}
                break
        else:
            if row.keys() >= {"name", "url", "price"}:  # "price on request": still listed
                span = Span(match.start, match.end)
                found[span] = {"name": row["name"], "url": row["url"], "availability": UNPRICED}
    return dict(sorted(found.items()))


def _identity(row: Row) -> tuple[str | None, ...]:
    return tuple(map(row.get, _IDENTITY))


def _texts(span: Span, source: Source) -> list[str]:
    return source.text_nodes(*span) + _ALT.findall(source.markup, *span)


def _note_in(span: Span, source: Source, name: str) -> str | None:
    """It may be a picture. A name's own words, such as 説明書欠品, are no note."""
    text = "\n".join([source.text(*span), *_ALT.findall(source.markup, *span)])
    return checks.sold_out_note(text.replace(name, ""))


def _spans_outwards(match: Match, before: int, after: int, cards: RecordCards) -> Iterator[Span]:
    """The match with the rest of its line, then each element around it that holds no other product."""
    source = cards.application.source
    line_end = source.line_end(match.end, after if after > 0 else len(source.markup))
    yield Span(match.start, max(match.end, line_end))
    values = Span(match.first_value, match.last_value_end)
    for element in islice(cards.own_elements(values, before, after), _CARD_DEPTH):
        yield Span(element.start, element.end)


def _without_price_element(cards: RecordCards) -> Iterator[Match]:
    """Between the records and near a note, what the patterns match when they stop before the price."""
    application, source = cards.application, cards.application.source
    patterns = list(filter(None, map(_up_to_price, application.format.patterns)))
    numbers = sorted({0, *cards.between, len(application.records)})
    for gap in cards.uncovered(list(map(cards.gap, numbers))):
        if any(all(each.search(source.folded, *gap) for each in pattern.delimiters) for pattern in patterns):
            for match in find_records(patterns, source, gap, ("name",)):
                near = Span(max(gap.start, match.start - _NEARBY), min(gap.end, match.end + _NEARBY))
                if checks.possible_notes(_texts(near, source)):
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
