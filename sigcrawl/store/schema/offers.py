"""Offers, the pages that show them, and their prices."""

from sqlalchemy import (
    Column,
    Index,
    Table,
    Text,
    text,
)

from sigcrawl.store.schema.columns import Int, key, metadata, only_where, optional, required

sighting = Table(
    "sighting",  # the offers that a page shows now
    metadata,
    Column("page_id", Int, primary_key=True),
    Column("offer_id", Int, primary_key=True),
    Index("sighting_by_offer", "offer_id"),
    sqlite_with_rowid=False,
)

offer = Table(
    "offer",
    metadata,
    key("offer_id"),
    Column("site_id", Int, nullable=False, index=True),
    Column("link_hash", Int),  # of the link without its tracking
    required("name_hash", Int),  # of the folded name and the link's path
    Column("plain_link", Int, nullable=False, server_default=text("0")),  # the path is the whole link
    required("name"),
    Column("price", Int, nullable=False, index=True),
    Column("currency", Text, index=True),
    *optional("tax_included", "list_price", "previous_price", kind=Int),
    *optional("price_changed_at", "availability", "url", "image"),
    required("status"),
    required("page_id", Int),  # the page that these values came from
    required("first_seen"),
    required("last_seen"),  # the view looks to `page_seen` for anything later
    # With the site first, a crawl touches only that site's part of each index.
    Index("offer_by_link", "site_id", "link_hash"),
    Index("offer_by_name", "site_id", "name_hash", **only_where("plain_link = 0")),
    Index("offer_by_drop", "price_changed_at", **only_where("price < previous_price")),
    sqlite_autoincrement=True,
)

price = Table(
    "price",
    metadata,
    Column("offer_id", Int, primary_key=True),
    Column("position", Int, primary_key=True),  # from 1, in order of time
    required("seen_at"),
    required("price", Int),
    Column("currency", Text),
    sqlite_with_rowid=False,
)
