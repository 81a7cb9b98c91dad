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
from sigcrawl.store.meetings.site_meetings import SiteMeeting, site_meetings
from sigcrawl.store.meetings.stored import MEETINGS_AT_ONCE
from sigcrawl.store.schema.meetings import account, meeting, site_meeting, site_meeting_key
from sigcrawl.store.schema.pages import page
from sigcrawl.store.schema.runs import site
from sigcrawl.store.sql import Sql, among, insert_rows, integers

_view, _key = site_meeting.c, site_meeting_key.c
_DIGESTS = Sql(select(_view.digest, _view.meeting_id).where(_view.site_id == bindparam("site_id")))
_VIEWS = select(_view.digest, _view.site_id, _view.meeting_id, _view.content)
_OF_MEETINGS = Sql(_VIEWS.where(among(_view.meeting_id, "ids")))
_WITH_KEYS = Sql(_VIEWS.where(_view.digest.in_(select(_key.digest).where(among(_key.key, "keys")))))
_DELETE = Sql(delete(site_meeting).where(among(_view.digest, "digests")))
_DELETE_KEYS = Sql(delete(site_meeting_key).where(among(_key.key, "keys"), among(_key.digest, "digests")))
_UPGRADED_SITES = Sql(
    select(*site.c["site_id", "key", "name", "society"]).where(
        site.c.kind == "talks",
        ~exists().where(_view.site_id == site.c.site_id),
        exists().where(
            page.c.site_id == site.c.site_id, account.c.page_id == page.c.page_id, account.c.meeting_id > 0
        ),
    )
)
_UPGRADED_MEETINGS = Sql(
    select(meeting.c.meeting_id).where(
        among(meeting.c.site_id, "ids"), ~exists().where(_view.meeting_id == meeting.c.meeting_id)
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
    views: list[SiteMeeting] = []
    for each in origins.values():
        own = account_rows.accounts_of_site(connection, each.site_id, hidden_pages)
        accounts |= {one.account_id: one for one in own}
        views += site_meetings(
            each, own, account_rows.mentions_of_site(connection, each.site_id, hidden_pages)
        )
    new = [view for view in views if stored.pop(view.digest, None) is None]
    upgraded = set(_UPGRADED_MEETINGS.run(connection, ids=integers(origins)).scalars())
    if new or stored or upgraded:
        former_ids = upgraded | {accounts[key].meeting_id for view in new for key in view.revisions}
        neighbourhood = _Neighbourhood(connection, new, gone=stored, meeting_ids={*filter(None, former_ids)})
        wanted = {key for view in (*neighbourhood.views, *neighbourhood.replaced) for key in view.revisions}
        others = account_rows.accounts_with_ids(connection, wanted - accounts.keys(), hidden_pages)
        accounts = {
            key: each for key, each in accounts.items() if key in wanted or each.meeting_id in upgraded
        }
        _write(journal, neighbourhood, accounts | {each.account_id: each for each in others})


class _Neighbourhood:
    """The new views of meetings, and the stored ones that a tie or a former meeting connects them with."""

    def __init__(
        self, connection: Connection, new: list[SiteMeeting], gone: dict[int, int], meeting_ids: set[int]
    ) -> None:
        self._connection = connection
        self._loaded: dict[int, tuple[SiteMeeting, int]] = {}
        self.views = dict.fromkeys(new)
        self.ties = list(joint.ties_between(new, new)) if len({view.site_id for view in new}) > 1 else []
        self.meeting_ids: set[int] = set()
        self.replaced: list[SiteMeeting] = []  # the stored views among them, and those that are gone
        waiting, further_ids = new, meeting_ids | set(gone.values())
        while waiting or further_ids:
            self.meeting_ids |= further_ids
            mates = self._load(_OF_MEETINGS, ids=integers(further_ids))
            self.replaced += mates
            mates = [view for view in mates if view.digest not in gone and view not in self.views]
            self.views |= dict.fromkeys(mates)
            waiting = waiting + mates
            keys = {key for view in waiting for key in joint.keys_of(view)}
            near = [view for view in self._load(_WITH_KEYS, keys=integers(keys)) if view.digest not in gone]
            found = list(joint.ties_between(waiting, near))
            self.ties += found
            further_ids = {self._loaded[other.digest][1] for _, _, other in found} - self.meeting_ids
            waiting = []

    def _load(self, query: Sql, **values: str) -> list[SiteMeeting]:
        rows = query.rows(self._connection, **values)
        for digest, site_id, meeting_id, content in rows:
            if digest not in self._loaded:
                self._loaded[digest] = SiteMeeting.from_json(site_id, content), meeting_id
        return [self._loaded[row[0]][0] for row in rows]


def _write(journal: Journal, neighbourhood: _Neighbourhood, accounts: dict[int, Account]) -> None:
    connection = journal.connection
    _remove_views(connection, neighbourhood.replaced)
    rows = MeetingRows(journal, neighbourhood.meeting_ids)
    meetings = [
        (views, [accounts[key] for view in views for key in view.revisions if key in accounts])
        for views in joint.joined(neighbourhood.views, neighbourhood.ties)
    ]
    meetings.sort(key=lambda each: _seniority(each[1]))
    meeting_ids: dict[Account, int | None] = dict.fromkeys(accounts.values())
    for start in range(0, len(meetings), MEETINGS_AT_ONCE):
        batch = meetings[start : start + MEETINGS_AT_ONCE]
        members = [each for _, members in batch for each in members]
        account_rows.load_entries(connection, members)
        written = list(zip(rows.write(list(starmap(merge, batch))), batch, strict=True))
        meeting_ids |= {each: key for key, (_, members) in written for each in members}
        _add_views(connection, {view: key for key, (views, _) in written for view in views})
        for each in members:
            each.entries = None
    account_rows.assign(connection, meeting_ids)
    rows.remove_unclaimed()


def _seniority(members: list[Account]) -> tuple[int, int]:
    """When a meeting splits, the part whose talks were stored first keeps its id."""
    with_talks = (each.account_id for each in members if each.description.titles)
    return min(with_talks, default=sys.maxsize), min((each.account_id for each in members), default=0)


def _remove_views(connection: Connection, views: Sequence[SiteMeeting]) -> None:
    if views:
        digests = integers(view.digest for view in views)
        keys = integers({key for view in views for key in joint.keys_of(view)})
        _DELETE_KEYS.run(connection, keys=keys, digests=digests)
        _DELETE.run(connection, digests=digests)


def _add_views(connection: Connection, meeting_ids: dict[SiteMeeting, int]) -> None:
    rows = [
        {"digest": view.digest, "site_id": view.site_id, "meeting_id": meeting_id, "content": view.json}
        for view, meeting_id in meeting_ids.items()
    ]
    insert_rows(connection, site_meeting, rows)
    keys = [(key, view.digest) for view in meeting_ids for key in joint.keys_of(view)]
    insert_tuples(connection, site_meeting_key, keys)
