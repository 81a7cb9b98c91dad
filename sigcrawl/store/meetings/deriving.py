"""The one place where the rows of meetings and talks are made from what pages said."""

import sys
from collections.abc import Collection, Sequence
from itertools import starmap

from sqlalchemy import Connection, bindparam, delete, exists, select

from sigcrawl.store.bulk import insert_tuples
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings import account_rows, joint
from sigcrawl.store.meetings.accounts import Account, Origin
from sigcrawl.store.meetings.meeting_rows import MeetingRows
from sigcrawl.store.meetings.merging import merge
from sigcrawl.store.meetings.stored import MEETINGS_AT_ONCE
from sigcrawl.store.meetings.summaries import MeetingSummary, summarise_site
from sigcrawl.store.schema.meetings import account, meeting, site_meeting, site_meeting_key
from sigcrawl.store.schema.pages import page
from sigcrawl.store.schema.runs import site
from sigcrawl.store.sql import Sql, among, insert_rows, integers

_stored, _key = site_meeting.c, site_meeting_key.c
_DIGESTS = Sql(select(_stored.digest, _stored.meeting_id).where(_stored.site_id == bindparam("site_id")))
_SUMMARIES = select(_stored.digest, _stored.site_id, _stored.meeting_id, _stored.content)
_OF_MEETINGS = Sql(_SUMMARIES.where(among(_stored.meeting_id, "ids")))
_WITH_KEYS = Sql(_SUMMARIES.where(_stored.digest.in_(select(_key.digest).where(among(_key.key, "keys")))))
_DELETE = Sql(delete(site_meeting).where(among(_stored.digest, "digests")))
_DELETE_KEYS = Sql(delete(site_meeting_key).where(among(_key.key, "keys"), among(_key.digest, "digests")))
_UPGRADED_SITES = Sql(
    select(*site.c["site_id", "key", "name", "society"]).where(
        site.c.kind == "talks",
        ~exists().where(_stored.site_id == site.c.site_id),
        exists().where(
            page.c.site_id == site.c.site_id, account.c.page_id == page.c.page_id, account.c.meeting_id > 0
        ),
    )
)
_UPGRADED_MEETINGS = Sql(
    select(meeting.c.meeting_id).where(
        among(meeting.c.site_id, "ids"), ~exists().where(_stored.meeting_id == meeting.c.meeting_id)
    )
)


def derive_meetings(journal: Journal, origin: Origin, hidden_pages: Collection[int]) -> None:
    """Read the site as a whole, less its hidden pages, and write anew the meetings that have changed."""
    connection = journal.connection
    stored = dict(_DIGESTS.rows(connection, site_id=origin.site_id))
    origins = {origin.site_id: origin}
    if not stored:  # an upgrade leaves sites' meetings to be read here, and a joint meeting needs them all
        origins = {row[0]: Origin(*row) for row in _UPGRADED_SITES.rows(connection)} | origins
    accounts: dict[int, Account] = {}
    summaries: list[MeetingSummary] = []
    for each in origins.values():
        own = account_rows.accounts_of_site(connection, each.site_id, hidden_pages)
        accounts |= {one.account_id: one for one in own}
        summaries += summarise_site(
            each, own, account_rows.mentions_of_site(connection, each.site_id, hidden_pages)
        )
    new = [summary for summary in summaries if stored.pop(summary.digest, None) is None]
    upgraded = set(_UPGRADED_MEETINGS.run(connection, ids=integers(origins)).scalars())
    if new or stored or upgraded:
        former_ids = upgraded | {accounts[key].meeting_id for summary in new for key in summary.revisions}
        affected = _Affected(connection, new, gone=stored, meeting_ids={*filter(None, former_ids)})
        wanted = {key for summary in (*affected.summaries, *affected.replaced) for key in summary.revisions}
        others = account_rows.accounts_with_ids(connection, wanted - accounts.keys(), hidden_pages)
        accounts = {
            key: each for key, each in accounts.items() if key in wanted or each.meeting_id in upgraded
        }
        _write(journal, affected, accounts | {each.account_id: each for each in others})


class _Affected:
    """The new summaries, and the stored ones that a match or a former meeting connects them with."""

    def __init__(
        self, connection: Connection, new: list[MeetingSummary], gone: dict[int, int], meeting_ids: set[int]
    ) -> None:
        self._connection = connection
        self._loaded: dict[int, tuple[MeetingSummary, int]] = {}
        self.summaries = dict.fromkeys(new)
        has_several_sites = len({each.site_id for each in new}) > 1
        self.matches = list(joint.matches_between(new, new)) if has_several_sites else []
        self.meeting_ids: set[int] = set()
        self.replaced: list[MeetingSummary] = []  # the stored summaries among them, and those that are gone
        waiting, further_ids = new, meeting_ids | set(gone.values())
        while waiting or further_ids:
            self.meeting_ids |= further_ids
            stored = self._load(_OF_MEETINGS, ids=integers(further_ids))
            self.replaced += stored
            kept = [each for each in stored if each.digest not in gone and each not in self.summaries]
            self.summaries |= dict.fromkeys(kept)
            waiting = waiting + kept
            keys = {key for summary in waiting for key in joint.keys_of(summary)}
            near = [each for each in self._load(_WITH_KEYS, keys=integers(keys)) if each.digest not in gone]
            found = list(joint.matches_between(waiting, near))
            self.matches += found
            further_ids = {self._loaded[other.digest][1] for _, _, other in found} - self.meeting_ids
            waiting = []

    def _load(self, query: Sql, **values: str) -> list[MeetingSummary]:
        rows = query.rows(self._connection, **values)
        for digest, site_id, meeting_id, content in rows:
            if digest not in self._loaded:
                self._loaded[digest] = MeetingSummary.from_json(site_id, content), meeting_id
        return [self._loaded[row[0]][0] for row in rows]


def _write(journal: Journal, affected: _Affected, accounts: dict[int, Account]) -> None:
    connection = journal.connection
    _remove_summaries(connection, affected.replaced)
    rows = MeetingRows(journal, affected.meeting_ids)
    meetings = [
        (summaries, [accounts[key] for summary in summaries for key in summary.revisions if key in accounts])
        for summaries in joint.joined(affected.summaries, affected.matches)
    ]
    meetings.sort(key=lambda each: _first_stored(each[1]))
    meeting_ids: dict[Account, int | None] = dict.fromkeys(accounts.values())
    for start in range(0, len(meetings), MEETINGS_AT_ONCE):
        batch = meetings[start : start + MEETINGS_AT_ONCE]
        members = [each for _, members in batch for each in members]
        account_rows.load_entries(connection, members)
        written = list(zip(rows.write(list(starmap(merge, batch))), batch, strict=True))
        meeting_ids |= {each: key for key, (_, members) in written for each in members}
        _add_summaries(connection, {summary: key for key, (summaries, _) in written for summary in summaries})
        for each in members:
            each.entries = None
    account_rows.assign(connection, meeting_ids)
    rows.remove_unclaimed()


def _first_stored(members: list[Account]) -> tuple[int, int]:
    """When a meeting splits, the part whose talks were stored first keeps its id."""
    with_talks = (each.account_id for each in members if each.description.titles)
    return min(with_talks, default=sys.maxsize), min((each.account_id for each in members), default=0)


def _remove_summaries(connection: Connection, summaries: Sequence[MeetingSummary]) -> None:
    if summaries:
        digests = integers(summary.digest for summary in summaries)
        keys = integers({key for summary in summaries for key in joint.keys_of(summary)})
        _DELETE_KEYS.run(connection, keys=keys, digests=digests)
        _DELETE.run(connection, digests=digests)


def _add_summaries(connection: Connection, meeting_ids: dict[MeetingSummary, int]) -> None:
    rows = [
        {
            "digest": summary.digest,
            "site_id": summary.site_id,
            "meeting_id": meeting_id,
            "content": summary.json,
        }
        for summary, meeting_id in meeting_ids.items()
    ]
    insert_rows(connection, site_meeting, rows)
    keys = [(key, summary.digest) for summary in meeting_ids for key in joint.keys_of(summary)]
    insert_tuples(connection, site_meeting_key, keys)
