"""Pages and their compressed sources in the database."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, bindparam, delete, exists, insert, null, select, update

from sigcrawl.errors import UnreadablePageError
from sigcrawl.page import Page
from sigcrawl.records import Reading
from sigcrawl.store.compression import DamagedError, compress, decompress
from sigcrawl.store.hashes import hash_bytes, hash_text
from sigcrawl.store.reports import Fetched, KnownPage
from sigcrawl.store.schema.meetings import account, page_note
from sigcrawl.store.schema.pages import page, page_seen, source
from sigcrawl.store.sql import Row, Sql, among, bound, insert_rows, integers, to_json
from sigcrawl.store.times import PATIENCE, before

_ENDING = re.compile(rb"</(?:html|body)", re.IGNORECASE)
_ENDING_BYTES = 256
_CONTENT = (
    *("source_id", "body_hash", "is_whole", "etag", "last_modified", "distrusted_since"),
    *("reader", "records", "links", "extracted_by", "drift"),
)
_this_page = page.c.page_id == bindparam("id")
_this_copy = (_this_page, page.c.source_id == bindparam("source"))

_FIND = Sql(
    select(*page.c[("page_id", "url", *_CONTENT[:-2], "drift")], source.c.currency)
    .join(source)
    .where(page.c.site_id == bindparam("site_id"), among(page.c.url_hash, "hashes"))
)
_URL_HASHES = Sql(select(page.c.url_hash).where(page.c.site_id == bindparam("site_id")))
_INSERT = Sql(insert(page).values(bound("site_id", "url_hash", "url", *_CONTENT)).returning(page.c.page_id))
_UPDATE = Sql(update(page).where(_this_page).values(bound(*_CONTENT)))
_NOTE_READING = Sql(update(page).where(*_this_copy).values(bound("records", "extracted_by", "drift")))
_CONFIRM = Sql(
    update(page).where(*_this_copy).values(distrusted_since=null(), **bound("etag", "last_modified"))
)
_NOTE_READER = Sql(update(page).where(_this_page).values(bound("reader")))
_DISTRUST = Sql(update(page).where(_this_page).values(bound("distrusted_since")))
# Of two crawls that overlap, the later one's mark counts for both.
_SEEN = Sql(
    update(page_seen)
    .where(page_seen.c.page_id == bindparam("id"), page_seen.c.visit_id <= bindparam("visit"))
    .values(visit_id=bindparam("visit"), seen_at=bindparam("at"))
)
_INSERT_SOURCE = Sql(
    insert(source).values(bound("fetched_at", "charset", "currency", "body")).returning(source.c.source_id)
)
_SOURCE = Sql(
    select(*source.c["body", "charset", "currency", "fetched_at"]).where(
        source.c.source_id == bindparam("id")
    )
)
_FETCHED_AT = Sql(select(source.c.fetched_at).where(source.c.source_id == bindparam("id")))
_REWRITE_SOURCE = Sql(
    update(source)
    .where(source.c.source_id == bindparam("id"))
    .values(bound("charset", "currency", "body"))
    .returning(source.c.fetched_at)
)
_DELETE_SOURCES = Sql(delete(source).where(among(source.c.source_id, "ids")))
_UNMET_WITHOUT_MEETINGS = Sql(
    select(page.c.page_id)
    .join(page_seen)
    .where(page.c.site_id == bindparam("site_id"), page_seen.c.seen_at < bindparam("since"))
    .where(~exists().where(account.c.page_id == page.c.page_id))
    .where(~exists().where(page_note.c.page_id == page.c.page_id, page_note.c.mentions != ""))
)
_FORGET_DETAILS = [
    Sql(delete(table).where(among(table.c.page_id, "ids"))) for table in (page_seen, page_note)
]
_FORGET = Sql(delete(page).where(among(page.c.page_id, "ids")).returning(page.c.source_id))


@dataclass(frozen=True, slots=True)
class StoredSource:
    compressed: bytes
    charset: str | None
    currency: str | None
    fetched_at: str

    def page(self, url: str | None) -> Page:
        try:
            return Page(decompress(self.compressed), url, self.charset, self.currency)
        except DamagedError:
            raise UnreadablePageError("its stored copy is damaged") from None


def is_whole(body: bytes) -> bool:
    return bool(_ENDING.search(body, max(len(body) - _ENDING_BYTES, 0)) or _ENDING.search(body))


def find(connection: Connection, site_id: int, url: str) -> KnownPage | None:
    return find_each(connection, site_id, [url]).get(url)


def find_each(connection: Connection, site_id: int, urls: Iterable[str]) -> dict[str, KnownPage]:
    rows = _FIND.rows(connection, site_id=site_id, hashes=integers(map(hash_text, urls)))
    return {row.url: KnownPage(*row) for row in rows}


def url_hashes(connection: Connection, site_id: int) -> set[int]:
    return set(_URL_HASHES.run(connection, site_id=site_id).scalars())


def content(fetched: Fetched, source_id: int, records: int) -> Row:
    return {
        "source_id": source_id,
        "body_hash": hash_bytes(fetched.page.body),
        "is_whole": int(is_whole(fetched.page.body)),
        "etag": fetched.etag,
        "last_modified": fetched.last_modified,
        "distrusted_since": None,
        "reader": fetched.reader,
        "records": records,
        "links": fetched.links,
        "extracted_by": fetched.reading.extracted_by,
        "drift": _drift_json(fetched.reading),
    }


def _drift_json(reading: Reading) -> str | None:
    return to_json(asdict(reading.drift)) if reading.drift else None


def add(
    connection: Connection, site_id: int, visit_id: int, batch: Sequence[Fetched], now: str
) -> list[tuple[int, int]]:
    """New pages, seen in this visit. Returns each one's id and its source's."""
    ids = []
    for fetched in batch:
        source_id = add_source(connection, fetched.page, now)
        place = {"site_id": site_id, "url_hash": hash_text(fetched.url), "url": fetched.url}
        columns = place | content(fetched, source_id, fetched.reading.record_count)
        ids.append((_INSERT.value(connection, **columns), source_id))
    seen = {"visit_id": visit_id, "seen_at": now}
    insert_rows(connection, page_seen, [{"page_id": page_id} for page_id, _ in ids], seen)
    return ids


def rewrite(connection: Connection, page_id: int, columns: Row) -> None:
    _UPDATE.run(connection, id=page_id, **columns)


def note_reading(connection: Connection, page_id: int, source_id: int, reading: Reading) -> None:
    """A source was read anew. Its page's row changes only if that source is its latest."""
    columns = {"records": reading.record_count, "extracted_by": reading.extracted_by}
    _NOTE_READING.run(connection, id=page_id, source=source_id, drift=_drift_json(reading), **columns)


def note_reader(connection: Connection, page_id: int, reader: str) -> None:
    _NOTE_READER.run(connection, id=page_id, reader=reader)


def confirm(connection: Connection, rows: Sequence[Row]) -> None:
    """Pages came unchanged, but with new validators or after a doubt."""
    _CONFIRM.run_many(connection, rows)


def distrust(connection: Connection, page_id: int, since: str | None) -> None:
    _DISTRUST.run(connection, id=page_id, distrusted_since=since)


def mark_seen(connection: Connection, visit_id: int, times: dict[int, str]) -> None:
    _SEEN.run_many(connection, [{"id": key, "visit": visit_id, "at": at} for key, at in times.items()])


def _source_columns(of: Page) -> Row:
    return {"charset": of.charset, "currency": of.currency, "body": compress(of.body)}


def add_source(connection: Connection, of: Page, now: str) -> int:
    source_id: int = _INSERT_SOURCE.value(connection, fetched_at=now, **_source_columns(of))
    return source_id


def load_source(connection: Connection, source_id: int) -> StoredSource | None:
    """None if another process has replaced it."""
    return next((StoredSource(*row) for row in _SOURCE.rows(connection, id=source_id)), None)


def stored_copy(connection: Connection, known: KnownPage) -> Page | None:
    """None if it is damaged, or another process has replaced it."""
    stored = load_source(connection, known.source_id)
    try:
        return stored.page(known.url) if stored else None
    except UnreadablePageError:
        return None


def has_source(connection: Connection, source_id: int, fetched_at: str) -> bool:
    return bool(_FETCHED_AT.value(connection, id=source_id) == fetched_at)


def rewrite_source(connection: Connection, source_id: int, of: Page) -> str:
    """The same bytes came again, perhaps for a damaged copy or another charset. Returns their fetch time."""
    fetched_at: str = _REWRITE_SOURCE.value(connection, id=source_id, **_source_columns(of))
    return fetched_at


def remove_sources(connection: Connection, source_ids: Collection[int]) -> None:
    if source_ids:
        _DELETE_SOURCES.run(connection, ids=integers(source_ids))


def forget(connection: Connection, page_ids: Collection[int]) -> None:
    """With their sources."""
    if page_ids:
        for statement in _FORGET_DETAILS:
            statement.run(connection, ids=integers(page_ids))
        remove_sources(connection, [key for (key,) in _FORGET.rows(connection, ids=integers(page_ids))])


def forget_unmet_without_meetings(connection: Connection, site_id: int, now: str) -> None:
    """Keeps a SIG whose addresses keep changing from growing without bound."""
    rows = _UNMET_WITHOUT_MEETINGS.rows(connection, site_id=site_id, since=before(now, PATIENCE))
    forget(connection, [page_id for (page_id,) in rows])
