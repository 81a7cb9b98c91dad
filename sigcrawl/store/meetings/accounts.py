"""One page's account of one meeting, and its form in the database."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Self

from sigcrawl.records import Author, Host, Meeting, Talk
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.meetings.names import Aliases, aliases
from sigcrawl.store.sql import to_json
from sigcrawl.text import fold

LONGEST_MEETING_DAYS = 14
TELLING_TITLE_LENGTH = 8


@dataclass(frozen=True, slots=True)
class Entry:
    """A talk as one page has shown it over time."""

    talk: Talk
    withdrawn: bool = False
    former_titles: tuple[str, ...] = ()  # another page may still show one


@dataclass(frozen=True, slots=True)
class Origin:
    """The site that a page belongs to."""

    site_id: int
    key: str
    name: str | None
    society: str | None


@dataclass(frozen=True)
class Outline:
    """What tells one meeting from another."""

    origin: Origin
    meeting: Meeting
    titles: frozenset[int]  # see `title_hashes`
    announced: bool = False  # it was still to come when a page without talks told of it
    carried: tuple[str, ...] = ()  # the meeting's fields that only an earlier version of the page stated

    @cached_property
    def hosts(self) -> tuple[Host, ...]:
        return self.meeting.hosts or (Host(None, None),)

    @cached_property
    def numbers(self) -> set[int]:
        return {host.number for host in self.hosts if host.number is not None}

    @cached_property
    def stated_names(self) -> Aliases:
        return frozenset().union(*(aliases(host.sig) for host in self.hosts))

    @cached_property
    def names(self) -> Aliases:
        return self.stated_names or aliases(self.origin.name)

    @cached_property
    def days(self) -> range:
        """The meeting's dates as ordinals: empty, if the page gives none."""
        if not self.meeting.start_date:
            return range(0)
        first = date.fromisoformat(self.meeting.start_date).toordinal()
        last = date.fromisoformat(self.meeting.end_date or self.meeting.start_date).toordinal()
        return range(first, min(max(first, last) + 1, first + LONGEST_MEETING_DAYS))

    def as_json(self) -> str:
        meeting = self.meeting
        return to_json(
            {
                "society": meeting.society,
                "hosts": [(host.sig, host.number) for host in meeting.hosts],
                "title": meeting.title,
                "start_date": meeting.start_date,
                "end_date": meeting.end_date,
                "venue": meeting.venue,
                "status": meeting.status,
                "titles": sorted(self.titles),
                "announced": self.announced,
                "carried": self.carried,
            }
        )

    @classmethod
    def from_json(cls, origin: Origin, text: str) -> Self:
        said = json.loads(text)
        titles, announced, carried = said.pop("titles"), said.pop("announced"), said.pop("carried")
        hosts = tuple(Host(*host) for host in said.pop("hosts"))
        return cls(origin, Meeting(hosts=hosts, **said), frozenset(titles), announced, tuple(carried))


@dataclass(eq=False, slots=True)
class Account:
    account_id: int
    url: str
    source_id: int
    meeting_id: int | None
    is_current: bool
    extracted_by: str
    outline: Outline
    entries: tuple[Entry, ...] | None = None  # loaded only when needed


def title_hashes(entries: Iterable[Entry]) -> frozenset[int]:
    """A hash for each title. A short one, like 招待講演, counts only together with its first author."""
    hashes = set()
    for entry in entries:
        for title in (entry.talk.title, *entry.former_titles):
            key = fold(title)
            if len(key) < TELLING_TITLE_LENGTH and entry.talk.authors:
                key += fold(entry.talk.authors[0].name)
            hashes.add(hash_text(key))
    return frozenset(hashes)


def entries_as_json(entries: Iterable[Entry]) -> str:
    return to_json(
        [
            (
                (talk := entry.talk).title,
                [(a.name, a.affiliation, a.speaker, a.other_name) for a in talk.authors],
                (talk.date, talk.start, talk.session, talk.abstract, None, talk.other_title),
                entry.withdrawn,
                entry.former_titles,
            )
            for entry in entries
        ]
    )


def entries_from_json(text: str) -> tuple[Entry, ...]:
    return tuple(
        Entry(Talk(title, tuple(Author(*author) for author in authors), *details), withdrawn, tuple(former))
        for title, authors, details, withdrawn, former in json.loads(text)
    )
