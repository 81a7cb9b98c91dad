"""What a calendar needs to know of a talk, beyond its own row."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, func, select, text

from sigcrawl.store.schema.meetings import talk
from sigcrawl.store.schema.runs import change
from sigcrawl.store.search.filters import TalkFilter
from sigcrawl.store.search.records import TalkEntry, id_batches, talk_entries
from sigcrawl.store.search.schema import REVISIONS
from sigcrawl.store.sql import Sql, among, integers

_STARTS = Sql(
    select(*talk.c["meeting_id", "date", "session", "start"]).where(
        among(talk.c.meeting_id, "ids"), talk.c.start.is_not(None)
    )
)
_CHANGES = Sql(
    select(change.c.record_id, func.count(), func.max(change.c.at))
    .where(among(change.c.record_id, "ids"), text(REVISIONS), change.c.record == "talk")
    .group_by(change.c.record_id)
)


class TalkEvent(NamedTuple):
    talk: TalkEntry
    next_start: str | None  # in its session
    revision: int  # grows with each change to the talk or its meeting
    revised_at: str


def find_events(connection: Connection, query: TalkFilter) -> Iterator[TalkEvent]:
    for ids in id_batches(connection, query):
        talks = talk_entries(connection, ids)
        changes = {row[0]: row[1:] for row in _CHANGES.rows(connection, ids=integers(ids))}
        starts = defaultdict(list)
        for row in _STARTS.rows(connection, ids=integers({each.row["meeting_id"] for each in talks})):
            starts[row[:3]].append(row[3])
        for each in talks:
            row, meeting = each.row, each.meeting
            session = starts[row["meeting_id"], row["date"], row["session"]]
            later = (start for start in session if start > (row["start"] or ""))
            count, changed_at = changes.get(row["talk_id"], (0, row["first_seen"]))
            yield TalkEvent(
                each, min(later, default=None), meeting.revision + count, max(changed_at, meeting.revised_at)
            )
