"""Offers, what pages say of them, and their history."""

from sqlalchemy import Column, Index, Table, Text, text

from sigcrawl.store.schema.columns import Int, key, metadata, only_where, optional, required

# What a page says of an offer. `sighting` and `offer` both have these.
DESCRIPTION = ("name", "url", "link_hash", "image", "gtin")
PRICING = ("price", "currency", "tax_included", "list_price")
STATED = (*DESCRIPTION, *PRICING, "availability")

sighting = Table(
    "sighting",
    metadata,
    Column("page_id", Int, primary_key=True),
    Column("offer_id", Int, primary_key=True),
    *optional("name", "url", "image", "gtin", "currency", "availability"),
    *optional("link_hash", "price", "tax_included", "list_price", kind=Int),  # sold out, it may have no price
    Column("left_at", Text),  # when the page last showed the offer, if it no longer does
    Index("sighting_by_offer", "offer_id"),
    Index("sighting_left", "page_id", **only_where("left_at IS NOT NULL")),
    sqlite_with_rowid=False,
)

offer = Table(
    "offer",
    metadata,
    key("offer_id"),
    Column("site_id", Int, nullable=False, index=True),
    Column("link_hash", Int),  # null with no link, or with an advertisement's
    required("name_hash", Int),  # of the folded name, less its labels
    required("name"),
    Column("price", Int, nullable=False, index=True),
    Column("currency", Text, index=True),
    *optional("tax_included", "list_price", "previous_price", kind=Int),
    *optional("price_changed_at", "availability", "url", "image", "gtin"),
    Column("other_price", Int),  # what another page said instead, at the latest visit
    required("status"),
    required("page_id", Int),  # the page that its description came from
    required("first_seen"),
    required("last_seen"),  # the view looks to the sightings for anything later
    Column("misses", Int, nullable=False, server_default=text("0")),  # whole readings that lacked it
    Column("missing_since", Text),  # the first crawl in a row that should have seen it
    # With the site first, a crawl touches only that site's part of each index.
    Index("offer_by_link", "site_id", "link_hash"),
    Index("offer_by_name", "site_id", "name_hash"),
    Index("offer_by_gtin", "gtin", **only_where("gtin IS NOT NULL")),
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
    Column("tax_included", Int),
    sqlite_with_rowid=False,
)

absence = Table(
    "absence",  # a time when an offer could not be bought
    metadata,
    required("offer_id", Int),
    required("reason"),  # out_of_stock or gone
    required("started_at"),
    Column("ended_at", Text),
    Index("absence_by_offer", "offer_id"),
)
