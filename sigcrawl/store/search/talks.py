"""Which talks match a filter, newest meeting first, and how many by SIG and year."""

from sqlalchemy import ColumnElement, Connection, Select, false, func, select

from sigcrawl import limits
from sigcrawl.store.people.spellings import INSTITUTIONS, PEOPLE
from sigcrawl.store.schema.meetings import talk_author
from sigcrawl.store.schema.people import WITH_AUTHOR, authorship
from sigcrawl.store.search.filters import TalkFilter
from sigcrawl.store.search.matching import (
    Condition,
    Counts,
    Matches,
    count_found,
    dated,
    holds,
    is_undated,
    matches,
)
from sigcrawl.store.search.schema import POSITION_BITS
from sigcrawl.store.search.schema import search_days as days
from sigcrawl.store.search.schema import search_talks as talks
from sigcrawl.store.search.terms import AFFILIATION, meeting_demand, talk_demand

# Up to this many talks, testing each is cheaper than a common word's list in the index.
_FEW_TALKS = 10_000
_KEYS_A_MEETING = 1 << POSITION_BITS


def talk_ids(connection: Connection, query: TalkFilter) -> Select[int]:
    """Every match's id, in order."""
    demand = talk_demand(query)
    if by_people := _by_people(connection, query):
        tests = [*holds(connection, talks.c.terms, demand), *_like_its_day(connection, query, talks.c.key)]
        return select(talks.c.talk_id).where(*by_people, *tests).order_by(talks.c.key)
    on_days = _day_conditions(connection, query)
    # No day lacks talks. The join is outer so that SQLite cannot turn it round and try every pair.
    by_days = (
        select(talks.c.talk_id)
        .select_from(days.outerjoin(talks, talks.c.key.between(days.c.key, days.c.last_key)))
        .where(*on_days, *holds(connection, talks.c.terms, demand))
        .order_by(days.c.key, talks.c.key)
    )
    if not demand.choices:
        return by_days
    found = matches(connection, talks, demand)
    key = found.selected_columns[0]
    if on_days:
        extent = select(func.sum(days.c.talks), func.min(days.c.key), func.max(days.c.last_key))
        size, first, last = connection.execute(extent.where(*on_days)).one()
        if not size:
            return by_days.where(false())
        if size <= _FEW_TALKS:
            return by_days.where(days.c.key.between(first, last))
        found = found.where(key.between(first, last), *_like_its_day(connection, query, key))
    return found.with_only_columns(talks.c.talk_id).order_by(key)


def count_talks(connection: Connection, query: TalkFilter, part: slice) -> tuple[Matches, Counts]:
    """One part of the matches, with the counts of all. With words or people, counting stops at a limit."""
    ids = talk_ids(connection, query)
    if talk_demand(query).choices or _by_people(connection, query):
        return count_found(connection, ids, talks, part)
    # The index of counts lacks the terms. To read those, a plain scan beats jumping to each from the index.
    year = func.coalesce(days.c.year, None) if meeting_demand(query).choices else days.c.year
    size = func.sum(days.c.talks)
    totals = select(year, days.c.sigs, size, size.filter(is_undated(days))).group_by(year, days.c.sigs)
    groups = connection.execute(totals.where(*_day_conditions(connection, query))).all()
    total = sum(count for _, _, count, _ in groups)
    shown = connection.scalars(ids.slice(part.start, min(part.stop, total))) if part.start < total else ()
    return Matches(list(shown), total), Counts.of_groups(groups)


def latest_talk_ids(connection: Connection, query: TalkFilter, limit: int) -> list[int]:
    """The matches that were found last, among those of the newest meetings."""
    newest = talk_ids(connection, query).add_columns(talks.c.found).limit(limits.SEARCH_TALKS)
    rows = sorted(connection.execute(newest).all(), key=lambda row: row[1] or "", reverse=True)
    return [row[0] for row in rows[:limit]]


def _day_conditions(connection: Connection, query: TalkFilter) -> list[Condition]:
    conditions = [*dated(days, query), *holds(connection, days.c.terms, meeting_demand(query))]
    return conditions if query.meeting is None else [days.c.meeting_id == query.meeting, *conditions]


def _like_its_day(connection: Connection, query: TalkFilter, key: ColumnElement[int]) -> list[Condition]:
    """The days' conditions, for a row of `talks` that was reached some other way."""
    conditions = dated(talks, query)
    if meeting_demand(query).choices or query.meeting is not None:
        meetings = select(days.c.key // _KEYS_A_MEETING).where(*_day_conditions(connection, query))
        conditions.append((key // _KEYS_A_MEETING).in_(meetings))
    return conditions


def _by_people(connection: Connection, query: TalkFilter) -> list[Condition]:
    """The person, the institution and the affiliation are all one author's."""
    own: list[Condition] = []
    if query.person:
        own.append(PEOPLE.of_name(query.person))
    if query.person_id is not None:
        own.append(PEOPLE.of_record(query.person_id))
    if query.institution_id is not None:
        own.append(INSTITUTIONS.of_record(query.institution_id))
    found = select(authorship.c.talk_id).where(*own)
    if query.affiliation and query.names_a_person:
        found = found.join(talk_author, WITH_AUTHOR)
        needles = [needle.terms for needle in AFFILIATION.needles(query.affiliation)]
        written = connection.scalars(found.with_only_columns(talk_author.c.affiliation).distinct())
        fitting = [text for text in written if all(needle in AFFILIATION.terms(text) for needle in needles)]
        found = found.where(talk_author.c.affiliation.in_(fitting))
    authors = [found] if own else []
    if query.coauthor_id is not None:
        authors.append(select(authorship.c.talk_id).where(PEOPLE.of_record(query.coauthor_id)))
    # By way of the keys, the talks are read in order, and no more of them than are shown.
    listed = talks.alias()
    return [talks.c.key.in_(select(listed.c.key).where(listed.c.talk_id.in_(ids))) for ids in authors]
