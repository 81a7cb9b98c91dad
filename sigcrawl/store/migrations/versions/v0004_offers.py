"""What each page says of an offer, when offers could not be bought, and a visit's problems as data."""

import re
from hashlib import sha256
from itertools import groupby
from operator import itemgetter
from unicodedata import normalize

from alembic import op
from sqlalchemy import Column, Index, Text, text

from sigcrawl.store.schema.columns import Int

revision = "0004"
down_revision = "0003"

_ROWS_AT_ONCE = 10_000
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_STATED_TEXTS = ("name", "url", "image", "gtin", "currency", "availability")
_STATED_NUMBERS = ("link_hash", "price", "tax_included", "list_price")


def upgrade() -> None:
    op.add_column("visit", Column("problems", Text))
    op.add_column("page_seen", Column("listing_hash", Int))
    # It now counts only the time for which a page has seemed truly emptied.
    op.execute("UPDATE page SET distrusted_since = NULL WHERE distrusted_since IS NOT NULL")
    _upgrade_offers()
    _upgrade_sightings()
    _upgrade_prices()
    _create_absences()


def _create_partial_index(name: str, table: str, column: str, condition: str) -> None:
    op.create_index(name, table, [column], sqlite_where=text(condition), postgresql_where=text(condition))


def _upgrade_offers() -> None:
    op.drop_index("offer_by_name")
    op.drop_column("offer", "plain_link")
    op.add_column("offer", Column("gtin", Text))
    op.add_column("offer", Column("other_price", Int))
    op.add_column("offer", Column("misses", Int, nullable=False, server_default=text("0")))
    op.add_column("offer", Column("missing_since", Text))
    connection, last = op.get_bind(), 0
    some = text(f"SELECT offer_id, name FROM offer WHERE offer_id > :last ORDER BY 1 LIMIT {_ROWS_AT_ONCE}")
    while rows := connection.execute(some, {"last": last}).all():
        connection.execute(
            text("UPDATE offer SET name_hash = :hash WHERE offer_id = :id"),
            [{"id": offer_id, "hash": _name_hash(name)} for offer_id, name in rows],
        )
        last = rows[-1].offer_id
    op.create_index("offer_by_name", "offer", ["site_id", "name_hash"])
    _create_partial_index("offer_by_gtin", "offer", "gtin", "gtin IS NOT NULL")


def _name_hash(name: str) -> int:
    folded = _NOT_ALPHANUMERIC.sub("", normalize("NFKC", name).casefold())
    return int.from_bytes(sha256(folded.encode(errors="surrogatepass")).digest()[:8], signed=True)


def _upgrade_sightings() -> None:
    for name in (*_STATED_TEXTS, *_STATED_NUMBERS, "left_at"):
        op.add_column("sighting", Column(name, Int if name in _STATED_NUMBERS else Text))
    names = ", ".join((*_STATED_TEXTS, *_STATED_NUMBERS))
    op.execute(
        f"UPDATE sighting SET ({names}) = (SELECT {names} FROM offer WHERE offer_id = sighting.offer_id)"
    )
    # A gone offer's row must hold this itself, for when its pages are forgotten.
    latest = (
        "(SELECT max(seen_at) FROM sighting JOIN page_seen USING (page_id) WHERE offer_id = offer.offer_id)"
    )
    op.execute(f"UPDATE offer SET last_seen = {latest} WHERE status = 'gone' AND last_seen < {latest}")
    _create_partial_index("sighting_left", "sighting", "page_id", "left_at IS NOT NULL")


def _upgrade_prices() -> None:
    """Only the latest price's tax mark is known."""
    op.add_column("price", Column("tax_included", Int))
    op.execute(
        "UPDATE price SET tax_included = (SELECT tax_included FROM offer WHERE offer_id = price.offer_id)"
        " WHERE position = (SELECT max(position) FROM price AS other WHERE other.offer_id = price.offer_id)"
    )


def _create_absences() -> None:
    absence = op.create_table(
        "absence",
        Column("offer_id", Int, nullable=False),
        Column("reason", Text, nullable=False),
        Column("started_at", Text, nullable=False),
        Column("ended_at", Text),
        Index("absence_by_offer", "offer_id"),
    )
    events = op.get_bind().execute(
        text("""
        SELECT c.record_id, CASE c.event WHEN 'changed' THEN 'out_of_stock' ELSE 'gone' END, c.at,
               c.event = 'gone' OR coalesce(c.new, '') = 'out_of_stock', o.first_seen
        FROM change AS c JOIN offer AS o ON o.offer_id = c.record_id
        WHERE c.record = 'offer' AND (c.event IN ('gone', 'back')
              OR (c.field = 'availability' AND 'out_of_stock' IN (c.old, c.new)))
        ORDER BY 1, 2, c.change_id""")
    )
    rows = []
    for (offer_id, reason), own in groupby(events, itemgetter(0, 1)):
        for position, (_, _, at, is_start, first_seen) in enumerate(own):
            if is_start or not position:  # one that ends first was sold out when it was found
                since = at if is_start else first_seen
                rows.append({"offer_id": offer_id, "reason": reason, "started_at": since, "ended_at": None})
            if not is_start:
                rows[-1]["ended_at"] = at
    op.bulk_insert(absence, rows)
    op.execute(
        "INSERT INTO absence (offer_id, reason, started_at)"
        " SELECT offer_id, availability, first_seen FROM offer WHERE availability = 'out_of_stock'"
        " AND NOT EXISTS (SELECT 1 FROM absence WHERE offer_id = offer.offer_id AND reason = 'out_of_stock')"
    )
