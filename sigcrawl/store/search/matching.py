"""A demand as SQL. The trigram index names candidates, and the terms themselves decide."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    Table,
    column,
    func,
    or_,
    select,
    table,
)

from sigcrawl.store.search.terms import Demand, Needle
from sigcrawl.store.sql import is_postgres

Condition = ColumnElement[bool]

# Each further trigram is one more list to read, and removes hardly any candidates.
_TRIGRAMS_A_NEEDLE = 12


@dataclass(frozen=True, slots=True)
class Matches:
    ids: Sequence[int]  # all that were counted, or a part of them
    total: int
    is_capped: bool = False  # there are more than were counted

    @classmethod
    def of(cls, ids: Sequence[int], limit: int) -> "Matches":
        """From a query that asked for one more than `limit`."""
        return cls(ids[:limit], min(len(ids), limit), len(ids) > limit)

    def part(self, part: slice) -> "Matches":
        return replace(self, ids=self.ids[part])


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
