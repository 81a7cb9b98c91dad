"""What the pages about one subject show: a person, the coming meetings, an offer's prices."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from sqlalchemy import Connection, bindparam, column, func, select, table

from sigcrawl import limits
from sigcrawl.records import Kind
from sigcrawl.store.schema import meeting, offer, talk
from sigcrawl.store.search.filters import TalkFilter
from sigcrawl.store.search.folding import fold_words
from sigcrawl.store.search.institutions import full_name
from sigcrawl.store.search.records import MeetingEntry, meeting_entries, plain_numbers, talk_authors
from sigcrawl.store.search.schema import search_days, search_talks
from sigcrawl.store.search.talks import talk_ids
from sigcrawl.store.search.terms import name_key
from sigcrawl.store.sql import Row, Sql

# A meeting that began longer ago than this is not "upcoming", whenever it says that it ends.
_LONGEST_MEETING = timedelta(days=31)

_PRICES = Sql(
    select(table("price_history", column("seen_at"), column("price"), column("currency")))
    .where(column("offer_id") == bindparam("offer_id"))
    .order_by(column("position"))
)


@dataclass(frozen=True, slots=True)
class Affiliation:
    name: str
    talks: int
    years: list[str]  # in order


@dataclass(frozen=True, slots=True)
class Person:
    """Everyone of one name: the pages say nothing that tells namesakes apart."""

    spellings: list[str]  # the most used first, as in the other lists
    coauthors: list[tuple[str, int]]
    affiliations: list[Affiliation]


def find_person(connection: Connection, name: str) -> Person | None:
    matches = talk_ids(connection, TalkFilter(person=name)).add_columns(search_talks.c.day)
    days: dict[int, str | None] = dict(connection.execute(matches.limit(limits.SEARCH_TALKS)).all())  # type: ignore[arg-type]
    own_key = name_key(name)
    people: defaultdict[str, list[str]] = defaultdict(list)
    places: defaultdict[str, list[tuple[str, str | None]]] = defaultdict(list)
    for talk_id, authors in talk_authors(connection, list(days)).items():
        for author in authors:
            key = name_key(author.name)
            people[key].append(author.name)
            if key == own_key and author.affiliation:
                places[_place_key(author.affiliation)].append((author.affiliation, days[talk_id]))
    if own_key not in people:
        return None
    spellings = [spelling for spelling, _ in Counter(people.pop(own_key)).most_common()]
    coauthors = [(_usual(names), len(names)) for names in sorted(people.values(), key=len, reverse=True)]
    affiliations = [
        Affiliation(
            _usual([place for place, _ in uses]), len(uses), sorted({day[:4] for _, day in uses if day})
        )
        for uses in sorted(places.values(), key=len, reverse=True)
    ]
    return Person(spellings, coauthors, affiliations)


@lru_cache(maxsize=4096)
def _place_key(affiliation: str) -> str:
    folded = fold_words(affiliation)
    return full_name(folded) or folded.replace(" ", "")


def _usual(spellings: list[str]) -> str:
    return max(dict.fromkeys(spellings), key=spellings.count)


def upcoming_meetings(connection: Connection, today: date) -> list[tuple[MeetingEntry, int]]:
    """The meetings that have not ended, soonest first, each with its number of talks."""
    listed = select(func.coalesce(func.sum(search_days.c.talks), 0)).where(
        search_days.c.meeting_id == meeting.c.meeting_id, search_days.c.status == "listed"
    )
    coming = (
        select(meeting.c.meeting_id, listed.scalar_subquery())
        .where(meeting.c.start_date >= (today - _LONGEST_MEETING).isoformat())
        .where(func.coalesce(meeting.c.end_date, meeting.c.start_date) >= today.isoformat())
        .order_by(meeting.c.start_date, meeting.c.meeting_id)
    )
    rows = connection.execute(coming.limit(limits.SEARCH_TALKS)).all()
    entries = meeting_entries(connection, [meeting_id for meeting_id, _ in rows])
    return [(entry, talks) for entry, (_, talks) in zip(entries, rows, strict=True)]


def price_history(connection: Connection, offer_id: int) -> list[Row]:
    """An offer's first price and each change, oldest first."""
    return list(map(plain_numbers, _PRICES.dicts(connection, offer_id=offer_id)))


def has_records(connection: Connection, kind: Kind) -> bool:
    any_id = select(talk.c.talk_id if kind == "talks" else offer.c.offer_id).limit(1)
    return connection.scalar(any_id) is not None
