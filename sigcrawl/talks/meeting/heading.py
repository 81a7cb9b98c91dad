"""What a page states once about its meeting: its name, its dates and its venue, as raw fields."""

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.people import people_score
from sigcrawl.talks.layout.lines import HEADINGS
from sigcrawl.talks.layout.pieces import NOT_THE_MEETING, Piece
from sigcrawl.talks.meeting import venues
from sigcrawl.talks.meeting.dates import written_days
from sigcrawl.talks.meeting.hosts import MEETING_WORD, ORDINAL
from sigcrawl.talks.titles.scoring import NOT_A_TITLE, is_prose, title_score

_HEAD_PIECES = 400
_LEAST_DATES = 1.1  # what a statement must score to outweigh the program's own day headings
_SCORE = attrgetter("score")
_SIDE_EVENT = re.compile(r"懇親会|次回|宿泊|Banquet|Dinner|Next")
_HAS_DAY = re.compile(
    r"\d\s*[月/／.\-]\s*\d|(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)", re.IGNORECASE
).search
_OTHER_MEETING = re.compile(r"次回|前回|過去|併設|併催|Next|Previous|Past")
_NOT_A_VENUE = re.compile(
    r"〒|https?:|^\W*(?:地図|アクセス|住所|TEL|電話|こちら|未定|TB[AD])|^\W*$", re.IGNORECASE
)
_MEETING_HEADING = re.compile(
    r"第\s?\d+\s?回|プログラム\W*$|[Pp]rogram(?:me)?\W*$|Schedule|Timetable|Talks|Papers|Session"
)
_HYBRID = re.compile(r"ハイブリッ|対面|現地|Hybrid", re.IGNORECASE)
_SENTENCES = re.compile(r"。|．(?!\d)|[!！]|(?<=[a-z\d]{4})\. (?=[A-Z])")


class Outline(NamedTuple):
    pieces: list[Piece]
    program: range  # the pieces from the first talk to the last
    days: list[str]  # the day headings under which there are talks
    title: str


class _Found(NamedTuple):
    score: float
    text: str
    at: int


def common_fields(outline: Outline) -> dict[str, str]:
    name = max(_names(outline), key=_SCORE)
    dates = max(_dates(outline, name.at), key=_SCORE)
    venue = max(_venues(outline, dates.at), key=_SCORE)
    return {
        key: found.text
        for key, found in (("meeting", name), ("dates", dates), ("venue", venue))
        if found.text
    }


def is_meeting_page(pieces: list[Piece]) -> bool:
    return any(
        piece.field == "dates"
        or (len(piece.whole) < 60 and _MEETING_HEADING.search(piece.whole) and not is_link(piece))
        for piece in pieces[:_HEAD_PIECES]
    )


def is_link(piece: Piece) -> bool:
    return all(run.path.tag == "a" for run in piece.line.runs) and piece.line.tag not in HEADINGS


def _names(outline: Outline) -> Iterator[_Found]:
    yield _Found(_name_score(outline.title) + 1.2 if outline.title else 0.0, outline.title, 0)
    head = outline.pieces[: min(outline.program.start, _HEAD_PIECES)]
    for at, piece in enumerate(head):
        text = piece.whole
        if len(text) > 160 or not (
            ORDINAL.search(text) or MEETING_WORD.search(text) or piece.line.tag == "h1"
        ):
            continue
        if ORDINAL.fullmatch(text) and at + 1 < len(head):
            text += " " + head[at + 1].whole
        score = _name_score(text) + (1.5 if piece.line.tag in HEADINGS else 1.3 if at < 8 else 0.0)
        yield _Found(score - 4.5 * (is_link(piece) or piece.struck) - 2.5 * is_prose(text), text, at)


def _name_score(text: str) -> float:
    score = 3.0 * bool(ORDINAL.search(text)) + 1.0 * bool(MEETING_WORD.search(text))
    return (
        score
        - 4.0 * bool(_OTHER_MEETING.search(text))
        - 1.0 * (title_score(text) == NOT_A_TITLE and not score)
    )


def _value(pieces: list[Piece], at: int) -> list[Piece]:
    """The pieces that the field name at `at` introduces."""
    value = [pieces[at]]
    for later in pieces[at + 1 : at + 5]:
        apart = later.cohesion < 0 or later.line.table != value[-1].line.table
        if later.field or (apart and any(piece.text or piece.day for piece in value)):
            break
        value.append(later)
    return [piece for piece in value if not piece.struck]


def _standing(outline: Outline, at: int) -> float:
    """How likely a statement at this place is to be about the meeting as a whole."""
    score = 0.5 if at < outline.program.start else -2.5 if at in outline.program else -0.5
    for back, (later, piece) in enumerate(pairwise(reversed(outline.pieces[max(at - 5, 0) : at + 1]))):
        if later.line.tag in HEADINGS or later.whole.startswith(("■", "●", "◆")):
            break
        introduces = back < 2 or piece.line.tag in HEADINGS
        if introduces and len(piece.whole) < 20 and not is_link(piece) and _SIDE_EVENT.search(piece.whole):
            return score - 4.0
    return score


def _dates(outline: Outline, name_at: int) -> Iterator[_Found]:
    pieces = outline.pieces
    held = {(day.month, day.day) for text in outline.days for day in written_days(text)}
    headings = [piece.day for piece in pieces if piece.day and not piece.field and len(piece.text) < 12]
    yield _Found(
        _LEAST_DATES + 0.5 * bool(held),
        "\n".join(dict.fromkeys([*outline.days, *headings])) if held else "",
        name_at,
    )
    statements = [(0.0, outline.title, name_at)]
    for at, piece in enumerate(pieces):
        if piece.field == "dates":
            lines = [part.whole for part in _value(pieces, at) if _HAS_DAY(part.whole)]
            more = [line for line in lines[1:] if len(line) < 48 and not NOT_THE_MEETING.search(line)]
            statements.append((3.5 + _standing(outline, at), "\n".join(lines[:1] + more), at))
        elif (
            at not in outline.program
            and not piece.field
            and not piece.struck
            and _HAS_DAY(piece.whole, 0, 200)
        ):
            sentence = next(filter(written_days, _SENTENCES.split(piece.whole[:400])), "")
            if sentence and not NOT_THE_MEETING.search(sentence):
                doubt = 0.3 * is_prose(piece.whole) + 2.0 * is_link(piece)
                statements.append((_standing(outline, at) - doubt, sentence, at))
    for score, text, at in statements:
        if days := written_days(text):
            score += 0.8 * bool(days[0].year) + 0.8 * (len(days) > 1) + 1.0 * (0 <= at - name_at < 6)
            first, last = min(day[1:3] for day in days), max(day[1:3] for day in days)
            covered = [first <= day <= last for day in held]
            yield _Found(
                score + (0.0 if not held else 1.5 if all(covered) else -1.5 if any(covered) else -3.0),
                text,
                at,
            )


def _venues(outline: Outline, dates_at: int) -> Iterator[_Found]:
    yield _Found(0.0, "", 0)
    pieces = outline.pieces
    named = [at for at, piece in enumerate(pieces) if piece.field == "venue" and not is_link(piece)]
    for at in named[:_HEAD_PIECES]:
        score = 2.8 + _standing(outline, at) + 1.0 * (abs(at - dates_at) < 8) - 0.5 * (len(named) > 2)
        yield from (_Found(score + own, text, at) for own, text in _named_venues(_value(pieces, at)))
    for at in range(
        max(dates_at - 3, 0), min(dates_at + 4, max(outline.program.start, dates_at + 1), len(pieces))
    ):
        score, text = _unnamed_venue(
            pieces[at], at - dates_at, pieces[at].line.tag == pieces[dates_at].line.tag
        )
        if text:
            yield _Found(score - 0.1 * abs(at - dates_at - 0.6), text, at)


def _named_venues(value: list[Piece]) -> Iterator[tuple[float, str]]:
    for piece in value:
        text = venues.bare_venue(piece.text)
        if is_prose(text) or _is_sentence(text):
            if found := venues.venue_in_prose(text):
                yield -0.3, found
        elif _HYBRID.match(text) and not venues.PLACE.search(text):
            yield -0.5, text
        elif text and not _NOT_A_VENUE.search(text[:8]) and len(text) < 120:
            yield 0.0, text
            return


def _unnamed_venue(piece: Piece, after_dates: int, is_like_dates: bool) -> tuple[float, str]:
    """A venue by its own look, in a line near the meeting's dates."""
    if is_prose(piece.whole) or _is_sentence(piece.whole):
        return 1.4, venues.venue_in_prose(piece.whole)
    text = venues.beside_dates(piece.whole if piece.day else piece.text)
    if (
        piece.field not in ("", "dates")
        or len(text) > 120
        or piece.line.tag in ("h1", "th")
        or is_link(piece)
    ):
        return 0.0, ""
    if MEETING_WORD.search(re.sub(r"セミナー[室ルハ]|Conference [HCR]|Seminar [RH]", "", text)):
        return 0.0, ""
    if venues.PLACE.search(text):
        return 1.5, text
    if affiliation_score(text) > 2 and people_score(text) < 0:
        return 0.8 if after_dates >= -1 else 0.0, text
    is_plain = venues.PROPER_NOUNS.fullmatch(text) and (" " in text or after_dates == 0)
    return 0.4, text if is_plain and "Program" not in text and is_like_dates and after_dates in (0, 1) else ""


def _is_sentence(text: str) -> bool:
    return (
        len(text) > 40
        and re.search(r"\b(?:[Hh]eld|takes? place|[Jj]oin us|[Ww]e|will|can)\b", text) is not None
    )
