"""Keeping the search index and the people in step with the records that a crawl changes.

A full-text index pays mostly by the transaction, so a fast crawl indexes many pages' offers at once. The
backlog is written with each page, so a killed crawl leaves it to the next run. Meetings are derived many at a
time in any case, and are taken in at once.
"""

import json
from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, insert, select

from sigcrawl.records import Kind
from sigcrawl.store.indexing import rebuild, refresh
from sigcrawl.store.schema.runs import backlog, site
from sigcrawl.store.sql import Sql, bound, integers

__all__ = ["rebuild", "refresh"]

_ADD = Sql(insert(backlog).values(bound("site_id", "ids")).inline())
_TAKE = Sql(delete(backlog).where(backlog.c.site_id == bindparam("site_id")).returning(backlog.c.ids))
_SITES = Sql(select(site.c.site_id, site.c.kind).where(site.c.site_id.in_(select(backlog.c.site_id))))


def add(connection: Connection, site_id: int, ids: Collection[int]) -> None:
    """`ids` are of meetings or of offers, as the site is: new, changed or removed."""
    if ids:
        _ADD.run(connection, site_id=site_id, ids=integers(ids))


def sites_behind(connection: Connection) -> list[tuple[int, Kind]]:
    return _SITES.rows(connection)


def catch_up(connection: Connection, site_id: int, kind: Kind, latest: Collection[int] = ()) -> None:
    waiting = _TAKE.rows(connection, site_id=site_id)
    ids = sorted({*latest, *(key for (keys,) in waiting for key in json.loads(keys))})
    refresh(connection, kind, ids)
