"""Writing meetings anew from their accounts, over the old rows."""

import sys
from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import bindparam, delete, insert, select, update

from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.accounts import Account
from sigcrawl.store.meetings.kinship import Tie, group, heading_of
from sigcrawl.store.meetings.merging import Hosting, Merged, merge
from sigcrawl.store.meetings.names import aliases
from sigcrawl.store.meetings.shelf import Shelf
from sigcrawl.store.meetings.talk_rows import TalkRows
from sigcrawl.store.schema.meetings import meeting, meeting_host
from sigcrawl.store.sql import Row, Sql, among, bound, insert_rows, integers

_TOLD = ("title", "start_date", "end_date", "venue", "status")
_COLUMNS = ("site_id", "society", "url", "year", "revision", "revised_at", *_TOLD)

_MEETINGS = Sql(select(meeting).where(among(meeting.c.meeting_id, "ids")))
_HOSTS = Sql(
    select(meeting_host).where(meeting_host.c.meeting_id == bindparam("id")).order_by(meeting_host.c.position)
)
_INSERT = Sql(
    insert(meeting).values(bound(*_COLUMNS, "first_seen", "first_run")).returning(meeting.c.meeting_id)
)
_UPDATE = Sql(update(meeting).where(meeting.c.meeting_id == bindparam("id")).values(bound(*_COLUMNS)))
_DELETE = Sql(delete(meeting).where(among(meeting.c.meeting_id, "ids")))
_DELETE_HOSTS = Sql(delete(meeting_host).where(among(meeting_host.c.meeting_id, "ids")))


def derive(journal: Journal, shelf: Shelf, touched: Iterable[Account], vacated: set[int]) -> None:
    """Derive every meeting that the touched accounts have a bearing on, and those that lost an account."""
    accounts, ties = _neighbourhood(shelf, touched)
    old_ids = vacated | {account.meeting_id for account in accounts if account.meeting_id}
    rows = _MEETINGS.dicts(journal.connection, ids=integers(old_ids)) if old_ids else []
    unclaimed = {row["meeting_id"]: row for row in rows}
    talks = TalkRows(journal, unclaimed.values())
    for members in sorted(group(accounts, ties), key=_seniority):
        if not any(account.outline.titles or account.outline.announced for account in members):
            shelf.assign(members, None)
            continue
        shelf.load_entries(members)
        merged = merge(members)
        former_ids = {account.meeting_id for account in members if account.meeting_id}
        if heirs := former_ids & unclaimed.keys():
            meeting_id = min(heirs)
            if _update(journal, unclaimed.pop(meeting_id), merged):
                journal.to_index.add(meeting_id)
        else:
            meeting_id = _insert(journal, merged)
            journal.to_index.add(meeting_id)
        talks.write(meeting_id, merged, former_ids)
        shelf.assign(members, meeting_id)
    talks.remove_unclaimed()
    if unclaimed:
        _DELETE_HOSTS.run(journal.connection, ids=integers(unclaimed))
        _DELETE.run(journal.connection, ids=integers(unclaimed))
        journal.note_removals("meeting", {key: row["title"] or row["url"] for key, row in unclaimed.items()})
        journal.to_index.update(unclaimed)


def _seniority(members: list[Account]) -> int:
    """When a meeting splits, the part whose talks were stored first keeps its id."""
    return min((account.account_id for account in members if account.outline.titles), default=sys.maxsize)


def _neighbourhood(
    shelf: Shelf, touched: Iterable[Account]
) -> tuple[list[Account], list[tuple[Tie, Account, Account]]]:
    """All accounts that ties or a former meeting connect with the touched ones, and those ties."""
    reached: dict[Account, None] = {}
    waiting = dict.fromkeys(touched)
    meeting_ids: set[int | None] = {None}
    ties = []
    while waiting:
        reached |= waiting
        twins = defaultdict(list)
        for account in waiting:
            twins[heading_of(account)].append(account)
        found = [tie for each in twins.values() for tie in shelf.kin(each)]
        ties += found
        further_ids = {account.meeting_id for account in waiting} - meeting_ids
        meeting_ids |= further_ids
        mates = [account for key in further_ids if key for account in shelf.of_meeting(key)]
        waiting = {other: None for other in [*(tie[2] for tie in found), *mates] if other not in reached}
    return list(reached), ties


def _columns(merged: Merged) -> Row:
    told = {name: getattr(merged.meeting, name) for name in ("society", *_TOLD)}
    year = int(told["start_date"][:4]) if told["start_date"] else None
    return {"site_id": merged.lead.outline.origin.site_id, "url": merged.lead.url, "year": year, **told}


def _host_rows(hostings: list[Hosting]) -> list[Row]:
    rows = []
    for position, hosting in enumerate(hostings, 1):
        stated, site_name = hosting.host.sig, hosting.origin.name
        is_the_sites_own = not aliases(stated) or aliases(stated) & aliases(site_name)
        rows.append(
            {
                "position": position,
                "sig": site_name if site_name and is_the_sites_own else stated,
                "number": hosting.host.number,
                "site_id": hosting.origin.site_id,
                "stated_sig": stated,
            }
        )
    return rows


def _insert(journal: Journal, merged: Merged) -> int:
    connection = journal.connection
    meeting_id: int = _INSERT.value(
        connection,
        first_seen=journal.now,
        first_run=journal.run_id,
        revision=0,
        revised_at=journal.now,
        **_columns(merged),
    )
    insert_rows(connection, meeting_host, _host_rows(merged.hostings), {"meeting_id": meeting_id})
    journal.note("meeting", [meeting_id], "added")
    return meeting_id


def _update(journal: Journal, old: Row, merged: Merged) -> bool:
    """Whether anything differed."""
    connection, meeting_id = journal.connection, old["meeting_id"]
    new = _columns(merged)
    old_hosts, new_hosts = _HOSTS.dicts(connection, id=meeting_id), _host_rows(merged.hostings)
    # `sig` is left out: `spelling` may have settled it since.
    stated = [
        [(row["stated_sig"], row["number"], row["site_id"]) for row in rows]
        for rows in (old_hosts, new_hosts)
    ]
    if stated[0] == stated[1] and new.items() <= old.items():
        return False
    is_revised = old["first_run"] != journal.run_id and any(old[name] != new[name] for name in _TOLD)
    revised_at = journal.now if is_revised else old["revised_at"]
    _UPDATE.run(
        connection, id=meeting_id, revision=old["revision"] + is_revised, revised_at=revised_at, **new
    )
    if stated[0] != stated[1]:
        _DELETE_HOSTS.run(connection, ids=integers([meeting_id]))
        insert_rows(connection, meeting_host, new_hosts, {"meeting_id": meeting_id})
    if old["first_run"] != journal.run_id:
        number = ("number", old_hosts[0]["number"], new_hosts[0]["number"])
        journal.note_changes(
            "meeting", meeting_id, [number, *((name, old[name], new[name]) for name in _TOLD)]
        )
    return True
