"""A timetable or a list of speakers may name a person alone, and give their talk its time or affiliation."""

from collections import defaultdict
from itertools import zip_longest

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.people import has_affiliation, people_score, read_people
from sigcrawl.talks.duplicates import Row
from sigcrawl.talks.layout.lines import Piece
from sigcrawl.talks.meeting.schedule import Timetable
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.text import fold

_LONGEST_MENTION = 60
_CLEAR_TITLE = 1.5
_ODD_NAME = -4.0


def complete_rows(rows: list[Row], others: list[Candidate], timetable: Timetable) -> None:
    """`others` are the lines that are in no talk."""
    untimed = [row for row in rows if row.names and not row.fields["time"]]
    if untimed:
        _add_times(untimed, [line.piece for line in others if _may_be_name(line, _ODD_NAME)], timetable)
    unplaced = [row for row in rows if len(row.names) == 1 and not has_affiliation(row.fields["authors"])]
    places = _affiliations(others) if unplaced else {}
    for row in unplaced:
        row.fields["affiliation"] = places.get(row.names[0], "")


def _may_be_name(line: Candidate, least: float) -> bool:
    return line.scores is not None and line.scores[0] < _CLEAR_TITLE and line.scores[1] > least


def _add_times(rows: list[Row], pieces: list[Piece], timetable: Timetable) -> None:
    mentions = defaultdict[str, list[Piece]](list)
    for piece in pieces:
        if len(piece.text) < _LONGEST_MENTION and (piece.line.cell or piece.time):
            names = read_people(piece.text).names
            mentions[fold(names[0].text if len(names) == 1 else piece.text)].append(piece)
    for row in rows if mentions else ():
        name = read_people(row.fields["authors"]).names[0].text
        keys = dict.fromkeys(map(fold, (name, *name.split())))
        settings = (timetable.setting(piece) for key in keys for piece in mentions.get(key, ()))
        slots = [(setting.day, setting.slot.time) for setting in settings if setting.slot]
        if len(slots) == 1:
            row.fields["date"], row.fields["time"] = slots[0]


def _affiliations(lines: list[Candidate]) -> dict[str, str]:
    """By folded name. Each stands beside its name, or in the line or cell after it."""
    places: dict[str, str] = {}
    for line, after in zip_longest(lines, lines[1:]):
        if (line.off_program or _may_be_name(line, -1.0)) and (
            people := read_people(line.piece.text)
        ).score > 0:
            for name in people.names:
                if place := name.affiliation or (len(people.names) == 1 and _affiliation_in(after)):
                    places.setdefault(fold(name.text), place)
    return places


def _affiliation_in(line: Candidate | None) -> str:
    if line is None or line.cohesion < 0 or line.introduced or not (line.scores or line.off_program):
        return ""
    return line.piece.text if affiliation_score(line.piece.text) > 0 >= people_score(line.piece.text) else ""
