"""Which talks match a filter, newest meeting first, and how many by SIG and year."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, Table, false, func, select

from sigcrawl import limits
from sigcrawl.store.search.filters import TalkFilter
from sigcrawl.store.search.matching import Condition, Matches, holds, matches
from sigcrawl.store.search.schema import POSITION_BITS
from sigcrawl.store.search.schema import search_days as days
from sigcrawl.store.search.schema import search_talks as talks
from sigcrawl.store.search.terms import meeting_demand, talk_demand

# Up to this many talks, testing each is cheaper than a common word's list in the index.
_FEW_TALKS = 10_000
_KEYS_A_MEETING = 1 << POSITION_BITS


@dataclass(frozen=True, slots=True)
class Counts:
    years: list[tuple[str, int]]  # newest first
    sigs: list[tuple[str, int]]  # largest first; a joint meeting counts for each of its SIGs


def talk_ids(connection: Connection, query: TalkFilter) -> Select[int]:
    """Every match's id, in order."""
    demand = talk_demand(query)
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
        found = found.where(key.between(first, last), *_shared_conditions(talks, query))
        if meeting_demand(query).choices or query.meeting is not None:
            meetings = select(days.c.key // _KEYS_A_MEETING).where(*on_days)
            found = found.where((key // _KEYS_A_MEETING).in_(meetings))
    return found.with_only_columns(talks.c.talk_id).order_by(key)


def count_talks(connection: Connection, query: TalkFilter, part: slice) -> tuple[Matches, Counts]:
    """One part of the matches, with the counts of all. With words, counting stops at a limit."""
    ids = talk_ids(connection, query)
    if talk_demand(query).choices:
        with_facets = ids.add_columns(func.substr(talks.c.day, 1, 4), talks.c.sigs)
        rows = connection.execute(with_facets.limit(limits.SEARCH_TALKS + 1)).all()
        found = Matches.of([row[0] for row in rows], limits.SEARCH_TALKS)
        tally = Counter(row[1:] for row in rows[: found.total])
        return found.part(part), _counts((*facets, count) for facets, count in tally.items())
    # The index of counts lacks the terms. To read those, a plain scan beats jumping to each from the index.
    year = func.coalesce(days.c.year, None) if meeting_demand(query).choices else days.c.year
    totals = select(year, days.c.sigs, func.sum(days.c.talks)).group_by(year, days.c.sigs)
    groups = connection.execute(totals.where(*_day_conditions(connection, query))).all()
    total = sum(count for _, _, count in groups)
    shown = connection.scalars(ids.slice(part.start, min(part.stop, total))) if part.start < total else ()
    return Matches(list(shown), total), _counts(groups)


def latest_talk_ids(connection: Connection, query: TalkFilter, limit: int) -> list[int]:
    """The matches that were found last, among those of the newest meetings."""
    newest = talk_ids(connection, query).add_columns(talks.c.found).limit(limits.SEARCH_TALKS)
    rows = sorted(connection.execute(newest).all(), key=lambda row: row[1] or "", reverse=True)
    return [row[0] for row in rows[:limit]]


def _day_conditions(connection: Connection, query: TalkFilter) -> list[Condition]:
    conditions = [*_shared_conditions(days, query), *holds(connection, days.c.terms, meeting_demand(query))]
    return conditions if query.meeting is None else [days.c.meeting_id == query.meeting, *conditions]


def _shared_conditions(table: Table, query: TalkFilter) -> list[Condition]:
    """On the columns that a talk shares with its day's row."""
    conditions = []
    if query.since:
        conditions.append(table.c.day >= query.since.isoformat())
    if query.until:
        conditions.append(table.c.day <= query.until.isoformat())
    if query.status:
        conditions.append(table.c.status == query.status)
    return conditions


def _counts(groups: Iterable[Any]) -> Counts:
    years: Counter[str] = Counter()
    sigs: Counter[str] = Counter()
    for year, names, count in groups:
        if year:
            years[year] += count
        for name in names.splitlines():
            sigs[name] += count
    return Counts(
        sorted(years.items(), reverse=True), sorted(sigs.items(), key=lambda sig: (-sig[1], sig[0]))
    )
