"""Stored pages and their sources."""

from sqlalchemy import (
    Index,
    LargeBinary,
    Table,
)

from sigcrawl.store.schema.columns import Int, key, metadata, optional, reference, required

source = Table(
    "source",
    metadata,
    key("source_id"),
    required("fetched_at"),
    *optional("charset", "currency"),
    required("body", LargeBinary),  # Zstandard
)

page = Table(
    "page",
    metadata,
    key("page_id"),
    reference("site"),
    required("url_hash", Int),  # PostgreSQL cannot index a long address
    required("url"),
    reference("source"),
    required("body_hash", Int),
    required("is_whole", Int),  # the body ends as a document does
    *optional("etag", "last_modified", "drift", "distrusted_since"),
    required("reader"),
    required("extracted_by"),
    required("records", Int),
    required("links"),
    Index("page_by_url", "site_id", "url_hash", unique=True),
)

# Apart from `page`, so that a night without changes rewrites only these few bytes.
page_seen = Table(
    "page_seen",
    metadata,
    reference("page", primary_key=True),
    required("visit_id", Int),
    required("seen_at"),
    *optional("listing_hash", kind=Int),  # of the address of its listing's first page, if that is another
)
