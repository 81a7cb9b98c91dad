"""Core statements, compiled once and run on the driver's own cursor.

Storing a page takes a dozen small statements, and SQLAlchemy's work on each would cost more than the
database's. The few things that the two databases do differently are here too.
"""

import json
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Connection,
    Table,
    bindparam,
    column,
    select,
    table,
    text,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from sigcrawl.records import Kind

Row = dict[str, Any]

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def is_postgres(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


class _Integers(FunctionElement[int]):
    """The members of a JSON list of integers, as a subquery."""

    inherit_cache = True


@compiles(_Integers, "sqlite")
def _integers_in_sqlite(element: _Integers, compiler: SQLCompiler, **options: Any) -> str:
    return f"IN (SELECT value FROM json_each({compiler.process(element.clauses, **options)}))"


@compiles(_Integers, "postgresql")
def _integers_in_postgres(element: _Integers, compiler: SQLCompiler, **options: Any) -> str:
    # As a subquery, the list is parsed once rather than for each row.
    text_array = f"translate({compiler.process(element.clauses, **options)}, '[]', '{{}}')"
    return f"= ANY ((SELECT {text_array}::bigint[])::bigint[])"


def among(value: ColumnElement[int], name: str) -> ColumnElement[bool]:
    """`value IN (…)` for any number of integers, with one statement. Bind `name` to `integers(…)`."""
    return value.op("", is_comparison=True)(_Integers(bindparam(name)))


def integers(values: Iterable[int]) -> str:
    return to_json(list(values))


def _execute(connection: Connection, sql: str, values: Any) -> Any:
    """psycopg keeps its converters from one run of a statement to the next, if both are on one cursor."""
    cursor: Any
    if not is_postgres(connection):
        cursor = connection.connection.cursor()
    elif not (cursor := connection.info.get(sql)):
        cursor = connection.info[sql] = connection.connection.cursor()
    cursor.execute(sql, values)
    return cursor


class Sql:
    """A statement whose values are all named with `bindparam`, or constant."""

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._compiled: dict[str, tuple[str, Row]] = {}

    def _compile(self, connection: Connection) -> tuple[str, Row]:
        dialect = connection.dialect
        if dialect.name not in self._compiled:
            compiled = self._statement.compile(dialect=dialect)
            constants = {name: value for name, value in (compiled.params or {}).items() if value is not None}
            self._compiled[dialect.name] = compiled.string, constants
        return self._compiled[dialect.name]

    def run(self, connection: Connection, /, **values: Any) -> Any:
        """Returns the cursor, which holds until this statement is next run."""
        sql, constants = self._compile(connection)
        return _execute(connection, sql, constants | values)

    def run_many(self, connection: Connection, rows: Sequence[Row]) -> None:
        if len(rows) == 1:
            self.run(connection, **rows[0])  # psycopg's batching costs more than one statement does
        elif rows:
            sql, constants = self._compile(connection)
            connection.connection.cursor().executemany(sql, [constants | row for row in rows])

    def rows(self, connection: Connection, /, **values: Any) -> list[Any]:
        """Plain tuples."""
        rows: list[Any] = self.run(connection, **values).fetchall()
        return rows

    def dicts(self, connection: Connection, /, **values: Any) -> list[Row]:
        cursor = self.run(connection, **values)
        rows = cursor.fetchall()
        names = [described[0] for described in cursor.description] if rows else []
        return [dict(zip(names, row, strict=True)) for row in rows]

    def value(self, connection: Connection, /, **values: Any) -> Any:
        """The first value of the first row, if any."""
        rows = self.rows(connection, **values)
        return rows[0][0] if rows else None


def bound(*names: str) -> Row:
    """Values for an INSERT or an UPDATE, each bound to its column's name."""
    return {name: bindparam(name) for name in names}


_ROWS_A_STATEMENT = 50


def insert_rows(connection: Connection, into: Table, rows: Sequence[Row], common: Row | None = None) -> None:
    """Insert integers and text in each driver's quickest way.

    The rows have the same keys in the same order. `common` holds what is equal in all, and is sent once.
    """
    if not rows:
        return
    common = common or {}
    shape = _Shape(into.name, tuple(common), tuple(rows[0]))
    if is_postgres(connection):
        _execute(connection, _insert_json(shape), (*common.values(), to_json(rows)))
        return
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[start : start + _ROWS_A_STATEMENT]
        _execute(
            connection, _insert_values(shape, len(some)), (*common.values(), *chain(*map(dict.values, some)))
        )


class _Shape(NamedTuple):
    table: str
    common: tuple[str, ...]
    own: tuple[str, ...]

    @property
    def target(self) -> str:
        return f"{self.table} ({', '.join(self.common + self.own)})"


@cache
def _insert_json(shape: _Shape) -> str:
    values = ", ".join(["%s"] * len(shape.common) + list(shape.own))
    return f"INSERT INTO {shape.target} SELECT {values} FROM json_populate_recordset(NULL::{shape.table}, %s)"


@cache
def _insert_values(shape: _Shape, count: int) -> str:
    values = ["?"] * len(shape.common) + [f"column{number + 1}" for number in range(len(shape.own))]
    rows = ",".join([f"({','.join('?' * len(shape.own))})"] * count)
    # OR FAIL spares SQLite a journal for the statement; the caller's transaction is rolled back anyway.
    return f"INSERT OR FAIL INTO {shape.target} SELECT {', '.join(values)} FROM (VALUES {rows})"


_sequences = table("sqlite_sequence", column("name"), column("seq"))
_LAST_ID = Sql(select(_sequences.c.seq).where(_sequences.c.name == bindparam("name")))
_NEXT_IDS = Sql(text("SELECT nextval(pg_get_serial_sequence(:name, :key)) FROM generate_series(1, :count)"))


def new_ids(connection: Connection, of: Table, count: int) -> Sequence[int]:
    """Ids never used before, for the next rows that this transaction inserts into an AUTOINCREMENT table."""
    if not count:
        return ()
    if is_postgres(connection):
        return [row[0] for row in _NEXT_IDS.rows(connection, name=of.name, key=f"{of.name}_id", count=count)]
    last = _LAST_ID.value(connection, name=of.name) or 0
    return range(last + 1, last + 1 + count)


class Turn(IntEnum):
    """What workers do one at a time. Writing a shop's offers is a turn too, under the site's id."""

    MEETINGS = 0  # one may span sites
    MIGRATING = -1
    SITES = -2


def turn_of_site(site_id: int, kind: Kind) -> int:
    return Turn.MEETINGS if kind == "talks" else site_id
