"""A meeting and its talks."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

MEETING_ITEMS = ("society", "sig", "number", "meeting", "dates", "venue")

Status = Literal["scheduled", "postponed", "cancelled"]


class Basis(IntEnum):
    """The kind of statement that gives a fact about a meeting, least authoritative first. It is stored."""

    VAGUE = 0  # a name that is only "Program"; a venue that is only a room, or only "hybrid"
    PROSE = 1
    DAY_HEADINGS = 2  # the days that the program is divided into
    LISTED = 3  # in an archive's row or a link's text
    HEADING = 4  # in the page's heading, or beside it
    LABELLED = 5  # after 日時 or Venue, or found by a format
    CHANGED = 9  # in place of an earlier value


class YearlessDay(NamedTuple):
    month: int
    day: int
    weekday: int | None = None


@dataclass(frozen=True, slots=True)
class Author:
    name: str
    affiliation: str | None = None
    speaker: bool = False
    other_name: str | None = None  # a second spelling that the page pairs with it


@dataclass(frozen=True, slots=True)
class Host:
    """A SIG that holds a meeting, and the meeting's number in that SIG's own count."""

    sig: str | None
    number: int | None


@dataclass(frozen=True, slots=True)
class Meeting:
    society: str | None = None
    hosts: tuple[Host, ...] = ()  # several for a joint meeting
    title: str | None = None
    start_date: str | None = None
    end_date: str | None = None
    venue: str | None = None
    status: Status = "scheduled"
    year: int | None = None  # the one in its name
    edition: str | None = None  # a short name with a year, folded: "abc2024"
    # The first and last day, where the year is not certain. The dates are then the page's best guess.
    yearless: tuple[YearlessDay, ...] = ()
    name_basis: Basis = Basis.LABELLED
    dates_basis: Basis = Basis.LABELLED
    venue_basis: Basis = Basis.LABELLED


@dataclass(frozen=True, slots=True)
class Mention:
    """What an archive's row, a news item or a link says of a meeting that is told of elsewhere."""

    meeting: Meeting
    links: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Talk:
    title: str
    authors: tuple[Author, ...]
    date: str | None = None  # 2024-03-15
    start: str | None = None  # 09:30
    session: str | None = None
    abstract: str | None = None
    meeting: Meeting | None = None  # on a page of several meetings, its own, if that is not the first
    other_title: str | None = None  # in a second language
    day: YearlessDay | int | None = None  # where the page cannot give a date; 2 is the meeting's second day


@dataclass(frozen=True, slots=True)
class Program:
    meeting: Meeting
    talks: tuple[Talk, ...]
    mentions: tuple[Mention, ...] = ()
    looks_like_program: bool = False  # though no talk was found
