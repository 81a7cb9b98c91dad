"""What the page shows beside search results: the coming meetings and an offer's prices."""

from datetime import date, timedelta

from sqlalchemy import Connection, bindparam, column, func, select, table

from sigcrawl import limits
from sigcrawl.records import Kind
from sigcrawl.store.schema.meetings import meeting, talk
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.search.records import MeetingEntry, meeting_entries, plain_numbers
from sigcrawl.store.search.schema import search_days
from sigcrawl.store.sql import Row, Sql

# A meeting that began longer ago than this is not "upcoming", whenever it says that it ends.
_LONGEST_MEETING = timedelta(days=31)

_PRICES = Sql(
    select(table("price_history", column("seen_at"), column("price"), column("currency")))
    .where(column("offer_id") == bindparam("offer_id"))
    .order_by(column("position"))
)


def upcoming_meetings(connection: Connection, today: date) -> list[tuple[MeetingEntry, int]]:
    """The meetings that have not ended, soonest first, each with its number of talks."""
    listed = select(func.coalesce(func.sum(search_days.c.talks), 0)).where(
        search_days.c.meeting_id == meeting.c.meeting_id, search_days.c.status == "listed"
    )
    coming = (
        select(meeting.c.meeting_id, listed.scalar_subquery())
        .where(meeting.c.start_date >= (today - _LONGEST_MEETING).isoformat())
        .where(func.coalesce(meeting.c.end_date, meeting.c.start_date) >= today.isoformat())
        .order_by(meeting.c.start_date, meeting.c.meeting_id)
    )
    rows = connection.execute(coming.limit(limits.SEARCH_TALKS)).all()
    entries = meeting_entries(connection, [meeting_id for meeting_id, _ in rows])
    return [(entry, talks) for entry, (_, talks) in zip(entries, rows, strict=True)]


def price_history(connection: Connection, offer_id: int) -> list[Row]:
    """An offer's first price and each change, oldest first."""
    return list(map(plain_numbers, _PRICES.dicts(connection, offer_id=offer_id)))


def has_records(connection: Connection, kind: Kind) -> bool:
    any_id = select(talk.c.talk_id if kind == "talks" else offer.c.offer_id).limit(1)
    return connection.scalar(any_id) is not None
