"""Copying every row from one database into another, of either kind."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import Column, Connection, Table, delete, func, select

from sigcrawl.errors import ConfigError
from sigcrawl.store.corrections import rows as corrections
from sigcrawl.store.corrections.applying import apply_all, take_off
from sigcrawl.store.database import Database
from sigcrawl.store.indexing import rebuild
from sigcrawl.store.schema.columns import metadata
from sigcrawl.store.schema.runs import site, watch
from sigcrawl.store.sql import insert_rows, is_postgres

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
        # A record that a correction hides has an id too, which no new record may take.
        highest = _highest_ids(writer)
        take_off(writer, corrections.load(writer))
        for key, hidden in _highest_ids(writer).items() if is_postgres(writer) else ():
            sequence = func.pg_get_serial_sequence(key.table.name, key.name)
            writer.execute(select(func.setval(sequence, max(hidden, highest[key], 0) + 1, False)))
        apply_all(writer)
        rebuild(writer)
    return counts


def _highest_ids(connection: Connection) -> dict[Column[int], int]:
    keys = (table.autoincrement_column for table in metadata.sorted_tables)
    return {key: connection.scalar(select(func.max(key))) or 0 for key in keys if key is not None}


def _rows(source: Database, reader: Connection, table: Table) -> Iterator[Sequence[object]]:
    """A fault in reading is put down to the source, though it surfaces while the target is being written."""
    with source.explaining():
        query = select(table).order_by(*table.primary_key)
        yield from reader.execute(query.execution_options(yield_per=_ROWS_AT_ONCE))


def _fill(writer: Connection, table: Table, rows: Iterator[Sequence[object]]) -> int:
    names = table.c.keys()
    if is_postgres(writer):
        cursor: Any = writer.connection.cursor()  # SQLAlchemy has no COPY
        with cursor.copy(f"COPY {table.name} ({', '.join(names)}) FROM STDIN") as stream:
            for row in rows:
                stream.write_row(row)
    else:
        while some := [dict(zip(names, row, strict=True)) for row in islice(rows, _ROWS_AT_ONCE)]:
            insert_rows(writer, table, some)
    return writer.execute(select(func.count()).select_from(table)).scalar_one()
