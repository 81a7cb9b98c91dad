"""A person's or an institution's talks over the years, and with whom and where they were given."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from sigcrawl.store.people.spellings import INSTITUTIONS, PEOPLE, SPELLINGS, Record, Spellings
from sigcrawl.store.schema.people import authorship

_TALKS = func.count(authorship.c.talk_id.distinct())


class TalkCount(NamedTuple):
    """A person or an institution, with the number and the years of some of its talks."""

    record_id: int
    name: str
    talks: int
    first_year: int | None
    last_year: int | None


@dataclass(frozen=True, slots=True)
class Profile:
    own: TalkCount
    spellings: list[str]  # besides its own name
    years: dict[int, int]
    people: list[TalkCount]  # a person's co-authors, or an institution's authors; the most frequent first
    institutions: list[TalkCount]  # a person's


def find_profile(connection: Connection, record: Record, record_id: int, most: int | None) -> Profile | None:
    """`record_id` is the id that the record has now. `most` limits its people."""
    if not (names := names_of(connection, record, record_id)):
        return None
    is_own = SPELLINGS[record].of_record(record_id)
    by_year = select(authorship.c.year, _TALKS).where(is_own).group_by(authorship.c.year)
    years = dict(connection.execute(by_year).all())
    talks = years.pop(None, 0) + sum(years.values())
    own = TalkCount(record_id, names[0], talks, min(years, default=None), max(years, default=None))
    if record == "institution":
        # Merely counting a large institution's authors takes half as long as tallying them all.
        authors = select(PEOPLE.record_id).select_from(PEOPLE.with_authorship).where(is_own).correlate(None)
        leading = authors.group_by(PEOPLE.record_id).order_by(func.count().desc(), PEOPLE.record_id)
        spellings = (
            select(PEOPLE.spelling_id).where(PEOPLE.record_id.in_(leading.limit(most))).correlate(None)
        )
        is_listed = is_own & authorship.c.person_spelling_id.in_(spellings)
        return Profile(own, names[1:], years, _tallies(connection, PEOPLE, is_listed), [])
    shared = authorship.c.talk_id.in_(select(authorship.c.talk_id).where(is_own).correlate(None))
    coauthors = _tallies(connection, PEOPLE, shared & (PEOPLE.record_id != record_id), most)
    return Profile(own, names[1:], years, coauthors, _tallies(connection, INSTITUTIONS, is_own))


def names_of(connection: Connection, record: Record, record_id: int) -> list[str]:
    """The spellings in use, commonest first. The first is the name in the record's view."""
    spellings = SPELLINGS[record]
    uses = select(func.count()).where(authorship.c[spellings.spelling_id.name] == spellings.spelling_id)
    now = select(spellings.record_id).where(spellings.spelling_id == record_id).correlate(None)
    own = select(spellings.table.c.name, uses.scalar_subquery()).where(spellings.record_id.in_(now))
    counts: Counter[str] = Counter()
    for name, count in connection.execute(own):
        counts[name] += count
    return sorted(+counts, key=lambda name: (-counts[name], name))


def people_named(connection: Connection, name: str) -> list[TalkCount]:
    return _tallies(connection, PEOPLE, PEOPLE.of_name(name))


def _tallies(
    connection: Connection, spellings: Spellings, picked: ColumnElement[bool], most: int | None = None
) -> list[TalkCount]:
    """Each is named by one of its spellings in the picked talks."""
    year = authorship.c.year
    query = (
        select(spellings.record_id, func.max(spellings.table.c.name), _TALKS, func.min(year), func.max(year))
        .select_from(spellings.with_authorship)
        .where(picked)
        .group_by(spellings.record_id)
        .order_by(_TALKS.desc(), spellings.record_id)
    )
    return list(map(TalkCount._make, connection.execute(query.limit(most)).all()))
