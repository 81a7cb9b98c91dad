"""Each talk once: announcements, timetables, abstracts and translations repeat a program's talks."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.fuzz import partial_ratio

from sigcrawl.talks.authors.names import is_family_name
from sigcrawl.talks.authors.people import are_respelled, has_affiliation, read_people
from sigcrawl.talks.meeting.dates import start_time
from sigcrawl.talks.titles.cleaning import clean_title, is_translation

_SAME_TITLE = 80
_MOST_NAMESAKES = 20
_LONGEST_FAMILY_NAME = 3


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
    if set(first.names).isdisjoint(row.names):
        return first.title == row.title and first.scheduled > row.scheduled
    times = first.fields["time"], row.fields["time"]
    if all(times) and start_time(times[0]) != start_time(times[1]):
        return first.title == row.title and first.rank != row.rank
    if first.title == row.title:
        return True
    return (
        first.label != row.label
        and first.rank[:3] != row.rank[:3]
        and partial_ratio(first.title, row.title) > _SAME_TITLE
    )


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
