"""Keeping the index in step with the records, inside the store's own transactions."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby, islice, starmap
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Table, Text, bindparam, column, delete, insert, select
from sqlalchemy import table as table_clause

from sigcrawl.records import Host
from sigcrawl.store.reports import IMPORTED
from sigcrawl.store.schema.meetings import meeting, meeting_host, talk, talk_author
from sigcrawl.store.schema.runs import site
from sigcrawl.store.search.folding import fold_letters
from sigcrawl.store.search.schema import (
    POSITION_BITS,
    metadata,
    search_days,
    search_meetings,
    search_offers,
    search_talks,
)
from sigcrawl.store.search.terms import PRODUCT, TITLE, meeting_terms, talk_terms
from sigcrawl.store.sql import Row, Sql, among, insert_rows, integers, is_postgres

_MEETINGS_AT_ONCE = 50  # their terms are all in memory
_MEETING_BITS = 26
_DAYS = 2 ** (63 - _MEETING_BITS - POSITION_BITS)
_LAST_DAY = date(2200, 1, 1)
_SIG_ID = re.compile(r"(?<![a-z])sig-?[a-z]+")

_MEETINGS = Sql(
    select(*meeting.c["meeting_id", "society", "venue", "start_date", "year", "status", "title"], site.c.key)
    .outerjoin(site)
    .where(among(meeting.c.meeting_id, "ids"))
)
_HOSTS = Sql(
    select(meeting_host.c.meeting_id, meeting_host.c.sig, meeting_host.c.number)
    .where(among(meeting_host.c.meeting_id, "ids"))
    .order_by(meeting_host.c.meeting_id, meeting_host.c.position)
)
_TALKS = Sql(
    select(
        *talk.c["meeting_id", "position", "talk_id", "date", "status", "first_seen"],
        *talk.c["abstract", "title", "other_title"],
    ).where(among(talk.c.meeting_id, "ids"))
)
_PEOPLE = Sql(
    select(*talk_author.c["talk_id", "name", "other_name", "affiliation"])
    .where(among(talk_author.c.talk_id, "ids"))
    .order_by(talk_author.c.talk_id, talk_author.c.position)
)
_INDEXED_TALKS = Sql(
    select(search_talks)
    .join(search_days, search_talks.c.key.between(search_days.c.key, search_days.c.last_key))
    .where(among(search_days.c.meeting_id, "ids"))
)
_INDEXED_OFFERS = Sql(select(search_offers).where(among(search_offers.c.key, "ids")))
_DELETE_DAYS = Sql(delete(search_days).where(among(search_days.c.meeting_id, "ids")))
_DELETE_MEETINGS = Sql(delete(search_meetings).where(among(search_meetings.c.meeting_id, "ids")))
_DELETE = {
    table: Sql(delete(table).where(among(table.c.key, "ids"))) for table in (search_talks, search_offers)
}


def _fts_change(of: Table) -> Sql:
    """FTS5 takes commands in the column of its own name, and writes out a segment whenever a key falls."""
    name = f"{of.name}_fts"
    fts = table_clause(name, column(name), column("rowid"), column("terms"))
    command = bindparam("command", type_=Text)
    rows = select(command, of.c.key, of.c.terms).where(among(of.c.key, "ids")).order_by(of.c.key)
    return Sql(insert(fts).from_select(list(fts.c), rows))


_FTS = {table: _fts_change(table) for table in (search_talks, search_offers)}


def index_meetings(connection: Connection, meeting_ids: Collection[int]) -> None:
    """Make the index say what the tables now say of these meetings, which may have been deleted."""
    waiting = iter(meeting_ids)
    while some := list(islice(waiting, _MEETINGS_AT_ONCE)):
        _index_meetings(connection, integers(some))


def _index_meetings(connection: Connection, ids: str) -> None:
    before = {row["key"]: row for row in _INDEXED_TALKS.dicts(connection, ids=ids)}
    meetings, days, talks = _rows_of_meetings(connection, ids)
    now = {row["key"]: row for row in talks}
    if before:
        _DELETE_DAYS.run(connection, ids=ids)
        _remove(connection, search_talks, [row for key, row in before.items() if now.get(key) != row])
    _DELETE_MEETINGS.run(connection, ids=ids)
    insert_rows(connection, search_meetings, meetings)
    insert_rows(connection, search_days, days)
    _add(connection, search_talks, [row for key, row in sorted(now.items()) if before.get(key) != row])


def index_offers(connection: Connection, names: Iterable[tuple[int, str]]) -> None:
    _add(
        connection, search_offers, [{"key": key, "terms": PRODUCT.terms(name)} for key, name in sorted(names)]
    )


def unindex_offers(connection: Connection, offer_ids: Collection[int]) -> None:
    if offer_ids:
        _remove(connection, search_offers, _INDEXED_OFFERS.dicts(connection, ids=integers(offer_ids)))


def clear_index(connection: Connection) -> None:
    for table in metadata.sorted_tables:
        connection.execute(delete(table))
    if not is_postgres(connection):
        for table in (search_talks, search_offers):
            connection.exec_driver_sql(f"INSERT INTO {table}_fts ({table}_fts) VALUES ('delete-all')")


def _rows_of_meetings(connection: Connection, ids: str) -> tuple[list[Row], list[Row], list[Row]]:
    """The rows of `search_meetings`, `search_days` and `search_talks`."""
    hosts = _by_first_column(_HOSTS.rows(connection, ids=ids))
    programs = _by_first_column(_TALKS.rows(connection, ids=ids))
    talk_ids = integers(row[1] for program in programs.values() for row in program)
    people = _by_first_column(_PEOPLE.rows(connection, ids=talk_ids))
    meetings: list[Row] = []
    days: list[Row] = []
    talks: list[Row] = []
    for held in _MEETINGS.dicts(connection, ids=ids):
        meeting_id = held["meeting_id"]
        first_day = held["start_date"] or (held["year"] and str(held["year"]))
        first_key = _first_key(meeting_id, first_day)
        sigs = "\n".join(dict.fromkeys(sig for sig, _ in hosts[meeting_id] if sig))
        program = enumerate(sorted(programs[meeting_id]), first_key)
        rows = [
            {
                "key": key,
                "talk_id": talk_id,
                "day": day or first_day,
                "found": first_seen[:10],
                "status": status,
                "sigs": sigs,
                "terms": talk_terms(titles, abstract, people[talk_id]),
            }
            for key, (_, talk_id, day, status, first_seen, abstract, *titles) in program
        ]
        aliases = _aliases(held["title"], held["key"])
        terms = meeting_terms(held["society"], held["venue"], starmap(Host, hosts[meeting_id]), aliases)
        shared = {"meeting_id": meeting_id, "sigs": sigs, "terms": terms}
        own = {"key": first_key, "day": first_day, "status": held["status"]}
        meetings.append({**shared, **own, "terms": TITLE.terms(held["title"]) + terms})
        days += _runs(rows, shared)
        talks += rows
    return meetings, days, talks


def _aliases(heading: str | None, site_key: str | None) -> list[str]:
    """Names such as SIG-FPAI in a meeting's title, and the id that the site list gives its site."""
    named = _SIG_ID.findall(fold_letters(heading or ""))
    return [*named, site_key] if site_key and "://" not in site_key and site_key != IMPORTED else named


def _runs(talks: list[Row], shared: Row) -> Iterator[Row]:
    for (day, status), run in groupby(talks, itemgetter("day", "status")):
        keys = [row["key"] for row in run]
        extent = {"key": keys[0], "last_key": keys[-1], "talks": len(keys)}
        yield {**shared, **extent, "day": day, "year": day and day[:4], "status": status}


def _first_key(meeting_id: int, first_day: str | None) -> int:
    """Keys rise with a meeting's age (undated ones last), then with its id, then with the talk's position."""
    age: int = _DAYS - 1
    with suppress(ValueError):
        age = min(max((_LAST_DAY - date.fromisoformat(f"{first_day}-01-01"[:10])).days, 0), age)
    return (age << _MEETING_BITS | meeting_id) << POSITION_BITS


def _by_first_column(rows: Iterable[Sequence[Any]]) -> defaultdict[int, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[0]].append(row[1:])
    return grouped


def _add(connection: Connection, table: Table, rows: list[Row]) -> None:
    insert_rows(connection, table, rows)
    _change_fts(connection, table, None, rows)


def _remove(connection: Connection, table: Table, rows: list[Row]) -> None:
    if rows:
        _change_fts(connection, table, "delete", rows)
        _DELETE[table].run(connection, ids=integers(row["key"] for row in rows))


def _change_fts(connection: Connection, table: Table, command: str | None, rows: list[Row]) -> None:
    if rows and not is_postgres(connection):
        _FTS[table].run(connection, command=command, ids=integers(row["key"] for row in rows))
