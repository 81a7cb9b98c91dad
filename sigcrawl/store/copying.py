"""Copying every row from one database into another, of either kind."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Table, delete, func, select

from sigcrawl.errors import ConfigError
from sigcrawl.store.backlog import rebuild
from sigcrawl.store.database import Database
from sigcrawl.store.schema.columns import metadata
from sigcrawl.store.schema.runs import site, watch
from sigcrawl.store.sql import is_postgres

_ROWS_AT_ONCE = 200  # a row may hold a whole page


def copy_database(source: Database, target: Database, replace: bool) -> dict[str, int]:
    """One snapshot into one transaction, with every id kept. Returns each table's rows."""
    with source.reading() as reader, target.writing() as writer:
        if not replace and any(writer.execute(select(table).limit(1)).first() for table in (site, watch)):
            raise ConfigError(f"{target.name} holds data already: to overwrite all of it, add --replace")
        if is_postgres(writer):
            writer.exec_driver_sql(f"TRUNCATE {', '.join(metadata.tables)}")
        else:
            for table in metadata.sorted_tables:
                writer.execute(delete(table))
        counts = {
            table.name: _fill(writer, table, _rows(source, reader, table)) for table in metadata.sorted_tables
        }
        rebuild(writer)
    return counts


def _rows(source: Database, reader: Connection, table: Table) -> Iterator[Sequence[object]]:
    """A fault in reading is put down to the source, though it surfaces while the target is being written."""
    with source.explaining():
        query = select(table).order_by(*table.primary_key)
        yield from reader.execute(query.execution_options(yield_per=_ROWS_AT_ONCE))


def _fill(writer: Connection, table: Table, rows: Iterator[Sequence[object]]) -> int:
    cursor: Any = writer.connection.cursor()
    names = ", ".join(table.c.keys())
    if is_postgres(writer):
        with cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as stream:
            for row in rows:
                stream.write_row(row)
        if (key := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, key.name)
            writer.execute(select(func.setval(sequence, func.coalesce(func.max(key), 0) + 1, False)))
    else:
        cursor.executemany(
            f"INSERT INTO {table.name} ({names}) VALUES ({', '.join('?' * len(table.c))})", rows
        )
    return writer.execute(select(func.count()).select_from(table)).scalar_one()
