"""What a page's lists, tables and links say of meetings that have pages of their own."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from sigcrawl.page import Element
from sigcrawl.talks.layout.columns import NUMBER_HEADER
from sigcrawl.talks.layout.lines import HEADINGS, Piece
from sigcrawl.talks.meeting import venues
from sigcrawl.talks.meeting.dates import has_day
from sigcrawl.talks.meeting.hosts import edition_in, find_ordinal, name_in_sentence, number_in
from sigcrawl.talks.meeting.mention_fields import LONGEST_LINE, href_of, mention_fields
from sigcrawl.talks.meeting.surroundings import Surroundings, is_link

_MOST_PIECES = 10
_LEAD = 24  # how far into its line a meeting's number or short name may stand
_MAY_NAME = re.compile(r"回|\d\d|\d(?:st|nd|rd|th)|#\d").search
_COUNT_HEADER = re.compile(rf"{NUMBER_HEADER.pattern}|No\.?|#|Edition", re.IGNORECASE)
_COUNT = re.compile(r"第?(\d{1,3})\s?(?:回|st|nd|rd|th)?")


class _Anchor(NamedTuple):
    """The text that names a meeting."""

    at: int
    name: str
    key: Hashable


class ListedMeetings(NamedTuple):
    fields: list[dict[str, str]]
    listed: frozenset[int]  # the pieces that they take up


def find_mentions(page: Surroundings) -> ListedMeetings:
    series: dict[Hashable, list[_Anchor]] = defaultdict(list)
    found: list[dict[str, str]] = []
    listed: set[int] = set()
    for anchor in _anchors(page):
        piece = page.pieces[anchor.at]
        if len(links := _named_links(piece)) > 1 or _is_about_more(anchor):
            found += links
            listed.update([anchor.at] if len(links) > 1 else ())
        else:
            series[piece.line.tag, piece.line.block_depth, type(anchor.key)].append(anchor)
    own = {_key(text) for text in (page.title, *page.main_headings)}
    for anchors in series.values():
        is_list = len({anchor.key for anchor in anchors}) > 1
        spans = _entries(page.pieces, anchors) if is_list else [range(a.at, a.at + 1) for a in anchors]
        entries = [
            (anchor, span, fields)
            for anchor, span in zip(anchors, spans, strict=True)
            if "links" in (fields := mention_fields(page, anchor.at, anchor.name, span))
            or ("dates" in fields and not page.program)
        ]
        is_list = len({anchor.key for anchor, _, _ in entries}) > 1
        for anchor, span, fields in entries:
            if is_list or "links" in fields:
                found.append(fields)
            if is_list and anchor.key not in own:
                listed.update(span)
    for span, fields in () if page.program else _dated_rows(page, listed):
        found.append(fields)
        listed.update(span)
    return ListedMeetings(found, frozenset(listed))


def _dated_rows(page: Surroundings, taken: set[int]) -> list[tuple[range, dict[str, str]]]:
    """Of a list that knows meetings by date alone. A venue, or the date as a link, tells it from news."""

    def row_of(at: int) -> Hashable:
        line = page.pieces[at].line
        return (line.table, line.cell.row) if line.cell else at

    rows = []
    for _, group in groupby(range(len(page.pieces)), row_of):
        places = list(group)
        dated = (at for at in places if has_day(page.pieces[at].whole, 0, 12) and not page.pieces[at].field)
        at = next(dated, None) if len(places) <= _MOST_PIECES and taken.isdisjoint(places) else None
        if at is None or not any(href_of(run) for each in places for run in page.pieces[each].line.runs):
            continue
        span, first = range(places[0], places[-1] + 1), page.pieces[places[0]]
        count = _COUNT.fullmatch(first.whole)
        fields = mention_fields(page, at, f"第{count[1]}回" if count else "", span)
        if "dates" in fields and "links" in fields and ("venue" in fields or is_link(page.pieces[at])):
            rows.append((span, fields))
    if rows and rows[0][1].get("meeting") == "第1回":  # it may only count the rows
        rows = [(span, fields | {"meeting": ""}) for span, fields in rows]
    return rows if len({fields["dates"] for _, fields in rows}) > 1 else []


def _is_about_more(anchor: _Anchor) -> bool:
    """In a sentence that does not open with the meeting's number, only a link's text is sure to be of it."""
    ordinal = find_ordinal(anchor.name)
    opens = ordinal and (ordinal.start() < 3 or has_day(anchor.name, 0, ordinal.start()))
    return not opens and (venues.is_sentence(anchor.name) or name_in_sentence(anchor.name) != anchor.name)


@lru_cache(maxsize=4096)
def _key(text: str) -> Hashable:
    """The number or the short name that a text opens with."""
    if ordinal := find_ordinal(text):
        return number_in(ordinal[0]) if ordinal.start() < _LEAD + 24 * bool(has_day(text)) else None
    return edition_in(text[: _LEAD + 24 * bool(has_day(text))])


def _anchors(page: Surroundings) -> Iterator[_Anchor]:
    counted: set[tuple[Element | None, int]] = set()  # the columns that hold meetings' numbers
    counted_row = None
    for at, piece in enumerate(page.pieces):
        text, cell = piece.whole, piece.line.cell
        if at in page.program or len(text) > LONGEST_LINE or ((piece.field or piece.time) and not piece.day):
            continue
        if cell and (piece.line.table, cell.row) == counted_row:
            continue
        if cell and _COUNT_HEADER.fullmatch(text):
            if "回" in text or any(each.field in ("dates", "venue") for each in page.row(at)):
                counted.add((piece.line.table, cell.column))
        elif cell and (piece.line.table, cell.column) in counted and (count := _COUNT.fullmatch(text)):
            counted_row = piece.line.table, cell.row
            yield _Anchor(at, f"第{count[1]}回", int(count[1]))
        elif _MAY_NAME(text) and (key := _key(text)):
            yield _Anchor(at, text, key)


def _named_links(piece: Piece) -> list[dict[str, str]]:
    """The links in the line whose own texts name meetings."""
    links = [
        (href, "".join(run.text for run in runs).strip()) for href, runs in groupby(piece.line.runs, href_of)
    ]
    named = {key: {"meeting": text, "links": href} for href, text in links if href and (key := _key(text))}
    return list(named.values())


def _entries(pieces: list[Piece], anchors: list[_Anchor]) -> list[range]:
    """Each anchor's own pieces: the list is cut where the markup between two anchors is loosest."""

    def bond(at: int) -> tuple[int, float]:
        return pieces[at].line.runs[0].shared_depth, pieces[at].cohesion

    cuts = [min(range(b.at, a.at, -1)[: 4 * _MOST_PIECES], key=bond) for a, b in pairwise(anchors)]
    depths = [bond(cut)[0] for cut in cuts]
    spans: list[range] = []
    for place, anchor in enumerate(anchors):
        depth = max(depths[max(place - 1, 0) : place + 1])
        least = cuts[place - 1] if place else 0
        most = cuts[place] if place < len(cuts) else len(pieces)
        start, end = anchor.at, anchor.at + 1
        while start > max(least, anchor.at - _MOST_PIECES) and bond(start)[0] > depth:
            start -= 1
        is_flat = start == anchor.at and end < most and bond(end)[0] == depth and _may_head(pieces, anchor.at)
        if start == anchor.at and start > (spans[-1].stop if spans else 0) and _is_date_over(pieces, start):
            start -= 1
        while end < min(most, anchor.at + _MOST_PIECES) and bond(end)[0] >= depth + (not is_flat):
            is_next_date = start < anchor.at and pieces[end].day and not pieces[end].field
            if is_flat and (is_next_date or _outranks(pieces[end], pieces[anchor.at])):
                break
            end += 1
        spans.append(range(start, end))
    return spans


def _may_head(pieces: list[Piece], at: int) -> bool:
    """Whether the lines after it may be its own. A list's items and a menu's links are peers."""
    own, following = pieces[at : at + 2]
    in_one_block = own.line.runs[0].block == following.line.runs[0].block
    return (in_one_block or own.line.tag != "li") and not (is_link(own) and is_link(following))


def _is_date_over(pieces: list[Piece], at: int) -> bool:
    before = pieces[at - 1]
    is_date = len(before.whole) < 40 and has_day(before.whole) and not before.field
    return bool(is_date and pieces[at].cohesion >= 0 and pieces[at].line.tag not in HEADINGS)


def _outranks(piece: Piece, anchor: Piece) -> bool:
    tag = anchor.line.tag
    return piece.line.tag in HEADINGS and (tag not in HEADINGS or piece.line.tag <= tag)
