"""The lines between talks, read for the day and the time that they give the talk below or above them.

Elsewhere only what opens or ends a line is believed, because a title may hold a date too.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import takewhile

from sigcrawl.talks.layout.lines import Piece
from sigcrawl.talks.meeting.dates import find_time, names_a_day_of_meeting, other_occasion, written_days
from sigcrawl.talks.meeting.surroundings import is_in_margin
from sigcrawl.talks.titles.events import SESSION
from sigcrawl.talks.titles.scoring import is_prose

_REACH = 4  # a session's name, its time, its room and its chair
_LONGEST = 80
_IN_PHRASE = re.compile(r"\d(?:日|分?(?!から|より))[ぁ-ん]").search  # 3月11日の記憶, 18:00に閉まる


def with_lead_ins_read(pieces: list[Piece], taken: Collection[Piece], talks: list[range]) -> list[Piece]:
    """A piece that says more gives way to a copy. `taken` are the talks' pieces, and `talks` their places."""
    lead_ins = [at for talk in talks for at in _above(talk, pieces, taken)]
    read = pieces.copy()
    fields_lead = _do_fields_lead(pieces, talks, lead_ins)
    for at in lead_ins:
        piece = pieces[at]
        if fields_lead and _is_time_field(piece):
            read[at] = replace(piece, field="", text="", day=piece.day or _day_in(piece.whole))
        elif not piece.field and not (piece.day and piece.time):
            read[at] = _read_anywhere(piece)
    if _do_times_follow(read, talks):
        for talk in talks:
            read[talk.stop] = replace(read[talk.stop], field="time")
    return read


def _above(talk: range, pieces: list[Piece], taken: Collection[Piece]) -> Iterator[int]:
    places = range(talk.start - 1, max(talk.start - _REACH, 0) - 1, -1)
    return takewhile(lambda at: pieces[at] not in taken, places)


def _do_fields_lead(pieces: list[Piece], talks: list[range], lead_ins: list[int]) -> bool:
    """Whether `時間：10:00` stands above each talk: the first follows no talk, and none follows the last."""
    fields = [at for at in lead_ins if _is_time_field(pieces[at])]
    if len(fields) < 2 or min(fields) in (talk.stop for talk in talks):
        return False
    return not any(map(_is_time_field, pieces[talks[-1].stop :][:_REACH]))


def _do_times_follow(pieces: list[Piece], talks: list[range]) -> bool:
    """Whether a bare time stands under every talk, and none above the first or in it."""
    if len(talks) < 2 or talks[-1].stop == len(pieces):
        return False
    below = (pieces[talk.stop] for talk in talks)
    above = pieces[max(talks[0].start - _REACH, 0) : talks[0].stop]
    # The meeting's own hours may stand above a card, but a first talk may start at them too.
    is_in_card = pieces[talks[0].stop].cohesion > pieces[talks[1].start].cohesion
    has_time_above = any(piece.time and not (piece.field and is_in_card) for piece in above)
    return not has_time_above and all(piece.time and not piece.text for piece in below)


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
    if is_prose(text) or _IN_PHRASE(text) or other_occasion(text) or is_in_margin(piece):
        return piece
    return replace(piece, day=day, time=time)


def _day_in(text: str) -> str:
    if days := written_days(text):
        return text[days[0].start : days[0].end] if len(days) == 1 else ""
    return named[0] if (named := names_a_day_of_meeting(text)) else ""
