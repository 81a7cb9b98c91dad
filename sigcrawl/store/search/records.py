"""The views' rows for a search's matches, in its order."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property
from typing import NamedTuple

from sqlalchemy import Connection, Select, column, func, literal_column, select, table, text

from sigcrawl.records import Host
from sigcrawl.store.schema.meetings import meeting, meeting_host
from sigcrawl.store.schema.runs import change
from sigcrawl.store.search.filters import AnyFilter, MeetingFilter, Searched, TalkFilter
from sigcrawl.store.search.matching import is_undated
from sigcrawl.store.search.meetings import meeting_ids
from sigcrawl.store.search.offers import offer_ids
from sigcrawl.store.search.schema import REVISIONS, search_meetings, search_talks
from sigcrawl.store.search.talks import talk_ids
from sigcrawl.store.sql import Row, Sql, among, integers

ID_COLUMNS = {"talks": "talk_id", "offers": "offer_id", "meetings": "meeting_id"}

_READ_AT_ONCE = 500
# A page's title names the page as well as its meeting. プログラム解析研究会 is a name.
_NAME_OF_THE_PAGE = re.compile(
    r"""[\s:：|｜/・–—-]* [(（【「\[]?
        (?: の? (?:発表|講演|暫定)? プログラム | \b (?:technical\ )? program(?:me)? ) [)）】」\]]?
        (?= $ | \s*[(（:：|｜] | \s[–—-]\s | (?<=[ム)）】」\]])\s )""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_NO_SIG = re.compile(r"(?:第?\s*\d+\s*回|研究(?:発表)?会|例会|\s)*")

_AUTHORS = Sql(
    select(*map(column, ("talk_id", "name", "affiliation", "speaker", "person_id", "institution_id")))
    .select_from(table("talk_authors"))
    .where(among(column("talk_id"), "ids"))
    .order_by(column("talk_id"), column("position"))
)
_HOSTS = Sql(
    select(*meeting_host.c["meeting_id", "sig", "number"])
    .where(among(meeting_host.c.meeting_id, "ids"))
    .order_by(meeting_host.c.meeting_id, meeting_host.c.position)
)
_MOVED_FROM = (
    select(change.c.old)
    .where(change.c.record_id == meeting.c.meeting_id, text(REVISIONS), change.c.record == "meeting")
    .where(change.c.field == "start_date", change.c.old != meeting.c.start_date, change.c.news == 1)
    .where(change.c.old >= func.substr(change.c.at, 1, 10))  # a past date is corrected, and not moved
    .order_by(change.c.change_id.desc())
    .limit(1)
)
_HISTORY = Sql(
    select(*meeting.c["meeting_id", "year", "revision", "revised_at"], _MOVED_FROM.scalar_subquery()).where(
        among(meeting.c.meeting_id, "ids")
    )
)


class AuthorEntry(NamedTuple):
    name: str
    affiliation: str | None
    speaker: int
    person_id: int
    institution_id: int | None


@dataclass(frozen=True)
class MeetingEntry:
    row: Row  # of the view `meetings`
    hosts: list[Host]
    year: int | None
    revision: int
    revised_at: str
    moved_from: str | None  # the first day that its site gave before the present one

    @cached_property
    def name(self) -> str:
        """Its title less the word "program", or else its SIGs and their numbers. It may be empty."""
        title = _NAME_OF_THE_PAGE.sub("", self.row["title"] or "").strip(" :：|｜–—-")
        if title:
            return (
                f"{self.row['sig']} {title}" if self.row["sig"] and _NAMES_NO_SIG.fullmatch(title) else title
            )
        hosts = (
            f"{host.sig or ''} {f'#{host.number}' if host.number else ''}".strip() for host in self.hosts
        )
        return " / ".join(filter(None, hosts))


@dataclass(frozen=True, slots=True)
class TalkEntry:
    row: Row  # of the view `talks`
    authors: list[AuthorEntry]
    meeting: MeetingEntry

    @property
    def setback(self) -> str | None:
        """`withdrawn`, or else that its meeting is `postponed` or `cancelled`."""
        states = self.row["status"], self.meeting.row["status"]
        return next((state for state in states if state not in ("listed", "scheduled")), None)


def find_records(
    connection: Connection, query: AnyFilter, ids: Collection[int] | None = None
) -> Iterator[Row]:
    """Every match as its view's row, read a few at a time. With `ids`, only those among them."""
    wanted = None if ids is None else set(ids)
    if wanted != set():
        for batch in id_batches(connection, query):
            yield from view_rows(
                connection, query.kind, [id for id in batch if wanted is None or id in wanted]
            )


def find_talks(connection: Connection, query: TalkFilter) -> Iterator[TalkEntry]:
    """Every match with its authors and its meeting, read a few at a time."""
    for batch in id_batches(connection, query):
        yield from talk_entries(connection, batch)


def find_meetings(connection: Connection, query: MeetingFilter) -> Iterator[MeetingEntry]:
    for batch in id_batches(connection, query):
        yield from meeting_entries(connection, batch)


def count_undated(connection: Connection, query: TalkFilter | MeetingFilter) -> int:
    indexed = search_talks if isinstance(query, TalkFilter) else search_meetings
    [found] = _ids(connection, query)
    undated = found.where(is_undated(indexed)).order_by(None)
    return connection.scalar(select(func.count()).select_from(undated.subquery())) or 0


def view_columns(connection: Connection, view: Searched) -> list[str]:
    with _rows_of(view).run(connection, ids=integers([])) as result:
        return list(result.keys())


def view_rows(connection: Connection, view: Searched, ids: Sequence[int]) -> list[Row]:
    rows = {row[ID_COLUMNS[view]]: row for row in _rows_of(view).dicts(connection, ids=integers(ids))}
    found = [rows[id] for id in ids if id in rows]
    return list(map(plain_numbers, found)) if view == "offers" else found


def plain_numbers(row: Row) -> Row:
    """PostgreSQL's prices as SQLite gives them: whole where they can be."""
    for name, value in row.items():
        if isinstance(value, Decimal):
            row[name] = float(value) if value % 1 else int(value)
    return row


def talk_entries(connection: Connection, ids: Sequence[int]) -> list[TalkEntry]:
    rows = view_rows(connection, "talks", ids)
    authors = defaultdict(list)
    for row in _AUTHORS.rows(connection, ids=integers(ids)):
        authors[row[0]].append(AuthorEntry._make(row[1:]))
    meetings = {
        entry.row["meeting_id"]: entry
        for entry in meeting_entries(connection, list({row["meeting_id"] for row in rows}))
    }
    return [TalkEntry(row, authors[row["talk_id"]], meetings[row["meeting_id"]]) for row in rows]


def meeting_entries(connection: Connection, ids: Sequence[int]) -> list[MeetingEntry]:
    hosts = defaultdict(list)
    for meeting_id, sig, number in _HOSTS.rows(connection, ids=integers(ids)):
        hosts[meeting_id].append(Host(sig, number))
    history = {row[0]: row[1:] for row in _HISTORY.rows(connection, ids=integers(ids))}
    return [
        MeetingEntry(row, hosts[row["meeting_id"]], *history[row["meeting_id"]])
        for row in view_rows(connection, "meetings", ids)
    ]


def id_batches(connection: Connection, query: AnyFilter) -> Iterator[Sequence[int]]:
    for found in _ids(connection, query):
        with connection.execute(found.execution_options(yield_per=_READ_AT_ONCE)) as result:
            yield from result.scalars().partitions()


def _ids(connection: Connection, query: AnyFilter) -> Iterable[Select[int]]:
    """The matches are those of each statement in turn."""
    if isinstance(query, TalkFilter):
        return [talk_ids(connection, query)]
    if isinstance(query, MeetingFilter):
        return [meeting_ids(connection, query)]
    return offer_ids(connection, query)


@cache
def _rows_of(view: Searched) -> Sql:
    return Sql(
        select(literal_column("*")).select_from(table(view)).where(among(column(ID_COLUMNS[view]), "ids"))
    )
