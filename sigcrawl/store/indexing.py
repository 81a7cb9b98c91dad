"""Keeping the search index and the people in step with the records, in the transaction that changes those."""

from collections.abc import Collection
from itertools import islice

from sqlalchemy import Connection, Select, delete, select

from sigcrawl.records import Kind
from sigcrawl.store.meetings.stored import MEETINGS_AT_ONCE, StoredMeeting, load_meetings
from sigcrawl.store.people.deriving import derive_people
from sigcrawl.store.people.spellings import SPELLINGS
from sigcrawl.store.schema.meetings import meeting
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.schema.people import authorship
from sigcrawl.store.search.index import clear_index, index_meetings, index_offers
from sigcrawl.store.sql import is_postgres

_OFFERS_AT_ONCE = 5_000


def refresh(connection: Connection, kind: Kind, ids: Collection[int]) -> None:
    """`ids` are of meetings or of offers, as `kind` says: new, changed or removed."""
    waiting = iter(ids)
    while some := list(islice(waiting, MEETINGS_AT_ONCE if kind == "talks" else _OFFERS_AT_ONCE)):
        if kind == "talks":
            refresh_meetings(connection, some, load_meetings(connection, some).values())
        else:
            index_offers(connection, some)


def refresh_meetings(
    connection: Connection, meeting_ids: Collection[int], meetings: Collection[StoredMeeting]
) -> None:
    """`meetings` are those of the ids that exist, as the tables now have them."""
    if meeting_ids:
        former_talks = index_meetings(connection, meeting_ids, meetings)
        derive_people(connection, meetings, former_talks)


def rebuild(connection: Connection) -> None:
    """Derive everything anew by today's rules. People and institutions keep their ids."""
    clear_index(connection)
    connection.execute(delete(authorship))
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
