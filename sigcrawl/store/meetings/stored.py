"""A meeting's rows in memory. The search index and the people are derived from these."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, select

from sigcrawl.records import Author, Host
from sigcrawl.store.schema.meetings import meeting, meeting_host, talk, talk_author
from sigcrawl.store.sql import Row, Sql, among, integers

MEETINGS_AT_ONCE = 32  # so that a large site's talks are never all in memory

_MEETINGS = Sql(select(meeting).where(among(meeting.c.meeting_id, "ids")).order_by(meeting.c.meeting_id))
_HOSTS = Sql(
    select(*meeting_host.c["meeting_id", "sig", "number", "site_id"])
    .where(among(meeting_host.c.meeting_id, "ids"))
    .order_by(*meeting_host.primary_key)
)
_TALKS = Sql(select(talk).where(among(talk.c.meeting_id, "ids")).order_by(talk.c.position, talk.c.talk_id))
_AUTHORS = Sql(
    select(*talk_author.c["talk_id", "name", "affiliation", "speaker", "other_name"])
    .where(among(talk_author.c.talk_id, "ids"))
    .order_by(*talk_author.primary_key)
)


class StoredTalk(NamedTuple):
    row: Row
    authors: tuple[Author, ...]


class StoredMeeting(NamedTuple):
    row: Row
    hosts: list[tuple[Host, int]]  # each with the id of the site that named it
    talks: list[StoredTalk]


def load_meetings(connection: Connection, meeting_ids: Collection[int]) -> dict[int, StoredMeeting]:
    """Those that exist, by id."""
    if not meeting_ids:
        return {}
    ids = integers(meeting_ids)
    meetings = {row["meeting_id"]: StoredMeeting(row, [], []) for row in _MEETINGS.dicts(connection, ids=ids)}
    for meeting_id, sig, number, site_id in _HOSTS.rows(connection, ids=ids):
        meetings[meeting_id].hosts.append((Host(sig, number), site_id))
    talks = _TALKS.dicts(connection, ids=ids)
    authors = defaultdict(list)
    talk_ids = integers(row["talk_id"] for row in talks)
    for talk_id, name, affiliation, speaker, other_name in _AUTHORS.rows(connection, ids=talk_ids):
        authors[talk_id].append(Author(name, affiliation, bool(speaker), other_name))
    for row in talks:
        meetings[row["meeting_id"]].talks.append(StoredTalk(row, tuple(authors[row["talk_id"]])))
    return meetings
