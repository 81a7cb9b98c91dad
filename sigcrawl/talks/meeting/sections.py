"""An archive page that holds several meetings' programs, cut at each meeting's heading."""

from bisect import bisect_right
from itertools import pairwise

from sigcrawl.talks.layout.lines import HEADINGS, Piece
from sigcrawl.talks.meeting.dates import other_occasion, written_days
from sigcrawl.talks.meeting.hosts import MEETING_WORD, edition_in, find_ordinal, number_in
from sigcrawl.talks.meeting.surroundings import is_link
from sigcrawl.talks.search.grammar import TalkRecord
from sigcrawl.talks.titles.scoring import is_prose

_LONGEST_HEADING = 100
_LEAD = 16  # how far into its heading a meeting's number may stand


def meeting_sections(
    pieces: list[Piece], records: list[TalkRecord]
) -> list[tuple[list[Piece], list[TalkRecord]]]:
    """One section, unless like headings of several meetings each have their own date and talks."""
    if len(records) < 2:
        return [(pieces, records)]
    owned = {member.piece for record in records for _, member in record.members}
    headings: dict[object, dict[object, int]] = {}
    for at, piece in enumerate(pieces):
        if piece not in owned and (key := _meeting_headed(piece)) is not None:
            headings.setdefault((piece.line.label, type(key)), {}).setdefault(key, at)
    found = max(headings.values(), key=len, default={})
    starts = list(found.values())
    if len(starts) < 2:
        return [(pieces, records)]
    places = {piece: at for at, piece in enumerate(pieces)}
    sections = [(pieces[start:end], list[TalkRecord]()) for start, end in pairwise([*starts, len(pieces)])]
    for record in records:
        first, last = (bisect_right(starts, places[record.members[end][1].piece]) for end in (0, -1))
        if not first or first != last:
            return [(pieces, records)]
        sections[first - 1][1].append(record)
    held = [section for section in sections if section[1]]
    days = {_first_day(section) for section, _ in held}
    # Headings with no number may be those of one meeting's parts, unless they are in different months.
    is_numbered = all(isinstance(key, int) for key in found)
    distinct = days if is_numbered else {day and day[:2] for day in days}
    return held if len(distinct) == len(held) > 1 and None not in days else [(pieces, records)]


def _meeting_headed(piece: Piece) -> int | Piece | None:
    """The meeting's number or, if it has none, the heading itself."""
    if len(piece.whole) >= _LONGEST_HEADING:
        return None
    if _is_numbered_heading(piece):
        return number_in(piece.whole)
    is_named = piece.line.tag in HEADINGS and (MEETING_WORD.search(piece.whole) or edition_in(piece.whole))
    return piece if is_named and not piece.time else None


def _is_numbered_heading(piece: Piece) -> bool:
    found = find_ordinal(piece.whole)
    if found is None or piece.field or is_link(piece) or is_prose(piece.whole):
        return False
    days = written_days(piece.whole[: found.start()])
    follows_dates = bool(days) and days[0].start < _LEAD and found.start() - days[-1].end < 3
    return found.start() < _LEAD or follows_dates


def _first_day(pieces: list[Piece]) -> tuple[int | None, int, int] | None:
    lines = (piece.whole[:_LONGEST_HEADING] for piece in pieces[:8] if not other_occasion(piece.whole))
    return next((day[:3] for line in lines for day in written_days(line)), None)
