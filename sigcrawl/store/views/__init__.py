"""The views, which are the database's interface, in SQL that both databases read.

They hold no data, so no migration touches them: an upgrade drops them first and makes them anew last.
"""

from sqlalchemy import Connection

from sigcrawl.store.views import gaps, meetings, offers, people, runs


def _definitions(dialect: str) -> dict[str, str]:
    parts = (meetings, people, offers, runs, gaps)
    return {name: query for part in parts for name, query in part.definitions(dialect).items()}


VIEWS = tuple(_definitions("sqlite"))


def drop_views(connection: Connection) -> None:
    for name in reversed(VIEWS):
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")


def create_views(connection: Connection) -> None:
    for name, query in _definitions(connection.dialect.name).items():
        connection.exec_driver_sql(f"CREATE VIEW {name} AS{query}")
