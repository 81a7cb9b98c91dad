"""Writing meetings and their talks over their old rows, so that each keeps its id."""

from collections.abc import Collection, Sequence
from itertools import chain

from sqlalchemy import Table, bindparam, delete, update

from sigcrawl.records import Talk
from sigcrawl.store import indexing
from sigcrawl.store.bulk import insert_tuples
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.accounts import ProgramEntry
from sigcrawl.store.meetings.merging import Merged, MergedTalk
from sigcrawl.store.meetings.pairing import corrected, pair
from sigcrawl.store.meetings.stored import StoredMeeting, StoredTalk, load_meetings
from sigcrawl.store.schema.meetings import meeting, meeting_host, talk, talk_author
from sigcrawl.store.sql import Row, Sql, among, insert_rows, integers, new_ids

# The columns whose changes go to the view `changes`.
_MEETING_FACTS = ("title", "start_date", "end_date", "venue", "status")
_TALK_FACTS = ("title", "authors", "speaker", "affiliations", "date", "start", "session")

_UPDATE_MEETING = Sql(update(meeting).where(meeting.c.meeting_id == bindparam("id")))
_UPDATE_TALK = Sql(update(talk).where(talk.c.talk_id == bindparam("id")))
_DELETE = {
    table: Sql(delete(table).where(among(table.c[0], "ids")))
    for table in (meeting, meeting_host, talk, talk_author)
}


class MeetingRows:
    """The meetings that are being derived anew. Each old row goes to one new meeting or talk, or goes."""

    def __init__(self, journal: Journal, meeting_ids: Collection[int]) -> None:
        self._journal = journal
        self._connection = journal.connection
        self._unread = set(meeting_ids)
        self._unclaimed: dict[int, StoredMeeting] = {}
        self._unclaimed_talks: dict[int, list[StoredTalk]] = {}  # by meeting
        # What this run added, it may complete from further pages without that being a change.
        self._fresh: set[int] = set()

    def write(self, batch: Sequence[Merged]) -> list[int]:
        """Returns the meetings' ids."""
        self._read({key for merged in batch for key in merged.former_ids})
        meetings = list(map(self._meeting, batch))
        self._insert_meetings([each for each in meetings if "meeting_id" not in each.row])
        for merged, stored in zip(batch, meetings, strict=True):
            stored.talks.extend(self._talks(merged, stored.row["meeting_id"]))
        added = [each for stored in meetings for each in stored.talks if "talk_id" not in each.row]
        self._insert_talks(added)
        # No correction can lie over a meeting with no past, so its rows need not be read back for the index.
        new = {s.row["meeting_id"]: s for m, s in zip(batch, meetings, strict=True) if not m.former_ids}
        indexing.refresh_meetings(self._connection, new.keys(), new.values())
        self._journal.to_index |= {each.row["meeting_id"] for each in added}
        self._journal.to_index -= new.keys()
        return [stored.row["meeting_id"] for stored in meetings]

    def remove_unclaimed(self) -> None:
        self._read(self._unread)
        talks = [each.row for each in chain.from_iterable(self._unclaimed_talks.values())]
        titles = {row["talk_id"]: row["title"] for row in talks}
        names = {key: old.row["title"] or old.row["url"] for key, old in self._unclaimed.items()}
        self._delete(titles, talk_author, talk)
        self._delete(names, meeting_host, meeting)
        self._journal.note_removals("talk", titles)
        self._journal.note_removals("meeting", names)
        self._journal.to_index |= {*names, *(row["meeting_id"] for row in talks)}

    def _read(self, meeting_ids: set[int]) -> None:
        for key, old in load_meetings(self._connection, meeting_ids & self._unread).items():
            self._unclaimed[key], self._unclaimed_talks[key] = old, old.talks
            if old.row["first_run"] == self._journal.run_id:
                self._fresh.add(key)
        self._unread -= meeting_ids

    def _delete(self, ids: Collection[int], *tables: Table) -> None:
        for table in tables if ids else ():
            _DELETE[table].run(self._connection, ids=integers(ids))

    def _meeting(self, merged: Merged) -> StoredMeeting:
        """With no talks yet. It has an id only if it takes over an old row."""
        row = {name: getattr(merged.meeting, name) for name in ("society", "year", *_MEETING_FACTS)}
        new = StoredMeeting(row | {"site_id": merged.site_id, "url": merged.url}, merged.hosts, [])
        if free_ids := merged.former_ids & self._unclaimed.keys():
            new.row["meeting_id"] = min(free_ids)
            self._update_meeting(self._unclaimed.pop(min(free_ids)), new)
        return new

    def _insert_meetings(self, meetings: list[StoredMeeting]) -> None:
        if meetings:
            journal, ids = self._journal, new_ids(self._connection, meeting, len(meetings))
            history = {"first_seen": journal.now, "first_run": journal.run_id, "revised_at": journal.now}
            for meeting_id, each in zip(ids, meetings, strict=True):
                each.row.update(history, meeting_id=meeting_id)
            insert_rows(self._connection, meeting, [each.row for each in meetings])
            self._insert_hosts(meetings)
            journal.note_added("meeting", ids)
            journal.to_index.update(ids)

    def _insert_hosts(self, meetings: list[StoredMeeting]) -> None:
        rows = [
            (each.row["meeting_id"], position, host.sig, host.number, site_id)
            for each in meetings
            for position, (host, site_id) in enumerate(each.hosts, 1)
        ]
        insert_tuples(self._connection, meeting_host, rows)

    def _update_meeting(self, old: StoredMeeting, new: StoredMeeting) -> None:
        journal, meeting_id = self._journal, old.row["meeting_id"]
        if old.hosts != new.hosts:
            self._delete([meeting_id], meeting_host)
            self._insert_hosts([new])
        elif new.row.items() <= old.row.items():
            return
        changes = [("number", old.hosts[0][0].number, new.hosts[0][0].number)]
        changes += [(name, old.row[name], new.row[name]) for name in _MEETING_FACTS]
        if meeting_id not in self._fresh and any(before != after for _, before, after in changes):
            journal.note_changes("meeting", meeting_id, changes)
            new.row.update(revision=old.row["revision"] + 1, revised_at=journal.now)
        _UPDATE_MEETING.run(self._connection, id=meeting_id, **new.row)
        journal.to_index.add(meeting_id)

    def _talks(self, merged: Merged, meeting_id: int) -> list[StoredTalk]:
        """Each has an id only if it takes over an old row."""
        talks = [_talk(each, meeting_id, position) for position, each in enumerate(merged.talks, 1)]
        former_ids = sorted(merged.former_ids & self._unclaimed_talks.keys())
        if old := [each for key in former_ids for each in self._unclaimed_talks.pop(key)]:
            entries = [ProgramEntry(Talk(each.row["title"], each.authors)) for each in old]
            pairs = pair(entries, [entry for entry, _ in merged.talks], corrected)
            for place, at in sorted(pairs.items()):
                talks[place].row["talk_id"] = old[at].row["talk_id"]
                self._update_talk(old[at], talks[place])
            for at in sorted({*range(len(old))} - {*pairs.values()}):
                self._unclaimed_talks.setdefault(old[at].row["meeting_id"], []).append(old[at])
        return talks

    def _insert_talks(self, talks: list[StoredTalk]) -> None:
        if talks:
            ids = new_ids(self._connection, talk, len(talks))
            for talk_id, (row, _) in zip(ids, talks, strict=True):
                row["talk_id"], row["first_seen"] = talk_id, self._journal.now
            insert_rows(self._connection, talk, [row for row, _ in talks])
            self._insert_authors(talks)
            self._journal.note_added("talk", ids)

    def _insert_authors(self, talks: list[StoredTalk]) -> None:
        rows = [
            (row["talk_id"], position, each.name, each.affiliation, int(each.speaker), each.other_name)
            for row, authors in talks
            for position, each in enumerate(authors, 1)
        ]
        insert_tuples(self._connection, talk_author, rows)

    def _update_talk(self, old: StoredTalk, new: StoredTalk) -> None:
        journal, talk_id = self._journal, old.row["talk_id"]
        if old.authors != new.authors:
            self._delete([talk_id], talk_author)
            self._insert_authors([new])
        elif new.row.items() <= old.row.items():
            return
        _UPDATE_TALK.run(self._connection, id=talk_id, **new.row)
        journal.to_index |= {old.row["meeting_id"], new.row["meeting_id"]}
        if old.row["status"] != new.row["status"]:
            journal.note_listing("talk", talk_id, is_listed=new.row["status"] == "listed")
        if old.row["meeting_id"] not in self._fresh:
            changes = ((name, old.row[name], new.row[name]) for name in _TALK_FACTS)
            journal.note_changes("talk", talk_id, changes)


def _talk(merged: MergedTalk, meeting_id: int, position: int) -> StoredTalk:
    entry, account = merged
    told, authors = entry.talk, entry.talk.authors
    row: Row = {
        "meeting_id": meeting_id,
        "position": position,
        "date": told.date,
        "start": told.start,
        "session": told.session,
        "title": told.title,
        "authors": ", ".join([author.name for author in authors]) or None,
        "speaker": ", ".join([author.name for author in authors if author.speaker]) or None,
        "affiliations": ", ".join({a.affiliation: None for a in authors if a.affiliation}) or None,
        "status": "withdrawn" if entry.withdrawn else "listed",
        "url": account.url,
        "extracted_by": account.extracted_by,
        "abstract": told.abstract,
        "other_title": told.other_title,
    }
    return StoredTalk(row, authors)
