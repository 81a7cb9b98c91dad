"""Accounts in the database."""

from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, or_, select, union, update

from sigcrawl.store.meetings import kinship
from sigcrawl.store.meetings.accounts import (
    LONGEST_MEETING_DAYS,
    Account,
    Origin,
    Outline,
    entries_as_json,
    entries_from_json,
)
from sigcrawl.store.schema.meetings import account, account_key
from sigcrawl.store.schema.pages import page
from sigcrawl.store.schema.runs import site
from sigcrawl.store.sql import Row, Sql, among, bound, insert_rows, integers

_ANY_DAY = 0
_LAST_DAY = 4_000_000
_CONTENT = ("source_id", "is_current", "series", "number", "extracted_by", "outline", "talks")


def _selecting(*conditions: ColumnElement[bool]) -> Sql:
    own = (account.c.source_id, account.c.meeting_id, account.c.is_current, account.c.extracted_by)
    origin = (site.c.site_id, site.c.key, site.c.name, site.c.society)
    columns = (account.c.account_id, page.c.url, *own, account.c.outline, *origin)
    return Sql(select(*columns).select_from(account.join(page).join(site)).where(*conditions))


_keys = account_key.c
_OF_PAGE = _selecting(account.c.page_id == bindparam("page_id"))
_OF_MEETING = _selecting(account.c.meeting_id == bindparam("meeting_id"))
_WITH_KEYS = _selecting(
    account.c.account_id.in_(
        union(
            select(_keys.account_id).where(among(_keys.key, "keys"), _keys.day == _ANY_DAY),
            select(_keys.account_id).where(
                among(_keys.key, "titles"), _keys.day.between(bindparam("first"), bindparam("last"))
            ),
        )
    ),
    func.coalesce(
        or_(account.c.series != bindparam("series"), account.c.number == bindparam("number")), True
    ),
    account.c.account_id != bindparam("account_id"),
)
_TALKS = Sql(select(account.c.talks).where(account.c.account_id == bindparam("id")))
_INSERT = Sql(insert(account).values(bound("page_id", *_CONTENT)).returning(account.c.account_id))
_UPDATE = Sql(update(account).where(account.c.account_id == bindparam("id")).values(bound(*_CONTENT)))
_ASSIGN = Sql(update(account).where(account.c.account_id == bindparam("id")).values(bound("meeting_id")))
_DELETE = Sql(delete(account).where(account.c.account_id == bindparam("id")))
_DELETE_KEYS = Sql(delete(account_key).where(among(_keys.key, "keys"), _keys.account_id == bindparam("id")))


class Shelf:
    """Within one transaction, each account is loaded once and is one object."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._loaded: dict[int, Account] = {}

    def of_page(self, page_id: int) -> list[Account]:
        """The latest first."""
        accounts = self._load(_OF_PAGE, page_id=page_id)
        return sorted(accounts, key=lambda each: (not each.is_current, -each.account_id))

    def of_meeting(self, meeting_id: int) -> list[Account]:
        return self._load(_OF_MEETING, meeting_id=meeting_id)

    def kin(self, twins: Sequence[Account]) -> list[tuple[kinship.Tie, Account, Account]]:
        """The ties of accounts that share a heading. A further twin comes with one tie, which is enough."""
        first = twins[0]
        days, heading = first.outline.days, kinship.heading_of(first)
        series, number = kinship.series(first.outline)
        titles = {title for each in twins for title in each.outline.titles}
        candidates = self._load(
            _WITH_KEYS,
            keys=integers(titles.union(*(kinship.sought_keys(each.outline) for each in twins))),
            titles=integers(titles),
            first=days[0] - LONGEST_MEETING_DAYS if days else _ANY_DAY,
            last=days[-1] if days else _LAST_DAY,
            series=series,
            number=number,
            account_id=first.account_id,
        )
        return [
            (tie, one, other)
            for other in candidates
            for one in (twins[:1] if kinship.heading_of(other) == heading else twins)
            if (tie := kinship.tie(one.outline, other.outline))
        ]

    def _load(self, query: Sql, **values: object) -> list[Account]:
        rows = query.rows(self._connection, **values)
        for account_id, url, source_id, meeting_id, is_current, extracted_by, outline, *origin in rows:
            if account_id not in self._loaded:
                outline = Outline.from_json(Origin(*origin), outline)
                self._loaded[account_id] = Account(
                    account_id, url, source_id, meeting_id, bool(is_current), extracted_by, outline
                )
        return [self._loaded[row[0]] for row in rows]

    def load_entries(self, accounts: Iterable[Account]) -> None:
        for each in accounts:
            if not each.outline.titles:
                each.entries = ()
            elif each.entries is None:
                each.entries = entries_from_json(_TALKS.value(self._connection, id=each.account_id))

    def add(self, page_id: int, new: Account) -> None:
        new.account_id = _INSERT.value(self._connection, page_id=page_id, **_content(new))
        self._loaded[new.account_id] = new
        self._post_keys(new)

    def update(self, revised: Account, former: Outline) -> None:
        _UPDATE.run(self._connection, id=revised.account_id, **_content(revised))
        if revised.outline != former:
            self._take_down_keys(revised.account_id, former, revised.outline)
            self._post_keys(revised)

    def remove(self, old: Account) -> None:
        self._take_down_keys(old.account_id, old.outline)
        _DELETE.run(self._connection, id=old.account_id)

    def assign(self, accounts: Iterable[Account], meeting_id: int | None) -> None:
        for each in accounts:
            if each.meeting_id != meeting_id:
                _ASSIGN.run(self._connection, id=each.account_id, meeting_id=meeting_id)
                each.meeting_id = meeting_id

    def _post_keys(self, of: Account) -> None:
        day = of.outline.days[0] if of.outline.days else _ANY_DAY
        rows = [{"key": key, "day": _ANY_DAY} for key in kinship.posted_keys(of.outline)]
        rows += [{"key": key, "day": day} for key in of.outline.titles]
        insert_rows(self._connection, account_key, rows, {"account_id": of.account_id})

    def _take_down_keys(self, account_id: int, *outlines: Outline) -> None:
        """Keys posted under a name that the site has since lost stay behind. They find nothing."""
        keys = {key for outline in outlines for key in kinship.posted_keys(outline) | outline.titles}
        _DELETE_KEYS.run(self._connection, id=account_id, keys=integers(keys))


def _content(of: Account) -> Row:
    assert of.entries is not None
    series, number = kinship.series(of.outline)
    return {
        "source_id": of.source_id,
        "is_current": int(of.is_current),
        "series": series,
        "number": number,
        "extracted_by": of.extracted_by,
        "outline": of.outline.as_json(),
        "talks": entries_as_json(of.entries),
    }
