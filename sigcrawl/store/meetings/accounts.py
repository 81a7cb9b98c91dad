"""One page's account of one meeting, and its form in the database."""

import json
from array import array
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from functools import lru_cache
from itertools import starmap
from sys import intern
from typing import Any, Self, TypeVar

import orjson

from sigcrawl.records import Author, Host, Meeting, Talk
from sigcrawl.records.programs import Basis, Mention, YearlessDay
from sigcrawl.store.compression import compress, decompress
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.meetings.names import Aliases, aliases
from sigcrawl.store.sql import to_json
from sigcrawl.text import fold

T = TypeVar("T")
Titles = Sequence[int]  # hashes, each once; see `title_hashes`

LONGEST_MEETING_DAYS = 14
DISTINCTIVE_TITLE_LENGTH = 8

_LEAP_YEAR = 2000
_OWN_FIELDS = ("announced", "carried", "is_timed", "counts_days")
_DEFAULTS = {each.name: each.default for each in fields(Meeting)}


@dataclass(slots=True)
class ProgramEntry:
    """A talk as one page has shown it over time."""

    talk: Talk
    withdrawn: bool = False
    former_titles: tuple[str, ...] = ()  # another page may still show one
    displaced: bool = False  # withdrawn with all the others, when a whole new program took their place


@dataclass(frozen=True, slots=True)
class Origin:
    """The site that a page belongs to."""

    site_id: int
    key: str
    name: str | None
    society: str | None


@dataclass(eq=False, slots=True)
class Description:
    """What tells one meeting from another."""

    meeting: Meeting
    titles: Titles = ()
    announced: bool = False  # it was still to come when a page without talks told of it
    carried: tuple[str, ...] = ()  # the meeting's fields that only an earlier version of the page stated
    is_timed: bool = True  # some talk has a time of day
    counts_days: bool = False  # its talks stand under "Day 2" or the like
    withdrawn: Titles = ()  # those of the titles that its page no longer shows
    days: range = field(init=False)  # the meeting's dates as ordinals: empty, if there are none
    yearless: tuple[YearlessDay, ...] = field(init=False)  # the first and last, even if their year is unknown
    days_of_year: range = field(init=False)  # as `days`, but as if every meeting were held in one year

    def __post_init__(self) -> None:
        self.days, self.yearless, self.days_of_year = _calendar(
            self.meeting.start_date, self.meeting.end_date, self.meeting.yearless
        )

    @property
    def numbers(self) -> set[int]:
        return {host.number for host in self.meeting.hosts if host.number is not None}

    @property
    def names(self) -> Aliases:
        return frozenset().union(*[aliases(host.sig) for host in self.meeting.hosts])

    @property
    def has_certain_dates(self) -> bool:
        return bool(self.days) and not self.meeting.yearless

    def as_json(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in _OWN_FIELDS} | {"titles": sorted(self.titles)}
        if self.withdrawn:
            own["withdrawn"] = sorted(self.withdrawn)
        return _meeting_as_json(self.meeting) | own

    @classmethod
    def from_json(cls, said: dict[str, Any]) -> Self:
        own = {name: said.pop(name) for name in _OWN_FIELDS if name in said}
        own |= {name: array("q", said.pop(name)) for name in ("titles", "withdrawn") if name in said}
        own["carried"] = tuple(own["carried"])
        return cls(_meeting_from_json(said), **own)

    def with_titles(self, entries: Collection[ProgramEntry]) -> Self:
        withdrawn = title_hashes(entry for entry in entries if entry.withdrawn)
        return replace(self, titles=title_hashes(entries), withdrawn=withdrawn)


@dataclass(eq=False, slots=True)
class Account:
    account_id: int
    url: str
    source_id: int
    meeting_id: int | None
    is_current: bool  # False once the address has moved on to another meeting
    extracted_by: str
    description: Description
    revision: int = 0
    changed_run: int = 0  # the run that last found the page changed
    seen_run: int = 0  # and the one that last found it at all
    entries: tuple[ProgramEntry, ...] | None = None  # loaded only when needed

    @property
    def is_mention(self) -> bool:
        """It is one of the meetings to come that the page lists, and not what the page is about."""
        return self.description.meeting.name_basis == Basis.LISTED


def _ordinals(first: date, last: date) -> range:
    start = first.toordinal()
    return range(start, min(max(start, last.toordinal()) + 1, start + LONGEST_MEETING_DAYS))


@lru_cache(maxsize=4096)
def _calendar(
    start: str | None, end: str | None, yearless: tuple[YearlessDay, ...]
) -> tuple[range, tuple[YearlessDay, ...], range]:
    days = _ordinals(date.fromisoformat(start), date.fromisoformat(end or start)) if start else range(0)
    ends = map(date.fromordinal, (days[0], days[-1]) if days else ())
    yearless = yearless or tuple(YearlessDay(day.month, day.day) for day in ends)
    return days, yearless, days_in_year(yearless, _LEAP_YEAR)


def days_in_year(ends: tuple[YearlessDay, ...], year: int) -> range:
    """The ordinals from a first day in this year to a last one. Empty if the year has no such day."""
    if not ends:
        return range(0)
    first, last = ends[0], ends[-1]
    try:
        return _ordinals(date(year, *first[:2]), date(year + (last.month < first.month), *last[:2]))
    except ValueError:
        return range(0)


def title_hashes(entries: Iterable[ProgramEntry]) -> Titles:
    """A hash for each title. A short one, like 招待講演, counts only together with its first author.

    A whole site's are in memory at once, and an array is a tenth the size of a set.
    """
    hashes = set()
    for entry in entries:
        for title in (entry.talk.title, *entry.former_titles):
            key = fold(title)
            if len(key) < DISTINCTIVE_TITLE_LENGTH and entry.talk.authors:
                key += fold(entry.talk.authors[0].name)
            hashes.add(hash_text(key))
    return array("q", hashes)


def union(programs: Iterable[Titles]) -> Titles:
    """Most meetings have one program, which is then shared and not copied."""
    first, *others = [titles for titles in programs if titles] or [()]
    return array("q", set(first).union(*others)) if others else first


def count_shared(ours: Titles, theirs: Titles) -> int:
    return len(set(ours).intersection(theirs))


def repeated(collections: Iterable[Collection[T]]) -> set[T]:
    """What stands in more than one of them."""
    seen: set[T] = set()
    again: set[T] = set()
    for each in collections:
        again |= seen.intersection(each)
        seen.update(each)
    return again


def _meeting_as_json(meeting: Meeting) -> dict[str, Any]:
    said = {
        name: value for name, default in _DEFAULTS.items() if (value := getattr(meeting, name)) != default
    }
    return said | {"hosts": [(host.sig, host.number) for host in meeting.hosts]}


def _meeting_from_json(said: dict[str, Any]) -> Meeting:
    """Names, venues and dates recur all over a site, and are kept in memory once."""
    said = {name: intern(value) if isinstance(value, str) else value for name, value in said.items()}
    said["hosts"] = tuple(Host(sig and intern(sig), number) for sig, number in said["hosts"])
    said["yearless"] = tuple(YearlessDay(*day) for day in said.get("yearless", ()))
    return Meeting(**said)


def mention_as_json(mention: Mention) -> str:
    return to_json([_meeting_as_json(mention.meeting), *mention.links])


def mention_from_json(text: str) -> Mention:
    said, *links = json.loads(text)
    return Mention(_meeting_from_json(said), tuple(links))


def pack_entries(entries: Iterable[ProgramEntry]) -> bytes | None:
    packed = [
        (
            (talk := entry.talk).title,
            [(a.name, a.affiliation, a.speaker, a.other_name) for a in talk.authors],
            (talk.date, talk.start, talk.session, talk.abstract, None, talk.other_title, talk.day),
            entry.withdrawn,
            entry.former_titles,
            entry.displaced,
        )
        for entry in entries
    ]
    return compress(orjson.dumps(packed, default=tuple)) if packed else None


def unpack_entries(packed: bytes) -> tuple[ProgramEntry, ...]:
    entries = []
    for title, authors, details, withdrawn, former, *displaced in orjson.loads(decompress(packed)):
        if isinstance(details[-1], list):
            details[-1] = YearlessDay(*details[-1])
        talk = Talk(title, tuple(starmap(Author, authors)), *details)
        entries.append(ProgramEntry(talk, withdrawn, tuple(former), *displaced))
    return tuple(entries)
