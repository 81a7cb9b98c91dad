"""The venue that a page gives its meeting."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from sigcrawl.records.programs import Basis
from sigcrawl.talks.authors.people import people_score
from sigcrawl.talks.layout.lines import Piece
from sigcrawl.talks.meeting import venues
from sigcrawl.talks.meeting.heading import OTHER_MEETING
from sigcrawl.talks.meeting.surroundings import HEAD_PIECES, Found, Surroundings, is_in_margin, is_link

_SURELY_PEOPLE = 2.0
_MOST_UNLABELLED = 2.0
_MOST_STATEMENTS = 4
_MANNER = re.compile(r"\W*(?:形式|形態|方式|Format)\s*[:：]\s*")


def find_venue(page: Surroundings, name: Found, dates: list[Found]) -> Found:
    """`dates` are the statements of the meeting's dates, beside which a venue may stand with no label."""
    candidates = () if page.is_of_side_event else _candidates(page, name, dates)
    best = max(candidates, key=lambda found: found.score, default=None)
    if best is None or best.score <= 0:
        return Found(0.0, "", 0)
    return best._replace(basis=Basis.VAGUE) if venues.is_vague(best.text) else best


def _candidates(page: Surroundings, name: Found, dates: list[Found]) -> Iterator[Found]:
    pieces, best = page.pieces, 0.0
    labels = [at for at, piece in page.own if piece.field == "venue" and not is_link(piece)]
    for at in filterfalse(page.follows_side_event, labels[:HEAD_PIECES]):
        score = 2.8 + page.prominence(at) + 1.0 * (abs(at - dates[0].at) < 8) - 0.5 * (len(labels) > 2)
        score -= 2.0 * is_in_margin(pieces[at])
        basis = Basis.LABELLED if score > 2 else Basis.PROSE
        for own, text in labelled_venues(page.value(at)):
            best = max(best, score + own)
            yield Found(score + own, text, at, basis)
    if best > _MOST_UNLABELLED:
        return
    if in_name := venues.venue_in_name(name.text):
        yield Found(_MOST_UNLABELLED, in_name, name.at, Basis.HEADING)
    for stated in dates[:_MOST_STATEMENTS]:
        end = min(stated.at + 4, max(page.program.start, stated.at + 1), len(pieces))
        for at in range(max(stated.at - 3, 0), end):
            is_of_other = at in page.listed or OTHER_MEETING.match(pieces[at].whole)
            if is_of_other or not (stated.text or page.program) or page.follows_side_event(at):
                continue
            if manner := _MANNER.match(pieces[at].whole):
                yield Found(
                    _MOST_UNLABELLED, venues.bare_venue(pieces[at].whole[manner.end() :]), at, Basis.HEADING
                )
            score, text = _unlabelled(pieces[at], at - stated.at, pieces[stated.at])
            if text:
                basis = Basis.HEADING if stated.basis >= Basis.HEADING else Basis.PROSE
                yield Found(score - 0.1 * abs(at - stated.at - 0.6), text, at, basis)


def labelled_venues(value: list[Piece]) -> Iterator[tuple[float, str]]:
    """The readings of a label's value, each with how much it is to be doubted."""
    has_value = False
    for piece in value:
        text = venues.bare_venue(piece.text)
        if venues.is_sentence(text):
            if found := venues.venue_in_prose(text):
                yield -0.3, found
        elif not text or venues.is_pointer(text) or len(text) >= 120:
            continue
        elif venues.is_vague(text):
            has_value = True
            yield -0.5, text
        elif has_value and not (venues.venue_score(text) or text != piece.text):
            return
        elif venues.PLACE.search(text) or people_score(text) < _SURELY_PEOPLE or piece.field:
            yield 0.0, text
            return


def _unlabelled(piece: Piece, after_dates: int, dates: Piece) -> tuple[float, str]:
    """A venue by its own look, in a line near the meeting's dates."""
    if venues.is_sentence(piece.whole):
        found = venues.venue_in_prose(piece.whole)
        if found or venues.is_sentence(venues.bare_venue(piece.whole)):
            return 1.4, found
    if piece.time and piece is not dates and piece.text:  # an item of the timetable
        return 0.0, ""
    if piece.field not in ("", "dates") or piece.line.tag in ("h1", "th") or is_link(piece):
        return 0.0, ""
    text = venues.beside_dates(piece.whole if piece.day else piece.text)
    score = 1.5 if text and piece is dates and venues.is_marked(piece.whole) else venues.venue_score(text)
    if score == venues.MAY_BE_VENUE and not (piece.line.tag == dates.line.tag and after_dates in (0, 1)):
        return 0.0, ""
    return (score, text) if score > 0 and (after_dates >= -1 or score > 1) else (0.0, "")
