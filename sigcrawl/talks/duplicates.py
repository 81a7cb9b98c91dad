"""Each talk once, with what the page says of it elsewhere.

Announcements, abstracts and translations repeat a program's talks. A timetable or a list of speakers may name
a person alone, and give their talk its time or affiliation.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from rapidfuzz.fuzz import partial_ratio

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.names import is_family_name
from sigcrawl.talks.authors.people import NO_PEOPLE, are_respelled, has_affiliation, people_score, read_people
from sigcrawl.talks.layout.lines import Piece
from sigcrawl.talks.meeting.dates import start_time
from sigcrawl.talks.meeting.schedule import Timetable
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.titles.cleaning import clean_title, is_translation
from sigcrawl.text import fold

_SAME_TITLE = 80
_MOST_NAMESAKES = 20
_LONGEST_FAMILY_NAME = 3
_LONGEST_MENTION = 60
_CLEAR_TITLE = 1.5
_ODD_NAME = -4.0


@dataclass(slots=True, eq=False)
class Row:
    fields: dict[str, str]
    title: str  # folded, as are the names
    names: list[str]
    label: int
    scheduled: bool  # a time stands at or above it
    introduced: bool  # it has a time or a number of its own
    attached: bool  # it goes on in the block of the line before it
    invited: bool
    clear: bool

    @property
    def rank(self) -> tuple[bool, ...]:
        has_full_name = bool(self.names) and not is_family_name(self.names[0])
        return has_full_name, self.scheduled, bool(self.fields["date"]), self.clear


def without_duplicates(rows: list[Row]) -> list[Row]:
    """The scheduled one stays, and gains what it lacked."""
    rows = _without_announcements(_without_translations(rows))
    repeats = set()
    by_key = defaultdict[str, list[Row]](list)
    for row in sorted(rows, key=lambda row: row.rank, reverse=True):
        name = row.names[0] if row.names else row.title
        for other in by_key[row.title][-_MOST_NAMESAKES:] + by_key[name][-_MOST_NAMESAKES:]:
            if _repeats(other, row):
                _complete(other, row)
                repeats.add(row)
                break
        else:
            for key in {row.title, name, name[:2], name[:_LONGEST_FAMILY_NAME]}:
                by_key[key].append(row)
    return [row for row in rows if row not in repeats]


def _repeats(first: Row, row: Row) -> bool:
    if row.names and is_family_name(row.names[0]) and first.rank[0]:  # a timetable may name no more
        return first.names[0].startswith(row.names[0]) and partial_ratio(first.title, row.title) > _SAME_TITLE
    if first.label == row.label and first.title != row.title:
        return False  # one list does not give a talk twice in other words
    if set(first.names).isdisjoint(row.names):
        return first.title == row.title and first.scheduled > row.scheduled
    times = first.fields["time"], row.fields["time"]
    if all(times) and start_time(times[0]) != start_time(times[1]):
        return first.title == row.title and first.rank != row.rank
    is_other_list = first.rank[:3] != row.rank[:3]
    return first.title == row.title or (is_other_list and partial_ratio(first.title, row.title) > _SAME_TITLE)


def _complete(kept: Row, duplicate: Row) -> None:
    kept.fields["abstract"] = kept.fields["abstract"] or duplicate.fields["abstract"]
    if not kept.fields["time"] and duplicate.fields["time"]:
        kept.fields |= {name: duplicate.fields[name] for name in ("date", "time")}
    if kept.names == duplicate.names and has_affiliation(duplicate.fields["authors"]) > has_affiliation(
        kept.fields["authors"]
    ):
        kept.fields["authors"] = duplicate.fields["authors"]


def _without_announcements(rows: list[Row]) -> list[Row]:
    """A speaker who is announced above the program, often by topic and not by title, speaks once."""
    start = next((at for at, row in enumerate(rows) if row.scheduled), 0)
    guests = {row.names[0] for row in rows[start:] if row.names and (row.invited or len(row.names) == 1)}
    is_foreword = 2 * start < len(rows)
    return [
        row
        for at, row in enumerate(rows)
        if not (
            is_foreword and at < start and not row.introduced and row.names and guests.issuperset(row.names)
        )
        or any(later.title == row.title for later in rows[start:])
    ]


def _without_translations(rows: list[Row]) -> list[Row]:
    """A talk that follows itself in the other language gives it its other title and names."""
    kept = rows[:1]
    for before, row in pairwise(rows):
        if kept[-1] is before and not row.introduced and _translates(before, row):
            for name in ("title", "authors"):
                before.fields[name] += "\n" + row.fields[name]
        else:
            kept.append(row)
    return kept


def _translates(first: Row, second: Row) -> bool:
    if len(first.names) != len(second.names) or first.title.isascii() == second.title.isascii():
        return False
    titles = (clean_title(row.fields["title"]) for row in (first, second))
    names = ([name.text for name in read_people(row.fields["authors"]).names] for row in (first, second))
    same = are_respelled(list(zip(*names, strict=True)))
    return is_translation(*titles) and (second.attached if same is None else same)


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
        keys = dict.fromkeys((row.names[0], *name.casefold().split()))
        settings = (timetable.setting(piece) for key in keys for piece in mentions.get(key, ()))
        slots = [(setting.day, setting.slot.time) for setting in settings if setting.slot]
        if len(slots) == 1:
            row.fields["date"], row.fields["time"] = slots[0]


def _affiliations(lines: list[Candidate]) -> dict[str, str]:
    """By folded name. Each stands beside its name, or in the line or cell after it."""
    places: dict[str, str] = {}
    for line, after in zip_longest(lines, lines[1:]):
        people = read_people(line.piece.text) if line.off_program or _may_be_name(line, -1.0) else NO_PEOPLE
        for name in people.names if people.score > 0 else ():
            if place := name.affiliation or (len(people.names) == 1 and _affiliation_in(after)):
                places.setdefault(fold(name.text), place)
    return places


def _affiliation_in(line: Candidate | None) -> str:
    if line is None or line.cohesion < 0 or line.introduced or not (line.scores or line.off_program):
        return ""
    return line.piece.text if affiliation_score(line.piece.text) > 0 >= people_score(line.piece.text) else ""
