"""The tables beneath the views. A change here needs a migration.

Only integers, text and bytes are used, so that rows pass to and from both drivers unconverted:
times are ISO 8601 in UTC, flags are 0 or 1, and money is in millionths.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)

REVISION = "0001"
VERSION_TABLE = "sigcrawl_version"

# SQLite makes a key its rowid only under the name INTEGER, which holds 64 bits there anyway.
Int = BigInteger().with_variant(Integer(), "sqlite")

metadata = MetaData()


def _id(name: str) -> Column[int]:
    return Column(name, Int, primary_key=True)


def _required(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _optional(*names: str, kind: Any = Text) -> list[Column[Any]]:
    return [Column(name, kind) for name in names]


def _only_where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": text(condition), "postgresql_where": text(condition)}


def _link(table: str, **options: Any) -> Column[int]:
    return Column(f"{table}_id", Int, ForeignKey(f"{table}.{table}_id"), **{"nullable": False, **options})


# ---- Sites and runs

site = Table(
    "site",
    metadata,
    _id("site_id"),
    _required("kind"),
    _required("key"),  # the site list's id, or the start URL
    *_optional("name", "society", "within"),
    Column("reported_state", Text),  # the health that `nightly` last told of
    UniqueConstraint("kind", "key"),
)

run = Table(
    "run", metadata, _id("run_id"), _required("command"), _required("started_at"), *_optional("finished_at")
)

visit = Table(
    "visit",  # one site in one run
    metadata,
    _id("visit_id"),
    _link("run"),
    _link("site"),
    _required("crawled", Int),  # imports and re-readings say nothing of a site's health
    _required("started_at"),
    _required("status"),
    *_optional("finished_at", "problem"),
    *_optional("pages", "unchanged", "records", "added", "changed", "lost", "collapsed", kind=Int),
    Index("visit_by_run", "run_id"),
    Index("visit_by_site", "site_id", "visit_id"),
    sqlite_autoincrement=True,
)

change = Table(
    "change",
    metadata,
    _id("change_id"),
    _required("run_id", Int),
    _required("site_id", Int),
    _required("at"),
    _required("record"),  # meeting, talk or offer
    _required("record_id", Int),
    _required("event"),  # added, changed, withdrawn, gone, back, merged or removed
    *_optional("field", "old", "new"),
    _required("news", Int),
    Index("change_by_run", "run_id", "site_id", "record_id"),
    sqlite_autoincrement=True,
)

watch = Table(
    "watch", metadata, Column("name", Text, primary_key=True), _required("kind"), _required("query")
)

mark = Table("mark", metadata, Column("name", Text, primary_key=True), _required("value", Int))

backlog = Table("backlog", metadata, _required("site_id", Int), _required("ids"))  # JSON; see backlog.py

# ---- What each page said

source = Table(
    "source",
    metadata,
    _id("source_id"),
    _required("fetched_at"),
    *_optional("charset", "currency"),
    _required("body", LargeBinary),  # Zstandard
)

page = Table(
    "page",
    metadata,
    _id("page_id"),
    _link("site"),
    _required("url_hash", Int),  # PostgreSQL cannot index a long address
    _required("url"),
    _link("source"),
    _required("body_hash", Int),
    _required("is_whole", Int),  # the body ends as a document does
    *_optional("etag", "last_modified", "drift", "distrusted_since"),
    _required("reader"),
    _required("extracted_by"),
    _required("records", Int),
    _required("links"),
    Index("page_by_url", "site_id", "url_hash", unique=True),
)

# Apart from `page`, so that a night without changes rewrites only these few bytes.
page_seen = Table(
    "page_seen", metadata, _link("page", primary_key=True), _required("visit_id", Int), _required("seen_at")
)

account = Table(
    "account",  # one page's account of one meeting
    metadata,
    _id("account_id"),
    _link("page", index=True),
    _link("source"),
    Column("meeting_id", Int, index=True),
    _required("is_current", Int),  # 0 once the address has moved on to another meeting
    *_optional("series", "number", kind=Int),  # lets a search for kin skip the rest of a numbered series
    _required("extracted_by"),
    _required("outline"),  # JSON: what tells one meeting from another
    _required("talks"),  # JSON
    sqlite_autoincrement=True,
)

account_key = Table(
    "account_key",  # finds the accounts that may describe the same meeting
    metadata,
    Column("key", Int, primary_key=True),
    Column("day", Int, primary_key=True),
    Column("account_id", Int, primary_key=True),
    sqlite_with_rowid=False,
)

sighting = Table(
    "sighting",  # the offers that a page shows now
    metadata,
    Column("page_id", Int, primary_key=True),
    Column("offer_id", Int, primary_key=True),
    Index("sighting_by_offer", "offer_id"),
    sqlite_with_rowid=False,
)

# ---- What is derived

meeting = Table(
    "meeting",
    metadata,
    _id("meeting_id"),
    _link("site", index=True),
    *_optional("society", "title"),
    Column("start_date", Text, index=True),
    *_optional("end_date", "venue"),
    _required("url"),
    _required("first_seen"),
    _required("first_run", Int),
    sqlite_autoincrement=True,
)

meeting_host = Table(
    "meeting_host",
    metadata,
    _link("meeting", primary_key=True),
    Column("position", Int, primary_key=True),  # from 1
    Column("sig", Text),
    Column("number", Int),
    _required("site_id", Int),
    Column("stated_sig", Text),  # as the page spelled it; `sig` is the site's usual spelling
    Index("meeting_host_by_site", "site_id"),
    sqlite_with_rowid=False,
)

talk = Table(
    "talk",
    metadata,
    _id("talk_id"),
    _link("meeting", index=True),
    _required("position", Int),  # from 1
    *_optional("date", "start", "session"),
    _required("title"),
    *_optional("authors", "speaker", "affiliations"),  # joined, for the view
    _required("status"),
    _required("url"),
    _required("extracted_by"),
    _required("first_seen"),
    Column("abstract", Text),
    sqlite_autoincrement=True,
)

talk_author = Table(
    "talk_author",
    metadata,
    _link("talk", primary_key=True),
    Column("position", Int, primary_key=True),  # from 1
    _required("name"),
    Column("affiliation", Text),
    _required("speaker", Int),
    sqlite_with_rowid=False,
)

offer = Table(
    "offer",
    metadata,
    _id("offer_id"),
    Column("site_id", Int, nullable=False, index=True),
    Column("link_hash", Int),  # of the link without its tracking
    _required("name_hash", Int),  # of the folded name and the link's path
    Column("plain_link", Int, nullable=False, server_default=text("0")),  # the path is the whole link
    _required("name"),
    Column("price", Int, nullable=False, index=True),
    Column("currency", Text, index=True),
    *_optional("tax_included", "list_price", "previous_price", kind=Int),
    *_optional("price_changed_at", "availability", "url", "image"),
    _required("status"),
    _required("page_id", Int),  # the page that these values came from
    _required("first_seen"),
    _required("last_seen"),  # the view looks to `page_seen` for anything later
    # With the site first, a crawl touches only that site's part of each index.
    Index("offer_by_link", "site_id", "link_hash"),
    Index("offer_by_name", "site_id", "name_hash", **_only_where("plain_link = 0")),
    Index("offer_by_drop", "price_changed_at", **_only_where("price < previous_price")),
    sqlite_autoincrement=True,
)

price = Table(
    "price",
    metadata,
    Column("offer_id", Int, primary_key=True),
    Column("position", Int, primary_key=True),  # from 1, in order of time
    _required("seen_at"),
    _required("price", Int),
    Column("currency", Text),
    sqlite_with_rowid=False,
)
