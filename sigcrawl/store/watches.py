"""Saved searches."""

from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, insert, select

from sigcrawl.errors import ConfigError
from sigcrawl.records import Kind
from sigcrawl.store.schema.runs import watch


@dataclass(frozen=True, slots=True)
class Watch:
    name: str
    kind: Kind
    query: str


def add_watch(connection: Connection, new: Watch) -> None:
    if connection.scalar(select(watch.c.name).where(watch.c.name == new.name)) is not None:
        raise ConfigError(
            f'there is a saved search named "{new.name}" already: remove it, or choose another name'
        )
    connection.execute(insert(watch).values(asdict(new)))


def list_watches(connection: Connection) -> list[Watch]:
    return [Watch(*row) for row in connection.execute(select(watch).order_by(watch.c.name))]


def remove_watch(connection: Connection, name: str) -> bool:
    return connection.execute(delete(watch).where(watch.c.name == name)).rowcount > 0
