"""A person's or an institution's talks over the years, and with whom and where they were given."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, column, func, select, table

from sigcrawl.store.people.spellings import INSTITUTIONS, PEOPLE, SPELLINGS, Record, Spellings
from sigcrawl.store.schema.people import authorship

_VIEWS = {"person": "people", "institution": "institutions"}
_TALKS = func.count(authorship.c.talk_id.distinct())


class Tally(NamedTuple):
    """A person or an institution, with the number and the years of some of its talks."""

    record_id: int
    name: str
    talks: int
    first_year: int | None
    last_year: int | None


@dataclass(frozen=True, slots=True)
class Profile:
    own: Tally
    spellings: list[str]
    years: dict[int, int]
    people: list[Tally]  # a person's co-authors, or an institution's authors; the most frequent first
    institutions: list[Tally]  # a person's


def find_profile(connection: Connection, record: Record, record_id: int) -> Profile | None:
    """`record_id` is the id that the record has now."""
    if not (own := find_tally(connection, record, record_id)):
        return None
    spellings = SPELLINGS[record]
    is_own = spellings.of_record(record_id)
    by_year = select(authorship.c.year, _TALKS).where(is_own, authorship.c.year.is_not(None))
    years = dict(connection.execute(by_year.group_by(authorship.c.year)).all())
    names = connection.scalars(select(spellings.table.c.name).where(spellings.record_id == record_id))
    others = sorted(set(names) - {own.name})
    if record == "institution":
        return Profile(own, others, years, _tallies(connection, PEOPLE, is_own), [])
    shared = authorship.c.talk_id.in_(select(authorship.c.talk_id).where(is_own).correlate(None))
    coauthors = _tallies(connection, PEOPLE, shared & (PEOPLE.record_id != record_id))
    return Profile(own, others, years, coauthors, _tallies(connection, INSTITUTIONS, is_own))


def find_tally(connection: Connection, record: Record, record_id: int) -> Tally | None:
    """The record's row in its view."""
    view = table(_VIEWS[record], *map(column, (f"{record}_id", *Tally._fields[1:])))
    row = connection.execute(select(view).where(view.c[0] == record_id)).first()
    return Tally._make(row) if row else None


def people_named(connection: Connection, name: str) -> list[Tally]:
    named = select(PEOPLE.record_id).where(PEOPLE.table.c.key == PEOPLE.key(name)).correlate(None)
    return _tallies(connection, PEOPLE, PEOPLE.of_records(named))


def _tallies(connection: Connection, spellings: Spellings, picked: ColumnElement[bool]) -> list[Tally]:
    """Each is named by one of the spellings in the picked talks."""
    year = authorship.c.year
    query = (
        select(spellings.record_id, func.max(spellings.table.c.name), _TALKS, func.min(year), func.max(year))
        .select_from(authorship)
        .join(spellings.table, spellings.spelling_id == authorship.c[spellings.spelling_id.name])
        .where(picked)
        .group_by(spellings.record_id)
        .order_by(_TALKS.desc(), spellings.record_id)
    )
    return list(map(Tally._make, connection.execute(query)))
