"""Many narrow rows in one INSERT."""

from collections.abc import Sequence
from functools import cache

import orjson
from sqlalchemy import JSON, Connection, Insert, Table, Text, bindparam, cast, column, func, insert, select

from sigcrawl.store.sql import is_postgres


def insert_tuples(connection: Connection, into: Table, rows: Sequence[tuple[int | str | None, ...]]) -> None:
    """Each row has all the table's columns, in order. As one JSON value they cost half as much to send."""
    if rows:
        connection.execute(_insertion(into, is_postgres(connection)), {"rows": orjson.dumps(rows).decode()})


@cache
def _insertion(into: Table, in_postgres: bool) -> Insert:
    rows = bindparam("rows", type_=Text)
    members = func.json_array_elements(cast(rows, JSON)) if in_postgres else func.json_each(rows)
    row = members.table_valued(column("value", JSON)).c.value
    values = (cast(row[at].as_string(), each.type) for at, each in enumerate(into.c))
    return insert(into).from_select(list(into.c), select(*values))
