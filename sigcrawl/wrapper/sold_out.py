"""The products that a format finds with a sold-out note and no price."""

import re
from collections.abc import Iterator
from functools import cache

from sigcrawl.offers import checks
from sigcrawl.wrapper.applying import Application
from sigcrawl.wrapper.drift import Row
from sigcrawl.wrapper.matching import Match, find_records
from sigcrawl.wrapper.notation import Pattern
from sigcrawl.wrapper.source import Source, Span, uncovered
from sigcrawl.wrapper.unread import gaps_between_records, own_elements

_IDENTITY = ("name", "url")
_CARD_BYTES = 2_000  # on either side of a name
_FIRST_TAG = re.compile(r"\s*</?\w+>|[^<]+(?=<)|.+", re.DOTALL)
_ALT = re.compile(r""" alt=["']([^"'<>]+)""")


def find_sold_out(application: Application) -> dict[Span, Row]:
    """Each one's row, by the stretch of source that it takes up."""
    source = application.source
    read = zip(application.records, application.fields.rows, strict=True)
    unpriced = [(match, row) for match, row in read if "name" in row and not checks.is_record(row)]
    cut_short = _without_price_element(application)
    if not unpriced and not cut_short:
        return {}
    places = [-1, *sorted(match.first_value for match in (*application.records, *cut_short)), -1]
    neighbours = {place: (places[at], places[at + 2]) for at, place in enumerate(places[1:-1])}
    found = {}
    for match, row in (*unpriced, *((match, match.row(source)) for match in cut_short)):
        for span in _spans_outwards(match, *neighbours[match.first_value], source):
            if note := _note_in(span, source):
                if "name" in row and not checks.selling_prices(source.text(*span)):
                    found[span] = {item: row[item] for item in _IDENTITY if item in row}
                    found[span]["availability"] = note
                break
    return dict(sorted(found.items()))


def _spans_outwards(match: Match, before: int, after: int, source: Source) -> Iterator[Span]:
    """The match with the rest of its line, then each element around it that holds no other product."""
    yield Span(
        match.start, max(match.end, source.line_end(match.end, after if after > 0 else len(source.data)))
    )
    values = Span(match.first_value, match.last_value_end)
    for element in own_elements(source.containers, values, before, after):
        yield Span(element.start, element.end)


def _without_price_element(application: Application) -> list[Match]:
    """Between the records, what the patterns match when they stop before the price."""
    patterns = list(filter(None, map(_up_to_price, application.format.patterns)))
    others = [Span(match.start, match.end) for match in application.other_matches]
    source = application.source
    return [
        match
        for gap in uncovered(gaps_between_records(application), others)
        if any(all(each.search(source.folded, *gap) for each in p.delimiters) for p in patterns)
        for match in find_records(patterns, source, gap, ("name",))
        if _note_in(
            Span(max(gap.start, match.start - _CARD_BYTES), min(gap.end, match.end + _CARD_BYTES)), source
        )
    ]


def _note_in(span: Span, source: Source) -> str | None:
    """It may be a picture."""
    return checks.sold_out_note("\n".join([source.text(*span), *_ALT.findall(source.written(*span))]))


@cache
def _up_to_price(pattern: Pattern) -> Pattern | None:
    """The pattern as far as its name and its link. None if the price stands before them."""
    count = 1 + max(at for at, item in enumerate(pattern.items) if item in _IDENTITY)
    closing = _FIRST_TAG.match(pattern.literals[count])
    if "price" in pattern.items[:count] or not pattern.literals[0] or not closing:
        return None
    kept = zip(pattern.literals, pattern.items[:count], strict=False)
    return Pattern("".join(f"{literal}{{{item}}}" for literal, item in kept) + closing[0])
