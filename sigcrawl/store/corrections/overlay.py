"""Changing rows in a way that can be taken back.

The log names tables and columns itself, so it can be played back under the schema that it was written in.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sqlalchemy import Connection, Table, TableClause, bindparam, column, delete, select, table, update

from sigcrawl.errors import ConfigError
from sigcrawl.store.schema.meetings import meeting, talk
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.sql import Row, Sql, bound, insert_rows

# A table's name, the rows' condition, and either their former values or all the former rows.
Step = tuple[str, Row, Row | list[Row]]

RECORD_TABLES = {table.name: table for table in (talk, meeting, offer)}


class MisfitError(ConfigError):
    """A correction that the records do not allow: at first a refusal, and later something to report."""


@dataclass(slots=True)
class Overlay:
    connection: Connection
    log: list[Step] = field(default_factory=list)
    # Records and their fields (None for all) whose changes the user does not see, and so is not told of.
    muted: list[tuple[str, int, str | None]] = field(default_factory=list)
    kept_ids: dict[int, int] = field(default_factory=dict)  # offers whose changes count as another's
    touched: set[int] = field(default_factory=set)  # meetings or offers

    def rows(self, of: Table, **where: object) -> list[Row]:
        """In the order of their keys."""
        return _select(of, tuple(where)).dicts(self.connection, **where)

    def find(self, of: Table, record_id: int) -> Row:
        rows = self.rows(of, **{f"{of.name}_id": record_id}) if 0 < record_id < 2**63 else []
        if not rows:
            raise MisfitError(f"there is no {of.name} {record_id}: the view `{of.name}s` has their ids")
        return rows[0]

    def update(self, of: Table, row: Row, values: Row, may_change: bool = False) -> None:
        """`row` is as it is stored, and is kept so. One that `may_change` is put back only if it has not."""
        if former := {name: row[name] for name, value in values.items() if row[name] != value}:
            where = {key.name: row[key.name] for key in of.primary_key}
            self.log.append((of.name, where | values if may_change else where, former))
            _write(self.connection, (of.name, where, values))
            row |= values

    def replace(self, of: Table, rows: Sequence[Row] = (), /, **where: object) -> list[Row]:
        """Put `rows` in place of those that meet the condition, and return those."""
        former = self.rows(of, **where)
        if former != list(rows):
            self.log.append((of.name, where, former))
            _write(self.connection, (of.name, where, list(rows)))
        return former


def revert(connection: Connection, log: Sequence[Step]) -> None:
    for step in reversed(log):
        _write(connection, step)


def _write(connection: Connection, step: Step) -> None:
    name, where, content = step
    keys = {f"key_{key}": value for key, value in where.items()}
    if isinstance(content, dict):
        _update(name, tuple(where), tuple(content)).run(connection, **keys, **content)
    else:
        _delete(name, tuple(where)).run(connection, **keys)
        insert_rows(connection, table(name), content)


@cache
def _select(of: Table, keys: tuple[str, ...]) -> Sql:
    return Sql(select(of).where(*(of.c[key] == bindparam(key) for key in keys)).order_by(*of.primary_key))


def _keyed(name: str, keys: tuple[str, ...], others: tuple[str, ...] = ()) -> tuple[TableClause, list[Any]]:
    named = table(name, *map(column, {*keys, *others}))
    return named, [named.c[key] == bindparam(f"key_{key}") for key in keys]


@cache
def _update(name: str, keys: tuple[str, ...], columns: tuple[str, ...]) -> Sql:
    named, conditions = _keyed(name, keys, columns)
    return Sql(update(named).where(*conditions).values(bound(*columns)))


@cache
def _delete(name: str, keys: tuple[str, ...]) -> Sql:
    named, conditions = _keyed(name, keys)
    return Sql(delete(named).where(*conditions))
