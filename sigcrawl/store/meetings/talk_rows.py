"""Writing a meeting's talks over their old rows, so that each keeps its id."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import bindparam, delete, select, update

from sigcrawl.records import Author, Talk
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.accounts import Entry
from sigcrawl.store.meetings.merging import Merged, MergedTalk
from sigcrawl.store.meetings.pairing import corrected, pair
from sigcrawl.store.schema.meetings import talk, talk_author
from sigcrawl.store.sql import Row, Sql, among, bound, insert_rows, integers, new_ids

_REPORTED = ("title", "authors", "speaker", "affiliations", "date", "start", "session")
_COLUMNS = ("meeting_id", "position", "status", "url", "extracted_by", "abstract", "other_title", *_REPORTED)

_TALKS = Sql(select(talk).where(among(talk.c.meeting_id, "ids")).order_by(talk.c.meeting_id, talk.c.position))
_AUTHORS = Sql(
    select(*talk_author.c["talk_id", "name", "affiliation", "speaker", "other_name"])
    .where(among(talk_author.c.talk_id, "ids"))
    .order_by(talk_author.c.talk_id, talk_author.c.position)
)
_UPDATE = Sql(update(talk).where(talk.c.talk_id == bindparam("id")).values(bound(*_COLUMNS)))
_DELETE = Sql(delete(talk).where(among(talk.c.talk_id, "ids")))
_DELETE_AUTHORS = Sql(delete(talk_author).where(among(talk_author.c.talk_id, "ids")))


@dataclass(frozen=True, slots=True)
class _Stored:
    row: Row
    talk: Talk


class TalkRows:
    """The talks of the meetings that are being derived anew. Each old row goes to one new talk, or goes."""

    def __init__(self, journal: Journal, meetings: Collection[Row]) -> None:
        self._journal = journal
        self._connection = journal.connection
        # What this run added, it may complete from further pages without that being a change.
        self._fresh = {row["meeting_id"] for row in meetings if row["first_run"] == journal.run_id}
        self._unclaimed = self._load([row["meeting_id"] for row in meetings]) if meetings else {}
        self._of_meeting = defaultdict(list)
        for talk_id, each in self._unclaimed.items():
            self._of_meeting[each.row["meeting_id"]].append(talk_id)

    def _load(self, meeting_ids: list[int]) -> dict[int, _Stored]:
        rows = _TALKS.dicts(self._connection, ids=integers(meeting_ids))
        authors = defaultdict(list)
        talk_ids = integers(row["talk_id"] for row in rows)
        for talk_id, name, affiliation, speaker, other_name in _AUTHORS.rows(self._connection, ids=talk_ids):
            authors[talk_id].append(Author(name, affiliation, bool(speaker), other_name))
        return {
            row["talk_id"]: _Stored(row, Talk(row["title"], tuple(authors[row["talk_id"]]))) for row in rows
        }

    def write(self, meeting_id: int, merged: Merged, former_meeting_ids: set[int]) -> None:
        former = (key for former_id in sorted(former_meeting_ids) for key in self._of_meeting[former_id])
        old = [self._unclaimed[key] for key in former if key in self._unclaimed]
        entries = [each.entry for each in merged.talks]
        pairs = pair([Entry(each.talk) for each in old], entries, corrected) if old else {}
        added = []
        for place, new in enumerate(merged.talks):
            row = _row(new, meeting_id, place + 1)
            if place in pairs:
                self._update(old[pairs[place]], _Stored(row, new.entry.talk))
            else:
                added.append(_Stored(row, new.entry.talk))
        if added:
            self._insert(added)
            self._journal.to_index.add(meeting_id)

    def _insert(self, talks: list[_Stored]) -> None:
        talk_ids = new_ids(self._connection, talk, len(talks))
        for talk_id, each in zip(talk_ids, talks, strict=True):
            each.row["talk_id"] = talk_id
        insert_rows(self._connection, talk, [each.row for each in talks], {"first_seen": self._journal.now})
        authors = [row for each in talks for row in _author_rows(each.row["talk_id"], each.talk)]
        insert_rows(self._connection, talk_author, authors)
        self._journal.note_added("talk", talk_ids)

    def _update(self, old: _Stored, new: _Stored) -> None:
        talk_id = old.row["talk_id"]
        del self._unclaimed[talk_id]
        if old.talk.authors != new.talk.authors:
            _DELETE_AUTHORS.run(self._connection, ids=integers([talk_id]))
            insert_rows(self._connection, talk_author, _author_rows(talk_id, new.talk))
        elif new.row.items() <= old.row.items():
            return
        _UPDATE.run(self._connection, id=talk_id, **new.row)
        self._journal.to_index |= {old.row["meeting_id"], new.row["meeting_id"]}
        if old.row["status"] != new.row["status"]:
            self._journal.note_listing("talk", talk_id, is_listed=new.row["status"] == "listed")
        if old.row["meeting_id"] not in self._fresh:
            self._journal.note_changes(
                "talk", talk_id, ((name, old.row[name], new.row[name]) for name in _REPORTED)
            )

    def remove_unclaimed(self) -> None:
        if self._unclaimed:
            _DELETE_AUTHORS.run(self._connection, ids=integers(self._unclaimed))
            _DELETE.run(self._connection, ids=integers(self._unclaimed))
            self._journal.note_removals("talk", {key: old.talk.title for key, old in self._unclaimed.items()})
            self._journal.to_index |= {old.row["meeting_id"] for old in self._unclaimed.values()}


def _row(merged: MergedTalk, meeting_id: int, position: int) -> Row:
    told = merged.entry.talk
    return {
        "meeting_id": meeting_id,
        "position": position,
        "date": told.date,
        "start": told.start,
        "session": told.session,
        "title": told.title,
        "authors": ", ".join([author.name for author in told.authors]) or None,
        "speaker": ", ".join([author.name for author in told.authors if author.speaker]) or None,
        "affiliations": ", ".join({a.affiliation: None for a in told.authors if a.affiliation}) or None,
        "status": "withdrawn" if merged.entry.withdrawn else "listed",
        "url": merged.account.url,
        "extracted_by": merged.account.extracted_by,
        "abstract": told.abstract,
        "other_title": told.other_title,
    }


def _author_rows(talk_id: int, told: Talk) -> list[Row]:
    return [
        {
            "talk_id": talk_id,
            "position": position,
            "name": author.name,
            "affiliation": author.affiliation,
            "speaker": int(author.speaker),
            "other_name": author.other_name,
        }
        for position, author in enumerate(told.authors, 1)
    ]
