"""The views' rows for a search's matches, in its order."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from sqlalchemy import Connection, column, literal_column, select, table

from sigcrawl.records import Author, Host, Kind
from sigcrawl.store.schema.meetings import meeting_host, talk_author
from sigcrawl.store.search.filters import Filter, TalkFilter
from sigcrawl.store.search.offers import offer_ids
from sigcrawl.store.search.talks import talk_ids
from sigcrawl.store.sql import Row, Sql, among, integers

_READ_AT_ONCE = 500
_ID_COLUMNS = {"talks": "talk_id", "offers": "offer_id", "meetings": "meeting_id"}

_AUTHORS = Sql(
    select(talk_author.c.talk_id, talk_author.c.name, talk_author.c.affiliation, talk_author.c.speaker)
    .where(among(talk_author.c.talk_id, "ids"))
    .order_by(talk_author.c.talk_id, talk_author.c.position)
)
_HOSTS = Sql(
    select(meeting_host.c.meeting_id, meeting_host.c.sig, meeting_host.c.number)
    .where(among(meeting_host.c.meeting_id, "ids"))
    .order_by(meeting_host.c.meeting_id, meeting_host.c.position)
)


@dataclass(frozen=True, slots=True)
class MeetingEntry:
    row: Row  # of the view `meetings`
    hosts: list[Host]

    @property
    def name(self) -> str:
        """Its title or, lacking one, its SIGs and their numbers. It may be empty."""
        hosts = (
            f"{host.sig or ''} {f'#{host.number}' if host.number else ''}".strip() for host in self.hosts
        )
        return self.row["title"] or " / ".join(filter(None, hosts))


@dataclass(frozen=True, slots=True)
class TalkEntry:
    row: Row  # of the view `talks`
    authors: list[Author]
    meeting: MeetingEntry


def find_records(connection: Connection, query: Filter, ids: Collection[int] | None = None) -> Iterator[Row]:
    """Every match as its view's row, read a few at a time. With `ids`, only those among them."""
    wanted = None if ids is None else set(ids)
    if wanted != set():
        for batch in _id_batches(connection, query):
            yield from view_rows(
                connection, query.kind, [id for id in batch if wanted is None or id in wanted]
            )


def find_talks(connection: Connection, query: TalkFilter) -> Iterator[TalkEntry]:
    """Every match with its authors and its meeting, read a few at a time."""
    for batch in _id_batches(connection, query):
        yield from talk_entries(connection, batch)


def view_columns(connection: Connection, kind: Kind) -> list[str]:
    return [described[0] for described in _rows_of(kind).run(connection, ids=integers([])).description]


def view_rows(connection: Connection, view: str, ids: Sequence[int]) -> list[Row]:
    rows = {row[_ID_COLUMNS[view]]: row for row in _rows_of(view).dicts(connection, ids=integers(ids))}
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
    authors = talk_authors(connection, ids)
    meetings = {
        entry.row["meeting_id"]: entry
        for entry in meeting_entries(connection, list({row["meeting_id"] for row in rows}))
    }
    return [TalkEntry(row, authors[row["talk_id"]], meetings[row["meeting_id"]]) for row in rows]


def talk_authors(connection: Connection, ids: Sequence[int]) -> defaultdict[int, list[Author]]:
    authors = defaultdict(list)
    for talk_id, name, affiliation, speaker in _AUTHORS.rows(connection, ids=integers(ids)):
        authors[talk_id].append(Author(name, affiliation, bool(speaker)))
    return authors


def meeting_entries(connection: Connection, ids: Sequence[int]) -> list[MeetingEntry]:
    hosts = defaultdict(list)
    for meeting_id, sig, number in _HOSTS.rows(connection, ids=integers(ids)):
        hosts[meeting_id].append(Host(sig, number))
    return [MeetingEntry(row, hosts[row["meeting_id"]]) for row in view_rows(connection, "meetings", ids)]


@cache
def _rows_of(view: str) -> Sql:
    return Sql(
        select(literal_column("*")).select_from(table(view)).where(among(column(_ID_COLUMNS[view]), "ids"))
    )


def _id_batches(connection: Connection, query: Filter) -> Iterator[Sequence[int]]:
    ids = talk_ids(connection, query) if isinstance(query, TalkFilter) else offer_ids(connection, query)
    with connection.execute(ids.execution_options(yield_per=_READ_AT_ONCE)) as result:
        yield from result.scalars().partitions()
