"""A meeting and its talks."""

from dataclasses import dataclass
from typing import Literal

MEETING_ITEMS = ("society", "sig", "number", "meeting", "dates", "venue")

Status = Literal["scheduled", "postponed", "cancelled"]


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


@dataclass(frozen=True, slots=True)
class Program:
    meeting: Meeting
    talks: tuple[Talk, ...]
