"""Keeping the search index and the people in step with the records that a crawl changes.

A full-text index pays mostly by the transaction, so a fast crawl indexes many pages' offers at once. The
backlog is written with each page, so a killed crawl leaves it to the next run. Meetings are derived many at a
time in any case, and are taken in at once.
"""

import json
from collections.abc import Collection
from itertools import islice

from sqlalchemy import Connection, Select, bindparam, delete, insert, select

from sigcrawl.records import Kind
from sigcrawl.store.meetings.stored import MEETINGS_AT_ONCE, StoredMeeting, load_meetings
from sigcrawl.store.people.deriving import derive_people
from sigcrawl.store.people.spellings import SPELLINGS
from sigcrawl.store.schema.meetings import meeting
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.schema.people import authorship
from sigcrawl.store.schema.runs import backlog, site
from sigcrawl.store.search.index import clear_index, index_meetings, index_offers
from sigcrawl.store.sql import Sql, bound, integers, is_postgres

_OFFERS_AT_ONCE = 5_000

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


def refresh(connection: Connection, kind: Kind, ids: Collection[int]) -> None:
    """Take in these meetings or offers now."""
    waiting = iter(ids)
    while some := list(islice(waiting, MEETINGS_AT_ONCE if kind == "talks" else _OFFERS_AT_ONCE)):
        if kind == "talks":
            take_in(connection, some, load_meetings(connection, some).values())
        else:
            index_offers(connection, some)


def take_in(
    connection: Connection, meeting_ids: Collection[int], meetings: Collection[StoredMeeting]
) -> None:
    """`meetings` are those of the ids that exist, as the tables now have them."""
    if meeting_ids:
        former_talks = index_meetings(connection, meeting_ids, meetings)
        derive_people(connection, meetings, former_talks)


def rebuild(connection: Connection) -> None:
    """Derive everything anew by today's rules. People and institutions keep their ids."""
    clear_index(connection)
    for table in (backlog, authorship):
        connection.execute(delete(table))
    known = {spellings: spellings.refold(connection) for spellings in SPELLINGS.values()}
    # The index grows fastest in the order of its keys.
    meetings = select(meeting.c.meeting_id).order_by(meeting.c.start_date.desc(), meeting.c.meeting_id)
    offers = select(offer.c.offer_id).order_by(offer.c.offer_id)
    every: dict[Kind, Select[int]] = {"talks": meetings, "offers": offers}
    for kind, query in every.items():
        refresh(connection, kind, connection.scalars(query).all())
    for spellings, spelling_ids in known.items():
        spellings.regroup(connection, spelling_ids)
    if is_postgres(connection):
        connection.exec_driver_sql("ANALYZE")
