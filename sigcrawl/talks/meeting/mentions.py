"""What a page's lists, tables and links say of meetings that have pages of their own."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from sigcrawl.page import Element, Run
from sigcrawl.talks.layout.lines import HEADINGS
from sigcrawl.talks.layout.pieces import NOT_THE_MEETING, Piece
from sigcrawl.talks.meeting import venues
from sigcrawl.talks.meeting.dates import written_days, written_years
from sigcrawl.talks.meeting.hosts import ORDINAL, edition_in, name_in_sentence, number_in
from sigcrawl.talks.meeting.moves import may_give_status, status_in
from sigcrawl.talks.meeting.stated_dates import before_other_dates, has_day, unstruck
from sigcrawl.talks.meeting.stated_venue import labelled_venues
from sigcrawl.talks.meeting.surroundings import Surroundings, is_in_margin, is_link

_LONGEST_ANCHOR = 160
_MOST_PIECES = 10
_MOST_LINKS = 6
_LEAD = 24  # how far into its line a meeting's number or short name may stand
_MAY_NAME = re.compile(r"回|\d\d|\d(?:st|nd|rd|th)|#\d").search
_COUNT_HEADER = re.compile(r"\W*(?:開催|通算)?回次?数?\W*|No\.?|#|Edition", re.IGNORECASE)
_COUNT = re.compile(r"(\d{1,3})\s?(?:回|st|nd|rd|th)?")
_NEWS = re.compile(r"ました|ます|お知らせ|案内|報告|募集|掲載|公開|更新|\b(?:is|are|now|posted)\b")
_PARTS = re.compile(r"[()（）、，|｜]|\s/\s|\s{2,}|\u3000")


class _Anchor(NamedTuple):
    """The text that names a meeting."""

    at: int
    name: str
    key: Hashable


class Mentions(NamedTuple):
    fields: list[dict[str, str]]
    listed: frozenset[int]  # the pieces that they take up


def find_mentions(page: Surroundings) -> Mentions:
    series: dict[Hashable, list[_Anchor]] = defaultdict(list)
    found: list[dict[str, str]] = []
    listed: set[int] = set()
    for anchor in _anchors(page):
        piece = page.pieces[anchor.at]
        if len(links := _named_links(piece)) > 1 or _is_about_more(anchor):
            found += links
            listed.update([anchor.at] if len(links) > 1 else ())
        else:
            series[piece.line.tag, _depth_of_block(piece), type(anchor.key)].append(anchor)
    own = {_key(text) for text in (page.title, *page.main_headings)}
    for anchors in series.values():
        is_list = len({anchor.key for anchor in anchors}) > 1
        spans = _entries(page.pieces, anchors) if is_list else [range(a.at, a.at + 1) for a in anchors]
        entries = [
            (anchor, span, fields)
            for anchor, span in zip(anchors, spans, strict=True)
            if "links" in (fields := _fields(page, anchor, span)) or ("dates" in fields and not page.program)
        ]
        is_list = len({anchor.key for anchor, _, _ in entries}) > 1
        for anchor, span, fields in entries:
            if is_list or "links" in fields:
                found.append(fields)
            if is_list and anchor.key not in own:
                listed.update(span)
    return Mentions(found, frozenset(listed))


def _is_about_more(anchor: _Anchor) -> bool:
    """In a sentence that does not open with the meeting's number, only a link's text is sure to be of it."""
    ordinal = ORDINAL.search(anchor.name)
    opens = ordinal and (ordinal.start() < 3 or has_day(anchor.name, 0, ordinal.start()))
    return not opens and (venues.is_sentence(anchor.name) or name_in_sentence(anchor.name) != anchor.name)


def _depth_of_block(piece: Piece) -> int:
    path = piece.line.runs[0].path
    while path.tag != piece.line.tag and path.parent:
        path = path.parent
    return path.depth


@lru_cache(maxsize=4096)
def _key(text: str) -> Hashable:
    """The number or the short name that a text opens with."""
    if ordinal := ORDINAL.search(text):
        return number_in(ordinal[0]) if ordinal.start() < _LEAD + 24 * bool(has_day(text)) else None
    return edition_in(text[: _LEAD + 24 * bool(has_day(text))])


def _anchors(page: Surroundings) -> Iterator[_Anchor]:
    counted: set[tuple[Element | None, int]] = set()  # the columns that hold meetings' numbers
    counted_row = None
    for at, piece in enumerate(page.pieces):
        text, cell = piece.whole, piece.line.cell
        if (
            at in page.program
            or len(text) > _LONGEST_ANCHOR
            or ((piece.field or piece.time) and not piece.day)
        ):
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
        elif not page.program and (day := _linked_day(piece)):
            yield _Anchor(at, text, day)


def _linked_day(piece: Piece) -> Hashable:
    """Of a list that knows meetings by their dates alone."""
    if piece.line.runs[0].path.tag != "a" or not has_day(piece.whole, 0, 12) or _NEWS.search(piece.whole):
        return None
    return next((day[:3] for day in written_days(piece.whole) if day.year), None)


def _href(run: Run) -> str | None:
    path = run.path
    for _ in range(4):
        if path.tag == "a":
            link = run.element.closest("a")
            return link.attr("href") if link is not None else None
        path = path.parent or path
    return None


def _named_links(piece: Piece) -> list[dict[str, str]]:
    """The links in the line whose own texts name meetings."""
    links = [
        (href, "".join(run.text for run in runs).strip()) for href, runs in groupby(piece.line.runs, _href)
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


def _fields(page: Surroundings, anchor: _Anchor, span: range) -> dict[str, str]:
    own = page.pieces[anchor.at]
    pieces = page.pieces[span.start : span.stop]
    links = dict.fromkeys(href for piece in (own, *pieces) for run in piece.line.runs if (href := _href(run)))
    dates = _dates(own, pieces)
    fields = {
        "meeting": name_in_sentence(_without_leading_dates(anchor.name)),
        "links": "\n".join([href for href in links if not href.startswith("#")][:_MOST_LINKS]),
        "dates": dates,
        "venue": _venue(page, anchor, span),
        "years": page.heading_over(anchor.at)
        if dates and written_years(page.heading_over(anchor.at))
        else "",
        "status": next(filter(None, (status_in(p.whole) for p in pieces if may_give_status(p.whole))), ""),
    }
    return {name: value for name, value in fields.items() if value}


def _without_leading_dates(text: str) -> str:
    ordinal = ORDINAL.search(text)
    days = written_days(text[: ordinal.start()]) if ordinal else ()
    return text[days[-1].end :].lstrip(" \u3000:：)）]】") if days else text


def _dates(own: Piece, pieces: list[Piece]) -> str:
    """In news, the date before the meeting's name is the news's own."""
    is_news = _NEWS.search(own.whole) is not None
    for piece in sorted(pieces, key=lambda piece: (piece.field != "dates", piece is not own)):
        is_other_field = piece.field not in ("", "dates") and not piece.day
        if is_other_field or not has_day(piece.whole, 0, _LONGEST_ANCHOR):
            continue
        text = unstruck(piece)[:_LONGEST_ANCHOR]
        if is_news and not piece.field:
            ordinal = ORDINAL.search(text) if piece is own else None
            news = _NEWS.search(text, ordinal.end()) if ordinal else None
            text = text[ordinal.end() : news.start()] if ordinal and news else ""
        text = before_other_dates(text)
        days = written_days(text)
        is_stamp = (
            len(days) == 1 and days[0].weekday is None and not piece.field and _looks_posted(piece, own)
        )
        if days and not is_stamp:
            return text
    return ""


def _looks_posted(piece: Piece, own: Piece) -> bool:
    """As a blog shows the day of each post."""
    classes = " ".join(f"{run.path.tag} {run.path.classes}" for run in piece.line.runs)
    return is_in_margin(own) or re.search(r"time|post|entry|meta|publish", classes) is not None


def _venue(page: Surroundings, anchor: _Anchor, span: range) -> str:
    own = page.pieces[anchor.at]
    for at in span:
        if page.pieces[at].field == "venue":
            return max(
                labelled_venues(page.value(at)[: span.stop - at]), key=lambda each: each[0], default=(0, "")
            )[1]
    if in_name := venues.venue_in_name(own.whole):
        return in_name
    others = [p for p in page.pieces[span.start : span.stop] if p is not own and not p.field]
    scored = list(map(_as_venue, (*(piece.whole for piece in others), *_parts(own))))
    score, text = max(scored, key=lambda each: (not venues.is_vague(each[1]), each[0]), default=(0.0, ""))
    return text if score > venues.MAY_BE_VENUE else _under_header(page, anchor.at, span)


@lru_cache(maxsize=4096)  # a site's menus are on every page
def _as_venue(written: str) -> tuple[float, str]:
    if venues.is_sentence(written) or NOT_THE_MEETING.search(written):
        return 0.0, ""
    text = venues.beside_dates(written.strip())
    return venues.venue_score(text), text


def _parts(piece: Piece) -> list[str]:
    """The stretches of an anchor's line, between its brackets, commas and changes of markup."""
    if len(piece.whole) < 12:
        return []
    text = "|".join(run.text for run in piece.line.runs)
    words = text.split() if not text.isascii() else []
    return [part for part in (*_PARTS.split(text), *words) if len(part) > 2 and not ORDINAL.search(part)]


def _under_header(page: Surroundings, at: int, span: range) -> str:
    table = page.pieces[at].line.table
    column = page.venue_columns.get(table) if table is not None else None
    cells = (piece for piece in page.pieces[span.start : span.stop] if piece.line.cell)
    text = next((p.whole for p in cells if p.line.cell and p.line.cell.column == column), "")
    return "" if venues.is_pointer(text) else venues.bare_venue(text)
