"""Short ways to run SQLAlchemy Core statements, and the few things that the two databases do differently."""

import json
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache
from typing import Any

import orjson
from sqlalchemy import (
    ColumnElement,
    Connection,
    CursorResult,
    Executable,
    Insert,
    Table,
    TableClause,
    bindparam,
    column,
    func,
    insert,
    literal_column,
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
    return orjson.dumps(list(values)).decode()


class Sql:
    """A statement whose values are all named with `bindparam`, or constant.

    An UPDATE also sets any column that is named among the values that it is run with.
    """

    def __init__(self, statement: Executable) -> None:
        self._statement = statement

    def run(self, connection: Connection, /, **values: Any) -> CursorResult[Any]:
        return connection.execute(self._statement, values)

    def run_many(self, connection: Connection, rows: Sequence[Row]) -> None:
        if rows:
            connection.execute(self._statement, rows)

    def rows(self, connection: Connection, /, **values: Any) -> list[Any]:
        return list(self.run(connection, **values).all())

    def dicts(self, connection: Connection, /, **values: Any) -> list[Row]:
        result = self.run(connection, **values)
        names = tuple(result.keys())
        return [dict(zip(names, row, strict=True)) for row in result.all()]

    def value(self, connection: Connection, /, **values: Any) -> Any:
        """The first value of the first row, if any."""
        return self.run(connection, **values).scalar()


def bound(*names: str) -> Row:
    """Values for an INSERT or an UPDATE, each bound to its column's name."""
    return {name: bindparam(name) for name in names}


def only(row: Row, *names: str) -> Row:
    return {name: row[name] for name in names}


def insert_rows(
    connection: Connection, into: TableClause, rows: Sequence[Row], common: Row | None = None
) -> None:
    """Rows of integers and text, with the same keys. `common` holds what is equal in all."""
    if rows:
        rows = [row | common for row in rows] if common else rows
        as_json = is_postgres(connection)  # psycopg is slow to send many separate values
        statement = _insertion(into.name, tuple(rows[0]), as_json)
        connection.execute(statement, {"rows": to_json(rows)} if as_json else rows)


@cache  # SQLAlchemy finds a statement's SQL soonest when it is given the same object again
def _insertion(name: str, columns: tuple[str, ...], as_json: bool) -> Insert:
    statement = insert(table(name, *map(column, columns)))
    if not as_json:
        return statement
    records = func.json_populate_recordset(literal_column(f"NULL::{name}"), bindparam("rows"))
    return statement.from_select(columns, select(records.table_valued(*columns)))


_sequences = table("sqlite_sequence", column("name"), column("seq"))
_LAST_ID = Sql(select(_sequences.c.seq).where(_sequences.c.name == bindparam("name")))
_NEXT_IDS = Sql(text("SELECT nextval(pg_get_serial_sequence(:name, :key)) FROM generate_series(1, :count)"))


def new_ids(connection: Connection, of: Table, count: int) -> Sequence[int]:
    """Ids never used before, for the next rows that this transaction inserts into an AUTOINCREMENT table.

    RETURNING gives many rows' ids in no promised order, and too late for rows that refer to each other.
    """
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
