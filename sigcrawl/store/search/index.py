"""Keeping the index in step with the records, inside the store's own transactions."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import groupby
from operator import itemgetter

from sqlalchemy import Connection, Table, Text, bindparam, column, delete, insert, select
from sqlalchemy import table as table_clause

from sigcrawl.store.meetings.stored import StoredMeeting
from sigcrawl.store.reports import IMPORTED
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.schema.runs import site
from sigcrawl.store.search.folding import fold_letters
from sigcrawl.store.search.schema import (
    POSITION_BITS,
    search_days,
    search_meetings,
    search_offers,
    search_talks,
)
from sigcrawl.store.search.terms import PRODUCT, TITLE, meeting_terms, talk_terms
from sigcrawl.store.sql import Row, Sql, among, insert_rows, integers, is_postgres

_MEETING_BITS = 26
_DAYS = 2 ** (63 - _MEETING_BITS - POSITION_BITS)
_LAST_DAY = date(2200, 1, 1)
_SIG_ID = re.compile(r"(?<![a-z])sig-?[a-z]+")

_SITE_KEYS = Sql(select(site.c.site_id, site.c.key).where(among(site.c.site_id, "ids")))
_NAMES = Sql(select(offer.c.offer_id, offer.c.name).where(among(offer.c.offer_id, "ids")))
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


def index_meetings(
    connection: Connection, meeting_ids: Iterable[int], meetings: Collection[StoredMeeting]
) -> list[int]:
    """Make the index tell of these ids' meetings as they now are. One that is not given was deleted.

    Returns the ids of the talks that they had before.
    """
    ids = integers(meeting_ids)
    before = _INDEXED_TALKS.dicts(connection, ids=ids)
    site_keys = dict(_SITE_KEYS.rows(connection, ids=integers(each.row["site_id"] for each in meetings)))
    rows = [_rows(each, site_keys.get(each.row["site_id"])) for each in meetings]
    _DELETE_DAYS.run(connection, ids=ids)
    _DELETE_MEETINGS.run(connection, ids=ids)
    insert_rows(connection, search_meetings, [own for own, _, _ in rows])
    insert_rows(connection, search_days, [day for _, days, _ in rows for day in days])
    _replace(connection, search_talks, before, [talk for _, _, talks in rows for talk in talks])
    return [row["talk_id"] for row in before]


def index_offers(connection: Connection, offer_ids: Iterable[int]) -> None:
    """Make the index say what the table now says of these offers, which may have been deleted."""
    ids = integers(offer_ids)
    rows = [{"key": key, "terms": PRODUCT.terms(name)} for key, name in _NAMES.rows(connection, ids=ids)]
    _replace(connection, search_offers, _INDEXED_OFFERS.dicts(connection, ids=ids), rows)


def clear_index(connection: Connection) -> None:
    for table in (search_meetings, search_days, search_talks, search_offers):
        connection.execute(delete(table))
    if not is_postgres(connection):
        for table in (search_talks, search_offers):
            connection.exec_driver_sql(f"INSERT INTO {table}_fts ({table}_fts) VALUES ('delete-all')")


def _rows(meeting: StoredMeeting, site_key: str | None) -> tuple[Row, list[Row], list[Row]]:
    """Its rows of `search_meetings`, `search_days` and `search_talks`."""
    held, hosts = meeting.row, [host for host, _ in meeting.hosts]
    first_day = held["start_date"] or (held["year"] and str(held["year"]))
    first_key = _first_key(held["meeting_id"], first_day)
    sigs = "\n".join(dict.fromkeys(host.sig for host in hosts if host.sig))
    talks = [
        {
            "key": key,
            "talk_id": row["talk_id"],
            "day": row["date"] or first_day,
            "found": row["first_seen"][:10],
            "status": row["status"],
            "sigs": sigs,
            "terms": talk_terms(row, authors),
        }
        for key, (row, authors) in enumerate(meeting.talks, first_key)
    ]
    terms = meeting_terms(held["society"], held["venue"], hosts, _aliases(held["title"], site_key))
    shared = {"meeting_id": held["meeting_id"], "sigs": sigs, "terms": terms}
    own = {"key": first_key, "day": first_day, "status": held["status"]}
    return shared | own | {"terms": TITLE.terms(held["title"]) + terms}, list(_runs(talks, shared)), talks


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


def _replace(connection: Connection, table: Table, old: list[Row], new: list[Row]) -> None:
    """Rows that are as they were stay in place."""
    if old:
        before, now = ({row["key"]: row for row in rows} for rows in (old, new))
        new = [row for row in new if row != before.get(row["key"])]
        outdated = integers(key for key, row in before.items() if row != now.get(key))
        _change_fts(connection, table, "delete", outdated)
        _DELETE[table].run(connection, ids=outdated)
    insert_rows(connection, table, sorted(new, key=itemgetter("key")))
    _change_fts(connection, table, None, integers(row["key"] for row in new))


def _change_fts(connection: Connection, table: Table, command: str | None, keys: str) -> None:
    if not is_postgres(connection):
        _FTS[table].run(connection, command=command, ids=keys)
