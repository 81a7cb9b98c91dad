"""What the page shows beside search results: an offer's past and rivals, and a record's stored pages."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, column, literal_column, select, table

from sigcrawl.store.schema.meetings import account, meeting
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.schema.pages import page
from sigcrawl.store.search.filters import Searched
from sigcrawl.store.search.records import ID_COLUMNS, plain_numbers
from sigcrawl.store.sql import Row, Sql


def _rows_with(name: str, view: str, order: str) -> Sql:
    is_wanted = column(name) == bindparam(name)
    return Sql(select(literal_column("*")).select_from(table(view)).where(is_wanted).order_by(column(order)))


_PRICES = _rows_with("offer_id", "price_history", order="position")
_ABSENCES = _rows_with("offer_id", "offer_absences", order="started_at")
_SAME_GTIN = _rows_with("gtin", "offers", order="price")


def price_history(connection: Connection, offer_id: int) -> list[Row]:
    """An offer's first price and each change, oldest first."""
    return list(map(plain_numbers, _PRICES.dicts(connection, offer_id=offer_id)))


def absences(connection: Connection, offer_id: int) -> list[Row]:
    """The times when it was sold out or gone, oldest first."""
    return _ABSENCES.dicts(connection, offer_id=offer_id)


def offers_elsewhere(connection: Connection, offer: Row) -> list[Row]:
    """Other shops' offers of its `gtin`, by currency. In each, the cheapest that can be bought is first."""

    def rank(row: Row) -> tuple[object, ...]:
        is_absent = row["status"] == "gone" or row["availability"] == "out_of_stock"
        return row["currency"] != offer["currency"], row["currency"] or "", is_absent

    rows = _SAME_GTIN.dicts(connection, gtin=offer["gtin"]) if offer["gtin"] else []
    return sorted((plain_numbers(row) for row in rows if row["shop"] != offer["shop"]), key=rank)


def has_records(connection: Connection, kind: Searched) -> bool:
    return connection.scalar(select(table(kind, column(ID_COLUMNS[kind]))).limit(1)) is not None


class StoredCopy(NamedTuple):
    url: str
    source_id: int


def copies_of_meeting(connection: Connection, meeting_id: int) -> list[StoredCopy]:
    """The one at the meeting's own address comes first."""
    query = (
        select(page.c.url, account.c.source_id)
        .select_from(account.join(page).join(meeting, meeting.c.meeting_id == account.c.meeting_id))
        .where(meeting.c.meeting_id == meeting_id)
        .order_by(page.c.url != meeting.c.url, page.c.url, account.c.source_id.desc())
    )
    # A meeting that the user split off has no accounts, but only an address.
    at_address = select(page.c.url, page.c.source_id).join(meeting, meeting.c.url == page.c.url)
    rows = connection.execute(query).all() or connection.execute(
        at_address.where(meeting.c.meeting_id == meeting_id)
    )
    return list(dict.fromkeys(map(StoredCopy._make, rows)))


def copies_of_offer(connection: Connection, offer_id: int) -> list[StoredCopy]:
    query = select(page.c.url, page.c.source_id).join(offer, offer.c.page_id == page.c.page_id)
    return list(map(StoredCopy._make, connection.execute(query.where(offer.c.offer_id == offer_id))))
