"""The lines just above a talk, which may state its day and time anywhere in them.

Elsewhere only what opens or ends a line is believed, because a title may hold a date too.
"""

from collections.abc import Collection
from dataclasses import replace

from sigcrawl.talks.layout.lines import Piece
from sigcrawl.talks.meeting.dates import find_time, names_a_day_of_meeting, other_occasion, written_days
from sigcrawl.talks.meeting.surroundings import is_in_margin
from sigcrawl.talks.titles.events import SESSION
from sigcrawl.talks.titles.scoring import is_prose

_REACH = 4  # a session's name, its time, its room and its chair
_LONGEST = 80


def with_lead_ins_read(pieces: list[Piece], taken: Collection[Piece], starts: list[int]) -> list[Piece]:
    """A lead-in that says more gives way to a copy. `taken` are the talks' pieces, which open at `starts`."""
    places = []
    for start in starts:
        for at in range(start - 1, max(start - _REACH, 0) - 1, -1):
            if pieces[at] in taken:
                break
            places.append(at)
    read = pieces.copy()
    fields_lead = _do_fields_lead(pieces, taken, places)
    for at in places:
        piece = pieces[at]
        if fields_lead and _is_time_field(piece):
            read[at] = replace(piece, field="", text="", day=piece.day or _day_in(piece.whole))
        elif not piece.field and not (piece.day and piece.time):
            read[at] = _read_anywhere(piece)
    return read


def _do_fields_lead(pieces: list[Piece], taken: Collection[Piece], lead_ins: list[int]) -> bool:
    """Whether `時間：10:00` stands above each talk: the first follows no talk, and none follows the last."""
    fields = [at for at in lead_ins if _is_time_field(pieces[at])]
    if len(fields) < 2 or pieces[min(fields) - 1] in taken:
        return False
    end = next(at for at in range(len(pieces), 0, -1) if pieces[at - 1] in taken)
    return not any(map(_is_time_field, pieces[end : end + _REACH]))


def _is_time_field(piece: Piece) -> bool:
    return piece.field in ("time", "dates") and bool(piece.time)


def _read_anywhere(piece: Piece) -> Piece:
    text = piece.whole
    if len(text) > _LONGEST:
        return piece
    time = piece.time or ((found := find_time(text)) and found[0]) or ""
    day = piece.day or (_day_in(text) if time or SESSION.match(text) else "")
    if (day, time) == (piece.day, piece.time):
        return piece
    if is_prose(text) or other_occasion(text) or is_in_margin(piece):
        return piece
    return replace(piece, day=day, time=time)


def _day_in(text: str) -> str:
    if days := written_days(text):
        return text[days[0].start : days[0].end] if len(days) == 1 else ""
    return named[0] if (named := names_a_day_of_meeting(text)) else ""
