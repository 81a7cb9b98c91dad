"""A timetable or a list of speakers may name a person alone, and give their talk its time or affiliation."""

from collections import defaultdict
from itertools import zip_longest

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.people import has_affiliation, read_people
from sigcrawl.talks.duplicates import Row
from sigcrawl.talks.layout.pieces import Piece
from sigcrawl.talks.meeting.schedule import Timetable
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.text import fold

_LONGEST_MENTION = 60
_CLEAR_TITLE = 1.5


def complete_rows(rows: list[Row], others: list[Candidate], timetable: Timetable) -> None:
    """`others` are the lines that are in no talk."""
    lines = [line for line in others if line.scores and line.scores[0] < _CLEAR_TITLE]
    _add_times([row for row in rows if row.names and not row.fields["time"]], lines, timetable)
    unplaced = [row for row in rows if len(row.names) == 1 and not has_affiliation(row.fields["authors"])]
    places = _affiliations(lines) if unplaced else {}
    for row in unplaced:
        row.fields["affiliation"] = places.get(row.names[0], "")


def _add_times(rows: list[Row], lines: list[Candidate], timetable: Timetable) -> None:
    mentions = defaultdict[str, list[Piece]](list)
    for piece in (line.piece for line in lines) if rows else ():
        if len(piece.text) < _LONGEST_MENTION and (piece.line.cell or piece.time):
            authors = read_people(piece.text).authors
            mentions[fold(authors[0].name if len(authors) == 1 else piece.text)].append(piece)
    for row in rows if mentions else ():
        name = read_people(row.fields["authors"]).authors[0].name
        keys = dict.fromkeys(map(fold, (name, *name.split())))
        settings = (timetable.setting(piece) for key in keys for piece in mentions.get(key, ()))
        slots = [(setting.day, setting.slot.time) for setting in settings if setting.slot]
        if len(slots) == 1:
            row.fields["date"], row.fields["time"] = slots[0]


def _affiliations(lines: list[Candidate]) -> dict[str, str]:
    """By folded name. Each stands beside its name, or in the line or cell after it."""
    places: dict[str, str] = {}
    for line, after in zip_longest(lines, lines[1:]):
        people = read_people(line.piece.text)
        for author in people.authors if people.score > 0 else ():
            place = author.affiliation or (len(people.found) == 1 and _affiliation_in(after))
            if place:
                places.setdefault(fold(author.name), place)
    return places


def _affiliation_in(line: Candidate | None) -> str:
    if line is None or line.cohesion < 0 or line.introduced or read_people(line.piece.text).score > 0:
        return ""
    return line.piece.text if affiliation_score(line.piece.text) > 0 else ""
