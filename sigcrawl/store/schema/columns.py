"""The kinds of column that the tables are made of."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    Integer,
    MetaData,
    Text,
    text,
)

# SQLite makes a key its rowid only under the name INTEGER, which holds 64 bits there anyway.
Int = BigInteger().with_variant(Integer(), "sqlite")

metadata = MetaData()


def key(name: str) -> Column[int]:
    return Column(name, Int, primary_key=True)


def required(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


def optional(*names: str, kind: Any = Text) -> list[Column[Any]]:
    return [Column(name, kind) for name in names]


def only_where(condition: str) -> dict[str, Any]:
    """The migrations give PostgreSQL the same. Naming it here would load its dialect in every command."""
    return {"sqlite_where": text(condition)}


def reference(table: str, **options: Any) -> Column[int]:
    return Column(f"{table}_id", Int, ForeignKey(f"{table}.{table}_id"), **{"nullable": False, **options})
