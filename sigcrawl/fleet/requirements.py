"""What the queue needs, checked before anything is imported or created."""

from importlib.util import find_spec

from sigcrawl.errors import ConfigError
from sigcrawl.store.engines import Address


def has_libraries() -> bool:
    return bool(find_spec("pgqueuer") and find_spec("psycopg"))


def require_postgres(database: str) -> None:
    if path := Address.parse(database).path:
        raise ConfigError(
            f"the queue lives in PostgreSQL, and {path} is a SQLite file: "
            "give --db or SIGCRAWL_DATABASE a postgresql:// URL"
        )
    if not has_libraries():
        raise ConfigError("the queue needs pgqueuer and psycopg: install sigcrawl with its `postgres` extra")
