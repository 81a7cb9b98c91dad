"""Records that the search index has yet to take in.

A full-text index pays mostly by the transaction, so a fast crawl indexes many pages at once. The backlog is
written with each page, so a killed crawl leaves it to the next run.
"""

import json
from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, insert, select

from sigcrawl.records import Kind
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.schema.runs import backlog, site
from sigcrawl.store.search.index import index_meetings, index_offers, unindex_offers
from sigcrawl.store.sql import Sql, among, bound, integers

_ADD = Sql(insert(backlog).values(bound("site_id", "ids")).inline())
_TAKE = Sql(delete(backlog).where(backlog.c.site_id == bindparam("site_id")).returning(backlog.c.ids))
_NAMES = Sql(select(offer.c.offer_id, offer.c.name).where(among(offer.c.offer_id, "ids")))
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
    if ids and kind == "talks":
        index_meetings(connection, ids)
    elif ids:
        unindex_offers(connection, ids)
        index_offers(connection, _NAMES.rows(connection, ids=integers(ids)))
