"""Which meetings match a filter, newest first. They are few enough to be tested one by one."""

from datetime import date, timedelta

from sqlalchemy import Connection, Select, func, select

from sigcrawl import limits
from sigcrawl.store.schema.meetings import meeting
from sigcrawl.store.search.filters import MeetingFilter
from sigcrawl.store.search.matching import Counts, Matches, count_found, dated, holds
from sigcrawl.store.search.schema import search_meetings as meetings
from sigcrawl.store.search.terms import meeting_demand

# A meeting that began longer ago than this is not "upcoming", whenever it says that it ends.
_LONGEST_MEETING = timedelta(days=31)


def meeting_ids(connection: Connection, query: MeetingFilter) -> Select[int]:
    """Every match's id, in order."""
    conditions = [*dated(meetings, query), *holds(connection, meetings.c.terms, meeting_demand(query))]
    if query.meeting is not None:
        conditions.append(meetings.c.meeting_id == query.meeting)
    return select(meetings.c.meeting_id).where(*conditions).order_by(meetings.c.key)


def count_meetings(connection: Connection, query: MeetingFilter, part: slice) -> tuple[Matches, Counts]:
    """One part of the matches, with the counts of all. Counting stops at a limit."""
    return count_found(connection, meeting_ids(connection, query), meetings, part)


def latest_meeting_ids(connection: Connection, query: MeetingFilter, limit: int) -> list[int]:
    """The matches that were found or changed last."""
    found = meeting_ids(connection, query).join(meeting, meeting.c.meeting_id == meetings.c.meeting_id)
    latest = found.order_by(None).order_by(meeting.c.revised_at.desc(), meetings.c.key)
    return list(connection.scalars(latest.limit(limit)))


def upcoming_meeting_ids(connection: Connection, today: date) -> list[int]:
    """The meetings whose dates have not passed, soonest first. Postponed and cancelled ones come last."""
    coming = (
        select(meeting.c.meeting_id)
        .where(meeting.c.start_date >= (today - _LONGEST_MEETING).isoformat())
        .where(func.coalesce(meeting.c.end_date, meeting.c.start_date) >= today.isoformat())
        .order_by(meeting.c.status != "scheduled", meeting.c.start_date, meeting.c.meeting_id)
    )
    return list(connection.scalars(coming.limit(limits.SEARCH_TALKS)))
