"""Accounts and pages' notes in the database."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from sigcrawl.records.programs import Mention, Program
from sigcrawl.store.meetings.accounts import (
    Account,
    Description,
    mention_as_json,
    mention_from_json,
    pack_entries,
    unpack_entries,
)
from sigcrawl.store.schema.meetings import account, page_note
from sigcrawl.store.schema.pages import page, page_seen
from sigcrawl.store.schema.runs import mark, visit
from sigcrawl.store.sql import Row, Sql, among, bound, integers, to_json

_CONTENT = ("source_id", "is_current", "extracted_by", "description", "revision", "changed_run", "talks")


def _selecting(condition: ColumnElement[bool]) -> Sql:
    seen = page_seen.outerjoin(visit, visit.c.visit_id == page_seen.c.visit_id)
    seen_run = select(visit.c.run_id).select_from(seen).where(page_seen.c.page_id == page.c.page_id)
    columns = (account.c.account_id, page.c.url, account.c.meeting_id, *account.c[_CONTENT[:-1]])
    return Sql(
        select(*columns, func.coalesce(seen_run.scalar_subquery(), 0))
        .select_from(account.join(page))
        .where(condition)
    )


_by_id = account.c.account_id == bindparam("id")
_OF_PAGE = _selecting(account.c.page_id == bindparam("page_id"))
_is_shown = ~among(page.c.page_id, "hidden")
_of_site = (page.c.site_id == bindparam("site_id")) & _is_shown
_OF_SITE = _selecting(_of_site)
_WITH_IDS = _selecting(among(account.c.account_id, "ids") & _is_shown)
_beside = account.alias()
_meetings_of_page = select(_beside.c.meeting_id).where(_beside.c.page_id == bindparam("page_id"))
_OF_SAME_MEETINGS = _selecting(
    account.c.meeting_id.in_(_meetings_of_page) & (account.c.page_id != bindparam("page_id"))
)
_TALKS = Sql(select(account.c.account_id, account.c.talks).where(among(account.c.account_id, "ids")))
_INSERT = Sql(
    insert(account).values(bound("page_id", "meeting_id", *_CONTENT)).returning(account.c.account_id)
)
_UPDATE = Sql(update(account).where(_by_id).values(bound(*_CONTENT)))
_DELETE = Sql(delete(account).where(_by_id))
_ASSIGN = Sql(update(account).where(_by_id).values(bound("meeting_id")))

_MENTIONS = Sql(select(page_note.c.mentions).join(page).where(_of_site))
_TAKE_NOTE = Sql(
    delete(page_note).where(page_note.c.page_id == bindparam("page_id")).returning(page_note.c.mentions)
)
_ADD_NOTE = Sql(insert(page_note).values(bound("page_id", "looks_like_program", "mentions")))
_UNMARK = Sql(delete(mark).where(mark.c.name == bindparam("name")))


def derived_mark(site_id: int) -> str:
    return f"meetings_derived_{site_id}"


def mark_stale(connection: Connection, site_id: int) -> None:
    """The site's meetings are to be derived anew when a crawl of it next ends, even if this one is killed."""
    _UNMARK.run(connection, name=derived_mark(site_id))


def accounts_of_page(connection: Connection, page_id: int) -> list[Account]:
    """The latest first, with their talks."""
    accounts = _load(_OF_PAGE.rows(connection, page_id=page_id))
    load_entries(connection, accounts)
    return sorted(accounts, key=lambda each: (not each.is_current, -each.account_id))


def has_own_talks(connection: Connection, page_id: int) -> bool:
    """Whether the page showed a talk that no other page has shown since."""
    own = [each for each in _load(_OF_PAGE.rows(connection, page_id=page_id)) if each.is_current]
    since = max((each.seen_run for each in own), default=0)
    others = _load(_OF_SAME_MEETINGS.rows(connection, page_id=page_id))
    live = (each for each in others if each.is_current and each.seen_run > since)
    return not _shown_titles(own) <= _shown_titles(live)


def _shown_titles(accounts: Iterable[Account]) -> set[int]:
    said = (each.description for each in accounts)
    return {title for each in said for title in set(each.titles).difference(each.withdrawn)}


def accounts_of_site(connection: Connection, site_id: int, hidden_pages: Iterable[int]) -> list[Account]:
    return _load(_OF_SITE.run(connection, site_id=site_id, hidden=integers(hidden_pages)))


def accounts_with_ids(
    connection: Connection, ids: Iterable[int], hidden_pages: Iterable[int]
) -> list[Account]:
    return _load(_WITH_IDS.rows(connection, ids=integers(ids), hidden=integers(hidden_pages)))


def _load(rows: Iterable[Any]) -> list[Account]:
    return [
        Account(key, url, source, meeting, bool(current), by, Description.from_json(json.loads(said)), *runs)
        for key, url, meeting, source, current, by, said, *runs in rows
    ]


def load_entries(connection: Connection, accounts: Iterable[Account]) -> None:
    wanted = {}
    for each in accounts:
        if not each.description.titles:
            each.entries = ()
        elif each.entries is None:
            wanted[each.account_id] = each
    for account_id, talks in _TALKS.rows(connection, ids=integers(wanted)) if wanted else ():
        wanted[account_id].entries = unpack_entries(talks) if talks else ()


def add_account(connection: Connection, page_id: int, new: Account) -> None:
    new.account_id = _INSERT.value(connection, page_id=page_id, meeting_id=new.meeting_id, **_content(new))


def update_account(connection: Connection, revised: Account) -> None:
    _UPDATE.run(connection, id=revised.account_id, **_content(revised))


def remove_account(connection: Connection, old: Account) -> None:
    _DELETE.run(connection, id=old.account_id)


def assign(connection: Connection, meeting_ids: Mapping[Account, int | None]) -> None:
    moved = [
        {"id": each.account_id, "meeting_id": to} for each, to in meeting_ids.items() if each.meeting_id != to
    ]
    _ASSIGN.run_many(connection, moved)


def _content(of: Account) -> Row:
    assert of.entries is not None
    return {
        "source_id": of.source_id,
        "is_current": int(of.is_current),
        "extracted_by": of.extracted_by,
        "description": to_json(of.description.as_json()),
        "revision": of.revision,
        "changed_run": of.changed_run,
        "talks": pack_entries(of.entries),
    }


def mentions_of_site(connection: Connection, site_id: int, hidden_pages: Iterable[int]) -> list[Mention]:
    """Each once, though a menu repeats it on every page."""
    notes = set(_MENTIONS.run(connection, site_id=site_id, hidden=integers(hidden_pages)).scalars())
    return _mentions(sorted({line for note in notes for line in note.split("\n")}))


def _mentions(lines: Iterable[str]) -> list[Mention]:
    return [mention_from_json(line) for line in lines if line]


def take_mentions(connection: Connection, page_id: int) -> tuple[list[Mention], list[Mention]]:
    """Remove a page's note. Returns the mentions that the page showed, and those that it had dropped."""
    shown, _, dropped = (_TAKE_NOTE.value(connection, page_id=page_id) or "").partition("\n\n")
    return _mentions(shown.split("\n")), _mentions(dropped.split("\n"))


def add_note(connection: Connection, page_id: int, program: Program, dropped: Iterable[Mention]) -> None:
    lines = "\n\n".join(
        "\n".join(map(mention_as_json, each)) for each in (program.mentions, dropped)
    ).rstrip()
    if lines or program.looks_like_program:
        flag = int(program.looks_like_program)
        _ADD_NOTE.run(connection, page_id=page_id, looks_like_program=flag, mentions=lines)
