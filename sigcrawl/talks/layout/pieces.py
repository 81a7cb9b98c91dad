"""Lines as pieces: cut where a field's name stands, and with their affixes taken off."""

import re
from dataclasses import replace
from itertools import pairwise

from sigcrawl.talks.characters import DASH
from sigcrawl.talks.layout import repeats
from sigcrawl.talks.layout.affixes import Affixed, find_affixes
from sigcrawl.talks.layout.columns import with_headers_applied
from sigcrawl.talks.layout.field_names import next_field
from sigcrawl.talks.layout.lines import Piece, TextLine
from sigcrawl.talks.layout.markup import marked_up
from sigcrawl.talks.layout.wrapping import join_wrapped
from sigcrawl.talks.meeting.dates import DAY_SIGNS, names_a_day_of_meeting, other_occasion, written_days

_SAME_LINE = 2.0

_MAY_NAME_A_DAY = re.compile(rf"{DAY_SIGNS}|日(?<=[\d 一二三四五初]日)|day|Day|DAY").search
_FRACTION = re.compile(r"[ -~]*[(=]\d+/\d[ -~]*").fullmatch
_AFTER_DAY = re.compile(rf"(?:[\s】\]］>＞)）」:：,，.．{DASH}]|午[前後](?!\s?\d))*")
_DAY_LEAD = 14
_MOST_FIELDS = 8


def pieces_of(lines: list[TextLine], style_sheets: str) -> list[Piece]:
    pieces: list[Piece] = []
    for piece in with_headers_applied(join_wrapped(marked_up(lines, style_sheets))):
        for _ in range(_MOST_FIELDS):
            found = find_affixes(piece.text)
            if not (end := found.field != "abstract" and next_field(piece.text, found.start)):
                break
            pieces.append(_cut_off(piece, end))
        _take(piece, find_affixes(piece.text) if end else found)
        pieces.append(piece)
    _take_repeats(pieces)
    for piece, following in pairwise(pieces):
        opens_talk = piece.field == "time" and piece.time and following.field in ("title", "people")
        if opens_talk and piece.cohesion < min(following.cohesion, 0.5):
            piece.field = ""  # as a time with no name does
    return pieces


def _cut_off(rest: Piece, end: int) -> Piece:
    """The field that opens the piece, which keeps those that follow."""
    first = replace(rest)
    first.narrow(0, len(rest.text[:end].rstrip()))
    rest.narrow(end, len(rest.text))
    first.whole, rest.whole, rest.cohesion = first.text, rest.text, _SAME_LINE
    _take(first, find_affixes(first.text))
    return first


def _take(piece: Piece, found: Affixed) -> None:
    """Take these affixes off the piece's text, and a day that follows them."""
    if found.start or found.end < len(piece.text):
        piece.narrow(found.start, found.end)
        if found.time and not piece.time:
            piece.time, piece.time_follows = found.time, found.time_follows
        piece.serial |= found.serial
        piece.bullet = piece.bullet or found.bullet
        piece.kind = piece.kind or found.kind
        piece.field = piece.field or found.field
    end = _MAY_NAME_A_DAY(piece.text, 0, 40) and piece.field in ("", "time") and _day_end(piece.text)
    if end and not piece.day:
        piece.day = piece.text[:end]
        _take_up_to(piece, end)


def _take_up_to(piece: Piece, end: int) -> None:
    piece.narrow(end, len(piece.text))
    _take(piece, find_affixes(piece.text))


def _take_repeats(pieces: list[Piece]) -> None:
    for at, end in repeats.labels(["" if piece.field else piece.text for piece in pieces]):
        piece = pieces[at]
        piece.bullet = piece.text[:end].rstrip()
        _take_up_to(piece, end)
    for at, end in repeats.codes([piece.whole if piece.serial else piece.text for piece in pieces]):
        if not pieces[at].serial:
            pieces[at].serial = True
            _take_up_to(pieces[at], end)
    for endings in (repeats.addresses, repeats.page_numbers):
        for at, start in endings([piece.text for piece in pieces]):
            pieces[at].narrow(0, len(pieces[at].text[:start].rstrip()))


def _day_end(text: str) -> int:
    """Where the day that heads the text ends, or 0 if none does."""
    head = text[:60]
    if other_occasion(head[:30]):
        return 0
    days = written_days(head)
    if len({(day.month, day.day) for day in days}) > 1:
        return 0
    if days:
        start, end = days[0].start, days[0].end
        may_be_formula = head[start - 1 : start] in ("(", "=") and _FRACTION(head, 0, end)
        if may_be_formula and not names_a_day_of_meeting(head):
            return 0
    elif named := names_a_day_of_meeting(head):
        start, end = named.start(), (names_a_day_of_meeting(head, named.end()) or named).end()
    else:
        return 0
    gap = _AFTER_DAY.match(text, end)
    assert gap is not None
    set_apart = gap.end() > end or end == len(text) or text[end - 1] in ")）" or not text[end].isalpha()
    return gap.end() if set_apart and (start < _DAY_LEAD or len(text) - end < 3) else 0
