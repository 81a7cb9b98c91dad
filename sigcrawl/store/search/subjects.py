"""What the page shows beside search results: an offer's prices, and whether there is anything to search."""

from sqlalchemy import Connection, bindparam, column, select, table

from sigcrawl.store.search.filters import Searched
from sigcrawl.store.search.records import ID_COLUMNS, plain_numbers
from sigcrawl.store.sql import Row, Sql

_PRICES = Sql(
    select(table("price_history", column("seen_at"), column("price"), column("currency")))
    .where(column("offer_id") == bindparam("offer_id"))
    .order_by(column("position"))
)


def price_history(connection: Connection, offer_id: int) -> list[Row]:
    """An offer's first price and each change, oldest first."""
    return list(map(plain_numbers, _PRICES.dicts(connection, offer_id=offer_id)))


def has_records(connection: Connection, kind: Searched) -> bool:
    return connection.scalar(select(table(kind, column(ID_COLUMNS[kind]))).limit(1)) is not None
