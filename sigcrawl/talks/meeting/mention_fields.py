"""The raw fields of one entry in a list of meetings."""

import re
from functools import lru_cache

from sigcrawl.page import Run
from sigcrawl.talks.layout.lines import Piece
from sigcrawl.talks.meeting import venues
from sigcrawl.talks.meeting.dates import has_day, other_occasion, written_days, written_years
from sigcrawl.talks.meeting.hosts import find_ordinal, name_in_sentence
from sigcrawl.talks.meeting.moves import may_give_status, status_in
from sigcrawl.talks.meeting.stated_dates import before_other_dates, unstruck
from sigcrawl.talks.meeting.stated_venue import labelled_venues
from sigcrawl.talks.meeting.surroundings import Surroundings, is_in_margin

LONGEST_LINE = 160

_MOST_LINKS = 6
_OPENING = 7  # characters of a page's heading; a later year may be that of the SIG's founding
_NEWS = re.compile(r"ました|ます|お知らせ|案内|報告|募集|掲載|公開|更新|\b(?:is|are|now|posted)\b")
_PARTS = re.compile(r"[()（）、，|｜]|\s/\s|\s{2,}|\u3000")


def href_of(run: Run) -> str | None:
    path = run.path
    for _ in range(4):
        if path.tag == "a":
            link = run.element.closest("a")
            return link.attr("href") if link is not None else None
        path = path.parent or path
    return None


def mention_fields(page: Surroundings, at: int, name: str, span: range) -> dict[str, str]:
    """`at` is the piece that names the meeting, among those of its entry."""
    own = page.pieces[at]
    pieces = page.pieces[span.start : span.stop]
    links = dict.fromkeys(
        href for piece in (own, *pieces) for run in piece.line.runs if (href := href_of(run))
    )
    dates = _dates(own, [piece for piece in pieces if not page.is_under_deadline(piece)])
    fields = {
        "meeting": name_in_sentence(_without_leading_dates(name)),
        "links": "\n".join([href for href in links if not href.startswith("#")][:_MOST_LINKS]),
        "dates": dates,
        "venue": _venue(page, own, span),
        "years": _years(page, at, pieces) if dates else "",
        "status": next(filter(None, (status_in(p.whole) for p in pieces if may_give_status(p.whole))), ""),
    }
    return {name: value for name, value in fields.items() if value}


def _years(page: Surroundings, at: int, pieces: list[Piece]) -> str:
    """For dates that have no year: a cell that holds one, or the heading over the list."""
    heading = page.heading_over(at)
    headings = [heading] if heading else [text[:_OPENING] for text in page.main_headings]
    texts = (*(piece.whole for piece in pieces if len(piece.whole) < 10), *headings)
    return next(filter(written_years, texts), "")


def _without_leading_dates(text: str) -> str:
    ordinal = find_ordinal(text)
    days = written_days(text[: ordinal.start()]) if ordinal else ()
    return text[days[-1].end :].lstrip(" \u3000:：)）]】") if days else text


def _dates(own: Piece, pieces: list[Piece]) -> str:
    """In news, the date before the meeting's name is the news's own."""
    is_news = _NEWS.search(own.whole) is not None
    for piece in sorted(pieces, key=lambda piece: (piece.field != "dates", piece is not own)):
        is_other_field = piece.field not in ("", "dates") and not piece.day
        if is_other_field or not has_day(piece.whole, 0, LONGEST_LINE):
            continue
        text = unstruck(piece)[:LONGEST_LINE]
        if is_news and not piece.field:
            ordinal = find_ordinal(text) if piece is own else None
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


def _venue(page: Surroundings, own: Piece, span: range) -> str:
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
    return text if score > venues.MAY_BE_VENUE else _under_header(page, own, span)


@lru_cache(maxsize=4096)  # a site's menus are on every page
def _as_venue(written: str) -> tuple[float, str]:
    if venues.is_sentence(written) or other_occasion(written):
        return 0.0, ""
    text = venues.beside_dates(written.strip())
    return venues.venue_score(text), text


def _parts(piece: Piece) -> list[str]:
    """The stretches of an anchor's line, between its brackets, commas and changes of markup."""
    if len(piece.whole) < 12:
        return []
    text = "|".join(run.text for run in piece.line.runs)
    words = text.split() if not text.isascii() else []
    return [part for part in (*_PARTS.split(text), *words) if len(part) > 2 and not find_ordinal(part)]


def _under_header(page: Surroundings, own: Piece, span: range) -> str:
    table = own.line.table
    column = page.venue_columns.get(table) if table is not None else None
    cells = (piece for piece in page.pieces[span.start : span.stop] if piece.line.cell)
    text = next((p.whole for p in cells if p.line.cell and p.line.cell.column == column), "")
    return "" if venues.is_pointer(text) else venues.bare_venue(text)
