"""Reading the `changes` view."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, bindparam, column, func, literal_column, or_, select, table

from sigcrawl.store.schema.offers import price
from sigcrawl.store.schema.runs import change, run
from sigcrawl.store.sql import Sql

_ROWS_AT_ONCE = 1000
_changes = table("changes", column("change_id"), column("at"), column("site"))
_TERMS = Sql(
    select(*price.c["currency", "tax_included"]).where(
        price.c.offer_id == bindparam("offer_id"), price.c.seen_at == bindparam("at")
    )
)


def changes_since(connection: Connection, since: str, site_id: str | None = None) -> Iterator[dict[str, Any]]:
    """The view's rows, oldest first."""
    # Times have no index, but runs do. The `+ 0` keeps both planners on that index.
    runs = select(run.c.run_id).where(or_(run.c.finished_at >= since, run.c.finished_at.is_(None)))
    first_of_run = select(func.min(change.c.change_id + 0)).where(change.c.run_id.in_(runs))
    if (first := connection.scalar(first_of_run)) is None:
        return
    query: Any = select(literal_column("*")).where(_changes.c.change_id >= first, _changes.c.at >= since)
    if site_id is not None:
        query = query.where(_changes.c.site == site_id)
    rows = connection.execute(query.order_by(_changes.c.change_id).execution_options(yield_per=_ROWS_AT_ONCE))
    names = list(rows.keys())
    for row in rows:
        yield dict(zip(names, row, strict=True))


def price_terms(connection: Connection, price_change: dict[str, Any]) -> dict[str, Any] | None:
    """The `currency` and `tax_included` of a change's prices. A correction has none of its own."""
    return next(
        iter(_TERMS.dicts(connection, offer_id=price_change["record_id"], at=price_change["at"])), None
    )
