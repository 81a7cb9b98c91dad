"""Writing meetings over their old rows, so that each keeps its id."""

from collections.abc import Collection

from sqlalchemy import bindparam, delete, insert, select, update

from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.merging import Merged
from sigcrawl.store.meetings.talk_rows import TalkRows
from sigcrawl.store.schema.meetings import meeting, meeting_host
from sigcrawl.store.sql import Row, Sql, among, bound, insert_rows, integers

_REPORTED = ("title", "start_date", "end_date", "venue", "status")
_FACTS = ("society", "year", *_REPORTED)
_COLUMNS = ("site_id", "url", "revision", "revised_at", *_FACTS)

_MEETINGS = Sql(select(meeting).where(among(meeting.c.meeting_id, "ids")))
_HOSTS = Sql(
    select(*meeting_host.c["position", "sig", "number", "site_id"])
    .where(meeting_host.c.meeting_id == bindparam("id"))
    .order_by(meeting_host.c.position)
)
_INSERT = Sql(
    insert(meeting).values(bound(*_COLUMNS, "first_seen", "first_run")).returning(meeting.c.meeting_id)
)
_UPDATE = Sql(update(meeting).where(meeting.c.meeting_id == bindparam("id")).values(bound(*_COLUMNS)))
_DELETE = Sql(delete(meeting).where(among(meeting.c.meeting_id, "ids")))
_DELETE_HOSTS = Sql(delete(meeting_host).where(among(meeting_host.c.meeting_id, "ids")))


class MeetingRows:
    """The meetings that are being derived anew. Each old row goes to one new meeting, or goes."""

    def __init__(self, journal: Journal, meeting_ids: Collection[int]) -> None:
        self._journal = journal
        self._connection = journal.connection
        rows = _MEETINGS.dicts(self._connection, ids=integers(meeting_ids)) if meeting_ids else []
        self._unclaimed = {row["meeting_id"]: row for row in rows}
        self._talks = TalkRows(journal, rows)

    def write(self, merged: Merged, former_ids: set[int]) -> int:
        """`former_ids` are of the meetings that its accounts belonged to. Returns its id."""
        columns = {name: getattr(merged.meeting, name) for name in _FACTS}
        columns |= {"site_id": merged.site_id, "url": merged.url}
        hosts = [
            {"position": position, "sig": host.sig, "number": host.number, "site_id": site_id}
            for position, (host, site_id) in enumerate(merged.hosts, 1)
        ]
        if heirs := former_ids & self._unclaimed.keys():
            meeting_id = min(heirs)
            self._update(self._unclaimed.pop(meeting_id), columns, hosts)
        else:
            meeting_id = self._insert(columns, hosts)
        self._talks.write(meeting_id, merged, former_ids)
        return meeting_id

    def _insert(self, columns: Row, hosts: list[Row]) -> int:
        journal = self._journal
        history = {"first_seen": journal.now, "first_run": journal.run_id, "revised_at": journal.now}
        meeting_id: int = _INSERT.value(self._connection, revision=0, **history, **columns)
        insert_rows(self._connection, meeting_host, hosts, {"meeting_id": meeting_id})
        journal.note_added("meeting", [meeting_id])
        journal.to_index.add(meeting_id)
        return meeting_id

    def _update(self, old: Row, new: Row, hosts: list[Row]) -> None:
        journal, meeting_id = self._journal, old["meeting_id"]
        old_hosts = _HOSTS.dicts(self._connection, id=meeting_id)
        if old_hosts != hosts:
            _DELETE_HOSTS.run(self._connection, ids=integers([meeting_id]))
            insert_rows(self._connection, meeting_host, hosts, {"meeting_id": meeting_id})
        elif new.items() <= old.items():
            return
        changes = [("number", old_hosts[0]["number"], hosts[0]["number"])]
        changes += [(name, old[name], new[name]) for name in _REPORTED]
        history = {"revision": old["revision"], "revised_at": old["revised_at"]}
        # What this run added, it may complete from further pages without that being a change.
        if old["first_run"] != journal.run_id and any(before != after for _, before, after in changes):
            journal.note_changes("meeting", meeting_id, changes)
            history = {"revision": old["revision"] + 1, "revised_at": journal.now}
        _UPDATE.run(self._connection, id=meeting_id, **history, **new)
        journal.to_index.add(meeting_id)

    def remove_unclaimed(self) -> None:
        self._talks.remove_unclaimed()
        if self._unclaimed:
            _DELETE_HOSTS.run(self._connection, ids=integers(self._unclaimed))
            _DELETE.run(self._connection, ids=integers(self._unclaimed))
            names = {key: row["title"] or row["url"] for key, row in self._unclaimed.items()}
            self._journal.note_removals("meeting", names)
            self._journal.to_index.update(self._unclaimed)
