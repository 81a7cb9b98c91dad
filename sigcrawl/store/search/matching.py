"""A search as SQL, and its counts. The trigram index names candidates, and the terms themselves decide."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, Table, column, func, or_, select, table

from sigcrawl import limits
from sigcrawl.store.search.filters import ProgramFilter
from sigcrawl.store.search.terms import Demand, Needle
from sigcrawl.store.sql import is_postgres

Condition = ColumnElement[bool]

# Each further trigram is one more list to read, and removes hardly any candidates.
_TRIGRAMS_A_NEEDLE = 12


@dataclass(frozen=True, slots=True)
class Matches:
    ids: Sequence[int]  # one page of them
    total: int
    is_capped: bool = False  # there are more than were counted


@dataclass(frozen=True, slots=True)
class Counts:
    years: list[tuple[str, int]]  # newest first
    sigs: list[tuple[str, int]]  # largest first; a joint meeting counts for each of its SIGs
    undated: int

    @classmethod
    def of_groups(cls, groups: Iterable[Any]) -> "Counts":
        """Each group is a year, its SIGs, its size, and how many of it have no date."""
        years: Counter[str] = Counter()
        sigs: Counter[str] = Counter()
        undated = 0
        for year, names, size, without_date in groups:
            undated += without_date or 0
            if year:
                years[year] += size
            for name in names.splitlines():
                sigs[name] += size
        largest_first = sorted(sigs.items(), key=lambda sig: (-sig[1], sig[0]))
        return cls(sorted(years.items(), reverse=True), largest_first, undated)


def count_found(
    connection: Connection, ids: Select[int], indexed: Table, part: slice
) -> tuple[Matches, Counts]:
    """One part of the talks or meetings that a query finds, with the counts of all up to a limit."""
    most = limits.SEARCH_TALKS
    rows = connection.execute(ids.add_columns(indexed.c.day, indexed.c.sigs).limit(most + 1)).all()
    counted = rows[:most]
    tally = Counter((day and day[:4], sigs, len(day or "") <= len("YYYY")) for _, day, sigs in counted)
    groups = ((year, sigs, size, size * undated) for (year, sigs, undated), size in tally.items())
    return Matches([row[0] for row in counted[part]], len(counted), len(rows) > most), Counts.of_groups(
        groups
    )


def is_undated(indexed: Table) -> Condition:
    return func.length(func.coalesce(indexed.c.day, "")) <= len("YYYY")


def dated(indexed: Table, query: ProgramFilter) -> list[Condition]:
    """The range of dates, and the status. What has only a year lies in the ranges that hold all that year."""
    day = indexed.c.day
    conditions = [indexed.c.status == query.status] if query.status else []
    if query.since:
        conditions.append(day >= query.since.isoformat().removesuffix("-01-01"))
    if query.until:
        conditions.append(day <= query.until.isoformat())
        if (query.until.month, query.until.day) != (12, 31):
            conditions.append(day != str(query.until.year))
    return conditions


def holds(connection: Connection, terms: ColumnElement[str], demand: Demand) -> list[Condition]:
    """The exact test of one row's terms, with no index."""
    position = func.strpos if is_postgres(connection) else func.instr
    conditions = [or_(*(position(terms, needle.terms) > 0 for needle in choice)) for choice in demand.choices]
    return [*conditions, terms.regexp_match(demand.pattern)] if demand.pattern else conditions


def candidates(connection: Connection, indexed: Table, demand: Demand) -> Select[int]:
    """The keys of the rows that may meet a demand, from the index alone."""
    if not is_postgres(connection):
        fts = table(f"{indexed.name}_fts", column("rowid", BigInteger), column(f"{indexed.name}_fts"))
        choices = (" OR ".join(map(_fts_query, choice)) for choice in demand.choices)
        return select(fts.c.rowid).where(fts.c[fts.name].match(" AND ".join(f"({one})" for one in choices)))
    trigrams: ColumnElement[Any] = column("trigrams")
    return select(indexed.c.key).where(
        *(
            or_(*(trigrams.bool_op("@>")(func.search_trigrams(needle.terms)) for needle in choice))
            for choice in demand.choices
        )
    )


def matches(connection: Connection, indexed: Table, demand: Demand) -> Select[int]:
    """The keys of the rows that meet a demand. The rest of `indexed`'s columns can be added to it."""
    found = candidates(connection, indexed, demand)
    if not is_postgres(connection):
        found = found.where(indexed.c.key == found.selected_columns[0])
    return found.where(*holds(connection, indexed.c.terms, demand))


def _fts_query(needle: Needle) -> str:
    quoted = (trigram.replace('"', '""') for trigram in islice(needle.trigrams, _TRIGRAMS_A_NEEDLE))
    return "(" + " AND ".join(f'"{trigram}"' for trigram in quoted) + ")"
